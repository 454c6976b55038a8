"""The kernels for two convex shapes. There are two, so that the one for hulls stays small, without GJK."""

from __future__ import annotations

from ...geometry.hull import hull_of
from ...geometry.scratch import scratch_of
from ...runtime.decorators import inline, kernel
from ...runtime.vectors import ZERO
from ...state import SPHERE, Collider, Pair, State
from ..manifolds import cache_pose, may_roll
from ..reduction import split_candidates
from ..toi import PairQuery, Sweep, gap_at_start, pair_query, sweep_at
from .hulls import collide_hulls
from .round import collide_by_gjk
from .spheres import collide_hull_and_sphere, collide_spheres


@inline
def _finish(state: State, pair: Pair, query: PairQuery, start: Sweep, sweep: Sweep, gap: float, worker: int) -> None:
    """Fill the result. The candidate's points come on B, at the TOI, and leave on A, with the gap at the start."""
    candidate, result = scratch_of(state, worker).candidates[0], state.collide_results[worker]
    for i in range(candidate.count):
        point = candidate.points[i]
        point.arm = point.position - sweep.pose.origin
        point.position -= candidate.normal * point.separation
        point.separation = gap_at_start(sweep, point.separation, candidate.normal, point.arm)
    result.count = split_candidates(scratch_of(state, worker).candidates, min(candidate.count, 1))
    result.frame, result.time, result.gap = sweep.frame, sweep.time, gap
    may_recycle = sweep.time == 0.0 and (not may_roll(query, candidate) if candidate.count else gap > query.margin)
    cache_pose(state, pair, query, start, may_recycle, 0.0 if candidate.count else gap)


@kernel
def collide_convex(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """Fill the worker's result and first candidate: in closed form for a sphere, and by SAT for two hulls."""
    query, scratch = pair_query(state, a, b, pair), scratch_of(state, worker)
    start, candidate, radius = sweep_at(query, 0.0), scratch.candidates[0], state.shapes[b.shape].radius
    candidate.count, candidate.deformation = 0, ZERO
    if a.shape_kind == SPHERE:
        sweep, gap = collide_spheres(state.shapes[a.shape].radius, radius, query, start, candidate)
    elif b.shape_kind == SPHERE:
        sweep, gap = collide_hull_and_sphere(hull_of(state, a.shape), radius, query, start, candidate)
    else:
        sweep, gap = collide_hulls(hull_of(state, a.shape), hull_of(state, b.shape), pair, query, start, scratch)
    _finish(state, pair, query, start, sweep, gap, worker)


@kernel
def collide_round(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """The same by GJK, where one shape is round or a dense hull."""
    query, scratch = pair_query(state, a, b, pair), scratch_of(state, worker)
    start, candidate = sweep_at(query, 0.0), scratch.candidates[0]
    candidate.count, candidate.deformation = 0, ZERO
    sweep, gap = collide_by_gjk(hull_of(state, a.shape), hull_of(state, b.shape), query, start, scratch)
    _finish(state, pair, query, start, sweep, gap, worker)
