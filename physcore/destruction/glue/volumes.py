"""The areas shared by bodies that are sunk into each other, or that touch with no flat faces."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...common.linalg import eigh, matmul
from ...geometry.columns import tangents, unit
from ...geometry.neighbours import CrowdedError, overlapping
from .faces import PairFilter
from .patches import NO_PATCHES, Patches, from_edges, joined
from .surfaces import PointGroups

MAX_HULL_PAIRS = 500_000  # each takes a few tenths of a millisecond
MAX_HULL_POINTS = 64  # a hull with more keeps only its support points in the DIRECTIONS
AXES = np.concatenate([np.eye(3), -np.eye(3)])
DIRECTIONS = unit(np.transpose([way for way in product(range(-2, 3), repeat=3) if 2 in np.abs(way)])).T


def shared_volumes(hulls: PointGroups, gaps: Floats, wanted: PairFilter, centers: Floats) -> Patches:
    """Grow each hull by half its gap. A patch is the intersection of two, seen along its thinnest axis."""
    if not len(hulls):
        return NO_PATCHES
    (low, high), margins = hulls.bounds, gaps[hulls.bodies] / 2
    pairs = np.sort(overlapping(low - margins, high + margins), axis=0)
    pairs = pairs[:, wanted(*hulls.bodies[pairs])]
    if pairs.shape[1] > MAX_HULL_PAIRS:
        raise CrowdedError

    @cache
    def solid(hull: int) -> Any:
        from manifold3d import Manifold

        points = hulls.points[:, hulls.firsts[hull] :][:, : hulls.counts[hull]].T
        return Manifold.hull_points(_grown(points, margins[hull]))

    found = []
    for a, b in sorted(pairs.T.tolist()):
        if not (common := solid(a) ^ solid(b)).is_empty():
            bodies = hulls.bodies[[a, b]]
            found.append(_cross_section(common, bodies[:, None], centers[bodies[1]] - centers[bodies[0]]))
    patches = joined(found)
    return patches.only(patches.areas > 0)


def _grown(points: Floats, distance: float) -> Floats:
    """Points whose hull approximates the Minkowski sum of theirs with a ball."""
    if len(points) <= MAX_HULL_POINTS:
        return (points[:, None] + distance * AXES).reshape(-1, 3)
    return points[matmul(points, DIRECTIONS.T).argmax(axis=0)] + distance * DIRECTIONS


def _cross_section(common: Any, bodies: Any, towards: Floats) -> Patches:
    """The outline of a solid, projected along its least principal axis."""
    points = np.asarray(common.to_mesh64().vert_properties)[:, :3]
    origin = points.mean(axis=0)
    normal = eigh(matmul((points - origin).T, points - origin))[1][:, :1]
    normal = normal * (-1 if matmul(towards, normal) < 0 else 1)
    axes = np.hstack([*tangents(normal), normal]).T
    outlines = common.transform(np.column_stack([axes, matmul(-axes, origin)])).project().hull().to_polygons()
    starts = np.concatenate([np.zeros((0, 2)), *outlines]).T
    ends, owners = np.roll(starts, -1, axis=1), np.zeros(starts.shape[1], int)
    return from_edges(bodies, origin[:, None], normal, starts, ends, owners)
