"""Keeping from the solver the hits that lie beyond a fast body's first, on a path that it will not take."""

from __future__ import annotations

from math import inf

from ..graph.chunks import was_ever_glued
from ..graph.islands import manifold_ahead
from ..narrowphase.manifolds import disable_manifold
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import prefetch
from ..runtime.maths import dot
from ..state import DYNAMIC, MAX_POINTS, NONE, BodyNode, State

FAST_APPROACH = 0.7  # sizes a step
SAME_IMPACT_DISTANCE = 0.25  # sizes: hits this near each other are solved as one
FLAT_HEIGHT = 0.5  # sizes from a contact's plane to the centre of a body that lies flat


@inline
def _is_unjointed(node: BodyNode) -> bool:
    """Dynamic, with no joint. A jointed body's hits stay with the solver, which alone knows its joints."""
    return node.role == DYNAMIC and node.joint_count == 0


@inline
def _first_hit(node: BodyNode) -> float:
    return node.first_hit if _is_unjointed(node) else inf


@inline
def _lies_flat(state: State, index: int) -> bool:
    """Whether B lies on the surface, or is through it. It needs a contact to carry it, however it spins."""
    manifold, point = state.manifolds[index], state.points[MAX_POINTS * index]
    return point.separation - dot(manifold.normal, point.anchor_b) < FLAT_HEIGHT * manifold.size


@kernel
def defer_later_hits(state: State) -> None:
    """Find each fast body's first impact, then disable its speculative contacts beyond that.

    The impact changes its path, so CCD sweeps it again, and finds any later hit that it does make.
    """
    for is_deferring in range(2):
        for i in range(state.touch_count):
            prefetch(state.contact_loads, manifold_ahead(state, i, state.touch_count))
            entry = state.active[state.touches[i]]
            a, b, index = state.body_nodes[entry.body_a], state.body_nodes[entry.body_b], entry.manifold
            first = min(_first_hit(a), _first_hit(b))
            is_tumbling = (a.is_tumbling and _is_unjointed(a)) or (b.is_tumbling and _is_unjointed(b))
            may_break = was_ever_glued(a) or was_ever_glued(b)  # glue can roll back the solver, but not CCD
            while index != NONE:
                contact = state.contact_loads[index]
                time, is_fast = contact.hit_time, contact.hit_time < inf and contact.closing_rate > FAST_APPROACH
                if not is_deferring:
                    a.blocked_at, b.blocked_at = min(a.blocked_at, time), min(b.blocked_at, time)
                    if is_fast:
                        a.first_hit, b.first_hit = min(a.first_hit, time), min(b.first_hit, time)
                elif not may_break and (
                    (is_fast and time > first + SAME_IMPACT_DISTANCE / contact.closing_rate)
                    or (time < inf and is_tumbling and not _lies_flat(state, index))
                ):
                    disable_manifold(state, index)
                index = state.manifold_nodes[index].next
    state.any_fast = False
