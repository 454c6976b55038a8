"""Volume, centre of mass and inertia of uniform solids."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats
from ..common.linalg import det, eigh, inner, matmul
from .columns import area_normals, dot, length

SHEET_THICKNESS = 0.01  # of the square root of its area; gives a flat shape a volume, for its density to fill


class Solid(NamedTuple):
    volume: float  # m^3
    center: Floats  # of mass
    inertia: Floats  # 3 x 3, per kilogram, about the centre


def _inertia(covariance: Floats) -> Floats:
    """I = tr(C) 1 − C, from the covariance C, which is the mean of r rᵀ."""
    return np.trace(covariance) * np.eye(3) - covariance


def _covariance(inertia: Floats) -> Floats:
    return np.trace(inertia) / 2 * np.eye(3) - inertia


def _from_simplices(corners: Floats, k: int, weights: Floats, volume: float) -> Solid:
    """The solid made of triangles (3, 3, n) with these signed sizes. With k = 4 the origin is a corner of each too."""
    shares, total = weights / weights.sum(), corners.sum(axis=0)
    center = inner(total, shares) / k
    covariance = sum(matmul(point * shares, point.T) for point in (*corners, total)) / (k * (k + 1))
    return Solid(volume, center, _inertia((covariance + np.transpose(covariance)) / 2 - np.outer(center, center)))


def _about_middle(triangles: Floats) -> tuple[Floats, Floats]:
    """Triangles (n, 3, 3) as columns (3, 3, n) about a point among them, since moments about a far one lose digits."""
    corners = np.array(triangles.transpose(1, 2, 0), np.float64, order="C")
    middle = corners.mean(axis=(0, 2))
    corners -= middle[:, None]
    return corners, middle


def tetrahedra(corners: Floats, volumes: Floats) -> Solid:
    """The tetrahedra, with these signed volumes, between the origin and triangles (3 corners, 3 axes, n)."""
    return _from_simplices(corners, 4, volumes, float(volumes.sum()))


def polyhedron(triangles: Floats) -> Solid:
    """The inside of a closed surface of outward triangles (n, 3, 3), as a sum of signed tetrahedra."""
    corners, middle = _about_middle(triangles)
    solid = tetrahedra(corners, dot(area_normals(corners), corners[0]) / 3)
    return solid._replace(center=solid.center + middle)


def sheet_volume(area: float) -> float:
    return SHEET_THICKNESS * area * math.sqrt(area)


def sheet(triangles: Floats) -> Solid:
    """Triangles (n, 3, 3) as a thin shell."""
    corners, middle = _about_middle(triangles)
    areas = length(area_normals(corners))
    solid = _from_simplices(corners, 3, areas, sheet_volume(float(areas.sum())))
    return solid._replace(center=solid.center + middle)


def box(size: Floats, center: Floats) -> Solid:
    x, y, z = size.tolist()
    return Solid(x * y * z, center, np.diag([y * y + z * z, z * z + x * x, x * x + y * y]) / 12)


def sphere(radius: float, center: Floats) -> Solid:
    return Solid(4 / 3 * np.pi * radius * radius * radius, center, 0.4 * radius * radius * np.eye(3))


def transformed(solid: Solid, matrix: Floats, offset: Floats) -> Solid:
    """A true solid after each of its points p has moved to matrix @ p + offset."""
    volume = solid.volume * abs(float(det(matrix)))
    return Solid(
        volume, matmul(matrix, solid.center) + offset, _inertia(matmul(matrix, _covariance(solid.inertia), matrix.T))
    )


def combined(solids: Sequence[Solid], weights: Sequence[float] | Floats) -> Solid:
    """Parts with these masses as one, by the parallel axis theorem."""
    shares, centers = np.divide(weights, np.sum(weights)), np.array([solid.center for solid in solids])
    center = matmul(shares, centers)
    arms = centers - center
    own = inner(np.array([solid.inertia for solid in solids]).transpose(1, 2, 0), shares)
    return Solid(math.fsum(solid.volume for solid in solids), center, own + _inertia(matmul(arms.T * shares, arms)))


def is_possible(solid: Solid) -> bool:
    """Whether its volume is positive and its principal moments obey the triangle inequality, to within rounding."""
    least, _, most = eigh(_covariance(solid.inertia))[0]
    return bool(solid.volume > 0 and least > -1e-9 * most)
