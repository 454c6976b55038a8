"""Substep levels, and the error ratios that they meet. `choose.py` defines both."""

from __future__ import annotations

from math import inf

from ..graph.chunks import was_ever_glued
from ..runtime.decorators import inline
from ..state import (
    SUBSTEP_LEVELS,
    BodyNode,
    State,
)

FLAT_IMPACT_LEVEL = 3  # over that of the pass, and one less for a draft
LARGE_HEAP, HEAP_LEVEL = 200, 3  # bodies, and the most that unlike masses ask for in a pass of so many


@inline
def max_error_ratio(level: int) -> float:
    return float(1 << 2 * level)


@inline
def level_for(state: State, ratio: float) -> int:
    """The lowest level that meets an error ratio, or else the highest that the settings allow."""
    level, tuning = 0, state.tuning
    while ratio > 1 << 2 * level and level + 1 < SUBSTEP_LEVELS and tuning.substeps << level + 1 <= tuning.max_substeps:
        level += 1
    return level


@inline
def max_level(state: State) -> int:
    """The highest that `max_substeps` allows."""
    return level_for(state, inf)


@inline
def needed_level(state: State, node: BodyNode) -> int:
    """The level that the rules last chose for a body. Short passes may have given it a higher one."""
    return level_for(state, node.held_error_ratio)


@inline
def flat_impact_level(state: State) -> int:
    return FLAT_IMPACT_LEVEL - (state.tuning.sag > state.tuning.normal_sag)


@inline
def bounded(state: State, node: BodyNode, ratio: float) -> float:
    """The E that unlike masses ask for. Where overlaps are measured it only saves retries, and starves no island.

    A heap always has a sliver, whose worst case would set the cost of it all, so there it rises only with the passes.
    For rubble it does not, as a large chunk's contacts are solved one by one. A chip is crushed instead.
    """
    if node.is_chip or state.island_stats[node.island].bodies > LARGE_HEAP:
        rise = 0 if node.is_chip or was_ever_glued(node) else state.pass_level
        return min(ratio, max_error_ratio(min(HEAP_LEVEL + rise, max_level(state))))
    return min(ratio, max_error_ratio(max_level(state))) if state.tuning.max_overlap < inf else ratio
