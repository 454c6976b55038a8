"""Where a joint is on one of its bodies."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..common import checks


@dataclass(frozen=True)
class Frame:
    """A pose in a body's own frame, or in the world's. A joint's axis is its x."""

    position: Any = (0, 0, 0)
    rotation: Any = (1, 0, 0, 0)

    def __post_init__(self) -> None:
        for name, quantity in ("position", checks.VECTOR), ("rotation", checks.ROTATION):
            object.__setattr__(self, name, tuple(quantity.one(getattr(self, name), "Frame", name).tolist()))
