"""Flat areas that two bodies share. Vectors are columns."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...common.arrays import Flags, Floats, Ints
from ...geometry.columns import TINY, length, sums, tangents
from ...storage.storage import TENSOR_COLUMNS, TENSOR_ROWS

ROWS, COLUMNS = list(TENSOR_ROWS), list(TENSOR_COLUMNS)
MIN_MEAN_NORMAL = 1e-3  # a shorter one has no direction, as when one body surrounds the other


class Patches(NamedTuple):
    bodies: Ints  # (2, n)
    areas: Floats
    centers: Floats
    normals: Floats  # from the first body to the second
    spreads: Floats  # (6, n): the mean of r rᵀ about the centre

    def only(self, chosen: Flags) -> Patches:
        return Patches(*(array.compress(chosen, axis=-1) for array in self))

    @property
    def keys(self) -> Ints:
        return pair_keys(*self.bodies)


NO_PATCHES = Patches(np.zeros((2, 0), np.int64), np.zeros(0), np.zeros((3, 0)), np.zeros((3, 0)), np.zeros((6, 0)))


def pair_keys(one: Ints, other: Ints) -> Ints:
    return np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other)


def joined(many: list[Patches]) -> Patches:
    return Patches(*(np.concatenate(arrays, axis=-1) for arrays in zip(NO_PATCHES, *many, strict=True)))


def _squares(u: Floats) -> Floats:
    return u[ROWS] * u[COLUMNS]


def from_edges(bodies: Ints, origins: Floats, normals: Floats, starts: Floats, ends: Floats, owners: Ints) -> Patches:
    """The area, centroid and second moments of polygons, by Green's theorem.

    Their edges come in any order, as two coordinates along each one's `tangents` from its origin.
    """
    (x0, y0), (x1, y1), (u, v) = starts, ends, tangents(normals)
    weights, (x, y) = (x0 * y1 - x1 * y0) / 2, starts + ends  # of the triangle that an edge makes with the origin
    terms = [x * 0 + 12, 4 * x, 4 * y, x0 * x0 + x1 * x1 + x * x, y0 * y0 + y1 * y1 + y * y, x0 * y0 + x1 * y1 + x * y]
    areas, *moments = sums(owners, weights / 12 * terms, normals.shape[1])
    x, y, xx, yy, xy = np.divide(moments, np.where(areas > 0, areas, np.inf))
    mixed = u[ROWS] * v[COLUMNS] + v[ROWS] * u[COLUMNS]
    spreads = (xx - x * x) * _squares(u) + (yy - y * y) * _squares(v) + (xy - x * y) * mixed
    return Patches(bodies, areas, origins + x * u + y * v, normals, spreads)


def merged(patches: Patches) -> Patches:
    """One patch for each two bodies, by the parallel-axis theorem. They are sorted, with the lower body first."""
    keys, firsts, groups = np.unique(patches.keys, return_index=True, return_inverse=True)
    areas = sums(groups, patches.areas[None], len(keys))[0]
    shares, normals = patches.areas / areas[groups], patches.normals * np.sign(np.diff(patches.bodies, axis=0))
    centers = sums(groups, patches.centers * shares, len(keys))
    spreads = sums(groups, (patches.spreads + _squares(patches.centers - centers[:, groups])) * shares, len(keys))
    mean = sums(groups, normals * shares, len(keys))
    mean = np.where(length(mean) > MIN_MEAN_NORMAL, mean / (length(mean) + TINY), normals[:, firsts])
    return Patches(np.stack([keys >> 32, keys & 0xFFFFFFFF]), areas, centers, mean, spreads)
