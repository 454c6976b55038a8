"""Putting the awake manifolds back in the order of their pairs. No result depends on where one lies.

New ones take whatever slot is free. Left so, every stage would read memory at random, and two threads would keep taking
the same cache lines from each other.
"""

from __future__ import annotations

import numpy as np

from ..runtime.jit import kernel
from ..runtime.tables import Tables, zeros
from ..state import NONE, State
from . import chunks

WORTHWHILE = 1000  # touching pairs


@kernel
def list_manifolds(state: State) -> int:
    count = 0
    for i in range(state.active_count):
        index = state.active[i].manifold
        while index != NONE:
            state.manifold_order[count], count, index = index, count + 1, state.manifold_nodes[index].next
    return count


@kernel
def renumber_manifolds(state: State) -> None:
    """Their rows have been moved to the slots in `manifold_order`."""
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


def compact_manifolds(tables: Tables) -> None:
    """Once as many have been made as there are, which keeps the cost for each one constant."""
    head = tables.head
    if head["new_manifolds"] < max(head["touch_count"], WORTHWHILE):
        return
    slots = tables["manifold_order"][: list_manifolds(tables.address)]
    old = slots.astype(np.intp)
    slots.sort()
    has_pivots = bool(head["compound_count"] or head["dynamic_mesh_count"])
    extras = ["concave_anchors"] * has_pivots + chunks.manifold_tables(head)
    for name in ("manifolds", "points", "forces", "contact_results", "manifold_nodes", "contact_loads", *extras):
        rows = tables[name].view((np.void, tables[name].nbytes // len(tables["manifolds"])))
        rows[slots] = rows.take(old, out=zeros(len(old), rows.dtype), mode="clip")
    renumber_manifolds(tables.address)
