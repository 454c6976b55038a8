"""Choosing the points inside a solid that the cells grow from."""

from __future__ import annotations

import numpy as np

from ...common.arrays import Floats
from ...common.errors import InvalidValueError
from .solid import Whole

CANDIDATES = 40  # for each site
BATCH, MOST_BATCHES = 100_000, 20  # of points tried
TANGLED = 0.01  # the share of a solid that may lie inside it twice, or inside out
JITTER = 0.5  # of the way from the middle of a site's share to a random point of it

Random = np.random.RandomState  # the one generator whose stream numpy will never change


def choose(whole: Whole, count: int, random: Random, impact: Floats | None, radius: float) -> Floats:
    """The solid is halved into shares that should hold as many sites, and each site lies somewhere in its own."""
    points, weights = _candidates(whole, max(CANDIDATES * count, 2000), random, impact)
    if impact is not None:  # so that far off, a cell's size is in proportion to its distance
        weights = weights * (np.square(points - impact).sum(axis=1) + radius**2) ** -1.5
    sites, shares = [], [(points, weights, count)]
    while shares:
        points, weights, wanted = shares.pop()
        if wanted == 1:
            middle = np.average(points, axis=0, weights=weights)
            sites.append(middle + JITTER * (points[random.randint(len(points))] - middle))
            continue
        spread = np.linalg.eigh(np.cov(points.T, aweights=weights, ddof=0))
        across = spread[1] @ (np.abs(spread[0]) * random.normal(size=3))  # mostly the long way, but with no grain
        order, first = np.argsort(points @ across, kind="stable"), wanted // 2
        cut = np.searchsorted(np.cumsum(weights[order]), weights.sum() * first / wanted)
        near, far = np.split(order, [np.clip(cut, first, len(order) - (wanted - first))])
        shares += [(points[far], weights[far], wanted - first), (points[near], weights[near], first)]
    return np.array(sites)


def _candidates(whole: Whole, wanted: int, random: Random, impact: Floats | None) -> tuple[Floats, Floats]:
    """Points inside, each with the volume that it stands for. With an impact, half are tried along rays from it."""
    low, high = np.reshape(whole.solid.bounding_box(), (2, 3))
    reach = 0 if impact is None else np.linalg.norm(np.maximum(high - impact, impact - low))
    found, tangled, batch = np.zeros((0, 3)), 0, min(2 * wanted, BATCH)
    for _ in range(MOST_BATCHES * BATCH // batch):
        tried = random.uniform(low, high, (batch, 3))
        if impact is not None:
            rays = random.normal(size=(batch, 3))
            rays *= (random.uniform(0, reach, batch) / np.linalg.norm(rays, axis=1))[:, None]
            tried = np.concatenate([tried, impact + rays])
        windings = np.array(whole.solid.winding_number(tried))
        found, tangled = np.concatenate([found, tried[windings == 1]]), tangled + np.count_nonzero(windings & ~1)
        if len(found) >= wanted:
            break
    if tangled > TANGLED * len(found):
        raise InvalidValueError("fracture: the mesh passes through itself; remesh it, or pull its faces apart")
    if len(found) < wanted / 4:  # a shell so thin that its surface will do
        return _on_surface(whole.faces, wanted, random), np.ones(wanted)
    if impact is None:
        return found, np.ones(len(found))
    on_rays = 1 / (4 * np.pi * reach * np.square(found - impact).sum(axis=1))
    return found, 1 / (1 / np.prod(high - low) + on_rays)


def _on_surface(faces: Floats, count: int, random: Random) -> Floats:
    areas = np.linalg.norm(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]), axis=1)
    chosen = faces[random.choice(len(faces), count, p=areas / areas.sum())]
    return np.einsum("nc,nca->na", random.dirichlet(np.ones(3), count), chosen)
