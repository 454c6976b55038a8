"""Making the nearly flat sides of a hull exactly flat, by moving their vertices a little. Their hull then merges them.

A side is told from a gentle curve by how its area grows with depth. Take the faces that lie within a slab under a
support plane, and deepen the slab: on a curve their area keeps growing, and on a flat side it stops.
"""

from __future__ import annotations

import numpy as np

from .._engine.runtime.elementary import cos
from ..common.arrays import Floats, Ints, Rows
from ..common.linalg import matmul, svd
from .columns import cross, dot, length, unit
from .hull_reduction import LARGE_FACE
from .polytope import following_corners

MAX_TILT = 0.1  # rad; faces that meet at more have a real edge between them
MIN_COSINE, MAX_BULGE = cos(MAX_TILT), 1 / cos(MAX_TILT / 2)
DEEPER, MAX_GROWTH = 8, 1.25  # a slab that many times as deep holds at most that many times the area of a flat side
MAX_SEEDS = 256  # the largest faces, from which sides are looked for
SLAB = 4  # reaches: a side is two deep, and more under the plane of one of its own facets
STIFFNESS = 1e-9  # the least freedom of a vertex, which keeps the weights of a fit finite


def planarized(rows: dict[str, Rows], reach: float, flat: float) -> Floats | None:
    """A hull's vertices, none moved by more than `reach`, or None if no side needs it. `flat` is flat enough."""
    faces, edges, vertices = rows["faces"], rows["edges"], rows["vertices"]["position"]
    shallow = edges[edges["bulge"] < MAX_BULGE]
    if not len(shallow) or reach <= flat:
        return None
    loops, firsts = rows["corners"]["vertex"], faces["first_corner"]
    areas, seeds = _areas(vertices, loops, faces), np.union1d(shallow["left"], shallow["right"])
    seeds = seeds[np.argsort(-areas[seeds], kind="stable")][:MAX_SEEDS]
    sides, is_free = [], np.ones(len(faces), bool)
    for seed in seeds.tolist():
        normal = faces["normal"][seed]
        depths = np.maximum.reduceat((faces["offset"][seed] - matmul(vertices, normal))[loops], firsts)
        if is_free[seed] and np.count_nonzero(depths <= SLAB * reach) > 1:
            members = _side(np.maximum(depths, flat), areas * matmul(faces["normal"], normal), SLAB * reach)
            if len(members) > 1:  # a sliver along an edge lies in both sides
                is_free[members] = False
                sides.append((members, normal))
    if not any(areas[members].sum() > LARGE_FACE * areas.sum() for members, _ in sides):
        return None  # a smooth hull has small ones by chance
    polygons = np.flatnonzero(is_free & (faces["corner_count"] > 3))  # these must stay flat as their corners move
    sides += [(polygons[i : i + 1], faces["normal"][face]) for i, face in enumerate(polygons)]
    sides.sort(key=lambda side: -areas[side[0]].sum())  # so that a small one never tilts a large one
    rings = np.split(loops, firsts[1:])
    groups = [(np.unique(np.concatenate([rings[face] for face in members])), normal) for members, normal in sides]
    moved = _snapped(vertices, groups, reach, flat)
    return moved if np.abs(moved - vertices).max() > flat / (DEEPER * DEEPER) else None


def _areas(vertices: Floats, loops: Ints, faces: Rows) -> Floats:
    starts, ends = vertices[loops].T, vertices[loops[following_corners(faces)]].T
    return length(np.add.reduceat(cross(starts, ends), faces["first_corner"], axis=1)) / 2


def _side(depths: Floats, areas: Floats, slab: float) -> Ints:
    """The faces of the flat side under a plane, given how deep each one reaches and its area seen from above."""
    near = np.flatnonzero(depths <= DEEPER * slab)
    near = near[np.argsort(depths[near], kind="stable")]
    depths, totals = depths[near], np.cumsum(np.maximum(areas[near], 0))
    ends = np.searchsorted(depths, DEEPER * depths, side="right") - 1
    lasts = np.flatnonzero((depths <= slab) & (totals[ends] <= MAX_GROWTH * totals))
    if not len(lasts):
        return lasts
    lasts = lasts[MAX_GROWTH * totals[lasts] >= totals[lasts[-1]]]
    clear = lasts[ends[lasts] == lasts]  # with nothing just below: a side that ends there leaves its bevel alone
    return near[: (clear if len(clear) else lasts)[-1] + 1]


def _snapped(vertices: Floats, groups: list[tuple[Ints, Floats]], reach: float, flat: float) -> Floats:
    """Project each group of vertices in turn onto its least-squares plane, along the planes they already lie on.

    A group that cannot get there within `reach` is left as it is.
    """
    moved, freedoms = vertices.copy(), np.tile(np.eye(3), (len(vertices), 1, 1))  # projectors onto the ways to move
    for group, guess in groups:
        points, ways = moved[group], matmul(freedoms[group], guess)
        weights = 1 / (matmul(ways, guess) + STIFFNESS)
        arms = points - matmul(weights, points) / weights.sum()
        normal = svd(arms * np.sqrt(weights)[:, None])[2][2]
        ways, heights = matmul(freedoms[group], normal), matmul(arms, normal)
        shares = ways / (matmul(ways, normal) + STIFFNESS)[:, None]
        points -= shares * heights[:, None]
        is_flat = np.abs(heights * (1 - matmul(shares, normal))).max() < flat / DEEPER
        if is_flat and length((points - vertices[group]).T).max() <= reach:
            moved[group] = points
            freedoms[group] -= shares[:, :, None] * ways[:, None]
    return moved


def straightened(ring: Floats, reach: float) -> Floats:
    """A convex polygon (n, 3) without the corners that lie within `reach` of the line between two sharp ones."""
    sides = unit((np.roll(ring, -1, axis=0) - ring).T)
    sharp = np.flatnonzero(dot(sides, np.roll(sides, 1, axis=1)) < MIN_COSINE)
    if len(sharp) < 3:
        return ring
    runs = (np.searchsorted(sharp, np.arange(len(ring)), side="right") - 1) % len(sharp)
    starts, ends = ring[sharp[runs]], ring[np.roll(sharp, -1)[runs]]
    is_bent = length(cross((ring - starts).T, unit((ends - starts).T))) > reach
    is_kept = np.isin(runs, runs[is_bent])
    is_kept[sharp] = True
    return ring[is_kept]
