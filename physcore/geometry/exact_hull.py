"""Quickhull in integers, which no rounding can mislead. It is slow, and only for points that mislead the fast one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.linalg import matmul

GRID = 2**25  # steps to the unit: on no finer grid would the triangles' normals be exact in float64 too
Point = tuple[int, int, int]
Triangle = tuple[int, int, int]


class Plane(NamedTuple):
    x: int
    y: int
    z: int
    offset: int

    @classmethod
    def through(cls, a: Point, b: Point, c: Point) -> Plane:
        (ux, uy, uz), (vx, vy, vz) = ([p[i] - a[i] for i in range(3)] for p in (b, c))
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        return cls(x, y, z, x * a[0] + y * a[1] + z * a[2])

    def height(self, point: Point) -> int:
        return self.x * point[0] + self.y * point[1] + self.z * point[2] - self.offset


def exact_hull(points: Floats) -> tuple[Floats, Ints]:
    """Points within the unit ball, rounded to the grid, and the outward triangles of their hull."""
    rounded = np.rint(points * GRID)
    grid = [(x, y, z) for x, y, z in rounded.astype(np.int64).tolist()]
    planes: dict[Triangle, Plane] = {}
    owners: dict[tuple[int, int], Triangle] = {}  # by directed edge
    outside: dict[Triangle, list[int]] = {}  # each point that is left, under one triangle that it sees

    def add(triangles: list[Triangle], rest: list[int]) -> None:
        for triangle in triangles:
            a, b, c = triangle
            plane = planes[triangle] = Plane.through(grid[a], grid[b], grid[c])
            owners[a, b] = owners[b, c] = owners[c, a] = triangle
            sees = [plane.height(grid[point]) > 0 for point in rest]
            if any(sees):
                outside[triangle] = [point for point, does in zip(rest, sees, strict=True) if does]
                rest = [point for point, does in zip(rest, sees, strict=True) if not does]

    a, b, c, d = _tetrahedron(rounded)
    add([(a, b, c), (b, a, d), (c, b, d), (a, c, d)], list(range(len(grid))))
    while outside:
        first = next(reversed(outside))
        apex = max(outside[first], key=lambda point: planes[first].height(grid[point]))
        visible, cone = [first], []
        del planes[first]
        for a, b, c in visible:
            for start, end in ((a, b), (b, c), (c, a)):
                if (other := owners[end, start]) not in planes:
                    continue
                if planes[other].height(grid[apex]) > 0:
                    visible.append(other)
                    del planes[other]
                else:
                    cone.append((start, end, apex))
        add(cone, [point for triangle in visible for point in outside.pop(triangle, [])])
    return rounded / GRID, np.array(list(planes))


def _tetrahedron(points: Floats) -> tuple[int, int, int, int]:
    """Four points far apart, the last of them behind the triangle of the others."""
    arms = points - points[0]
    b = int(np.square(arms).sum(axis=1).argmax())
    normals = np.cross(arms[b], arms)
    c = int(np.square(normals).sum(axis=1).argmax())
    heights = matmul(arms, normals[c])
    d = int(np.abs(heights).argmax())
    return (0, b, c, d) if heights[d] < 0 else (0, c, b, d)
