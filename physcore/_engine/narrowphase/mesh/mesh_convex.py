"""Contact between a triangle mesh and a convex shape: finding the triangles that may touch."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...bvh.tree import next_hit_below, rounded_out, start_search
from ...geometry.hull import Hull, hull_of, turning_aabb
from ...geometry.scratch import Scratch, scratch_of
from ...geometry.triangles import Mesh, has_area, mesh_of
from ...runtime.jit import inline, kernel
from ...runtime.maths import box_reach, highest, inverted, length, lowest, transform
from ...runtime.vectors import ONES, ZERO, Vec
from ...state import NONE, ROUND, SPHERE, Collider, Pair, Shape, State
from ..manifolds import remember
from ..reduction import shrink
from ..toi import PairQuery, Sweep, meeting_of, nearness, reach, sweep_at
from .frames import mesh_is_b
from .mesh_face import closing_on, floor_of, mesh_on_floor, seen_by_b
from .sidedness import history_of
from .triangle_hull import hull_on_triangle
from .triangle_round import curve_on_triangle
from .triangle_sphere import sphere_on_triangle


class Region(NamedTuple):
    """The part of a box that lies below a plane, in the mesh's frame."""

    low: Vec
    high: Vec
    normal: Vec
    level: float


@inline
def _swept_box(shape: Shape, meeting: PairQuery, start: Sweep) -> Region:
    """All that B can touch in the step."""
    low, high = turning_aabb(shape, start.pose, min(length(start.angular), 2.0) * start.radius)
    move = sweep_at(meeting, 1.0).pose.origin - start.pose.origin
    slack = ONES * (meeting.margin + 0.25 * length(move - start.linear))  # seen from a turning mesh, the path bows
    low, high = rounded_out(lowest(low, low + move) - slack, highest(high, high + move) + slack)
    return Region(low, high, ZERO, 0.0)


@inline
def _begin(
    state: State, hull: Hull, mesh: Mesh, meeting: PairQuery, start: Sweep, scratch: Scratch
) -> tuple[Region, int, int]:
    """Where to search, the height of the search's stack, and the number of patches so far."""
    if not mesh_is_b(meeting):
        return _swept_box(hull.shape, meeting, start), start_search(scratch.stack, len(mesh.nodes)), 0
    floor, back = floor_of(hull, state.shapes[meeting.b.shape], meeting, start), inverted(start.pose)
    if floor.is_under_all:
        return Region(ZERO, ZERO, ZERO, 0.0), 0, mesh_on_floor(mesh, floor, meeting, start, scratch)
    middle = transform(back, hull.shape.middle)
    half = box_reach(back.axes, hull.shape.half) + ONES * (reach(meeting, start) + start.bow)
    low, high = rounded_out(middle - half, middle + half)
    normal, level = seen_by_b(floor, start, meeting.margin + closing_on(floor, start))
    return Region(low, high, normal, level), start_search(scratch.stack, len(mesh.nodes)), 0


@inline
def _next_triangle(mesh: Mesh, region: Region, scratch: Scratch, top: int) -> tuple[int, int]:
    while True:
        index, top = next_hit_below(
            mesh.nodes, region.low, region.high, region.normal, region.level, scratch.stack, top
        )
        if index == NONE or has_area(mesh, index):
            return index, top


@inline
def conclude(state: State, pair: Pair, meeting: PairQuery, start: Sweep, count: int, worker: int) -> None:
    finding, patches = state.collide_results[worker], scratch_of(state, worker).candidates
    for i in range(count):
        shrink(patches[i], nearness(meeting, start))
    finding.count, finding.frame, finding.time, finding.gap = count, start.frame, 0.0, inf
    rolls = count > 0 and min(meeting.a.shape_kind, meeting.b.shape_kind) <= ROUND
    remember(state, pair, meeting, start, not rolls and state.shapes[meeting.a.shape].first_move == NONE, 0.0)


@inline
def _sides(state: State, meeting: PairQuery) -> tuple[Mesh, Hull]:
    mesh, convex = (meeting.b, meeting.a) if mesh_is_b(meeting) else (meeting.a, meeting.b)
    return mesh_of(state, mesh), hull_of(state, convex.shape)


@kernel
def collide_mesh_convex(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """Fill the worker's finding and patches, for a sphere, a hull or a plane."""
    meeting, scratch, history = meeting_of(state, a, b, pair), scratch_of(state, worker), history_of(state, pair)
    start, (mesh, hull) = sweep_at(meeting, 0.0), _sides(state, meeting)
    region, top, count = _begin(state, hull, mesh, meeting, start, scratch)
    index, top = _next_triangle(mesh, region, scratch, top)
    while index != NONE:
        if hull.shape.kind == SPHERE:
            count = sphere_on_triangle(mesh, index, hull.shape.radius, meeting, start, scratch.candidates, count)
        else:
            count = hull_on_triangle(mesh, index, hull, meeting, start, history, scratch, count)
        index, top = _next_triangle(mesh, region, scratch, top)
    conclude(state, pair, meeting, start, count, worker)


@kernel
def collide_mesh_round(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    meeting, scratch, history = meeting_of(state, a, b, pair), scratch_of(state, worker), history_of(state, pair)
    start, (mesh, hull) = sweep_at(meeting, 0.0), _sides(state, meeting)
    region, top, count = _begin(state, hull, mesh, meeting, start, scratch)
    index, top = _next_triangle(mesh, region, scratch, top)
    while index != NONE:
        count = curve_on_triangle(mesh, index, hull, meeting, start, history, scratch, count)
        index, top = _next_triangle(mesh, region, scratch, top)
    conclude(state, pair, meeting, start, count, worker)
