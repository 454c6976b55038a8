"""The mid phase between a mesh and a convex shape: its BVH gives the triangles that may touch."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...bvh.tree import next_overlap_below, rounded_out, start_traversal
from ...geometry.hull import Hull, hull_of, tight_aabb, turning_aabb
from ...geometry.scratch import Scratch, scratch_of
from ...geometry.triangles import Mesh, has_area, mesh_of
from ...runtime.decorators import inline, kernel
from ...runtime.maths import box_reach, highest, inverted, length, lowest, transform
from ...runtime.vectors import ONES, ZERO, Vec
from ...state import HULL, NONE, SPHERE, Collider, Pair, State
from ..manifolds import cache_pose, may_roll
from ..reduction import reduce_candidate, split_candidates
from ..toi import PairQuery, Sweep, criteria_at, pair_query, sweep_at
from .frames import mesh_is_b
from .mesh_face import collide_mesh_floor, floor_of, max_approach, plane_in_b
from .sidedness import last_contacts
from .triangle_hull import collide_triangle_hull
from .triangle_round import collide_triangle_round
from .triangle_sphere import collide_triangle_sphere


class Region(NamedTuple):
    """The part of an AABB that lies below a plane, in the mesh's frame."""

    low: Vec
    high: Vec
    normal: Vec
    level: float


@inline
def _swept_aabb(hull: Hull, query: PairQuery, start: Sweep) -> Region:
    """All that B can touch in the step."""
    turning, is_polyhedron = min(length(start.angular), 2.0) * start.radius, hull.shape.kind == HULL
    low, high = (
        tight_aabb(hull, start.pose, turning) if is_polyhedron else turning_aabb(hull.shape, start.pose, turning)
    )
    move = sweep_at(query, 1.0).pose.origin - start.pose.origin
    slack = ONES * (query.margin + 0.25 * length(move - start.linear))  # seen from a turning mesh, the path bows
    low, high = rounded_out(lowest(low, low + move) - slack, highest(high, high + move) + slack)
    return Region(low, high, ZERO, 0.0)


@inline
def _begin(
    state: State, hull: Hull, mesh: Mesh, query: PairQuery, start: Sweep, scratch: Scratch
) -> tuple[Region, int, int]:
    """Where to search, the height of the traversal's stack, and the number of candidates so far."""
    if not mesh_is_b(query):
        return _swept_aabb(hull, query, start), start_traversal(scratch.stack, len(mesh.nodes)), 0
    floor, back = floor_of(hull, state.shapes[query.b.shape], query, start), inverted(start.pose)
    if floor.is_under_all:
        return Region(ZERO, ZERO, ZERO, 0.0), 0, collide_mesh_floor(mesh, floor, query, start, scratch)
    middle = transform(back, hull.shape.middle)
    half = box_reach(back.axes, hull.shape.half) + ONES * (criteria_at(query, start).reach + start.bend)
    low, high = rounded_out(middle - half, middle + half)
    normal, level = plane_in_b(floor, start, query.margin + max_approach(floor, start))
    return Region(low, high, normal, level), start_traversal(scratch.stack, len(mesh.nodes)), 0


@inline
def _next_triangle(mesh: Mesh, box: Region, scratch: Scratch, top: int) -> tuple[int, int]:
    while True:
        index, top = next_overlap_below(mesh.nodes, box.low, box.high, box.normal, box.level, scratch.stack, top)
        if index == NONE or has_area(mesh, index):
            return index, top


@inline
def finish_mesh(state: State, pair: Pair, query: PairQuery, start: Sweep, count: int, worker: int) -> None:
    """Reduce the candidates and fill the result. A rolling shape and a deforming mesh are never recycled."""
    result, candidates = state.collide_results[worker], scratch_of(state, worker).candidates
    rolls = False
    for i in range(count):
        reduce_candidate(candidates[i], criteria_at(query, start))
        rolls |= may_roll(query, candidates[i])
    result.count, result.frame, result.time, result.gap = split_candidates(candidates, count), start.frame, 0.0, inf
    cache_pose(state, pair, query, start, not rolls and state.shapes[query.a.shape].first_move == NONE, 0.0)


@inline
def _mesh_and_hull(state: State, query: PairQuery) -> tuple[Mesh, Hull]:
    mesh, convex = (query.b, query.a) if mesh_is_b(query) else (query.a, query.b)
    return mesh_of(state, mesh), hull_of(state, convex.shape)


@kernel
def collide_mesh_convex(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """Fill the worker's result and candidates, for a mesh and a sphere, a hull or a plane."""
    query, scratch, last = pair_query(state, a, b, pair), scratch_of(state, worker), last_contacts(state, pair)
    start, (mesh, hull) = sweep_at(query, 0.0), _mesh_and_hull(state, query)
    region, top, count = _begin(state, hull, mesh, query, start, scratch)
    index, top = _next_triangle(mesh, region, scratch, top)
    while index != NONE:
        if hull.shape.kind == SPHERE:
            count = collide_triangle_sphere(mesh, index, hull.shape.radius, query, start, scratch, count)
        else:
            count = collide_triangle_hull(mesh, index, hull, query, start, last, scratch, count)
        index, top = _next_triangle(mesh, region, scratch, top)
    finish_mesh(state, pair, query, start, count, worker)


@kernel
def collide_mesh_round(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """The same for a round shape. A kernel of its own, so that the other stays small, without GJK."""
    query, scratch, last = pair_query(state, a, b, pair), scratch_of(state, worker), last_contacts(state, pair)
    start, (mesh, hull) = sweep_at(query, 0.0), _mesh_and_hull(state, query)
    region, top, count = _begin(state, hull, mesh, query, start, scratch)
    index, top = _next_triangle(mesh, region, scratch, top)
    while index != NONE:
        count = collide_triangle_round(mesh, index, hull, query, start, last, scratch, count)
        index, top = _next_triangle(mesh, region, scratch, top)
    finish_mesh(state, pair, query, start, count, worker)
