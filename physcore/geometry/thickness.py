"""A rough map of where a mesh has thin walls or narrow slits. Points are columns."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints
from .columns import corners, dot, length, sums, unit
from .sampling import Random

CELLS = 48  # along the longest side
SAMPLES = 100_000
PARALLEL = 0.8  # the cosine within which two normals belong to the same side of a wall


class ThicknessGrid:
    """For each cell of a grid, the gap between surfaces that face opposite ways in it or beside it."""

    def __init__(self, points: Floats, triangles: Ints, normals: Floats) -> None:
        self.low, self.scale = points.min(axis=1, keepdims=True), (CELLS - 1) / np.ptp(points, axis=1).max()
        areas = np.cumsum(length(normals))
        picks = np.searchsorted(areas, np.arange(SAMPLES) / SAMPLES * areas[-1])
        samples = (corners(points, triangles[picks]) * Random(0).barycentric(SAMPLES).T[:, None]).sum(axis=0)
        normals = unit(normals.take(picks, axis=1))
        cells, firsts, places = np.unique(self._cells(samples), return_index=True, return_inverse=True)
        facing = dot(normals, normals.take(firsts[places], axis=1))
        both = np.concatenate([samples, normals, np.ones((1, SAMPLES))])
        front, back = (sums(places, both * (side * facing > PARALLEL)) for side in (1, -1))
        is_wall = back[6] > 0
        # A chord is square to the mean of the normals at its ends, so curvature does not pass for thickness.
        apart = front[:, is_wall] / front[6, is_wall] - back[:, is_wall] / back[6, is_wall]
        gaps = np.full((CELLS + 2,) * 3, np.inf)
        gaps.flat[cells[is_wall]] = np.abs(dot(apart[:3], unit(apart[3:6])))
        for axis in range(3):
            gaps = np.minimum.reduce([np.roll(gaps, shift, axis) for shift in (-1, 0, 1)])
        self.gaps = gaps.ravel()

    def thickness(self, points: Floats) -> Floats:
        return self.gaps[self._cells(points)]

    def _cells(self, points: Floats) -> Ints:
        x, y, z = ((points - self.low) * self.scale + 1.37).astype(np.int64)  # off centre, where flat walls tend to lie
        return (x * (CELLS + 2) + y) * (CELLS + 2) + z
