"""Ray casts: the first thing that each ray hits."""

from __future__ import annotations

from math import inf

from ..bvh.nearest import next_nearest, query_box, start_nearest
from ..geometry.hull import hull_of
from ..geometry.raycast import ray_convex, ray_triangle
from ..runtime.decorators import inline, kernel
from ..runtime.maths import transposed
from ..runtime.vectors import ZERO
from ..state import MESH, NONE, State
from ..state.queries import QueryHit, QueryInput, QueryState
from .colliders import mesh_nodes, present_pose, triangle_of
from .filters import new_hit, part_of, passes_filter, take_if_nearer
from .soft_faces import face_corners, ray_thick_triangle, soft_nodes, soft_passes_filter


@inline
def _try_collider(state: State, queries: QueryState, ray: QueryInput, index: int, hit: QueryHit) -> None:
    collider = state.colliders[index]
    pose, part = present_pose(state, collider), part_of(state, index)
    origin, direction = transposed(pose.axes) * (ray.position - pose.origin), transposed(pose.axes) * ray.direction
    if collider.shape_kind != MESH:
        distance, normal = ray_convex(hull_of(state, collider.shape), origin, direction)
        if distance < inf and take_if_nearer(hit, collider.body, part, NONE, distance):
            hit.normal = pose.axes * normal if distance > 0.0 else -ray.direction
        return
    nodes, box = mesh_nodes(queries, collider.shape), query_box(origin, ZERO, direction, True)
    top = start_nearest(queries.mesh_stack)
    while top:
        triangle, top = next_nearest(nodes, box, hit.distance, queries.mesh_stack, top)
        if triangle != NONE:
            a, b, c = triangle_of(state, state.shapes[collider.shape], triangle)
            distance, normal = ray_triangle(a, b, c, origin, direction)
            if distance < inf and take_if_nearer(hit, collider.body, part, triangle, distance):
                hit.normal = pose.axes * normal


@inline
def _try_soft_body(state: State, queries: QueryState, ray: QueryInput, index: int, hit: QueryHit) -> None:
    soft, box = state.soft.bodies[index], query_box(ray.position, ZERO, ray.direction, True)
    top = start_nearest(queries.mesh_stack)
    while top:
        face, top = next_nearest(soft_nodes(state, queries, index), box, hit.distance, queries.mesh_stack, top)
        if face != NONE:
            a, b, c = face_corners(state, soft, face)
            distance, normal = ray_thick_triangle(a, b, c, soft.radius, ray.position, ray.direction)
            if distance < inf and take_if_nearer(hit, state.body_count + index, 0, face, distance):
                hit.normal = normal if distance > 0.0 else -ray.direction


@kernel
def cast_rays(state: State, queries: QueryState, count: int) -> None:
    """One hit or miss for each input. The traversal is nearest first, and each hit shortens its reach."""
    for query in range(count):
        ray = queries.inputs[query]
        hit, box = new_hit(queries, query, ray.reach), query_box(ray.position, ZERO, ray.direction, True)
        top = start_nearest(queries.stack)
        while top:
            index, top = next_nearest(queries.tree.nodes, box, hit.distance, queries.stack, top)
            if index != NONE and passes_filter(state, queries, state.colliders[index]):
                _try_collider(state, queries, ray, index, hit)
        for index in range(state.soft.body_count):
            if soft_passes_filter(state, queries, index):
                _try_soft_body(state, queries, ray, index, hit)
        hit.point = ray.position + ray.direction * hit.distance
