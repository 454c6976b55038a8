"""A convex polytope in the engine's rows: polygons merged from triangles, and their corners and edges."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np

from .._engine import state
from .._engine.runtime.elementary import atan2
from ..common.arrays import Floats, Ints, Rows
from ..common.linalg import matmul
from . import mass
from .columns import area_normals, cross, dot, length, unit
from .exact_hull import exact_hull
from .groups import renumbering
from .hull_reduction import quickhull
from .tables import vertex_rows

# Fractions of the radius.
COPLANAR = 2e-6  # above the rounding of float32 meshes
ATTEMPTS = COPLANAR, COPLANAR, COPLANAR / 10, COPLANAR / 100, 1e-13  # noise near one of these merges badly
MAX_ERROR = 3 * COPLANAR  # by which a point may lie outside

SHARP_BULGE = 3  # of an edge whose faces meet at under 40 degrees
AXES = np.concatenate([np.eye(3), -np.eye(3)])
MAX_HEIGHTS = 4_000_000  # of points along directions; beyond that many, an even choice of the directions is checked


class Faces(NamedTuple):
    normals: Floats
    corners: Ints  # the vertices of one face after another, anticlockwise
    counts: Ints


class Triangulation(NamedTuple):
    """Points of about the unit ball, and the corners and outward triangles of their hull."""

    points: Floats
    vertices: Floats
    triangles: Ints

    @classmethod
    def of(cls, points: Floats) -> Triangulation:
        return cls(points, *quickhull(points))

    def solid(self) -> mass.Solid:
        return mass.polyhedron(self.vertices[self.triangles])


def polytope(hull: Triangulation, scale: float, solid: mass.Solid | None = None) -> tuple[dict[str, Rows], mass.Solid]:
    """A hull's rows, scaled about the centre of a solid, and that solid, which is its own unless one is given.

    Points that nearly coincide or line up can make quickhull lose a corner or fold its triangles, and can merge into
    concave faces. So the result is checked, and if need be found again exactly, and merged ever more strictly.
    """
    for attempt, coplanar in enumerate(ATTEMPTS):
        if attempt == 1:
            hull = Triangulation(hull.points, *exact_hull(hull.points))
        own = solid or hull.solid()
        rows = rows_of((hull.vertices - own.center) * scale, merge_faces(hull.vertices, hull.triangles, coplanar))
        if _is_closed(rows) and _has_convex_faces(rows) and _holds(rows, (hull.points - own.center) * scale, scale):
            break
    return rows, own


def _is_closed(rows: dict[str, Rows]) -> bool:
    edges = len(rows["edges"])
    return len(rows["vertices"]) - edges + len(rows["faces"]) == 2 and len(rows["corners"]) == 2 * edges


def _has_convex_faces(rows: dict[str, Rows]) -> bool:
    faces, sides = rows["faces"], rows["corners"]["side"].T
    normals = np.repeat(faces["normal"], faces["corner_count"], axis=0).T
    return bool(dot(cross(sides, sides[:, following_corners(faces)]), normals).min() > -COPLANAR)


def _holds(rows: dict[str, Rows], points: Floats, scale: float) -> bool:
    """Whether it reaches as far as the points along the normals of its faces and sharp edges, and along the axes.

    Faces alone would not do: what is missing from a blade or the tip of a needle is close to all their planes.
    """
    normals, sharp = rows["faces"]["normal"], rows["edges"][rows["edges"]["bulge"] > SHARP_BULGE]
    directions = np.concatenate([normals, unit((normals[sharp["left"]] + normals[sharp["right"]]).T).T, AXES])
    step = 1 + len(directions) * len(points) // MAX_HEIGHTS
    reaches = matmul(directions[::step], rows["vertices"]["position"].T).max(axis=1)
    offsets = rows["faces"]["offset"][::step]
    reaches[: len(offsets)] = offsets
    return bool((matmul(directions[::step], points.T).max(axis=1) - reaches).max() < MAX_ERROR * scale)


def following_corners(faces: Rows) -> Ints:
    """The next corner round each corner's face."""
    ends = faces["first_corner"] + faces["corner_count"]
    following = np.arange(1, ends[-1] + 1)
    following[ends - 1] = faces["first_corner"]
    return following


def merge_faces(vertices: Floats, triangles: Ints, coplanar: float = COPLANAR) -> Faces:
    """Merge coplanar triangles by region growing, from the largest, whose plane is the most trustworthy."""
    areas = 2 * area_normals(vertices[triangles].transpose(1, 2, 0))
    normals, sizes = unit(areas), length(areas)
    offsets = dot(normals, vertices[triangles[:, 0]].T).tolist()
    points, corners, facings, planes = vertices.tolist(), triangles.tolist(), areas.T.tolist(), normals.T.tolist()
    across = {(t[i], t[i - 2]): (index, t[i - 1]) for index, t in enumerate(corners) for i in range(3)}
    taken, seeds, members = set(), [], []
    for seed in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist():
        if seed in taken:
            continue
        taken.add(seed)
        (x, y, z), group = planes[seed], [corners[seed]]
        for a, b, c in group:
            for other, apex in (across[b, a], across[c, b], across[a, c]):
                p, n = points[apex], facings[other]
                if other in taken or abs(x * p[0] + y * p[1] + z * p[2] - offsets[seed]) > coplanar:
                    continue
                if x * n[0] + y * n[1] + z * n[2] >= -coplanar * coplanar:
                    taken.add(other)
                    group.append(corners[other])
        seeds.append(seed)
        members.append(sorted({vertex for triangle in group for vertex in triangle}))
    uses = Counter(chain.from_iterable(members))
    rings = [[vertex for vertex in ring if uses[vertex] >= 3] for ring in members]  # not inside a face or an edge
    counts = np.array([len(ring) for ring in rings])
    kept = np.array([vertex for ring in rings if len(ring) >= 3 for vertex in ring])
    return sort_corners(vertices, Faces(normals.T[seeds][counts >= 3], kept, counts[counts >= 3]))


def sort_corners(vertices: Floats, faces: Faces) -> Faces:
    """Convex faces with their corners put in order."""
    firsts, owners = np.cumsum(faces.counts) - faces.counts, np.repeat(np.arange(len(faces.counts)), faces.counts)
    arms = vertices[faces.corners].T
    arms = arms - (np.add.reduceat(arms, firsts, axis=1) / faces.counts)[:, owners]
    zero = arms[:, firsts[owners]]
    angles = atan2(dot(arms, cross(faces.normals[owners].T, zero)), dot(arms, zero))
    return faces._replace(corners=faces.corners[np.lexsort([angles, owners])])


def rows_of(vertices: Floats, polygons: Faces) -> dict[str, Rows]:
    """The engine's vertices, faces, corners and edges of a hull."""
    normals, loops, counts = polygons
    used = np.bincount(loops, minlength=len(vertices)) > 0
    vertices, starts = vertices[used], renumbering(used)[loops]
    firsts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)

    faces = np.zeros(len(counts), state.Face.dtype)
    faces["normal"], faces["first_corner"], faces["corner_count"] = normals, firsts, counts
    faces["offset"] = np.maximum.reduceat(dot(vertices[starts].T, normals[owners].T), firsts)

    corners, ends = np.zeros(len(starts), state.Corner.dtype), starts[following_corners(faces)]
    corners["vertex"], corners["side"] = starts, unit(cross((vertices[ends] - vertices[starts]).T, normals[owners].T)).T

    edges = _edges(starts, ends, owners)
    edges["direction"] = unit((vertices[edges["end"]] - vertices[edges["start"]]).T).T
    edges["bulge"] = 2 / np.maximum(length((normals[edges["left"]] + normals[edges["right"]]).T), state.SHARPEST)
    return vertex_rows(vertices, starts, owners) | {"faces": faces, "corners": corners, "edges": edges}


def _edges(starts: Ints, ends: Ints, owners: Ints) -> Rows:
    """Each side of a face, with the face that runs along it the other way."""
    lefts = dict(zip(zip(starts.tolist(), ends.tolist(), strict=True), owners.tolist(), strict=True))
    found = [
        (start, end, left, lefts[end, start])
        for (start, end), left in lefts.items()
        if left < lefts.get((end, start), state.NONE)
    ]
    edges = np.zeros(len(found), state.Edge.dtype)
    edges["start"], edges["end"], edges["left"], edges["right"] = np.reshape(found, (-1, 4)).T
    return edges
