"""One surface over some shards, which bends with them and shows no crack until they part."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...common import checks
from ...common.arrays import Floats, Ints, frozen
from ...common.errors import InvalidTypeError
from ...common.linalg import norm
from ...geometry.neighbours import overlapping
from ...geometry.rotations import rotate
from .shards import Shard

INFLUENCES = 4  # shards that move each vertex
SUPPORT = 1.3  # radii of a shard, within which it does
TRIANGLES = 600  # for each shard, up to which faces are subdivided
OWN = 1e-6  # the weight of a vertex's own shard, which is all that is left once the others have torn away


class Skin:
    """Linear blend skinning, with Franke and Little's weights.

    They depend only on the place, so both sides of a crack move alike. A shard loses its hold on a vertex as it takes
    it from `FADE` of its `reach` to all of that, away from where the vertex's own shard takes it.
    """

    FADE = 0.6

    def __init__(self, shards: Iterable[Shard]) -> None:
        parts = list(shards) if isinstance(shards, Iterable) else []
        if not parts or not all(isinstance(each, Shard) for each in parts):
            raise InvalidTypeError(f"Skin: shards is {checks.shown(shards)}; give what pc.fracture returned")
        self.centers = frozen(np.array([each.position for each in parts]))
        """Of the shards."""
        self.surface, owners = _joined(parts)
        """All their faces, as one shard in the mesh's coordinates."""
        while 4 * len(self.surface.triangles) <= TRIANGLES * len(parts):
            self.surface, owners = _subdivided(self.surface, owners)
        radii = np.array([norm(each.vertices).max() for each in parts])
        others, weights = _influences(self.surface.vertices, owners, self.centers, SUPPORT * radii)
        self.shards = frozen(np.column_stack([owners, others]))
        """For each vertex, its own shard and then those that move it."""
        self.weights = frozen(np.column_stack([np.full(len(owners), OWN), weights]))
        self.reach = frozen(np.average(radii[self.shards], axis=1, weights=self.weights))

    def posed(self, positions: ArrayLike, rotations: ArrayLike) -> Floats:
        """Its vertices, given the pose of each shard's body."""
        places = checks.POINT.rows(positions, "Skin", "positions", len(self.centers))[self.shards]
        turns = checks.ROTATION.rows(rotations, "Skin", "rotations", len(self.centers))[self.shards]
        points = places + rotate(turns, self.surface.vertices[:, None] - self.centers[self.shards])
        holds = (1 - norm(points - points[:, :1]) / self.reach[:, None]) / (1 - self.FADE)
        weights = self.weights * holds.clip(0, 1)
        return (points * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)

    def __repr__(self) -> str:
        return f"<Skin of {len(self.surface.triangles):,} triangles on {len(self.centers):,} shards>"


def _joined(shards: list[Shard]) -> tuple[Shard, Ints]:
    """And the shard of each vertex."""
    counts = [len(each.vertices) for each in shards]
    vertices = frozen(np.concatenate([each.vertices + each.position for each in shards]))
    firsts = np.cumsum(counts) - counts
    triangles = frozen(np.concatenate([each.triangles + first for each, first in zip(shards, firsts, strict=True)]))
    whole = Shard(
        position=frozen(np.zeros(3)),
        vertices=vertices,
        triangles=triangles,
        sources=frozen(np.concatenate([each.sources for each in shards])),
        weights=frozen(np.concatenate([each.weights for each in shards])),
        volume=sum(each.volume for each in shards),
        plain=(vertices, triangles),
        is_convex=False,
        groups=(),
    )
    return whole, np.repeat(np.arange(len(shards)), counts)


def _subdivided(surface: Shard, owners: Ints) -> tuple[Shard, Ints]:
    """Each triangle in four, at the middles of its sides."""
    count, corners, following = len(owners), surface.triangles, np.roll(surface.triangles, -1, axis=1)
    edges, middles = np.unique(
        np.minimum(corners, following) * count + np.maximum(corners, following), return_inverse=True
    )
    (one, other), quarters = np.divmod(edges, count), [(0, 3, 5), (1, 4, 3), (2, 5, 4), (3, 4, 5)]
    weights = np.hstack([surface.weights, (surface.weights + np.roll(surface.weights, -1, axis=1)) / 2])
    vertices = frozen(np.concatenate([surface.vertices, (surface.vertices[one] + surface.vertices[other]) / 2]))
    triangles = frozen(np.hstack([corners, count + middles.reshape(-1, 3)])[:, quarters].reshape(-1, 3))
    finer = replace(
        surface,
        vertices=vertices,
        triangles=triangles,
        plain=(vertices, triangles),
        sources=frozen(surface.sources.repeat(4)),
        weights=frozen(weights[:, quarters].reshape(-1, 3, 3)),
    )
    return finer, np.append(owners, owners[one])


def _influences(points: Floats, owners: Ints, centers: Floats, supports: Floats) -> tuple[Ints, Floats]:
    """The greatest weights, less the next one, so that none jumps where the order changes."""
    one, other = overlapping(centers.T - supports, centers.T + supports)
    everyone = np.arange(len(centers))
    neighbours = _grouped(np.concatenate([everyone, one, other]), np.concatenate([everyone, other, one]))
    shards, weights = np.zeros((len(points), INFLUENCES), np.int64), np.zeros((len(points), INFLUENCES))
    for rows, near in zip(_grouped(owners, np.arange(len(points))), neighbours, strict=True):
        distances = np.maximum(norm(points[rows, None] - centers[near]), 1e-6 * supports[near])
        found = np.pad(np.square((1 / distances - 1 / supports[near]).clip(0, None)), ((0, 0), (0, INFLUENCES)))
        order = np.argsort(-found, axis=1, kind="stable")[:, : INFLUENCES + 1]
        found = np.take_along_axis(found, order, axis=1)
        shards[rows], weights[rows] = near[order[:, :-1] % len(near)], found[:, :-1] - found[:, -1:]
    return shards, weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)


def _grouped(keys: Ints, values: Ints) -> list[Ints]:
    return np.split(values[np.argsort(keys, kind="stable")], np.cumsum(np.bincount(keys))[:-1])
