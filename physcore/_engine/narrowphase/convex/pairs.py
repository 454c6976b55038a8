"""Contact between two convex shapes of any kind. Two kernels, so that a world of boxes never compiles curves."""

from __future__ import annotations

from ...geometry.hull import hull_of
from ...geometry.scratch import scratch_of
from ...runtime.jit import inline, kernel
from ...runtime.vectors import ZERO
from ...state import ROUND, SPHERE, Collider, CollideResult, ManifoldCandidate, Pair, State
from ..manifolds import remember
from ..toi import PairQuery, Sweep, gap_at_start, meeting_of, sweep_at
from .hulls import collide_hulls
from .round import collide_curved
from .spheres import collide_hull_and_sphere, collide_spheres


@inline
def _conclude(
    state: State,
    pair: Pair,
    meeting: PairQuery,
    start: Sweep,
    sweep: Sweep,
    gap: float,
    patch: ManifoldCandidate,
    finding: CollideResult,
) -> None:
    """The patch comes with points on B, as they are at the sweep's time."""
    for i in range(patch.count):
        point = patch.points[i]
        point.arm = point.position - sweep.pose.origin
        point.position -= patch.normal * point.separation
        point.separation = gap_at_start(sweep, point.separation, patch.normal, point.arm)
    finding.count, finding.frame, finding.time, finding.gap = min(patch.count, 1), sweep.frame, sweep.time, gap
    rolls = min(meeting.a.shape_kind, meeting.b.shape_kind) <= ROUND  # a kept point would be a corner on it
    may_recycle = sweep.time == 0.0 and (not rolls if patch.count else gap > meeting.margin)
    remember(state, pair, meeting, start, may_recycle, 0.0 if patch.count else gap)


@kernel
def collide_convex(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """Fill the worker's finding and first patch."""
    meeting, scratch = meeting_of(state, a, b, pair), scratch_of(state, worker)
    start, patch, radius = sweep_at(meeting, 0.0), scratch.candidates[0], state.shapes[b.shape].radius
    patch.count, patch.flow = 0, ZERO
    if a.shape_kind == SPHERE:
        sweep, gap = collide_spheres(state.shapes[a.shape].radius, radius, meeting, start, patch)
    elif b.shape_kind == SPHERE:
        sweep, gap = collide_hull_and_sphere(
            hull_of(state, a.shape), radius, state.bodies[b.body].is_flying, meeting, start, patch
        )
    else:
        sweep, gap = collide_hulls(hull_of(state, a.shape), hull_of(state, b.shape), pair, meeting, start, scratch)
    _conclude(state, pair, meeting, start, sweep, gap, patch, state.collide_results[worker])


@kernel
def collide_round(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    meeting, scratch = meeting_of(state, a, b, pair), scratch_of(state, worker)
    start, patch = sweep_at(meeting, 0.0), scratch.candidates[0]
    patch.count, patch.flow = 0, ZERO
    sweep, gap = collide_curved(hull_of(state, a.shape), hull_of(state, b.shape), meeting, start, scratch)
    _conclude(state, pair, meeting, start, sweep, gap, patch, state.collide_results[worker])
