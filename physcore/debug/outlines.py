"""The edges of the shapes in a world's tables."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .._engine import state
from .._engine.runtime.records import WIDTH
from ..common.arrays import Floats, Ints, frozen
from ..geometry import round
from ..geometry.tables import Geometry
from ..shapes import Plane
from ..storage.storage import Storage


@dataclass(frozen=True, eq=False, kw_only=True)
class Outlines:
    """Each distinct shape once, about its own centre. It is the same object until the world gains a shape."""

    segments: Floats
    """(n, 2, 3)."""
    starts: Ints
    """Shape i has the segments from `starts[i]` up to `starts[i + 1]`."""
    edges: Ints
    """(n, 3), of deforming meshes: the collider, and two rows of `Inspection.vertices`."""
    soft_edges: Ints
    """(n, 2): rows of `Inspection.particles`."""
    soft_lengths: Floats
    """Theirs at rest."""


class OutlineCache:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._shapes: list[Floats] = []
        self._made: tuple[object, Outlines] | None = None

    def __reduce__(self) -> tuple[type[OutlineCache], tuple[Storage]]:
        return OutlineCache, (self._storage,)

    def outlines(self) -> Outlines:
        storage = self._storage
        key = int(storage.tables.head["shape_count"]), tuple(storage.deformations), len(storage.softs)
        if self._made is None or self._made[0] != key:
            geometries = storage.catalogue.geometries()  # a deforming mesh's own copy is not among them
            self._shapes += [_outline(geometries.get(row)) for row in range(len(self._shapes), key[0])]
            soft_edges, soft_lengths = _soft_edges(storage)
            outlines = Outlines(
                soft_edges=frozen(soft_edges),
                soft_lengths=frozen(soft_lengths),
                segments=frozen(np.concatenate([_outline(None), *self._shapes])),
                starts=frozen(np.cumsum([0, *map(len, self._shapes)])),
                edges=frozen(_deforming_edges(storage)),
            )
            self._shapes = np.split(outlines.segments, outlines.starts[1:])[:-1]  # views, to hold each only once
            self._made = key, outlines
        return self._made[1]


def _outline(geometry: Geometry | None) -> Floats:
    if geometry is None:
        return np.zeros((0, 2, 3), np.float32)
    if geometry.kind == state.PLANE:
        return Plane().outline().astype(np.float32)
    segments = round.outline(geometry) if geometry.kind <= state.ROUND else geometry.outline()
    return (segments - geometry.center).astype(np.float32)


def _deforming_edges(storage: Storage) -> Ints:
    edges, first = [np.zeros((0, 3), np.int32)], 0
    for body in storage.deformations:
        geometry = storage.shape_at(body)._geometry
        ends = geometry.edges() + first
        edges.append(np.column_stack([np.full(len(ends), storage.bodies["first_collider"][body]), ends]))
        first += len(geometry.rows["vertices"])
    return np.concatenate(edges).astype(np.int32)


def _soft_edges(storage: Storage) -> tuple[Ints, Floats]:
    count = storage.tables.head["soft"]["edge_count"]
    ends, constraints = storage.tables["soft.edge_ends"][:count], storage.tables["soft.stretch_constraints"][:count]
    edges = np.column_stack([ends["a"].ravel(), ends["b"].ravel()]) - WIDTH  # less the block that empty lanes use
    lengths = constraints[:, state.StretchConstraint.fields["length"].offset // constraints.itemsize].ravel()
    is_real = (edges[:, 0] >= 0) & np.diff(edges, axis=0, prepend=-1).any(axis=1)  # spare lanes repeat the one before
    return edges[is_real], lengths[is_real]
