"""Keeping from the solver the hits that lie beyond a fast body's first, on a path that it will not take."""

from __future__ import annotations

from math import inf

from ..graph.chunks import was_ever_glued
from ..runtime.access import prefetch
from ..runtime.jit import inline, kernel
from ..state import DYNAMIC, LOOKAHEAD, MAX_POINTS, NONE, BodyNode, State

FAST = 0.7  # sizes a step
TOGETHER = 0.25  # sizes: hits this near each other are solved as one
OUT_OF_REACH = 1e18  # m


@inline
def _is_loose(member: BodyNode) -> bool:
    """A jointed body's hits stay with the solver, which alone knows its joints."""
    return member.role == DYNAMIC and member.joint_count == 0


@inline
def _first_hit(member: BodyNode) -> float:
    return member.first_hit if _is_loose(member) else inf


@kernel
def defer_later_hits(state: State) -> None:
    """A body with a first hit is always a stray afterwards, so a later one that it does make is still found."""
    for is_deferring in range(2):
        for i in range(state.touch_count):
            prefetch(
                state.contact_loads, state.active[state.touches[min(i + LOOKAHEAD, state.touch_count - 1)]].manifold
            )
            entry = state.active[state.touches[i]]
            a, b, index = state.body_nodes[entry.body_a], state.body_nodes[entry.body_b], entry.manifold
            first = min(_first_hit(a), _first_hit(b))
            wobbles = (a.wobbles and _is_loose(a)) or (b.wobbles and _is_loose(b))
            may_break = was_ever_glued(a) or was_ever_glued(b)  # glue can roll back the solver, but not CCD
            while index != NONE:
                bearing = state.contact_loads[index]
                time, is_fast = bearing.hit_time, bearing.hit_time < inf and bearing.haste > FAST
                if not is_deferring:
                    a.blocked_at, b.blocked_at = min(a.blocked_at, time), min(b.blocked_at, time)
                    if is_fast:
                        a.first_hit, b.first_hit = min(a.first_hit, time), min(b.first_hit, time)
                elif not may_break and (
                    (is_fast and time > first + TOGETHER / bearing.haste) or (time < inf and wobbles)
                ):
                    for k in range(state.manifold_nodes[index].points):
                        state.points[MAX_POINTS * index + k].separation = OUT_OF_REACH
                index = state.manifold_nodes[index].next
    state.any_fast = False
