"""Putting the awake manifolds back in the order of their pairs. No result depends on where one lies.

New ones take whatever slot is free. Left so, every stage would read memory at random, and two threads would keep taking
the same cache lines from each other.
"""

from __future__ import annotations

import numpy as np

from ..runtime.decorators import callback, inline, kernel
from ..runtime.tables import Tables, zeros
from ..state import NONE, State, capacity
from . import chunks

MIN_NEW_MANIFOLDS = 1000  # fewer are not worth moving


@kernel
def list_manifolds(state: State) -> int:
    """Fill `manifold_order` with the active pairs' manifolds, and return how many there are."""
    count = 0
    for i in range(state.active_count):
        index = state.active[i].manifold
        while index != NONE:
            state.manifold_order[count], count, index = index, count + 1, state.manifold_nodes[index].next
    return count


@kernel
def renumber_manifolds(state: State) -> None:
    """Mend the pairs' lists, once the rows have been moved to the slots in `manifold_order`."""
    count = 0
    for i in range(state.active_count):
        entry = state.active[i]
        if entry.manifold != NONE:
            entry.manifold = state.pairs[entry.pair].manifold = state.manifold_order[count]
            count += 1
            while state.manifold_nodes[state.manifold_order[count - 1]].next != NONE:
                state.manifold_nodes[state.manifold_order[count - 1]].next = state.manifold_order[count]
                count += 1
    state.new_manifolds, state.layout_stale = 0, True


@inline
def is_worth_compacting(state: State) -> bool:
    """Once as many have been made as there are, so the amortised cost of each is constant."""
    return state.new_manifolds >= max(state.touch_count, MIN_NEW_MANIFOLDS)


@callback
def compact_manifolds(tables: Tables) -> None:
    head = tables.head
    slots = tables["manifold_order"][: list_manifolds(tables.address)]
    old = slots.astype(np.intp)
    slots.sort()
    anchors = ["concave_anchors"] if capacity.has_concave(head) else []
    for name in ("manifolds", "points", *capacity.MANIFOLD_TABLES, *anchors, *chunks.manifold_tables(head)):
        rows = tables[name].view((np.void, tables[name].nbytes // len(tables["manifolds"])))
        rows[slots] = rows.take(old, out=zeros(len(old), rows.dtype), mode="clip")
    renumber_manifolds(tables.address)
