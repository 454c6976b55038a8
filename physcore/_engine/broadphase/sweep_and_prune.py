"""Sweep and prune, along the axis on which the colliders lie farthest apart."""

from __future__ import annotations

import numpy as np

from ..runtime.decorators import callback, kernel
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from ..state import State
from .search import report_overlap
from .sorted_aabbs import first_hit, hits_in_block, present_aabbs, store_sorted

AXIS_SAMPLES = 64  # colliders, to choose the axis by


@callback
def sort_for_sweep(tables: Tables) -> int:
    """Sort by the low ends along the axis with the widest interquartile range, and find where each interval ends."""
    items, low, high = present_aabbs(tables)
    sample = np.sort(low[:, :: len(items) // AXIS_SAMPLES + 1])
    quarter = sample.shape[1] // 4  # so that an endless floor does not count
    axis = (sample[:, -1 - quarter] - sample[:, quarter]).argmax()
    order = np.argsort(low[axis])
    store_sorted(tables, order, items, low, high)
    tables.reserve("sorted_aabbs.starts", len(order), keep=0)
    tables["sorted_aabbs.starts"][: len(order)] = np.searchsorted(low[axis, order], high[axis, order], side="right")
    return len(order)


@kernel
def search_sweep(state: State, begin: int, end: int, worker: int) -> None:
    """Test each collider of a range against the later ones that start before it ends."""
    for i in range(begin, end):
        index, last = state.sorted_aabbs.items[i], state.sorted_aabbs.starts[i]
        for block in range((i + 1) // WIDTH, (last - 1) // WIDTH + 1):
            hits = hits_in_block(state, state.colliders[index], block, i + 1, last)
            while hits:
                other = first_hit(state, block, hits)
                if state.colliders[index].moved:
                    report_overlap(state, index, other)
                if state.colliders[other].moved:
                    report_overlap(state, other, index)
                hits &= hits - 1
