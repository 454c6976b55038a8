"""What bodies collide as. A shape never changes, and any number of bodies and worlds can share it."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from ._engine import state
from .arrays import Floats, Ints, frozen
from .errors import InvalidTypeError, InvalidValueError
from .geometry import hull, mass, mesh
from .geometry.tables import Geometry

CIRCLE_SEGMENTS = 32


class Shape:
    """Base of every shape. Coordinates are in metres, in the frame of the body that uses it."""

    _geometry: Geometry

    def __init__(self) -> None:
        raise InvalidTypeError("Shape is only a base; use one of its kinds, such as pc.Box")

    @property
    def volume(self) -> float:
        """m³. A flat hull or a mesh counts as a sheet 1% as thick as the square root of its area."""
        return self._geometry.solid.volume

    @property
    def center_of_mass(self) -> Floats:
        return frozen(self._geometry.solid.center.copy())

    @property
    def unit_inertia(self) -> Floats:
        """The 3 × 3 inertia tensor about the centre of mass, per kilogram, in m²."""
        return frozen(self._geometry.solid.inertia.copy())

    def outline(self) -> Floats:
        """Line segments (n, 2, 3) that draw the shape as the engine sees it."""
        edges = self._geometry.rows["edges"]
        return self._positions()[np.stack([edges["start"], edges["end"]], axis=1)]

    def _positions(self) -> Floats:
        return self._geometry.rows["vertices"]["position"] + self._geometry.center


class Sphere(Shape):
    def __init__(self, radius: float, center: ArrayLike = (0, 0, 0)) -> None:
        radius = checks.LENGTH.number(radius, "Sphere", "radius")
        middle = checks.POINT.one(center, "Sphere", "center")
        self._geometry = Geometry(state.SPHERE, mass.sphere(radius, middle), middle, radius, radius)

    @property
    def radius(self) -> float:
        return self._geometry.radius

    def outline(self) -> Floats:
        angles = np.linspace(0, 2 * np.pi, CIRCLE_SEGMENTS + 1)
        circle = self.radius * np.stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)], axis=1)
        segments = np.stack([circle[:-1], circle[1:]], axis=1)
        return np.concatenate([np.roll(segments, axis, axis=2) for axis in range(3)]) + self._geometry.center

    def __repr__(self) -> str:
        return f"Sphere({self.radius:g})"


class Box(Shape):
    """`size` is the full length of each side."""

    def __init__(self, size: ArrayLike, center: ArrayLike = (0, 0, 0)) -> None:
        self._size = checks.LENGTHS.one(size, "Box", "size")
        self._geometry = hull.box(self._size, checks.POINT.one(center, "Box", "center"))

    @property
    def size(self) -> Floats:
        return frozen(self._size.copy())

    def __repr__(self) -> str:
        return "Box(({:g}, {:g}, {:g}))".format(*self._size)


class ConvexHull(Shape):
    """The smallest convex solid around some points (n, 3). They may lie in one plane."""

    def __init__(self, points: ArrayLike) -> None:
        self._geometry = hull.convex_hull(_cloud(points, "ConvexHull", "points"))

    @property
    def vertices(self) -> Floats:
        return frozen(self._positions())

    def __repr__(self) -> str:
        return f"<ConvexHull of {len(self._geometry.rows['vertices'])} vertices>"


class TriangleMesh(Shape):
    """A surface that is solid from both sides, for static and kinematic bodies.

    Vertices at the same place are welded, and repeated or empty triangles are left out.
    """

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike) -> None:
        points = _cloud(vertices, "TriangleMesh", "vertices")
        indices = checks.triangles(triangles, len(points))
        if not len(indices):
            raise InvalidValueError("TriangleMesh: there are no triangles; give at least one")
        self._geometry = mesh.triangle_mesh(points, indices)

    @property
    def vertices(self) -> Floats:
        return frozen(self._positions())

    @property
    def triangles(self) -> Ints:
        return frozen(self._geometry.rows["triangles"]["corners"].copy())

    def outline(self) -> Floats:
        rows = self._geometry.rows
        starts = np.repeat(np.arange(len(rows["vertices"])), rows["vertices"]["neighbour_count"])
        return self._positions()[np.stack([starts, rows["neighbours"]], axis=1)[starts < rows["neighbours"]]]

    def __repr__(self) -> str:
        return f"<TriangleMesh of {len(self._geometry.rows['triangles'])} triangles>"


def _cloud(value: ArrayLike, owner: str, name: str) -> Floats:
    points = checks.POINT.rows(value, owner, name)
    if len(points) < 3:
        raise InvalidValueError(f"{owner}: there are {len(points)} {name}; give at least three")
    if np.ptp(points, axis=0).max() < checks.SMALLEST_LENGTH:
        raise InvalidValueError(f"{owner}: the {name} lie on one spot; give some that span at least 1e-6 m")
    return points
