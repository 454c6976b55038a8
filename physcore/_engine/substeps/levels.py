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
RUBBLE_LEVEL, WEDGED_LEVEL = 3, 4  # the most that a piece asks for: on a forecast, and at rest in a large heap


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
def bounded(node: BodyNode, ratio: float, level: int) -> float:
    """The E of a piece or a chip counts only up to a level. Passes still control how its overlaps grow.

    Rubble always has a sliver, whose worst case would set the cost of the heap, and wedges that no stiffness frees.
    """
    return min(ratio, max_error_ratio(level)) if was_ever_glued(node) or node.is_chip else ratio
