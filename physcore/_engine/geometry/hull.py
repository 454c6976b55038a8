"""A convex hull's tables, and its support vertices, support faces and face distances."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.decorators import inline
from ..runtime.intrinsics import part
from ..runtime.maths import Pose, absolute, box_reach, dot, highest, lowest, transform
from ..runtime.records import Span
from ..runtime.vectors import ONES, Vec
from ..state import Corner, Edge, Face, Shape, State, Vertex


class Hull(NamedTuple):
    shape: Shape
    vertices: Span[Vertex]
    faces: Span[Face]
    edges: Span[Edge]
    corners: Span[Corner]
    neighbours: Span[int]


@inline
def hull_of(state: State, index: int) -> Hull:
    shape = state.shapes[index]
    return Hull(
        shape,
        part(state.vertices, shape.first_vertex, shape.vertex_count),
        part(state.faces, shape.first_face, shape.face_count),
        part(state.edges, shape.first_edge, shape.edge_count),
        part(state.corners, shape.first_corner, shape.corner_count),
        part(state.neighbours, shape.first_neighbour, shape.neighbour_count),
    )


@inline
def support_distance(hull: Hull, direction: Vec) -> float:
    """The support function: the greatest direction · v over the vertices."""
    if hull.shape.is_box:
        return dot(absolute(direction), hull.shape.half)
    greatest = -inf
    for i in range(len(hull.vertices)):
        distance = dot(direction, hull.vertices[i].position)
        greatest = distance if distance > greatest else greatest
    return greatest


@inline
def support_index(hull: Hull, direction: Vec) -> int:
    """The index of the vertex that is farthest along a direction."""
    if hull.shape.is_box:
        return (direction.x > 0.0) + 2 * (direction.y > 0.0) + 4 * (direction.z > 0.0)
    best, greatest = 0, -inf
    for i in range(len(hull.vertices)):
        distance = dot(direction, hull.vertices[i].position)
        if distance > greatest:
            best, greatest = i, distance
    return best


@inline
def support_face(hull: Hull, direction: Vec) -> int:
    """Of the faces around the support vertex, the one whose normal is nearest a direction."""
    vertex = hull.vertices[support_index(hull, direction)]
    best, greatest = 0, -inf
    for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
        cosine = dot(direction, hull.faces[hull.neighbours[i]].normal)
        if cosine > greatest:
            best, greatest = hull.neighbours[i], cosine
    return best


@inline
def corners_of(hull: Hull, face: int) -> Span[Corner]:
    return part(hull.corners, hull.faces[face].first_corner, hull.faces[face].corner_count)


@inline
def face_distance(face: Face, point: Vec) -> float:
    return dot(face.normal, point) - face.offset


@inline
def highest_face(hull: Hull, point: Vec) -> tuple[int, float]:
    """The face whose plane a point is farthest above, and that signed distance."""
    best, greatest = 0, -inf
    for face in range(len(hull.faces)):
        distance = face_distance(hull.faces[face], point)
        if distance > greatest:
            best, greatest = face, distance
    return best, greatest


@inline
def turning_aabb(shape: Shape, pose: Pose, sweep: float) -> tuple[Vec, Vec]:
    """Around a shape whose turning moves its surface by up to `sweep` metres; never wider than its bounding sphere."""
    middle, half = transform(pose, shape.middle), box_reach(pose.axes, shape.half) + ONES * sweep
    radius = ONES * shape.radius
    return highest(middle - half, pose.origin - radius), lowest(middle + half, pose.origin + radius)


@inline
def tight_aabb(hull: Hull, pose: Pose, sweep: float) -> tuple[Vec, Vec]:
    """The same from a polyhedron's vertices, which is slower and smaller."""
    low, high = ONES * inf, ONES * -inf
    for i in range(len(hull.vertices)):
        position = pose.axes * hull.vertices[i].position
        low, high = lowest(low, position), highest(high, position)
    radius, padding = ONES * hull.shape.radius, ONES * sweep
    return pose.origin + highest(low - padding, -radius), pose.origin + lowest(high + padding, radius)


@inline
def projects_onto_face(hull: Hull, face: int, point: Vec, clearance: float) -> bool:
    """Whether a point is over a face, and at least `clearance` inside its rim."""
    corners = corners_of(hull, face)
    for i in range(len(corners)):
        if dot(corners[i].side, point - hull.vertices[corners[i].vertex].position) > -clearance:
            return False
    return True
