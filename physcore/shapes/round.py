"""Shapes that are truly round, and so roll smoothly. Their axis is Z, and `center` is the middle of their bounds."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats
from ..common.errors import InvalidValueError
from ..geometry import round
from ..geometry.tables import Geometry
from .base import Shape, axis_scales
from .polyhedra import ConvexHull

UNIFORM_TOLERANCE = 1e-6  # scales that differ by less are the same one, rounded to float32
RADIUS = checks.Quantity((), "a length, zero or more (up to 1e7 m)", 0, checks.LARGEST_LENGTH)


class _Round(Shape):
    _radius: float
    _center: Floats

    @property
    def radius(self) -> float:
        return self._radius

    def outline(self, dynamic: bool = False) -> Floats:
        return round.outline(self._geometry)

    def _arguments(self) -> dict[str, Any]:
        return {"radius": self._radius, "center": self._center}

    @cached_property
    def _faceted(self) -> Geometry:
        return round.faceted(self._geometry)

    def _mapped(self, matrix: Floats) -> Shape:
        scale = axis_scales(matrix)
        if scale is not None and _is_uniform(scale[:2]) and (kept := self._stretched(abs(scale[0]), scale)):
            return kept
        return ConvexHull._of(self, self._faceted, matrix)

    def _stretched(self, radial: float, scale: Floats) -> Shape | None:
        """One of the same kind, if there is one, for a scale that is the same in X and Y."""
        raise NotImplementedError


class Sphere(_Round):
    def __init__(self, radius: float, center: ArrayLike = (0, 0, 0)) -> None:
        self._radius = checks.LENGTH.number(radius, "Sphere", "radius")
        self._center = checks.POINT.one(center, "Sphere", "center")
        self._geometry = round.sphere(self._radius, self._center)

    def _stretched(self, radial: float, scale: Floats) -> Shape | None:
        return Sphere(self._radius * radial, self._center * scale) if _is_uniform(scale) else None

    def __repr__(self) -> str:
        return f"Sphere({self._radius:g})"


class _Axial(_Round):
    def __init__(self, radius: float, height: float, center: ArrayLike, radii: checks.Quantity) -> None:
        owner = type(self).__name__
        self._radius = radii.number(radius, owner, "radius")
        self._height = checks.LENGTH.number(height, owner, "height")
        self._center = checks.POINT.one(center, owner, "center")

    @property
    def height(self) -> float:
        return self._height

    def _arguments(self) -> dict[str, Any]:
        return {"radius": self._radius, "height": self._height, "center": self._center}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._radius:g}, {self._height:g})"


class Capsule(_Axial):
    """A cylinder with half a ball on each end. `height` is from tip to tip."""

    def __init__(self, radius: float, height: float, center: ArrayLike = (0, 0, 0)) -> None:
        super().__init__(radius, height, center, checks.LENGTH)
        if self._height < 2 * self._radius * (1 - UNIFORM_TOLERANCE):
            raise InvalidValueError(
                f"Capsule: height is {self._height:g}, and includes both ends; give at least {2 * self._radius:g}"
            )
        self._geometry = round.capsule(self._radius, max(self._height - 2 * self._radius, 0), self._center)

    def _stretched(self, radial: float, scale: Floats) -> Shape | None:
        if not _is_uniform(scale):
            return None
        return Capsule(self._radius * radial, self._height * radial, self._center * scale)


class Cylinder(_Axial):
    def __init__(self, radius: float, height: float, center: ArrayLike = (0, 0, 0)) -> None:
        super().__init__(radius, height, center, checks.LENGTH)
        self._geometry = round.frustum(self._radius, self._radius, self._height, self._center)

    def _stretched(self, radial: float, scale: Floats) -> Shape | None:
        return Cylinder(self._radius * radial, self._height * abs(scale[2]), self._center * scale)


class Cone(_Axial):
    """`radius` is that of the bottom. A `top_radius` cuts the tip off."""

    def __init__(self, radius: float, height: float, center: ArrayLike = (0, 0, 0), *, top_radius: float = 0) -> None:
        self._top_radius = RADIUS.number(top_radius, "Cone", "top_radius")
        radii = RADIUS if self._top_radius >= checks.SMALLEST_LENGTH else checks.LENGTH
        super().__init__(radius, height, center, radii)
        self._geometry = round.frustum(self._radius, self._top_radius, self._height, self._center)

    @property
    def top_radius(self) -> float:
        return self._top_radius

    def _arguments(self) -> dict[str, Any]:
        return super()._arguments() | {"top_radius": self._top_radius}

    def _stretched(self, radial: float, scale: Floats) -> Shape | None:
        bottom, top = (self._radius, self._top_radius) if scale[2] > 0 else (self._top_radius, self._radius)
        return Cone(bottom * radial, self._height * abs(scale[2]), self._center * scale, top_radius=top * radial)


def _is_uniform(scale: Floats) -> bool:
    return bool(np.ptp(np.abs(scale)) <= UNIFORM_TOLERANCE * abs(scale[0]))
