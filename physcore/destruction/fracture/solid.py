"""A user's mesh as a solid that can be cut, or the reason why it is none."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.errors import InvalidValueError
from ...common.units import count
from ...geometry import parts
from ...geometry.columns import columns
from ...geometry.edges import Edges
from ...geometry.groups import first_equal


class SourceSolid(NamedTuple):
    """Coordinates are from `middle`, so that a mesh far from the origin keeps its digits."""

    solid: Any  # a Manifold whose face ids are the given triangles' numbers
    identity: int  # of those faces, among the ones that cutting adds
    middle: Floats
    faces: Floats  # the given triangles' corners (n, 3, 3)

    @property
    def volume(self) -> float:
        """Never zero, though the lobes of a mesh that crosses itself may cancel."""
        area = self.solid.surface_area()
        return max(abs(self.solid.volume()), parts.MIN_VOLUME * area * math.sqrt(area))


def source_solid(points: Floats, triangles: Ints, owner: str) -> SourceSolid:
    import manifold3d  # here, so that a world of boxes and spheres never loads it

    used = points[triangles.ravel()]
    middle = (used.min(axis=0) + used.max(axis=0)) / 2
    points = points - middle
    kept, closed, edges = _closed(points, triangles, middle, owner)
    flips = parts.find(columns(points), closed, edges).flips
    identity = manifold3d.Manifold.reserve_ids(1)
    mesh = manifold3d.Mesh64(
        points,
        np.ascontiguousarray(np.where(flips[:, None], closed[:, ::-1], closed), np.uint64),
        run_index=np.array([0, closed.size], np.uint64),
        run_original_id=np.array([identity], np.uint32),
        face_id=kept.astype(np.uint64),
    )
    try:
        solid = manifold3d.Manifold.batch_boolean(manifold3d.Manifold(mesh).decompose(), manifold3d.OpType.Add)
        solid.volume()  # which is when a fault shows
    except manifold3d.ManifoldError:
        raise InvalidValueError(f"{owner}: the mesh has no one inside and outside; remove its inner faces") from None
    return SourceSolid(solid, identity, middle, points[triangles])


def _closed(points: Floats, triangles: Ints, middle: Floats, owner: str) -> tuple[Ints, Ints, Edges]:
    """Which triangles are kept, their corners and their edges. Seams are welded only if it is open without that."""
    for corners in (triangles, first_equal(columns(points) + 0.0)[triangles]):
        kept = np.flatnonzero((corners != np.roll(corners, 1, axis=1)).all(axis=1))
        if not len(kept):
            raise InvalidValueError(f"{owner}: no triangle has three separate corners; give a closed mesh")
        edges = Edges(corners[kept], len(points))
        if not (edges.counts % 2).any():
            return kept, corners[kept], edges
    is_open = bool(len(edges.borders))
    sides = edges.borders if is_open else edges.sides[edges.firsts[edges.counts % 2 == 1]]
    place = ", ".join(f"{x:.4g}" for x in points[edges.starts[sides[0]]] + middle)
    fault, advice = ("one face", "fill its holes") if is_open else ("over two faces", "remove its inner faces")
    raise InvalidValueError(
        f"{owner}: the mesh is not closed, having {count(len(sides), 'edge')} with {fault}, as at ({place}); {advice}"
    )
