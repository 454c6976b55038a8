"""Sweeping a soft body's constraints on several threads with few barriers, by nested dissection.

A large body is halved `depth` times, into patches. Region 1 is all of it, and region r has the halves 2r and 2r + 1. A
constraint belongs to the smallest region that holds its particles, and is solved after those of that region's halves.
Regions side by side share nothing, so the result is the same however they are shared out.
"""

from __future__ import annotations

from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import call, highest_bit, part
from ..runtime.records import Span
from ..state import Soft, State
from .rows import is_large, run

NOWHERE, WHOLE = 0, 1


@inline
def starts_of(state: State, soft: Soft, regions: int) -> Span[int]:
    """The first row of each region, and then the end of the last."""
    return part(state.soft.region_starts, regions, (2 << soft.depth) + 1)


@inline
def rows_in(state: State, soft: Soft, regions: int) -> tuple[int, int]:
    """The first row and the end, over all regions."""
    starts = starts_of(state, soft, regions)
    return starts[WHOLE], starts[len(starts) - 1]


@inline
def common_region(one: int, other: int) -> int:
    """The smallest region that holds both: their lowest common ancestor."""
    while one != other and one != NOWHERE and other != NOWHERE:
        one, other = min(one, other), max(one, other) >> 1
    return max(one, other)


@inline
def _sweep_up(state: State, job: int, regions: int, begin: int, end: int, below: int) -> None:
    starts = state.soft.region_starts
    for level in range(below, -1, -1):
        first, last = starts[regions + (begin << level)], starts[regions + (end << level)]
        if first < last:
            call(job, state, first, last, 0)


@kernel
def sweep_regions(state: State, begin: int, end: int, worker: int) -> None:
    """Run the job of `SoftWorld.sweep` on a range of regions, each after the smaller ones within it."""
    order = state.soft.sweep
    _sweep_up(state, order.address, order.regions, begin, end, order.below)


@routine
def sweep(state: State, soft: Soft, job: int, regions: int) -> None:
    """Run a job on every region. Each thread keeps to the same ones, so that their particles stay in its cache."""
    below, (first, end) = soft.depth, rows_in(state, soft, regions)
    if is_large(soft) and first < end:
        order, workers = state.soft.sweep, state.soft.workers
        top = min(highest_bit(2 * workers - 1), soft.depth)
        for level in range(top, 0, -1):
            order.address, order.regions, order.below = job, regions, below - level
            run(state, state.stages.sweep_regions, 1 << level, 2 << level, 1)
            below = level - 1
    _sweep_up(state, job, regions, WHOLE, WHOLE + 1, below)
