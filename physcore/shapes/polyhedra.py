"""Convex shapes with flat faces."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats, frozen
from ..common.linalg import matmul
from ..geometry import hull, revolution, rotations, round
from ..geometry.tables import Geometry
from .base import Piece, Shape, axis_scales, checked_points

TOLERANCE = checks.Quantity((), "a share of the hull's width, from 0 to 0.1", 0, 0.1)


class Box(Shape):
    """`size` is the full length of each side."""

    def __init__(self, size: ArrayLike, center: ArrayLike = (0, 0, 0)) -> None:
        self._size = checks.LENGTHS.one(size, "Box", "size")
        self._geometry = hull.box(self._size, checks.POINT.one(center, "Box", "center"))

    @property
    def size(self) -> Floats:
        return frozen(self._size.copy())

    def _arguments(self) -> dict[str, Any]:
        return {"size": self._size, "center": self._geometry.center}

    def _mapped(self, matrix: Floats) -> Shape:
        if (scale := axis_scales(matrix)) is None:
            return ConvexHull._of(self, self._geometry, matrix)
        return Box(self._size * np.abs(scale), self._geometry.center * scale)

    def __repr__(self) -> str:
        return "Box(({:g}, {:g}, {:g}))".format(*self._size)


class ConvexHull(Shape):
    """The smallest convex solid around some points (n, 3). They may lie in one plane.

    A nearly flat side becomes one face: its corners move by at most 0.1% of the hull's length, or half of `tolerance`
    if that is less. One with over 256 corners is first simplified, to within `tolerance` times each of its widths.
    One that is round about an axis, with 32 segments or more, collides as truly round.
    """

    _round: revolution.Revolution | None = None

    def __init__(self, points: ArrayLike, tolerance: float = hull.TOLERANCE) -> None:
        share = TOLERANCE.number(tolerance, "ConvexHull", "tolerance")
        self._given: dict[str, Any] = {"points": checked_points(points, "ConvexHull", "points"), "tolerance": share}
        self._geometry = hull.convex_hull(self._given["points"], share)
        self._round = revolution.recognized(self._geometry, self._given["points"], share)

    @property
    def vertices(self) -> Floats:
        return frozen(self._geometry.points)

    def outline(self, dynamic: bool = False) -> Floats:
        if self._round is None:
            return self._geometry.outline()
        geometry, rotation = self._round
        return rotations.rotate(rotation, round.outline(geometry) - geometry.center) + geometry.center

    @classmethod
    def _of(cls, source: Shape, geometry: Geometry, matrix: Floats) -> ConvexHull:
        checked_points(matmul(geometry.points, matrix.T), "ConvexHull", "points")
        shape = cls.__new__(cls)
        shape._geometry = hull.transformed(geometry, matrix, np.zeros(3))
        shape._given = {"shape": source, "matrix": matrix}
        return shape

    def _arguments(self) -> dict[str, Any]:
        return self._given

    def _pieces(self, is_dynamic: bool) -> list[Piece]:
        if self._round is None:
            return super()._pieces(is_dynamic)
        return [Piece(self._round.geometry, self._geometry.center, self._round.rotation)]

    def _mapped(self, matrix: Floats) -> Shape:
        shape = ConvexHull._of(self, self._geometry, matrix)
        shape._round = self._round and revolution.transformed(self._round, matrix, shape._solid)
        return shape

    def __repr__(self) -> str:
        return f"<ConvexHull of {len(self._geometry.rows['vertices'])} vertices>"
