"""Where a soft body's parts go in memory: neighbours together, and constraints by region and color."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .._engine.runtime.records import WIDTH
from ..common.arrays import Floats, Ints

MIN_PATCH_BLOCKS = 64  # of particles; such a patch fits the first-level cache
EMPTY = -1


def spatial_order(points: Floats) -> Ints:
    """A k-d tree's order, in which each aligned run of 2, 4, 8 ... points lies close together."""
    count = points.shape[1]
    levels = (np.arange(0, count, 1 << level) for level in range((count - 1).bit_length(), 1, -1))
    return _sorted_in_runs(points, levels)


def patches_of(points: Floats) -> Ints:
    """The patch of each point, by recursive bisection. Patches hold whole blocks, and are numbered from 0."""
    blocks = -(-points.shape[1] // WIDTH)
    depth = max((blocks // MIN_PATCH_BLOCKS).bit_length() - 1, 0)
    firsts = [WIDTH * (np.arange(1 << level) * blocks >> level) for level in range(depth + 1)]
    return np.searchsorted(firsts[-1], np.argsort(_sorted_in_runs(points, firsts[:-1])), "right") - 1


def _sorted_in_runs(points: Floats, levels: Iterable[Ints]) -> Ints:
    """Each level gives the starts of some runs, and each of those is sorted along its longest side."""
    order, places = np.arange(points.shape[1]), np.arange(points.shape[1])
    for firsts in levels:
        here, runs = points[:, order], np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(order)))
        longest = (np.maximum.reduceat(here, firsts, axis=1) - np.minimum.reduceat(here, firsts, axis=1)).argmax(axis=0)
        order = order[np.lexsort([here[longest[runs], places], runs])]
    return order


def pack_blocks(constraints: Ints, patches: Ints, together: int = 1) -> tuple[Ints, Ints]:
    """The constraint in each lane of each block, or EMPTY, and the first block of each region and the end.

    Blocks come in runs of `together` that share no particle.
    """
    count = int(patches[-1]) + 1
    low, high = count + patches[constraints.min(axis=1)], count + patches[constraints.max(axis=1)]
    regions = low >> np.frexp(low ^ high)[1]  # the smallest that holds both
    order = np.lexsort([constraints.min(axis=1), regions])
    lanes, starts = [np.zeros((0, WIDTH), np.int64)], [0]
    for members in np.split(order, np.searchsorted(regions[order], np.arange(1, 2 * count))):
        colors = _greedy_colors(constraints[members])
        by_color = np.split(members[np.argsort(colors, kind="stable")], np.cumsum(np.bincount(colors)))[:-1]
        blocks = [_in_blocks(each, together) for each in by_color]
        lanes += blocks
        starts.append(starts[-1] + sum(map(len, blocks)))
    return np.concatenate(lanes), np.array(starts)


def _greedy_colors(constraints: Ints) -> Ints:
    """Graph coloring: each takes the lowest color that none of its particles has yet."""
    taken: dict[int, int] = {}
    found = []
    for ends in constraints.tolist():
        used = 0
        for end in ends:
            used |= taken.setdefault(end, 0)
        bit = ~used & used + 1
        for end in ends:
            taken[end] |= bit
        found.append(bit.bit_length() - 1)
    return np.array(found, np.int64)


def _in_blocks(members: Ints, together: int) -> Ints:
    """Spare lanes repeat their block's last, and so write what it writes."""
    count = together * -(-len(members) // (together * WIDTH))
    firsts = -(-np.arange(count + 1)[:, None] * len(members) // count)
    begins, ends = firsts[:-1], firsts[1:]
    return np.where(begins < ends, members[np.minimum(begins + np.arange(WIDTH), ends - 1)], EMPTY)
