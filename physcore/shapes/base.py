"""What all shapes have in common."""

from __future__ import annotations

import copy
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats, Ints, frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.linalg import det
from ..geometry import instancing, rotations
from ..geometry.mass import Solid
from ..geometry.surfaces import Surface, joined, surface_of, welded
from ..geometry.tables import Geometry
from .visuals import Visual, visual_of

DENSITY = 1000.0  # kg/m^3
MAX_POINTS = 30_000_000
MAX_INSTANCES = 10_000_000
MATRIX = checks.Quantity((4, 4), "a finite 4 × 4 matrix, with the position in its last column")


class Piece(NamedTuple):
    """What becomes one collider, in its body's frame."""

    geometry: Geometry
    center: Floats
    rotation: Floats = rotations.IDENTITY
    own: tuple[tuple[str, Any], ...] = ()  # materials and filters by name; the last counts
    is_shapeless: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Instances:
    """What `add_bodies` needs, with a row for each matrix."""

    shapes: tuple[Shape, ...]
    positions: Floats
    rotations: Floats
    volumes: Floats
    """m³, at each one's own size."""
    size_error: float
    """The most that a shape differs from the size asked for, as a share of it."""

    def __repr__(self) -> str:
        return f"<{len(self.shapes)} instances of {len(set(self.shapes))} shapes>"


class Shape:
    """Base of every shape. Coordinates are in metres, in the frame of the body that uses it."""

    _geometry: Geometry
    _density: float | None = None  # kg/m^3, if it does not leave that to its body
    _has_mesh = False  # and so collides as something else while dynamic
    _visuals: tuple[Visual, ...] = ()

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

    @property
    def visuals(self) -> tuple[Visual, ...]:
        """What is shown in its place."""
        return self._visuals

    def with_visuals(self, *visuals: Visual) -> Self:
        """A copy that is shown as these, and collides as before."""
        for visual in visuals:
            if not isinstance(visual, Visual):
                raise InvalidTypeError(f"{self!r}: {checks.shown(visual)} is not a visual; give pc.Visual(color=...)")
        twin = copy.copy(self)
        twin._visuals = visuals
        return twin

    def scaled(self, factors: ArrayLike) -> Shape:
        """A copy stretched about the origin by one factor, or one for each axis. A negative factor mirrors it.

        A round shape that would not stay round becomes a `ConvexHull`.
        """
        scale = checks.scale(factors, repr(self), "factors")
        return self._transformed(np.diag(scale))

    def instances(self, matrices: ArrayLike, most_shapes: int = 2000) -> Instances:
        """A copy for each of `matrices` (n, 4, 4), which may move, turn, scale, mirror and shear it.

        Sizes within 0.2% share a shape, and so do sizes farther apart if that would make over `most_shapes`.
        """
        owner = f"instances of {self!r}"
        require_at_most(matrices, MAX_INSTANCES, owner, "matrices")
        max_shapes = checks.whole(most_shapes, owner, "most_shapes", 2, MAX_INSTANCES)
        given = MATRIX.rows(matrices, owner, "matrices")
        for row in np.flatnonzero(np.abs(given[:, 3] - (0, 0, 0, 1)).max(axis=1) > instancing.NOISE)[:1]:
            raise InvalidValueError(f"{owner}: the last row of matrix {row} is not (0, 0, 0, 1); give {MATRIX.advice}")
        return _instances(self, given, max_shapes, owner)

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

    def _shown(self) -> list[Visual]:
        """Its visuals, each with a mesh; or else its surface."""
        return [
            visual_of(joined(self._surfaces()), each.color) if each.vertices is None else each
            for each in self._visuals or (Visual(),)
        ]

    @property
    def _solid(self) -> Solid:
        return self._geometry.solid

    def _pieces(self, is_dynamic: bool) -> list[Piece]:
        """Its colliders."""
        return [Piece(self._geometry, self._geometry.center)]

    def _transformed(self, matrix: Floats) -> Shape:
        """A copy in which each point p lies at matrix @ p."""
        shape = self._mapped(matrix)
        shape._visuals = tuple(visual._mapped(matrix) for visual in self._visuals)
        return shape

    def _mapped(self, matrix: Floats) -> Shape:
        """The same, without its visuals."""
        raise NotImplementedError


def _instances(shape: Shape, matrices: Floats, max_shapes: int, owner: str) -> Instances:
    turns, asked, signs = instancing.polar_decomposition(matrices[:, :3, :3], owner)
    which = instancing.cluster(asked, signs, max_shapes)
    shared = instancing.cluster_means(asked, which)
    mirrors = np.ones((len(shared), 1, 3))
    mirrors[which, 0, 0] = signs
    made = [shape if (matrix == np.eye(3)).all() else shape._transformed(matrix) for matrix in shared * mirrors]
    errors = instancing.stretch_ratios(shared[which], asked) - 1
    volume_ratios = det(asked) / det(shared[which])
    return Instances(
        shapes=tuple(made[index] for index in which.tolist()),
        positions=frozen(matrices[:, :3, 3].copy()),
        rotations=frozen(rotations.from_matrices(turns)),
        volumes=frozen(np.array([each.volume for each in made])[which] * volume_ratios),
        size_error=float(np.abs(errors).max(initial=0)),
    )


def require_at_most(value: Any, most: int, owner: str, name: str) -> None:
    """Looks only at the length, so that a huge array is refused before it is copied."""
    if isinstance(value, Sized) and getattr(value, "shape", None) != () and len(value) > most:
        raise InvalidValueError(f"{owner}: there are {len(value):,} {name}; give at most {most:,}")


def checked_points(value: ArrayLike, owner: str, name: str) -> Floats:
    """A checked point cloud (n, 3): at least three points, not all on one spot."""
    require_at_most(value, MAX_POINTS, owner, name)
    points = checks.POINT.rows(value, owner, name)
    if len(points) < 3:
        raise InvalidValueError(f"{owner}: there are {len(points)} {name}; give at least three")
    if max(np.ptp(axis) for axis in points.T) < checks.SMALLEST_LENGTH:
        raise InvalidValueError(f"{owner}: the {name} lie on one spot; give some that span at least 1e-6 m")
    return points


def axis_scales(matrix: Floats) -> Floats | None:
    """The diagonal of a matrix that only scales along the axes, or else None."""
    diagonal = np.diag(matrix)
    return diagonal if np.abs(matrix - np.diag(diagonal)).max() <= 1e-9 * np.abs(diagonal).min() else None
