"""The endless floor."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from ..common import checks
from ..common.arrays import Floats, frozen
from ..common.linalg import inv, matmul
from ..geometry import rotations
from ..geometry.mass import Solid
from ..geometry.surfaces import Surface, square
from ..geometry.tables import Geometry
from .base import Piece, Shape

RADIUS = 1e9  # m
EXTENT = 10  # m from its point, as it is drawn


@cache
def _half_space() -> Geometry:
    faces = np.zeros(1, state.Face.dtype)
    faces["normal"] = (0, 0, 1)
    return Geometry(state.PLANE, Solid(np.inf, np.zeros(3), np.eye(3)), np.zeros(3), RADIUS, 0.0, {"faces": faces})


class Plane(Shape):
    """A flat surface through `point`, with no edge, and solid behind. It cannot be dynamic."""

    def __init__(self, normal: ArrayLike = (0, 0, 1), point: ArrayLike = (0, 0, 0)) -> None:
        self._normal = frozen(checks.DIRECTION.one(normal, "Plane", "normal"))
        self._point = frozen(checks.POINT.one(point, "Plane", "point"))
        self._geometry, self._rotation = _half_space(), rotations.between(np.array([0.0, 0.0, 1.0]), self._normal)

    @property
    def normal(self) -> Floats:
        return self._normal

    @property
    def point(self) -> Floats:
        return self._point

    def outline(self, dynamic: bool = False) -> Floats:
        lines = np.array([[(x, -EXTENT, 0), (x, EXTENT, 0)] for x in range(-EXTENT, EXTENT + 1)], float)
        return rotations.rotate(self._rotation, np.concatenate([lines, lines[..., [1, 0, 2]]])) + self._point

    def _arguments(self) -> dict[str, Any]:
        return {"normal": self._normal, "point": self._point}

    def _surfaces(self, reach: float = EXTENT) -> list[Surface]:
        return [square(reach).placed(self._point, self._rotation)]

    def _pieces(self, is_dynamic: bool) -> list[Piece]:
        return [Piece(self._geometry, self._point, self._rotation)]

    def _mapped(self, matrix: Floats) -> Shape:
        return Plane(matmul(self._normal, inv(matrix)), matmul(matrix, self._point))

    def __repr__(self) -> str:
        return "Plane(({:g}, {:g}, {:g}))".format(*self._normal)
