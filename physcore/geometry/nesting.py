"""Finds the closed shells that are cavities in others, by ray parity. Triangles are (3 corners, 3 axes, n)."""

from __future__ import annotations

from functools import cache

import numpy as np

from ..common.arrays import Flags, Floats, Ints

MAX_SHELLS = 256  # the largest; any others count as material
PROBES = 26  # spread over a shell's surface, besides its extremes
SLANT = np.array([[0.0137035999], [0.0271828183]])  # of the rays, so that they miss the edges of regular meshes


def cavities(faces: Floats, areas: Floats, front: Ints, back: Ints, caps: Floats, capped: Ints, sizes: Floats) -> Flags:
    """Which shells lie right inside material. `sizes` is the volume of each that is closed, and 0 for the rest."""
    is_cavity = np.zeros(len(sizes), bool)
    shells = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MAX_SHELLS)]
    if len(shells) < 2:
        return is_cavity
    places = np.full(len(sizes), len(shells), np.int16)
    places[shells] = np.arange(len(shells))
    owners = places[np.concatenate([front, back])]
    listed = np.flatnonzero((owners < len(shells)) & np.tile(front != back, 2))
    order = listed[np.argsort(owners[listed], kind="stable")] % len(front)
    cuts = np.cumsum(np.bincount(owners[listed]))[:-1]
    walls, wall_areas = np.split(faces.take(order, axis=2), cuts, axis=2), np.split(areas[order], cuts)
    low, high = np.array([w.min(axis=(0, 2)) for w in walls]), np.array([w.max(axis=(0, 2)) for w in walls])

    @cache
    def outer(place: int) -> _Shell:
        return _Shell(np.concatenate([walls[place], caps[:, :, capped == shells[place]]], axis=2))

    for inner in range(1, len(shells)):
        around = np.flatnonzero(((low[:inner] < low[inner]) & (high[:inner] > high[inner])).all(axis=1))
        if len(around):
            probes = _probes(walls[inner], wall_areas[inner])
            nearest = next((place for place in around[::-1].tolist() if outer(place).contains(probes)), None)
            is_cavity[shells[inner]] = nearest is not None and not is_cavity[shells[nearest]]
    return is_cavity


def _probes(faces: Floats, areas: Floats) -> Floats:
    spread = np.searchsorted(np.cumsum(areas), (np.arange(PROBES) + 0.5) / PROBES * areas.sum())
    extremes = [corner[:, find(corner, axis=1)] for corner in faces for find in (np.argmin, np.argmax)]
    return np.concatenate([faces[:, :, spread].mean(axis=0), *extremes], axis=1)


class _Shell:
    """A closed surface, sheared so that rays run along Z."""

    def __init__(self, faces: Floats) -> None:
        self.heights, self.projected = faces[:, 2], faces[:, :2] - SLANT * faces[:, 2:]
        self.low, self.high = self.projected.min(axis=0), self.projected.max(axis=0)

    def contains(self, points: Floats) -> bool:
        """Whether the ray from every point crosses the surface an odd number of times."""
        origins = points[:2] - SLANT * points[2]
        low, high = origins.min(axis=1, keepdims=True), origins.max(axis=1, keepdims=True)
        near = np.flatnonzero(((self.low <= high) & (self.high >= low)).all(axis=0))
        over = (self.low.take(near, axis=1)[:, None] <= origins[..., None]).all(axis=0)
        over &= (self.high.take(near, axis=1)[:, None] >= origins[..., None]).all(axis=0)
        rays, found = np.nonzero(over)
        x, y = (self.projected[:, :, near[found]] - origins[:, rays]).swapaxes(0, 1)
        weights = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]
        is_through = (weights > 0).all(axis=0) | (weights < 0).all(axis=0)
        is_above = (np.abs(weights) * (self.heights[:, near[found]] - points[2, rays])).sum(axis=0) > 0
        return bool((np.bincount(rays[is_through & is_above], minlength=points.shape[1]) % 2).all())
