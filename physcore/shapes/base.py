"""What all shapes have in common."""

from __future__ import annotations

from collections.abc import Sized
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats, Ints, frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..geometry.mass import Solid
from ..geometry.rotations import UNTURNED
from ..geometry.surfaces import Surface, surface_of, welded
from ..geometry.tables import Geometry
from .instances import MOST_COPIES, Instances, instances_of

DENSITY = 1000.0  # kg/m^3
MOST_POINTS = 30_000_000
MATERIALS = ("friction", "restitution", "rolling_resistance")  # in the order of Collider.overrides


class Piece(NamedTuple):
    """What becomes one collider, in its body's frame."""

    geometry: Geometry
    center: Floats
    turn: Floats = UNTURNED
    materials: tuple[float | None, ...] = (None,) * len(MATERIALS)  # None leaves one to the body


class Shape:
    """Base of every shape. Coordinates are in metres, in the frame of the body that uses it."""

    _geometry: Geometry
    _density: float | None = None  # kg/m^3, if it does not leave that to its body
    _has_mesh = False  # and so collides as something else while dynamic

    def __init__(self) -> None:
        raise InvalidTypeError("Shape is only a base; use one of its kinds, such as pc.Box")

    @property
    def volume(self) -> float:
        """m³. A flat hull or an open mesh counts as a sheet 1% as thick as the square root of its area."""
        return self._solid.volume

    @property
    def center_of_mass(self) -> Floats:
        return frozen(self._solid.center.copy())

    @property
    def unit_inertia(self) -> Floats:
        """The 3 × 3 inertia tensor about the centre of mass, per kilogram, in m²."""
        return frozen(self._solid.inertia.copy())

    def scaled(self, factors: ArrayLike) -> Shape:
        """A copy stretched about the origin by one factor, or one for each axis. A negative factor mirrors it.

        A round shape that would not stay round becomes a `ConvexHull`.
        """
        scale = checks.SCALE.one((factors,) * 3 if np.isscalar(factors) else factors, repr(self), "factors")
        return self._mapped(np.diag(scale))

    def instances(self, matrices: ArrayLike, most_shapes: int = 2000) -> Instances:
        """A copy for each of `matrices` (n, 4, 4), which may move, turn, scale, mirror and shear it.

        Sizes within 0.2% share a shape, and so do sizes farther apart if that would make over `most_shapes`.
        """
        require_few(matrices, MOST_COPIES, f"instances of {self!r}", "matrices")
        return instances_of(self, matrices, most_shapes)

    def outline(self, dynamic: bool = False) -> Floats:
        """Line segments (n, 2, 3) that draw the shape as the engine sees it. A mesh may be simpler when `dynamic`."""
        return self._geometry.outline()

    def surface(self) -> tuple[Floats, Ints]:
        """Vertices (n, 3) and triangles (m, 3) to show it with. A plane is a square 20 m wide."""
        return welded(self._surfaces())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _arguments(self) -> dict[str, Any]:
        """Those that make it again, to the last bit."""
        raise NotImplementedError

    def _surfaces(self) -> list[Surface]:
        return [surface_of(self._geometry)]

    @property
    def _solid(self) -> Solid:
        return self._geometry.solid

    def _pieces(self, is_dynamic: bool) -> list[Piece]:
        return [Piece(self._geometry, self._geometry.center)]

    def _mapped(self, matrix: Floats) -> Shape:
        """A copy in which each point p lies at matrix @ p."""
        raise NotImplementedError


def require_few(value: Any, most: int, owner: str, name: str) -> None:
    """Looks only at the length, so that a huge array is refused before it is copied."""
    if isinstance(value, Sized) and getattr(value, "shape", None) != () and len(value) > most:
        raise InvalidValueError(f"{owner}: there are {len(value):,} {name}; give at most {most:,}")


def cloud(value: ArrayLike, owner: str, name: str) -> Floats:
    require_few(value, MOST_POINTS, owner, name)
    points = checks.POINT.rows(value, owner, name)
    if len(points) < 3:
        raise InvalidValueError(f"{owner}: there are {len(points)} {name}; give at least three")
    if max(np.ptp(axis) for axis in points.T) < checks.SMALLEST_LENGTH:
        raise InvalidValueError(f"{owner}: the {name} lie on one spot; give some that span at least 1e-6 m")
    return points


def stretches(matrix: Floats) -> Floats | None:
    """By how much a map stretches each axis, if it leaves them all where they are."""
    diagonal = np.diag(matrix)
    return diagonal if np.abs(matrix - np.diag(diagonal)).max() <= 1e-9 * np.abs(diagonal).min() else None
