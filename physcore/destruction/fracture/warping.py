"""Shears that crumple space. Each is linear between parallel planes, so faces that fitted still fit exactly."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.linalg import inner
from .cells import points_of


class Shear(NamedTuple):
    """Points move across the normal, so it keeps volume and cannot fold. Beyond the outer planes they stay."""

    normal: Floats
    planes: Floats  # their heights along it, from the lowest up
    shifts: Floats  # of the points of each

    def shifts_at(self, points: Floats) -> Floats:
        heights = inner(points, self.normal).clip(self.planes[0], self.planes[-1])
        above = np.searchsorted(self.planes, heights).clip(1, None)
        share = (heights - self.planes[above - 1]) / (self.planes[above] - self.planes[above - 1])
        return self.shifts[above - 1] + share[:, None] * (self.shifts[above] - self.shifts[above - 1])


def warped(solid: Any, shears: list[Shear]) -> Any:
    """A Manifold's faces are split at each plane. Meanwhile they are convex polygons, as rows of (start, end, face)."""
    import manifold3d

    points, triangles = points_of(solid), np.array(solid.to_mesh64().tri_verts, np.int64)
    sides = np.column_stack([triangles.ravel(), np.roll(triangles, -1, axis=1).ravel(), np.arange(triangles.size) // 3])
    for shear in shears:
        heights = inner(points, shear.normal)
        for plane in shear.planes[(heights.min() < shear.planes) & (shear.planes < heights.max())]:
            points, sides = _split(points, sides, inner(points, shear.normal) - plane)
        points = points + shear.shifts_at(points)
    firsts = np.zeros(sides[:, 2].max() + 1, np.int64)
    firsts[sides[:, 2]] = sides[:, 0]
    fans = np.column_stack([firsts[sides[:, 2]], sides[:, :2]])
    fans = fans[(fans[:, :1] != fans[:, 1:]).all(axis=1)]
    made = manifold3d.Manifold(manifold3d.Mesh64(points, np.ascontiguousarray(fans, np.uint64)))
    return made.with_precision(manifold3d.MIN_RELATIVE_PRECISION)


def _split(points: Floats, sides: Ints, heights: Floats) -> tuple[Floats, Ints]:
    """Where the heights of the points pass through zero."""
    is_above = heights[sides[:, :2]] > 0
    rising, falling = (sides[is_above[:, end] > is_above[:, 1 - end]] for end in (1, 0))
    rising, falling = (each[np.argsort(each[:, 2], kind="stable")] for each in (rising, falling))
    (low, high, below), count = rising.T, len(points)
    share = heights[low] / (heights[low] - heights[high])
    crossings = points[low] + share[:, None] * (points[high] - points[low])

    # Each edge that crosses is a rising side of one face, and a falling side of another.
    up, down = count + np.arange(len(rising)), np.empty(len(rising), np.int64)
    down[np.argsort(falling[:, 1] * count + falling[:, 0])] = up[np.argsort(low * count + high)]
    renumbered = np.arange(sides[:, 2].max() + 1)
    renumbered[below] = len(renumbered) + np.arange(len(below))
    kept, above = sides[is_above[:, 0] == is_above[:, 1]], renumbered[below]
    kept[:, 2] = np.where(heights[kept[:, 0]] > 0, renumbered[kept[:, 2]], kept[:, 2])
    starts, ends = (low, up, down, up, falling[:, 0], down), (up, down, falling[:, 1], high, down, up)
    made = np.reshape([starts, ends, (below, below, below, above, above, above)], (3, -1)).T
    return np.concatenate([points, crossings]), np.concatenate([kept, made])
