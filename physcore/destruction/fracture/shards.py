"""`pc.fracture`, and the pieces that it returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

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
from .bricks import brick
from .mending import Surface, mended
from .patterns import Plan, concrete, divided, even, glass, wood
from .roughness import Piece, crumpled, jagged, roughened
from .solid import SourceSolid, source_solid

T = TypeVar("T")
PATTERNS = {"concrete": concrete, "wood": wood, "glass": glass, "brick": brick}
ROUGHNESS = {"concrete": crumpled, "wood": jagged}
MAX_PIECES, MAX_LEVELS = 20_000, 4
ROUGH_WORK = 4  # times that of cutting
MAX_TRIANGLES = 5_000_000
CUT = -1  # the source of a cut face
MIN_SHARD = 1e-9  # of a cell's mean volume; a smaller shard is rounding
BEYOND = 1e-3  # of a triangle, by which rounding may miss it
CONVEX_FILL = 0.98  # of its hull's volume, for a shard to count as convex
IMPACT_RADIUS = 0.05  # of the diagonal of the mesh's box


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Shard:
    """One closed piece."""

    position: Floats
    """Of its centre of mass, in the mesh's coordinates."""
    vertices: Floats
    """(n, 3), from there."""
    triangles: Ints
    """(m, 3), anticlockwise from outside."""
    sources: Ints
    """For each, the triangle of the mesh that it is part of or looks like, or -1 on a cut face."""
    weights: Floats
    """(m, 3, 3): each of its corners as a mix of that triangle's. Zero on a cut face."""
    volume: float
    plain: tuple[Floats, Ints]
    """Its vertices and triangles with flat cut faces, where its own are rough."""
    is_convex: bool
    """Whether that fills 98% of its hull."""
    groups: tuple[int, ...]
    """The larger piece that it is a part of at each level but the last, for a glue's `groups`."""

    @property
    def is_cut(self) -> Flags:
        return self.sources == CUT

    @property
    def is_rough(self) -> bool:
        return self.plain[0] is not self.vertices

    @cached_property
    def shape(self) -> Shape:
        """What it should collide as: the hull of `plain`, unless that is hollow or dented."""
        return ConvexHull(self.plain[0]) if self.is_convex else TriangleMesh(*self.plain)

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
    pattern: str | None = None,
    grain: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    thickness: float | None = None,
    up: ArrayLike = (0, 0, 1),
    rough: bool = True,
    levels: int = 1,
    progress: Progress = False,
) -> list[Shard]:
    """Break a mesh into about so many `pieces`. The same `seed` gives the same ones.

    They are Voronoi cells of about one size, unless a `pattern` is given: "concrete", "wood", "glass" or "brick". They
    are smallest within `impact_radius` of an `impact` point, and where the `weights` of the vertices are nearest to 1.
    Concrete and wood have `rough` faces. Each of the `levels` after the first breaks every piece in four again.

    Holes are capped, and a surface with no inside breaks as a shell. To cancel, raise an exception from `progress`.
    """
    check_callbacks(progress)
    require_at_most(triangles, MAX_TRIANGLES, "fracture", "triangles")
    points = checked_points(vertices, "fracture", "vertices")
    indices = checks.triangles(triangles, len(points), "fracture")
    count = checks.whole(pieces, "fracture", "pieces", 1, MAX_PIECES)
    random = Random(checks.seed(seed, "fracture", "seed"))
    point = None if impact is None else checks.POINT.one(impact, "fracture", "impact")
    radius = None if impact_radius is None else checks.LENGTH.number(impact_radius, "fracture", "impact_radius")
    name = pattern.lower() if isinstance(pattern, str) else pattern
    split = even if name is None else PATTERNS[checks.choice(name, "fracture", "pattern", PATTERNS)]
    along = None if grain is None else checks.DIRECTION.one(grain, "fracture", "grain")
    painted = None if weights is None else checks.FRACTION.rows(weights, "fracture", "weights", len(points))
    depth = None if thickness is None else checks.LENGTH.number(thickness, "fracture", "thickness")
    upward = checks.DIRECTION.one(up, "fracture", "up")
    ways = ROUGHNESS.get(name or "") if checks.SWITCH.value(rough, "fracture", "rough") else None
    divisions = checks.whole(levels, "fracture", "levels", 1, MAX_LEVELS) - 1
    if (total := count << 2 * divisions) > MAX_PIECES:
        advice = f"the limit is {MAX_PIECES:,}, so give fewer pieces or levels"
        raise InvalidValueError(f"fracture: {count:,} pieces in {levels} levels make {total:,}; {advice}")

    with reporter(progress, total, "cell") as report:
        closed = mended(points, indices, upward, depth)
        source = source_solid(closed.points, closed.triangles, "fracture")
        faces, least = points[indices] - source.middle, MIN_SHARD * source.volume / total
        radius = radius or IMPACT_RADIUS * float(norm(np.ptp(cells.box_of(source.solid), axis=0)))
        paint = None if painted is None else sites.painted(faces, painted[indices], random)
        center = None if point is None else point - source.middle
        plan = Plan(source, count, random, center, radius, upward, along, paint, lambda: report(0))
        tally = Tally(report, total, 2 + divisions + ROUGH_WORK * bool(ways))
        whole = tally.listed(split(plan), count)
        for _ in range(divisions):
            whole = tally.listed(divided(whole, random), 4 * len(whole))
        made: Iterable[Piece] = (
            Piece(each, each, cell.groups) for cell in whole for each in cells.solids_in(cell.part, least)
        )
        if ways:
            made = roughened(plan, whole, ways(plan), least, lambda: tally.add(ROUGH_WORK / len(whole)))
        shards = tally.listed((_shard(each, source, closed, faces) for each in made), len(whole))
        report(total)
    return shards


class Tally:
    """Progress through stages of about equal work, as a number of pieces."""

    def __init__(self, report: Callable[[int], object], pieces: int, stages: int) -> None:
        self._report, self._pieces, self._stages, self._done = report, pieces, stages, 0.0

    def add(self, stages: float) -> None:
        self._done += stages
        self._report(int(min(self._done / self._stages, 1) * self._pieces))

    def listed(self, things: Iterable[T], expected: int) -> list[T]:
        """As one stage."""
        found = []
        for each in things:
            found.append(each)
            self.add(1 / expected)
        return found


def _shard(piece: Piece, source: SourceSolid, closed: Surface, faces: Floats) -> Shard:
    """`faces` are those that were given, of which `closed` was made."""
    mesh = piece.shown.remove_degenerates().to_mesh64()
    vertices, triangles = np.array(mesh.vert_properties), np.array(mesh.tri_verts, np.int64)
    is_own = np.repeat(np.equal(mesh.run_original_id, source.identity), np.diff(mesh.run_index).astype(np.int64) // 3)
    sources, weights = np.full(len(triangles), CUT), np.zeros((len(triangles), 3, 3))
    if is_own.any():
        sources[is_own] = closed.sources[np.array(mesh.face_id, np.int64)[is_own]]
        weights[is_own] = _barycentric(vertices[triangles[is_own]], faces[sources[is_own]])
        is_beyond = (weights < -BEYOND).any(axis=2)  # as a cap is, of the triangle that it looks like
        nearest = weights[is_beyond].clip(0, None)
        weights[is_beyond] = nearest / nearest.sum(axis=1, keepdims=True)
    solid = mass.polyhedron(vertices[triangles])
    own = plain = frozen(vertices - solid.center), frozen(triangles)
    if piece.plain is not piece.shown:
        flat = piece.plain.remove_degenerates().to_mesh64()
        plain = frozen(np.array(flat.vert_properties) - solid.center), frozen(np.array(flat.tri_verts, np.int64))
    return Shard(
        position=frozen(solid.center + source.middle),
        vertices=own[0],
        triangles=own[1],
        sources=frozen(sources),
        weights=frozen(weights),
        volume=float(solid.volume),
        plain=plain,
        is_convex=bool(piece.plain.volume() > CONVEX_FILL * piece.plain.hull().volume()),
        groups=piece.groups,
    )


def _barycentric(points: Floats, faces: Floats) -> Floats:
    """Barycentric coordinates of three points in each face. A face with no area counts as its middle."""
    arms = faces[:, None] - points[:, :, None]
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    areas = inner(np.cross(np.roll(arms, -1, axis=2), np.roll(arms, -2, axis=2)), normals[:, None, None])
    totals = areas.sum(axis=2, keepdims=True)
    return np.divide(areas, totals, out=np.full_like(areas, 1 / 3), where=totals > 0)
