"""A uniform grid, hashed into buckets. A collider no wider than a cell is filed once, under its low corner."""

from __future__ import annotations

from math import floor, isqrt

import numpy as np

from ..runtime.decorators import callback, inline, kernel, routine
from ..runtime.maths import clamp
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from ..state import State
from .search import report_overlap
from .sorted_aabbs import first_hit, hits_in_block, present_aabbs, store_sorted

MAX_CELL = 1e9  # cells; the outermost take all that lies beyond
STRIDE_Y, STRIDE_Z = 7919, 15485863  # primes; cells that are neighbours along x get neighbouring buckets


@callback
def build_grid(tables: Tables) -> int:
    """Sort the colliders by bucket. The largest √n, which would make the cells too wide, go last and all test them."""
    items, low, high = present_aabbs(tables)
    widths, buckets = (high - low).max(axis=0), 2 << len(items).bit_length()
    rank = len(items) - isqrt(len(items))
    tables.head["sorted_aabbs"]["cell"] = cell = max(np.partition(widths, rank)[rank], 1e-30)
    x, y, z = np.floor(np.clip(low / cell, -MAX_CELL, MAX_CELL)).astype(np.int64)
    keys = np.where(widths > cell, buckets, (x + STRIDE_Y * y + STRIDE_Z * z) & (buckets - 1))
    if len(tables["sorted_aabbs.starts"]) != buckets + 1:
        tables.resize("sorted_aabbs.starts", buckets + 1, keep=0)
    tables["sorted_aabbs.starts"][:] = np.cumsum(np.bincount(keys + 1, minlength=buckets + 2)[:-1])
    store_sorted(tables, np.argsort(keys), items, low, high)
    return int(tables.head["moved_count"])


@inline
def _cell(state: State, coordinate: float) -> int:
    return floor(clamp(coordinate / state.sorted_aabbs.cell, -MAX_CELL, MAX_CELL))


@routine
def _scan(state: State, index: int, first: int, end: int) -> None:
    """Test a collider against a range of the sorted list."""
    for block in range(first // WIDTH, (end - 1) // WIDTH + 1 if end > first else 0):
        hits = hits_in_block(state, state.colliders[index], block, first, end)
        while hits:
            report_overlap(state, index, first_hit(state, block, hits))
            hits &= hits - 1


@kernel
def search_grid(state: State, begin: int, end: int, worker: int) -> None:
    """Find a range of the moved colliders' new pairs. Cells may share a bucket; a pair found twice is admitted once."""
    starts, cell, buckets = state.sorted_aabbs.starts, state.sorted_aabbs.cell, len(state.sorted_aabbs.starts) - 1
    for i in range(begin, end):
        index = state.moved[i]
        low, high = state.colliders[index].low, state.colliders[index].high
        if max(high.x - low.x, high.y - low.y, high.z - low.z) > cell:
            _scan(state, index, 0, state.sorted_aabbs.count)
            continue
        _scan(state, index, starts[buckets], state.sorted_aabbs.count)
        left, right = _cell(state, low.x - cell), _cell(state, high.x)
        for z in range(_cell(state, low.z - cell), _cell(state, high.z) + 1):
            for y in range(_cell(state, low.y - cell), _cell(state, high.y) + 1):
                first = (left + STRIDE_Y * y + STRIDE_Z * z) & (buckets - 1)
                last = first + right - left + 1
                _scan(state, index, starts[first], starts[min(last, buckets)])
                if last > buckets:
                    _scan(state, index, 0, starts[last - buckets])
