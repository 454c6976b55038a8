"""Sweep and prune, along the axis on which the colliders lie farthest apart."""

from __future__ import annotations

import numpy as np

from ..runtime.jit import kernel
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from ..state import State
from .search import consider
from .sorted_aabbs import fill_row, first_hit, hits_in_block, present_bounds

SAMPLE = 64  # colliders, to choose the axis by


def sort_for_sweep(tables: Tables) -> int:
    items, low, high = present_bounds(tables)
    sample = np.sort(low[:, :: len(items) // SAMPLE + 1])
    quarter = sample.shape[1] // 4  # so that an endless floor does not count
    axis = (sample[:, -1 - quarter] - sample[:, quarter]).argmax()
    order = np.argsort(low[axis])
    fill_row(tables, order, items, low, high)
    tables.reserve("sorted_aabbs.starts", len(order), keep=0)
    tables["sorted_aabbs.starts"][: len(order)] = np.searchsorted(low[axis, order], high[axis, order], side="right")
    return len(order)


@kernel
def search_sweep(state: State, begin: int, end: int, worker: int) -> None:
    """Each collider meets the later ones that start before it ends."""
    for i in range(begin, end):
        index, last = state.sorted_aabbs.items[i], state.sorted_aabbs.starts[i]
        for block in range((i + 1) // WIDTH, (last - 1) // WIDTH + 1):
            hits = hits_in_block(state, state.colliders[index], block, i + 1, last)
            while hits:
                other = first_hit(state, block, hits)
                if state.colliders[index].moved:
                    consider(state, index, other)
                if state.colliders[other].moved:
                    consider(state, other, index)
                hits &= hits - 1
