"""Volume, centre of mass and inertia of uniform solids."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats

SHEET_THICKNESS = 0.01  # of the square root of its area; gives a flat shape a volume, for its density to fill


class Solid(NamedTuple):
    volume: float  # m^3
    center: Floats  # of mass
    inertia: Floats  # 3 x 3, per kilogram, about the centre


def _from_simplices(corners: Floats, weights: Floats, volume: float) -> Solid:
    """The solid made of triangles or tetrahedra (n, k, 3) with these signed sizes."""
    k, shares = corners.shape[1], weights / weights.sum()
    center = shares @ corners.mean(axis=1)
    arms = corners - center
    points = np.concatenate([arms, arms.sum(axis=1, keepdims=True)], axis=1)
    spread = np.einsum("n,nka,nkb->ab", shares, points, points) / (k * (k + 1))
    return Solid(volume, center, np.trace(spread) * np.eye(3) - spread)


def polyhedron(triangles: Floats) -> Solid:
    """The inside of a closed surface of outward triangles (n, 3, 3)."""
    apex = triangles.mean(axis=(0, 1))
    a, b, c = np.moveaxis(triangles - apex, 1, 0)
    volumes = np.einsum("na,na->n", a, np.cross(b, c)) / 6
    tetrahedra = np.concatenate([triangles, np.broadcast_to(apex, (len(triangles), 1, 3))], axis=1)
    return _from_simplices(tetrahedra, volumes, float(volumes.sum()))


def sheet(triangles: Floats) -> Solid:
    """Triangles (n, 3, 3) as a thin shell."""
    a, b, c = np.moveaxis(triangles, 1, 0)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    return _from_simplices(triangles, areas, float(SHEET_THICKNESS * areas.sum() ** 1.5))


def box(size: Floats, center: Floats) -> Solid:
    squares = size**2
    return Solid(float(size.prod()), center, np.diag(np.roll(squares, 1) + np.roll(squares, 2)) / 12)


def sphere(radius: float, center: Floats) -> Solid:
    return Solid(4 / 3 * np.pi * radius**3, center, 0.4 * radius**2 * np.eye(3))
