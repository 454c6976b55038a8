"""Colliders and triangles where their bodies are now, which may not be where the last step found them."""

from __future__ import annotations

from ..runtime.decorators import inline
from ..runtime.intrinsics import part
from ..runtime.maths import Pose, matrix, rotate, transposed
from ..runtime.records import Span
from ..runtime.vectors import Mat, Quat, Vec
from ..state import BvhNode, Collider, Shape, State
from ..state.queries import QueryState


@inline
def pose_of(collider: Collider, center: Vec, rotation: Quat) -> Pose:
    return Pose(matrix(rotation * collider.turn), center + rotate(rotation, collider.offset))


@inline
def present_pose(state: State, collider: Collider) -> Pose:
    return pose_of(collider, state.bodies[collider.body].center, state.bodies[collider.body].rotation)


@inline
def relative_pose(frame: Pose, pose: Pose) -> Pose:
    back = transposed(frame.axes)
    return Pose(Mat(back * pose.axes.x, back * pose.axes.y, back * pose.axes.z), back * (pose.origin - frame.origin))


@inline
def triangle_of(state: State, shape: Shape, index: int) -> tuple[Vec, Vec, Vec]:
    corners = state.triangles[shape.first_face + index].corners
    vertices = part(state.vertices, shape.first_vertex, shape.vertex_count)
    return vertices[corners[0]].position, vertices[corners[1]].position, vertices[corners[2]].position


@inline
def mesh_nodes(queries: QueryState, shape: int) -> Span[BvhNode]:
    return part(queries.mesh_nodes, queries.mesh_trees[shape].first_node, queries.mesh_trees[shape].node_count)
