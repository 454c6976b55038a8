"""The shape of a body that has none."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._engine.runtime.elementary import power
from ..common import checks
from ..common.arrays import Floats
from ..common.linalg import det
from .base import Piece, Shape
from .round import Sphere


class Shapeless(Shape):
    """It touches nothing, and no query finds it. Its body has the size and default inertia of a ball of `radius`."""

    def __init__(self, radius: float = 0.05) -> None:
        self._radius = checks.LENGTH.number(radius, "Shapeless", "radius")
        self._geometry = Sphere(self._radius)._geometry

    @property
    def radius(self) -> float:
        return self._radius

    def outline(self, dynamic: bool = False) -> Floats:
        """A cross."""
        return np.stack([np.eye(3), -np.eye(3)], axis=1) * self._radius

    def _arguments(self) -> dict[str, Any]:
        return {"radius": self._radius}

    def _pieces(self, is_dynamic: bool) -> list[Piece]:
        return [Piece(self._geometry, self._geometry.center, is_shapeless=True)]

    def _mapped(self, matrix: Floats) -> Shape:
        return Shapeless(self._radius * power(abs(det(matrix)), 1 / 3))

    def __repr__(self) -> str:
        return "<Shapeless>"
