"""`pc.fracture`, and the pieces that it returns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...common import checks
from ...common.arrays import Flags, Floats, Ints, frozen
from ...common.errors import InvalidValueError
from ...common.linalg import inner, matmul, norm
from ...common.progress import Progress, check_callbacks, reporter
from ...geometry import mass
from ...geometry.sampling import Random
from ...shapes import ConvexHull, Shape, TriangleMesh
from ...shapes.base import checked_points, require_at_most
from . import cells, sites
from .solid import SourceSolid, source_solid

MAX_PIECES = 20_000
MAX_TRIANGLES = 5_000_000
CUT = -1  # the source of a cut face
MIN_SHARD = 1e-9  # of a cell's mean volume; a smaller shard is rounding
VOLUME_TOLERANCE = 1e-5  # of the volume: if the pieces miss it by more, the cutting failed
CONVEX_FILL = 0.98  # of its hull's volume, for a shard to count as convex
IMPACT_RADIUS = 0.05  # of the diagonal of the mesh's box


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Shard:
    """One connected, closed piece."""

    position: Floats
    """Of its centre of mass, in the mesh's coordinates."""
    vertices: Floats
    """(n, 3), from there."""
    triangles: Ints
    """(m, 3), anticlockwise from outside."""
    sources: Ints
    """For each, the triangle of the mesh that it is part of, or -1 on a cut face."""
    weights: Floats
    """(m, 3, 3): each of its corners as a mix of that triangle's. Zero on a cut face."""
    volume: float
    is_convex: bool
    """Whether it fills 98% of its hull."""

    @property
    def is_cut(self) -> Flags:
        return self.sources == CUT

    @cached_property
    def shape(self) -> Shape:
        """What it should collide as: its hull, unless it is hollow or dented."""
        return ConvexHull(self.vertices) if self.is_convex else TriangleMesh(self.vertices, self.triangles)

    def carry(self, values: ArrayLike) -> Floats:
        """Values at the corners of the mesh's triangles (t, 3, ...), such as UVs, at its own. Zero on a cut face."""
        given = np.asarray(values)
        if given.ndim < 2 or given.shape[1] != 3 or len(given) <= self.sources.max():
            raise InvalidValueError(f"carry: values has shape {given.shape}; give three for each triangle of the mesh")
        corners, width = given[self.sources], given[0, 0].size
        return matmul(self.weights, corners.reshape(len(corners), 3, width)).reshape(corners.shape)

    def __repr__(self) -> str:
        return f"<Shard of {len(self.triangles)} triangles, {self.volume:.3g} m³>"


def fracture(
    vertices: ArrayLike,
    triangles: ArrayLike,
    pieces: int = 50,
    *,
    seed: int = 0,
    impact: ArrayLike | None = None,
    impact_radius: float | None = None,
    progress: Progress = False,
) -> list[Shard]:
    """Break a closed mesh into `pieces` Voronoi cells. The same `seed` gives the same ones.

    They are of about one size, or else smallest within `impact_radius` of an `impact` point. A cell that takes in
    separate parts of a concave mesh gives a shard for each. To cancel, raise an exception from `progress`.
    """
    check_callbacks(progress)
    require_at_most(triangles, MAX_TRIANGLES, "fracture", "triangles")
    points = checked_points(vertices, "fracture", "vertices")
    indices = checks.triangles(triangles, len(points), "fracture")
    count = checks.whole(pieces, "fracture", "pieces", 1, MAX_PIECES)
    random = Random(checks.seed(seed, "fracture", "seed"))
    point = None if impact is None else checks.POINT.one(impact, "fracture", "impact")
    radius = None if impact_radius is None else checks.LENGTH.number(impact_radius, "fracture", "impact_radius")

    with reporter(progress, count, "cell") as report:
        source = source_solid(points, indices)
        low, high = np.reshape(source.solid.bounding_box(), (2, 3))
        radius = radius or IMPACT_RADIUS * float(norm(high - low))
        chosen = sites.choose(source, count, random, None if point is None else point - source.middle, radius)
        outlines, shards, volume = [], [], source.solid.volume()
        for site in range(count):
            outlines.append(cells.corners_of(site, chosen, *cells.padded(low, high)))
            report(0)
        for done, part in enumerate(cells.cut(source.solid, chosen, outlines), 1):
            shards += [_shard(each, source) for each in part.decompose() if each.volume() > MIN_SHARD * volume / count]
            report(done)
    if abs(sum(shard.volume for shard in shards) / volume - 1) > VOLUME_TOLERANCE:
        raise InvalidValueError("fracture: the mesh passes through itself, so its pieces do not add up; remesh it")
    return shards


def _shard(part: Any, source: SourceSolid) -> Shard:
    mesh = part.remove_degenerates().to_mesh64()
    vertices, triangles = np.array(mesh.vert_properties), np.array(mesh.tri_verts, np.int64)
    is_own = np.repeat(np.equal(mesh.run_original_id, source.identity), np.diff(mesh.run_index).astype(np.int64) // 3)
    sources = np.where(is_own, np.array(mesh.face_id, np.int64) if is_own.any() else CUT, CUT)
    weights = np.zeros((len(triangles), 3, 3))
    weights[is_own] = _barycentric(vertices[triangles[is_own]], source.faces[sources[is_own]])
    solid = mass.polyhedron(vertices[triangles])
    return Shard(
        position=frozen(solid.center + source.middle),
        vertices=frozen(vertices - solid.center),
        triangles=frozen(triangles),
        sources=frozen(sources),
        weights=frozen(weights),
        volume=float(solid.volume),
        is_convex=bool(solid.volume > CONVEX_FILL * part.hull().volume()),
    )


def _barycentric(points: Floats, faces: Floats) -> Floats:
    """Barycentric coordinates of three points in each face. A face with no area counts as its middle."""
    arms = faces[:, None] - points[:, :, None]
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    areas = inner(np.cross(np.roll(arms, -1, axis=2), np.roll(arms, -2, axis=2)), normals[:, None, None])
    totals = areas.sum(axis=2, keepdims=True)
    return np.divide(areas, totals, out=np.full_like(areas, 1 / 3), where=totals > 0)
