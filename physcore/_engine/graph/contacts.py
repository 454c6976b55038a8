"""Bringing the constraint graph up to date with the narrow phase. Serial and in order of key, so deterministic."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..state import NONE, PARTED, RESHAPED, UNCHANGED, ActivePair, State
from .coloring import assign_color
from .events import end_contact
from .pairs import destroy_pair, free_manifold
from .waking import wake_by


@inline
def _relink(state: State, entry: ActivePair) -> None:
    """Color the pair's new manifolds and free its empty ones, which come last."""
    pair = state.pairs[entry.pair]
    index, last = pair.manifold, NONE
    if pair.touching and state.manifold_nodes[index].points == 0:
        end_contact(state, pair)
        entry.touching = False
    while index != NONE:
        node = state.manifold_nodes[index]
        if node.points == 0:
            free_manifold(state, pair, index)
            if last == NONE:
                pair.manifold = NONE
            else:
                state.manifold_nodes[last].next = NONE
        else:
            if node.color == NONE:
                node.color = assign_color(state, entry.body_a, entry.body_b)
                state.new_manifolds += 1
            last = index
        index = node.next
    state.touches_stale |= (entry.manifold == NONE) != (pair.manifold == NONE)
    entry.manifold, entry.change = pair.manifold, UNCHANGED


@kernel
def link_contacts(state: State) -> None:
    """Destroy the pairs whose AABBs have parted, relink those whose manifolds changed, and wake what they touch."""
    kept = 0
    for i in range(state.active_count):
        entry = state.active[i]
        if entry.change == PARTED:
            destroy_pair(state, entry.pair)
            continue
        if entry.change == RESHAPED:
            _relink(state, entry)
            state.layout_stale = True
            if entry.manifold != NONE:
                wake_by(state, entry.body_a, entry.body_b)
                wake_by(state, entry.body_b, entry.body_a)
        if kept != i:
            state.active[kept] = entry
        kept += 1
    state.active_count, state.change_count.value = kept, 0
