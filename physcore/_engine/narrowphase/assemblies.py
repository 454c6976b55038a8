"""Bodies that joints hold inside each other, as a ragdoll's are at the waist, would fight those joints for ever."""

from __future__ import annotations

from math import inf

from ..graph.adjacency import point_gap
from ..graph.chunks import was_ever_glued
from ..graph.islands import is_solved
from ..runtime.decorators import inline, kernel
from ..state import MUTED, NONE, ActivePair, State
from .manifolds import clear_force, disable_manifold

HELD_DEPTH = 0.25  # sizes; no contact lets two bodies come so deep


@inline
def _is_limb(state: State, body: int) -> bool:
    edge = state.body_nodes[body].first_joint
    while edge != NONE and not state.limbs[edge >> 1].is_used:
        edge = state.joints[edge >> 1].next_edge[edge & 1]
    return edge != NONE


@inline
def _is_held_inside(state: State, entry: ActivePair) -> bool:
    """Limbs that only a pose has pressed together can part. A `Ragdoll` has exceptions for those that cannot."""
    index = entry.manifold
    while index != NONE:
        is_held = state.forces[index].start_overlap > 0.0 and not _is_limb(state, entry.body_a)
        allowed = state.tuning.slop if is_held else HELD_DEPTH
        for k in range(state.manifold_nodes[index].points):
            if point_gap(state, index, k) < -allowed * state.manifolds[index].size:
                return True
        index = state.manifold_nodes[index].next
    return False


@kernel
def mute_held_overlaps(state: State) -> None:
    """Two bodies of one assembly that start overlapped do not collide, until their AABBs have parted."""
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        a, b = state.body_nodes[entry.body_a], state.body_nodes[entry.body_b]
        if a.assembly != b.assembly or not (is_solved(a) and is_solved(b)):
            continue
        if was_ever_glued(a) and was_ever_glued(b):  # bonds that have yielded give way to their contact
            continue
        pair = state.pairs[entry.pair]
        is_concave = state.colliders[pair.colliders[0]].is_concave and state.colliders[pair.colliders[1]].is_concave
        if not is_concave and _is_held_inside(state, entry):  # concave ones may be linked, and need their contacts
            index, pair.filter, pair.recycle_limit = entry.manifold, MUTED, 0.0
            while index != NONE:
                disable_manifold(state, index)
                clear_force(state.forces[index])
                state.contact_loads[index].hit_time, index = inf, state.manifold_nodes[index].next
