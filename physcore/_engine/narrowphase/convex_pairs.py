"""Contact between two convex shapes of any kind."""

from __future__ import annotations

from ..runtime.jit import kernel
from ..state import SPHERE, Collider, Pair, State
from .convex import hull_of
from .hulls import collide_hulls
from .manifolds import remember
from .scratch import scratch_of
from .spheres import collide_hull_and_sphere, collide_spheres
from .sweep import gap_at_start, meeting_of, sweep_at


@kernel
def find_convex(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """Fill the worker's finding and first patch."""
    meeting, scratch, finding = meeting_of(state, a, b, pair), scratch_of(state, worker), state.findings[worker]
    start, patch, radius = sweep_at(meeting, 0.0), scratch.patches[0], state.shapes[b.shape].radius
    patch.count = 0
    if a.shape_kind == SPHERE:
        sweep, gap = collide_spheres(state.shapes[a.shape].radius, radius, meeting, start, patch)
    elif b.shape_kind == SPHERE:
        sweep, gap = collide_hull_and_sphere(
            hull_of(state, a.shape), radius, state.bodies[b.body].is_flying, meeting, start, patch
        )
    else:
        sweep, gap = collide_hulls(hull_of(state, a.shape), hull_of(state, b.shape), pair, meeting, start, scratch)
    for i in range(patch.count):
        point = patch.points[i]
        point.arm = point.position - sweep.pose.origin
        point.position -= patch.normal * point.separation
        point.separation = gap_at_start(sweep, point.separation, patch.normal, point.arm)
    finding.count, finding.frame, finding.time, finding.gap = min(patch.count, 1), sweep.frame, sweep.time, gap
    may_recycle = sweep.time == 0.0 and (b.shape_kind != SPHERE if patch.count else gap > meeting.margin)
    remember(state, pair, meeting, start, may_recycle, 0.0 if patch.count else gap)
