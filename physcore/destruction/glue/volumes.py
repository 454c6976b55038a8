"""The areas shared by bodies that are sunk into each other, or that touch with no flat faces."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...geometry.columns import unit
from ...geometry.neighbours import CrowdedError, overlapping
from .faces import Wanted
from .outsides import Groups
from .patches import NO_PATCHES, Patches, inside, joined, tangents

MOST_MEETINGS = 500_000  # each takes a few tenths of a millisecond
FEW_POINTS = 64  # a lump with more keeps only its farthest in each of the directions
STAR = np.concatenate([np.eye(3), -np.eye(3)])
DIRECTIONS = unit(np.transpose([way for way in product(range(-2, 3), repeat=3) if 2 in np.abs(way)])).T


def shared_lumps(lumps: Groups, gaps: Floats, wanted: Wanted, centers: Floats) -> Patches:
    """Each is grown by half its gap. What two then have in common counts as seen across its thinnest way."""
    if not len(lumps):
        return NO_PATCHES
    (low, high), growth = lumps.bounds, gaps[lumps.bodies] / 2
    pairs = np.sort(overlapping(low - growth, high + growth), axis=0)
    pairs = pairs[:, wanted(*lumps.bodies[pairs])]
    if pairs.shape[1] > MOST_MEETINGS:
        raise CrowdedError

    @cache
    def solid(lump: int) -> Any:
        from manifold3d import Manifold

        return Manifold.hull_points(
            _grown(lumps.points[:, lumps.firsts[lump] :][:, : lumps.counts[lump]].T, growth[lump])
        )

    found = []
    for a, b in sorted(pairs.T.tolist()):
        if not (common := solid(a) ^ solid(b)).is_empty():
            bodies = lumps.bodies[[a, b]]
            found.append(_cross_section(common, bodies[:, None], centers[bodies[1]] - centers[bodies[0]]))
    patches = joined(found)
    return patches.only(patches.areas > 0)


def _grown(points: Floats, distance: float) -> Floats:
    if len(points) <= FEW_POINTS:
        return (points[:, None] + distance * STAR).reshape(-1, 3)
    return points[(points @ DIRECTIONS.T).argmax(axis=0)] + distance * DIRECTIONS


def _cross_section(common: Any, bodies: Any, towards: Floats) -> Patches:
    points = np.asarray(common.to_mesh64().vert_properties)[:, :3]
    origin = points.mean(axis=0)
    normal = np.linalg.eigh((points - origin).T @ (points - origin))[1][:, :1]
    normal = normal * (-1 if towards @ normal < 0 else 1)
    axes = np.hstack([*tangents(normal), normal]).T
    outlines = common.transform(np.column_stack([axes, -axes @ origin])).project().hull().to_polygons()
    starts = np.concatenate([np.zeros((0, 2)), *outlines]).T
    return inside(bodies, origin[:, None], normal, starts, np.roll(starts, -1, axis=1), np.zeros(starts.shape[1], int))
