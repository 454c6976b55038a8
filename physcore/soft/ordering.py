"""Where a fabric's parts go in memory: neighbours together, and constraints by region and colour."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .._engine.runtime.records import WIDTH
from ..common.arrays import Floats, Ints

PATCH = 64  # blocks of particles, at least; such a patch fits the first-level cache
EMPTY = -1


def spatial_order(points: Floats) -> Ints:
    """One in which each run of 2, 4, 8 ... points from the start lies close together."""
    count = points.shape[1]
    return _sorted_in_runs(
        points, (np.arange(0, count, 1 << level) for level in range((count - 1).bit_length(), 1, -1))
    )


def patches_of(points: Floats) -> Ints:
    """The patch of each, from halving them again and again. Patches hold whole blocks, and are numbered from 0."""
    blocks = -(-points.shape[1] // WIDTH)
    depth = max((blocks // PATCH).bit_length() - 1, 0)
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


def seated(constraints: Ints, patches: Ints, together: int = 1) -> tuple[Ints, Ints]:
    """Which constraint sits in each lane of each block, or EMPTY, and the first block of each region and the end.

    Blocks come in runs of `together` that share no particle.
    """
    count = int(patches[-1]) + 1
    low, high = count + patches[constraints.min(axis=1)], count + patches[constraints.max(axis=1)]
    regions = low >> np.frexp(low ^ high)[1]  # the smallest that holds both
    order = np.lexsort([constraints.min(axis=1), regions])
    seats, starts = [np.zeros((0, WIDTH), np.int64)], [0]
    for members in np.split(order, np.searchsorted(regions[order], np.arange(1, 2 * count))):
        colours = _colours(constraints[members])
        by_colour = np.split(members[np.argsort(colours, kind="stable")], np.cumsum(np.bincount(colours)))[:-1]
        blocks = [_in_blocks(each, together) for each in by_colour]
        seats += blocks
        starts.append(starts[-1] + sum(map(len, blocks)))
    return np.concatenate(seats), np.array(starts)


def _colours(constraints: Ints) -> Ints:
    """No two of a colour share a particle."""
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
    return np.where(
        firsts[:-1] < firsts[1:], members[np.minimum(firsts[:-1] + np.arange(WIDTH), firsts[1:] - 1)], EMPTY
    )
