"""AABBs in a sorted list, tested eight at a time. The grid and sweep and prune differ in its order, and their scans."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..bvh.tree import overlap
from ..runtime.decorators import inline
from ..runtime.intrinsics import bits, lowest_bit
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from ..state import FAR, Collider, State


def present_aabbs(tables: Tables) -> tuple[NDArray, NDArray, NDArray]:
    """The colliders that have an AABB, and their lows and highs as (3, n)."""
    colliders = tables["colliders"][: tables.head["collider_count"]]
    low, high = np.array(colliders["low"].T, float, order="C"), np.array(colliders["high"].T, float, order="C")
    present = np.flatnonzero(low[0] <= high[0])
    return present, low.take(present, axis=1), high.take(present, axis=1)


def store_sorted(tables: Tables, order: NDArray, items: NDArray, low: NDArray, high: NDArray) -> None:
    """Store the AABBs in this order, in blocks of eight that are filled up with empty ones."""
    blocks = len(order) // WIDTH + 1
    tables.reserve("sorted_aabbs.items", len(order), keep=0)
    tables.reserve("sorted_aabbs.bounds", blocks, keep=0)
    sides = np.repeat(np.array([FAR, -FAR], np.float32), 3 * WIDTH * blocks).reshape(6, -1)
    sides[:3, : len(order)], sides[3:, : len(order)] = low.take(order, axis=1), high.take(order, axis=1)
    tables["sorted_aabbs.bounds"][:blocks] = sides.reshape(6, blocks, WIDTH).transpose(1, 0, 2)
    tables["sorted_aabbs.items"][: len(order)], tables.head["sorted_aabbs"]["count"] = items[order], len(order)


@inline
def hits_in_block(state: State, this: Collider, block: int, first: int, end: int) -> int:
    """A bit for each of a block's colliders that overlaps this one, and lies from `first` to `end` in the list."""
    bounds, start = state.sorted_aabbs.bounds[block], WIDTH * block
    wanted = (1 << min(end - start, WIDTH)) - (1 << max(first - start, 0))
    return bits(overlap(bounds.low, bounds.high, this.low, this.high)) & wanted


@inline
def first_hit(state: State, block: int, hits: int) -> int:
    return state.sorted_aabbs.items[WIDTH * block + lowest_bit(hits)]
