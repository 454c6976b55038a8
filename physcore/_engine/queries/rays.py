"""The first thing that each ray hits."""

from __future__ import annotations

from math import inf

from ..bvh.nearest import next_leaf, region_of, start_walk
from ..geometry.hull import hull_of
from ..geometry.raycast import enter_convex, enter_triangle
from ..runtime.jit import inline, kernel
from ..runtime.maths import transposed
from ..runtime.vectors import ZERO
from ..state import MESH, NONE, State
from ..state.queries import Answer, Question, Search
from .filters import claim, is_wanted, new_answer
from .pieces import mesh_nodes, present_pose, triangle_of


@inline
def _try_collider(state: State, search: Search, ray: Question, index: int, answer: Answer) -> None:
    collider = state.colliders[index]
    pose = present_pose(state, collider)
    origin, direction = transposed(pose.axes) * (ray.position - pose.origin), transposed(pose.axes) * ray.direction
    if collider.shape_kind != MESH:
        distance, normal = enter_convex(hull_of(state, collider.shape), origin, direction)
        if distance < inf and claim(state, answer, index, NONE, distance):
            answer.normal = pose.axes * normal if distance > 0.0 else -ray.direction
        return
    nodes, region = mesh_nodes(search, collider.shape), region_of(origin, ZERO, direction, True)
    top = start_walk(search.mesh_stack)
    while top:
        triangle, top = next_leaf(nodes, region, answer.distance, search.mesh_stack, top)
        if triangle != NONE:
            a, b, c = triangle_of(state, state.shapes[collider.shape], triangle)
            distance, normal = enter_triangle(a, b, c, origin, direction)
            if distance < inf and claim(state, answer, index, triangle, distance):
                answer.normal = pose.axes * normal


@kernel
def cast_rays(state: State, search: Search, count: int) -> None:
    for query in range(count):
        ray = search.questions[query]
        answer, region = new_answer(search, query, ray.reach), region_of(ray.position, ZERO, ray.direction, True)
        top = start_walk(search.stack)
        while top:
            index, top = next_leaf(search.tree.nodes, region, answer.distance, search.stack, top)
            if index != NONE and is_wanted(state, search, state.colliders[index]):
                _try_collider(state, search, ray, index, answer)
        answer.point = ray.position + ray.direction * answer.distance
