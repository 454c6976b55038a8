"""Overlaps between boxes and hulls, by trying every separating axis. It shares no code with any engine."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.spatial import ConvexHull

from .metrics import matrices
from .scene import Body, Box, Hull, Shape


class Solid(NamedTuple):
    corners: np.ndarray
    normals: np.ndarray
    edges: np.ndarray  # as directions

    @property
    def size(self) -> float:
        """Its least width across a face, or a tenth of its length if that is more."""
        thickness = np.ptp(self.corners @ self.normals.T, axis=0).min()
        length = np.linalg.norm(self.corners[:, None] - self.corners, axis=-1).max()
        return float(max(thickness, length / 10))


def lines(vectors: np.ndarray) -> np.ndarray:
    """One unit vector for each set of parallel ones."""
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    is_parallel = np.linalg.norm(np.cross(units[:, None], units), axis=-1) < 1e-9
    return units[~np.tril(is_parallel, -1).any(axis=1)]


def solid_of(shape: Shape) -> Solid:
    match shape:
        case Box(size):
            hull = ConvexHull((np.array(list(np.ndindex(2, 2, 2))) - 0.5) * size)
        case Hull(points):
            hull = ConvexHull(points)
        case _:
            raise ValueError(f"overlap is measured only for boxes and hulls, not for a {type(shape).__name__}")
    normals, triangles = hull.equations[:, :3], hull.points[hull.simplices]
    sides = np.roll(triangles, 1, axis=1) - np.roll(triangles, 2, axis=1)  # each opposite a corner, as neighbours are
    is_crease = np.linalg.norm(normals[hull.neighbors] - normals[:, None], axis=-1) > 1e-9
    return Solid(hull.points[hull.vertices], lines(normals), lines(sides[is_crease]))


def stacked(arrays: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """As [body, row, 3], filled up with repeats, and each body's own number of rows."""
    counts = np.array([len(rows) for rows in arrays])
    return np.array([np.resize(rows, (counts.max(), 3)) for rows in arrays]), counts


@njit
def shadow(corners: np.ndarray, axis: np.ndarray) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for i in range(len(corners)):
        height = corners[i, 0] * axis[0] + corners[i, 1] * axis[1] + corners[i, 2] * axis[2]
        low, high = min(low, height), max(high, height)
    return low, high


@njit
def shared(a: np.ndarray, b: np.ndarray, axis: np.ndarray) -> float:
    """How far one set of corners must move along a unit vector, either way, to clear the other."""
    (low_a, high_a), (low_b, high_b) = shadow(a, axis), shadow(b, axis)
    return min(high_a - low_b, high_b - low_a)


@njit
def depth(a: tuple, b: tuple, floor: float) -> float:
    """The shortest move that parts two solids, each a plain tuple, or `floor` if that is more."""
    least, axis = np.inf, np.empty(3)
    for normals in (a[1], b[1]):
        for normal in normals:
            least = min(least, shared(a[0], b[0], normal))
            if least <= floor:
                return floor
    for u in a[2]:
        for v in b[2]:
            for k in range(3):
                axis[k] = u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2]
            sine = np.sqrt(axis[0] ** 2 + axis[1] ** 2 + axis[2] ** 2)
            if sine > 1e-9:
                least = min(least, shared(a[0], b[0], axis) / sine)
                if least <= floor:
                    return floor
    return least


@njit
def deepest_of(pairs: np.ndarray, parts: tuple, counts: np.ndarray, sizes: np.ndarray, floor: float) -> float:
    corners, normals, edges = parts
    for i, j in pairs:
        a = corners[i, : counts[0, i]], normals[i, : counts[1, i]], edges[i, : counts[2, i]]
        b = corners[j, : counts[0, j]], normals[j, : counts[1, j]], edges[j, : counts[2, j]]
        size = min(sizes[i], sizes[j])
        floor = max(floor, depth(a, b, floor * size) / size)
    return floor


class Gauge:
    """Measures a scene's bodies at any poses."""

    def __init__(self, bodies: list[Body]) -> None:
        once = cache(solid_of)
        solids = [once(body.shape) for body in bodies]
        self.parts, counts = zip(*(stacked(list(arrays)) for arrays in zip(*solids, strict=True)), strict=True)
        self.counts = np.array(counts)
        self.sizes = np.array([solid.size for solid in solids])
        is_loose = np.array([body.mass > 0 for body in bodies])
        self.may_collide = np.triu(is_loose[:, None] | is_loose, 1)

    def corners(self, positions: np.ndarray, rotations: np.ndarray) -> np.ndarray:
        """In world space, as [body, corner, 3]."""
        return self.parts[0] @ matrices(rotations).swapaxes(1, 2) + positions[:, None]

    def deepest(self, positions: np.ndarray, rotations: np.ndarray, floor: float = 0.0) -> float:
        """The deepest overlap, in sizes of the smaller body, or `floor` if that is more. A high floor saves time."""
        corners, turn = self.corners(positions, rotations), matrices(rotations).swapaxes(1, 2)
        near = self.may_collide.copy()
        for low, high in zip(corners.min(axis=1).T, corners.max(axis=1).T, strict=True):
            near &= (low[:, None] < high) & (low < high[:, None])
        parts = corners, self.parts[1] @ turn, self.parts[2] @ turn
        return deepest_of(np.argwhere(near), parts, self.counts, self.sizes, floor)
