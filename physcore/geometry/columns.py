"""Many vectors as the columns of a (3, n) array, on which numpy is several times faster than on rows of three."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.linalg import inner

TINY = 1e-300  # keeps 0 / 0 at 0


def columns(rows: Floats) -> Floats:
    return np.ascontiguousarray(rows.T)


def corners(points: Floats, triangles: Ints) -> Floats:
    """The first, second and third corners (3, 3, n) of triangles (n, 3)."""
    return points.take(triangles.T, axis=1).swapaxes(0, 1)


def dot(u: Floats, v: Floats) -> Floats:
    return inner(u.T, v.T)


def cross(u: Floats, v: Floats) -> Floats:
    result = np.empty(u.shape)
    for i in range(3):
        np.multiply(u[i - 2], v[i - 1], out=result[i])
        result[i] -= u[i - 1] * v[i - 2]
    return result


def length(u: Floats) -> Floats:
    return np.sqrt(dot(u, u))


def unit(u: Floats) -> Floats:
    return u / (length(u) + TINY)


def tangents(normals: Floats) -> tuple[Floats, Floats]:
    """Two that make a right-handed frame with each normal."""
    across = unit(cross(normals, np.eye(3)[np.abs(normals).argmin(axis=0)].T))
    return across, cross(normals, across)


def area_normals(triangles: Floats) -> Floats:
    """The normals of triangles (3, 3, n), as long as their areas."""
    a, b, c = triangles
    return cross(b - a, c - a) / 2


def sums(groups: Ints, u: Floats, count: int = 0) -> Floats:
    return np.array([np.bincount(groups, row, count) for row in u])


def segment_distance(a: Floats, b: Floats) -> Floats:
    """Distances from the origin."""
    along = b - a
    return length(a + along * np.clip(-dot(a, along) / (dot(along, along) + TINY), 0, 1))


def triangle_distance(a: Floats, b: Floats, c: Floats, normals: Floats) -> Floats:
    """Distances from the origin, given unit normals."""
    sides = (a, b), (b, c), (c, a)
    is_over = np.logical_and.reduce([dot(cross(p, q), normals) > 0 for p, q in sides])
    return np.where(is_over, np.abs(dot(a, normals)), np.minimum.reduce([segment_distance(p, q) for p, q in sides]))
