"""How much an overlap or a joint's gap may grow in one pass."""

from __future__ import annotations

from ..runtime.decorators import inline

ALLOWED_SHARE = 0.6  # of what is left to the limit
ALLOWED_CREEP = 0.02  # of the limit, which a pass may always add
ALLOWED_GROWTH = 0.1  # of what lies beyond the limit, so that a jam costs little


@inline
def allowed_growth(limit: float, before: float) -> float:
    """A run of passes closes in on the limit."""
    return max(ALLOWED_SHARE * (limit - before), ALLOWED_CREEP * limit, ALLOWED_GROWTH * (before - limit))


@inline
def growth_error(limit: float, before: float, after: float) -> float:
    """How much it grows, over how much it may."""
    return (after - before) / allowed_growth(limit, before)
