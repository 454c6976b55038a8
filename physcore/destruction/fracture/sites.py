"""Choosing the Voronoi sites inside a solid."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..._engine.runtime.elementary import power
from ...common.arrays import Floats
from ...common.linalg import eigh, inner, inv, matmul, norm
from ...geometry.sampling import Random
from .cells import box_of
from .solid import SourceSolid

CANDIDATES_PER_SITE = 40
MIN_CANDIDATES = 2000
BATCH_SIZE, MAX_BATCHES = 100_000, 20  # of points tried
PAINT_MARKS, PAINTED_CROWDING = 1000, 40.0  # at a weight of 1, over that at 0
JITTER = 0.5  # of the way from the middle of a site's stratum to a random point of it


def choose(
    source: SourceSolid,
    count: int,
    random: Random,
    impact: Floats | None,
    radius: float,
    *,
    crowding: Callable[[Floats], Floats] | None = None,
    metric: Floats | None = None,
) -> Floats:
    """Stratified sampling: the solid is bisected into strata of equal weight, and each has one jittered site.

    `crowding` gives the relative number of sites in a volume at some points. Strata are round after the `metric`.
    """
    points, weights = points_inside(source, max(CANDIDATES_PER_SITE * count, MIN_CANDIDATES), random, impact)
    if impact is not None:  # so that far off, a cell's size is in proportion to its distance
        weights = weights * power(np.square(points - impact).sum(axis=1) + radius * radius, -1.5)
    if crowding is not None:
        weights = weights * crowding(points)
    if metric is not None:
        points = matmul(points, metric)
    sites, strata = [], [(points, weights, count)]
    while strata:
        points, weights, wanted = strata.pop()
        middle = np.average(points, axis=0, weights=weights)
        if wanted == 1:
            point = points[random.integers(len(points))]
            sites.append((middle + JITTER * (point - middle), point))
            continue
        spread = eigh(matmul((points - middle).T * weights, points - middle))
        across = matmul(spread[1], np.abs(spread[0]) * random.normal(3))  # mostly the long way, but with no grain
        order, first = np.argsort(matmul(points, across), kind="stable"), wanted // 2
        cut = np.searchsorted(np.cumsum(weights[order]), weights.sum() * first / wanted)
        near, far = np.split(order, [np.clip(cut, first, len(order) - (wanted - first))])
        strata += [(points[far], weights[far], wanted - first), (points[near], weights[near], first)]
    jittered, inside = np.array(sites).swapaxes(0, 1).copy()
    if metric is not None:
        jittered, inside = matmul(jittered, inv(metric)), matmul(inside, inv(metric))
    is_inside = np.array(source.solid.winding_number(jittered)) != 0  # the middle of a bent stratum need not be
    return np.where(is_inside[:, None], jittered, inside)


def points_inside(source: SourceSolid, wanted: int, random: Random, impact: Floats | None) -> tuple[Floats, Floats]:
    """Rejection sampling of points inside, each with the volume that it stands for.

    With an impact, half are tried along rays from it, and the weights are one over the summed density of both ways.
    """
    low, high = box_of(source.solid)
    reach = 0 if impact is None else norm(np.maximum(high - impact, impact - low))
    found, batch = np.zeros((0, 3)), min(2 * wanted, BATCH_SIZE)
    for _ in range(MAX_BATCHES * BATCH_SIZE // batch):
        tried = random.uniform(low, high, (batch, 3))
        if impact is not None:
            rays = random.normal(batch, 3)
            rays *= (random.uniform(0, reach, batch) / norm(rays))[:, None]
            tried = np.concatenate([tried, impact + rays])
        windings = np.array(source.solid.winding_number(tried))
        found = np.concatenate([found, tried[windings != 0]])
        if len(found) >= wanted:
            break
    if len(found) < wanted / 4:  # a shell so thin that its surface will do
        return _on_surface(source.faces, wanted, random), np.ones(wanted)
    if impact is None:
        return found, np.ones(len(found))
    on_rays = 1 / (4 * np.pi * reach * np.square(found - impact).sum(axis=1))
    return found, 1 / (1 / np.prod(high - low) + on_rays)


def painted(faces: Floats, weights: Floats, random: Random) -> Callable[[Floats], Floats]:
    """The crowding that weights at the corners of the faces give: that of the nearest of some points of the surface."""
    marks = _on_surface(faces, PAINT_MARKS, random, weights)

    def crowding(points: Floats) -> Floats:
        batches = np.array_split(points, len(points) // 1000 + 1)
        nearest = np.concatenate([norm(batch[:, None] - marks[:, :3]).argmin(axis=1) for batch in batches])
        return power(PAINTED_CROWDING, marks[nearest, 3])

    return crowding


def _on_surface(faces: Floats, count: int, random: Random, values: Floats | None = None) -> Floats:
    """With a fourth column if there are `values` at the corners."""
    areas = norm(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]))
    totals = np.cumsum(areas)
    faces = faces if values is None else np.concatenate([faces, values[..., None]], axis=2)
    chosen = faces[np.searchsorted(totals, random.uniform(0, totals[-1], count))]
    return inner(chosen.swapaxes(1, 2), random.barycentric(count)[:, None])
