"""Hull simplification by greedy insertion: the few corners of a dense hull that stand for the rest.

The error is the gauge (the Minkowski functional): how many times a hull must grow about its centroid to reach a point.
That does not change when both are stretched, so one limit on it holds in every direction, for a coin as for a ball.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.linalg import eigh, matmul
from . import mass
from .columns import area_normals, columns, length
from .groups import greatest, run_starts

LARGE_FACE = 0.005  # of the surface, once the hull is stretched to be as deep as it is wide
SAMPLE = 4000  # points whose hull is a first guess at that of many more
BINS = 40  # along each side of the cube of directions in which the outermost points are kept
AXES = np.array([d for d in np.indices((3, 3, 3)).reshape(3, -1).T - 1 if d.any()], float)


def quickhull(points: Floats) -> tuple[Floats, Ints]:
    import manifold3d  # here, so that a world of boxes and spheres never loads it

    mesh = manifold3d.Manifold.hull_points(np.ascontiguousarray(points)).to_mesh64()
    return np.array(mesh.vert_properties), np.array(mesh.tri_verts, dtype=np.int64)


def normalized(points: Floats) -> Floats:
    """Points stretched along their principal axes to fill the unit cube."""
    arms = columns(points)
    arms = arms - arms.mean(axis=1, keepdims=True)
    turned = matmul(eigh(matmul(arms, arms.T))[1].T, arms)
    turned -= turned.min(axis=1, keepdims=True)
    return (turned / turned.max(axis=1, keepdims=True)).T


def extremes(points: Floats) -> Ints:
    """A few of some normalized points that span their volume."""
    found = [matmul(points, axis).argmax() for axis in AXES]
    for _ in range(2):  # the extremes of a sharp wedge can lie in one plane, or on one line
        arms = points[found] - points[found].mean(axis=0)
        heights = matmul(points, eigh(matmul(arms.T, arms))[1][:, 0])
        found += [heights.argmin(), heights.argmax()]
    return np.unique(found)


class Gauge(NamedTuple):
    middle: Floats
    planes: Floats  # each face's normal over its distance from the middle
    reach: float  # the largest share of the hull's extent that lies to one side of the middle

    @classmethod
    def of(cls, points: Floats) -> Gauge:
        vertices, triangles = quickhull(points)
        middle = mass.polyhedron(vertices[triangles]).center
        normals = area_normals(vertices[triangles].transpose(1, 2, 0))
        normals = normals[:, length(normals) > 0]
        heights = matmul(vertices - middle, normals)  # of every vertex, as a sliver's own plane may cut the hull
        ahead, behind = heights.max(axis=0), -heights.min(axis=0)
        return cls(middle, (normals / ahead).T, float((np.maximum(ahead, behind) / (ahead + behind)).max()))

    def beyond(self, points: Floats, level: float) -> tuple[Ints, Floats, Ints]:
        """Which points have a gauge over the level, what it is, and the face that sets it."""
        gauges, faces = np.zeros(len(points)), np.zeros(len(points), np.int64)
        arms = columns(points) - self.middle[:, None]
        cells = _cells(arms, int(np.clip(np.sqrt(len(points) * len(self.planes) / 3e5), 1, 16)))
        order = np.argsort(cells, kind="stable")
        firsts, arms = run_starts(cells[order]), arms.take(order, axis=1)
        low, high = np.minimum.reduceat(arms, firsts, axis=1), np.maximum.reduceat(arms, firsts, axis=1)
        is_near = matmul((high + low).T, self.planes.T) + matmul((high - low).T, np.abs(self.planes.T)) > 2 * level
        for first, end, mask in zip(firsts.tolist(), [*firsts[1:].tolist(), len(order)], is_near, strict=True):
            near = np.flatnonzero(mask)
            for start in range(first, end if len(near) else first, SAMPLE):
                chunk = slice(start, min(start + SAMPLE, end))
                heights = matmul(arms[:, chunk].T, self.planes[near].T)
                best = heights.argmax(axis=1)
                gauges[order[chunk]], faces[order[chunk]] = heights[np.arange(len(best)), best], near[best]
        found = np.flatnonzero(gauges > level)
        return found, gauges[found], faces[found]


def _cells(arms: Floats, count: int) -> Ints:
    """Where each column lies in a grid that has at most 2^15 cells, for numpy sorts such numbers in linear time."""
    arms = arms - arms.min(axis=1, keepdims=True)
    x, y, z = (arms * ((count - 0.01) / max(arms.max(), 1e-30))).astype(np.int16)
    return (x * np.int16(count) + y) * np.int16(count) + z


def greedy_insertion(points: Floats, chosen: Ints, rest: Ints, tolerance: float) -> Ints:
    """The chosen points, and as many of the rest as it takes to leave none of those further out than the tolerance."""
    while len(rest):
        gauge = Gauge.of(points[chosen])
        found, gauges, faces = gauge.beyond(points[rest], 1 + tolerance / gauge.reach)
        if not len(found):
            break
        rest, picks = rest[found], greatest(gauges, faces)
        picks = picks[np.argsort(-gauges[picks], kind="stable")]
        # A point is put off if one that is further out will replace its face, and so may do for both.
        sees = matmul(points[rest[picks]] - gauge.middle, gauge.planes[faces[picks]].T) > 1
        is_taken, is_covered = np.zeros((2, len(picks)), bool)
        for place, seen in enumerate(sees):
            if not is_covered[place]:
                is_taken[place] = True
                is_covered |= seen
        chosen, rest = np.concatenate([chosen, rest[picks[is_taken]]]), np.delete(rest, picks[is_taken])
    return chosen


def outermost(points: Floats, most: int, tolerance: float) -> tuple[Ints, Ints]:
    """Of very many normalized points, those that may be corners, and about `most` that come closest to their hull."""
    sample = np.random.default_rng(0).integers(len(points), size=SAMPLE)
    rough = greedy_insertion(points, extremes(points), sample, tolerance)
    gauge = Gauge.of(points[rough])
    found, gauges, _ = gauge.beyond(points, 1 + 1e-9)
    candidates = np.concatenate([rough, found])
    if len(found) <= most:
        return candidates, candidates
    arms = columns(points).take(found, axis=1) - gauge.middle[:, None]
    bins = (arms / np.abs(arms).max(axis=0) * (BINS / 2 - 0.01) + BINS / 2).astype(np.uint16)
    best = greatest(gauges, (bins[0] * np.uint16(BINS) + bins[1]) * np.uint16(BINS) + bins[2])
    return candidates, np.concatenate([rough, found[best]])


def large_faces(points: Floats, unit_points: Floats, triangles: Ints, thickness: float) -> list[Floats]:
    """The normals of a hull's large faces, which may be `thickness` from flat. `unit_points` are normalized."""
    areas = length(area_normals(unit_points[triangles].transpose(1, 2, 0)))
    normals = area_normals(points[triangles].transpose(1, 2, 0))
    normals /= np.maximum(length(normals), 1e-30)
    bins = np.unique(matmul(np.round(normals.T * 500), [1, 2e3, 4e6]), return_inverse=True)[1]
    seeds = greatest(areas, bins)[np.bincount(bins, areas) > LARGE_FACE / 4 * areas.sum()]  # a face may straddle bins
    found, is_taken = [], np.zeros(len(triangles), bool)
    for seed in seeds[np.argsort(-areas[seeds], kind="stable")]:
        heights = matmul(points, normals[:, seed])
        is_in = (heights >= heights.max() - thickness)[triangles.T].all(axis=0)
        if not is_taken[seed] and areas[is_in].sum() > LARGE_FACE * areas.sum():
            found.append(normals[:, seed])
            is_taken |= is_in
    return found


def quickhull_2d(points: Floats, tolerance: float) -> Ints:
    """Corners of the hull of points (n, 2), anticlockwise, with none of the points further out than the tolerance."""
    first = int(np.square(points - points[0]).sum(axis=1).argmax())
    second = int(np.square(points - points[first]).sum(axis=1).argmax())
    x, y = columns(points - (points[first] + points[second]) / 2)
    ring, everything = [], np.arange(len(points))
    pending = [(second, first, everything), (first, second, everything)]
    while pending:
        a, b, rest = pending.pop()
        heights = (x[rest] - x[a]) * (y[b] - y[a]) - (y[rest] - y[a]) * (x[b] - x[a])
        if len(rest) and heights.max() > tolerance * max(x[a] * y[b] - y[a] * x[b], 0):
            corner, rest = int(rest[heights.argmax()]), rest[heights > 0]
            pending += [(corner, b, rest), (a, corner, rest)]
        else:
            ring.append(a)
    return np.array(ring)
