"""The areas over which faces lie against each other."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..._engine.runtime.elementary import cos
from ...common.arrays import Flags, Floats, Ints
from ...geometry.columns import cross, dot, length, tangents, unit
from ...geometry.groups import ranges
from ...geometry.neighbours import overlapping
from .patches import NO_PATCHES, Patches, from_edges, joined
from .surfaces import PointGroups

PairFilter = Callable[[Ints, Ints], Flags]  # which pairs of bodies may bond

MAX_FACE_ANGLE = 0.1  # rad, between faces that still count as opposite
SHRINK = 1e-8  # of one face of each pair, so that no two edges coincide
MIN_AREA = 1e-6  # of the smaller face; sharing less is rounding
BATCH_SIZE = 1 << 20  # pairs of edges


def shared_faces(faces: PointGroups, gaps: Floats, wanted: PairFilter) -> Patches:
    """The patches of opposite faces, whose pairs are found by AABBs in position and normal together.

    `gaps` has, by body, how far from its faces another may lie.
    """
    if not len(faces):
        return NO_PATCHES
    middles = np.add.reduceat(faces.points, faces.firsts, axis=1) / faces.counts
    arms = faces.points - np.repeat(middles, faces.counts, axis=1)
    normals = np.add.reduceat(cross(arms, arms.take(faces.following, axis=1)), faces.firsts, axis=1) / 2
    areas, normals, (low, high), reach = length(normals), unit(normals), faces.bounds, gaps[faces.bodies]
    # Directions count as much as a few faces' widths, so that the tree sorts by place first.
    scale = 2 * np.sqrt(np.median(areas))
    a, b = overlapping(
        np.concatenate([low - reach / 2, (normals - MAX_FACE_ANGLE / 2) * scale]),
        np.concatenate([high + reach / 2, (normals + MAX_FACE_ANGLE / 2) * scale]),
        mirrored=3,
    )
    is_likely = wanted(faces.bodies[a], faces.bodies[b]) & (dot(normals[:, a], normals[:, b]) < -cos(MAX_FACE_ANGLE))
    a, b = np.where(areas[a] < areas[b], [a, b], [b, a])[:, is_likely]  # the smaller first, which keeps numbers small
    a, b = np.stack([a, b])[:, np.lexsort((b, a))]
    work, found = np.cumsum(faces.counts[a] * faces.counts[b]), []
    for batch in np.split(np.arange(len(a)), np.flatnonzero(np.diff(work // BATCH_SIZE)) + 1) if len(a) else ():
        found.append(_intersect_faces(faces, a[batch], b[batch], middles, normals))
    patches = joined(found)
    gap = np.abs(dot(patches.centers - middles[:, b], normals[:, b]))
    return patches.only((patches.areas > MIN_AREA * areas[a]) & (gap <= np.minimum(reach[a], reach[b])))


def _intersect_faces(faces: PointGroups, a: Ints, b: Ints, middles: Floats, normals: Floats) -> Patches:
    """The intersection of two convex polygons is bounded by the parts of each one's edges that lie in the other."""
    origins, (u, v) = middles[:, a], tangents(normals[:, a])

    def edges(chosen: Ints) -> tuple[Floats, Floats, Ints]:
        rows, owners = ranges(faces.firsts[chosen], faces.counts[chosen])
        arms = faces.points.take(rows, axis=1) - origins.take(owners, axis=1)
        starts = np.stack([dot(arms, u.take(owners, axis=1)), dot(arms, v.take(owners, axis=1))])
        return starts, starts.take(np.arange(len(rows)) + faces.following[rows] - rows, axis=1), owners

    (starts_a, ends_a, of_a), (ends_b, starts_b, of_b) = edges(a), edges(b)  # B is seen from behind
    starts_a, ends_a = starts_a * (1 - SHRINK), ends_a * (1 - SHRINK)
    in_b = _clipped(starts_a, ends_a, of_a, starts_b, ends_b, faces.counts[b])
    in_a = _clipped(starts_b, ends_b, of_b, starts_a, ends_a, faces.counts[a])
    boundary = (np.concatenate(arrays, axis=-1) for arrays in zip(in_b, in_a, strict=True))
    return from_edges(faces.bodies[np.stack([a, b])], origins, normals[:, a], *boundary)


def _clipped(
    starts: Floats, ends: Floats, owners: Ints, clip_starts: Floats, clip_ends: Floats, clip_counts: Ints
) -> tuple[Floats, Floats, Ints]:
    """Cyrus-Beck clipping: the parts of edges that lie to the left of every clipping edge of the same owner."""
    counts = clip_counts[owners]
    clips, edges = ranges((np.cumsum(clip_counts) - clip_counts)[owners], counts)
    (x, y), (dx, dy) = clip_starts.take(clips, axis=1), (clip_ends - clip_starts).take(clips, axis=1)
    before, after = (dx * (point[1, edges] - y) - dy * (point[0, edges] - x) for point in (starts, ends))
    crossing = np.divide(before, before - after, out=np.ones(len(edges)), where=(before < 0) != (after < 0))
    firsts = np.cumsum(counts) - counts
    enters = np.maximum.reduceat(crossing * (before < 0), firsts)
    leaves = np.minimum.reduceat(np.where(after < 0, crossing, 1), firsts)
    kept = enters < leaves
    return (starts + enters * (ends - starts))[:, kept], (starts + leaves * (ends - starts))[:, kept], owners[kept]
