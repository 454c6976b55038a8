"""Convex hulls with whole polygons as faces, since a box made of triangles would rock on their diagonals."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from .._engine import state
from ..common.arrays import Floats, Ints, Rows
from ..common.errors import InvalidValueError
from . import hull_reduction, mass
from .columns import area_normals, columns, cross, dot, length, unit
from .groups import renumbering
from .tables import Geometry, vertex_rows

TOLERANCE = 0.002  # of the extent in each direction
MAX_CORNERS = 256  # a hull with more is simplified
MAX_EXACT = 20_000  # corners; the search for more takes seconds, so their mass is that of an even choice of them

# Fractions of the radius.
COPLANAR = 2e-6  # above the rounding of float32 meshes
FLAT = 1e-5  # a thinner hull is a polygon
JOGGLE, RETRIES = 1e-7, 4
PRISM_THICKNESS = 1e-9  # the thickness of a polygon's prism, so that it has side faces like any hull


class Faces(NamedTuple):
    normals: Floats
    corners: Ints  # the vertices of one face after another, anticlockwise
    counts: Ints


def convex_hull(points: Floats, tolerance: float = TOLERANCE) -> Geometry:
    middle, radius, axes, (depth, width, _) = principal_extents(points)
    if width <= FLAT * radius:
        raise InvalidValueError("ConvexHull: the points lie on one line or spot; give at least three that span an area")
    build = _solid_hull if depth > FLAT * radius else partial(_flat_hull, normal=axes[0], across=axes[2])
    vertices, faces, solid = build((points - middle) / radius, tolerance)
    solid_there = mass.Solid(solid.volume * radius**3, solid.center * radius + middle, solid.inertia * radius**2)
    return _geometry(_rows((vertices - solid.center) * radius, faces), solid_there)


def principal_extents(points: Floats) -> tuple[Floats, float, Floats, Floats]:
    """The middle of some points, their radius, their principal axes, thinnest first, and their extents along those."""
    arms = columns(points)
    middle = arms.mean(axis=1)
    arms = arms - middle[:, None]
    axes = np.linalg.eigh(np.einsum("an,bn->ab", arms, arms))[1].T
    return middle, float(length(arms).max()), axes, np.ptp(axes @ arms, axis=1)


def box(size: Floats, center: Floats) -> Geometry:
    cube = _unit_cube()
    rows = cube | {name: cube[name].copy() for name in ("vertices", "faces")}
    rows["vertices"]["position"] *= size
    rows["faces"]["offset"] = np.abs(rows["faces"]["normal"]) @ size / 2
    return _geometry(rows, mass.box(size, center), is_box=True)


def transformed(geometry: Geometry, matrix: Floats, offset: Floats) -> Geometry:
    """A hull after each of its points p has moved to matrix @ p + offset."""
    solid, old = mass.transformed(geometry.solid, matrix, offset), geometry.rows["faces"]
    vertices = (geometry.rows["vertices"]["position"] + (geometry.center - geometry.solid.center)) @ matrix.T
    if geometry.is_box and np.count_nonzero(matrix) == 3:
        return box(np.ptp(vertices, axis=0), solid.center)
    normals = np.linalg.inv(matrix).T @ old["normal"].T
    scale, counts = float(np.linalg.det(matrix)), old["corner_count"].astype(np.int64)
    if _is_flat(geometry):
        ring, normal = (vertices[: counts[0]] + vertices[counts[0] :]) / 2, unit(normals)[:, 0] * np.sign(scale)
        stretch = float(length(normals)[0])
        half = max(old["offset"][:2].mean() / stretch, PRISM_THICKNESS * length(ring.T).max())
        solid = solid._replace(volume=geometry.solid.volume * (abs(scale) * stretch) ** 1.5)
        return _geometry(_rows(*_prism(ring, normal, half)), solid)
    faces = Faces(unit(normals).T, geometry.rows["corners"]["vertex"], counts)
    if scale < 0:
        backwards = np.repeat(2 * np.cumsum(counts) - counts - 1, counts) - np.arange(counts.sum())
        faces = faces._replace(corners=faces.corners[backwards])
    return _geometry(_rows(vertices, faces), solid)


def _is_flat(geometry: Geometry) -> bool:
    """Whether it is a prism that weighs as a sheet, which is far more than it holds."""
    faces, vertices = geometry.rows["faces"], geometry.rows["vertices"]["position"]
    count = faces["corner_count"][0]
    if len(vertices) != 2 * count or not np.array_equal(faces["normal"][0], -faces["normal"][1]):
        return False
    area = length(area_normals(_fan(vertices[geometry.rows["corners"]["vertex"][:count]]).transpose(1, 2, 0))).sum()
    return bool(geometry.solid.volume > 1.5 * area * faces["offset"][:2].sum())


@cache
def _unit_cube() -> dict[str, Rows]:
    vertices = (np.arange(8)[:, None] >> np.arange(3) & 1) - 0.5
    normals = np.concatenate([np.eye(3), -np.eye(3)])
    faces = Faces(normals, np.nonzero(normals @ vertices.T > 0)[1], np.full(6, 4))
    return _rows(vertices, _sort_corners(vertices, faces))


def _geometry(rows: dict[str, Rows], solid: mass.Solid, is_box: bool = False) -> Geometry:
    radius = float(length(rows["vertices"]["position"].T).max())
    inner_radius = max(float(rows["faces"]["offset"].min()), 0.0)
    return Geometry(state.HULL, solid, solid.center, radius, inner_radius, rows, is_box)


def _solid_hull(points: Floats, tolerance: float) -> tuple[Floats, Faces, mass.Solid]:
    left_out = points[:0]
    if tolerance and len(points) > MAX_EXACT:
        candidates, best = hull_reduction.outermost(hull_reduction.normalized(points), MAX_EXACT, tolerance)
        points, left_out = points[best], points.take(candidates, axis=0) if len(best) < len(candidates) else left_out
    vertices, triangles = _triangulate(points)
    solid = mass.polyhedron(vertices[triangles])
    if len(left_out) or (tolerance and _has_many_corners(vertices, triangles)):
        vertices, triangles = _triangulate(_simplified(vertices, triangles, left_out, tolerance))
    return vertices, _merge_faces(vertices, triangles), solid


def _has_many_corners(vertices: Floats, triangles: Ints) -> bool:
    """Rounding leaves vertices inside faces and edges, which do not count, but seldom more than a few to a corner."""
    if not MAX_CORNERS < len(vertices) <= 4 * MAX_CORNERS:
        return len(vertices) > MAX_CORNERS
    return len(np.unique(_merge_faces(vertices, triangles).corners)) > MAX_CORNERS


def _simplified(vertices: Floats, triangles: Ints, others: Floats, tolerance: float) -> Floats:
    """Enough of a hull's vertices, and of other points, to come within the tolerance of all and to keep large faces."""
    points, count = np.concatenate([vertices, others]), len(vertices)
    unit_points = hull_reduction.normalized(points)
    kept = [hull_reduction.extremes(unit_points[:count])]
    for normal in hull_reduction.large_faces(vertices, unit_points[:count], triangles, COPLANAR):
        heights = points @ normal
        face = np.flatnonzero(heights >= heights.max() - COPLANAR)
        kept.append(face[hull_reduction.quickhull_2d(points[face] @ np.linalg.svd([normal])[2][1:].T, tolerance)])
    chosen = hull_reduction.greedy_insertion(unit_points, np.unique(np.concatenate(kept)), np.arange(count), tolerance)
    chosen = hull_reduction.greedy_insertion(unit_points, chosen, np.arange(count, len(points)), tolerance)
    return points[chosen]


def _triangulate(points: Floats) -> tuple[Floats, Ints]:
    """Quickhull, tried again on joggled points if rounding has left it concave."""
    for attempt in range(RETRIES):
        joggle = np.random.default_rng(attempt).uniform(-JOGGLE, JOGGLE, points.shape) * attempt if attempt else 0
        vertices, triangles = hull_reduction.quickhull(points + joggle)
        a, b, c = (vertices - vertices.mean(axis=0))[triangles].transpose(1, 2, 0)
        if dot(a, cross(b, c)).min() > -(PRISM_THICKNESS**1.5):
            break  # else points that nearly line up have left a fin inside, one side of which faces the middle
    return vertices, triangles


def _flat_hull(points: Floats, tolerance: float, normal: Floats, across: Floats) -> tuple[Floats, Faces, mass.Solid]:
    import manifold3d

    plane, heights = np.array([across, np.cross(normal, across)]), points @ normal
    flat = points @ plane.T
    if len(flat) > MAX_EXACT:
        flat = flat[hull_reduction.quickhull_2d(flat, COPLANAR)]
    [outline] = manifold3d.CrossSection.hull_points(flat).simplify(COPLANAR).to_polygons()
    ring = np.array(outline) @ plane + normal * (heights.max() + heights.min()) / 2
    solid = mass.sheet(_fan(ring))
    if tolerance and len(ring) > MAX_CORNERS:
        ring = ring[hull_reduction.quickhull_2d(np.array(outline), tolerance)]
    return *_prism(ring, normal, np.ptp(heights) / 2 + PRISM_THICKNESS), solid


def _fan(ring: Floats) -> Floats:
    return np.stack([np.broadcast_to(ring[0], ring[2:].shape), ring[1:-1], ring[2:]], axis=1)


def _prism(ring: Floats, normal: Floats, half: float) -> tuple[Floats, Faces]:
    """A flat hull's vertices and faces, each beginning with the top and then the bottom."""
    count = len(ring)
    sides = unit(np.cross(np.roll(ring, -1, axis=0) - ring, normal).T).T
    this, following = np.arange(count), np.roll(np.arange(count), -1)
    walls = np.stack([this, this + count, following + count, following], axis=1)
    corners = np.concatenate([this, this[::-1] + count, walls.ravel()])
    faces = Faces(np.concatenate([[normal, -normal], sides]), corners, np.array([count] * 2 + [4] * count))
    return np.concatenate([ring + normal * half, ring - normal * half]), faces


def _merge_faces(vertices: Floats, triangles: Ints) -> Faces:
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
                if other in taken or abs(x * p[0] + y * p[1] + z * p[2] - offsets[seed]) > COPLANAR:
                    continue
                if x * n[0] + y * n[1] + z * n[2] >= -(COPLANAR**2):
                    taken.add(other)
                    group.append(corners[other])
        seeds.append(seed)
        members.append(sorted({vertex for triangle in group for vertex in triangle}))
    uses = Counter(chain.from_iterable(members))
    rings = [[vertex for vertex in ring if uses[vertex] >= 3] for ring in members]  # not inside a face or an edge
    counts = np.array([len(ring) for ring in rings])
    kept = np.array([vertex for ring in rings if len(ring) >= 3 for vertex in ring])
    return _sort_corners(vertices, Faces(normals.T[seeds][counts >= 3], kept, counts[counts >= 3]))


def _sort_corners(vertices: Floats, faces: Faces) -> Faces:
    """Convex faces with their corners put in order."""
    firsts, owners = np.cumsum(faces.counts) - faces.counts, np.repeat(np.arange(len(faces.counts)), faces.counts)
    arms = vertices[faces.corners].T
    arms = arms - (np.add.reduceat(arms, firsts, axis=1) / faces.counts)[:, owners]
    zero = arms[:, firsts[owners]]
    angles = np.arctan2(dot(arms, cross(faces.normals[owners].T, zero)), dot(arms, zero))
    return faces._replace(corners=faces.corners[np.lexsort([angles, owners])])


def _rows(vertices: Floats, polygons: Faces) -> dict[str, Rows]:
    """The engine's vertices, faces, corners and edges of a hull."""
    normals, loops, counts = polygons
    used = np.bincount(loops, minlength=len(vertices)) > 0
    vertices, starts = vertices[used], renumbering(used)[loops]
    firsts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    ends = np.roll(starts, -1)
    ends[firsts + counts - 1] = starts[firsts]

    faces = np.zeros(len(counts), state.Face.dtype)
    faces["normal"], faces["first_corner"], faces["corner_count"] = normals, firsts, counts
    faces["offset"] = np.maximum.reduceat(dot(vertices[starts].T, normals[owners].T), firsts)

    corners = np.zeros(len(starts), state.Corner.dtype)
    corners["vertex"], corners["side"] = starts, unit(cross((vertices[ends] - vertices[starts]).T, normals[owners].T)).T

    edges = _edges(starts, ends, owners)
    edges["direction"] = unit((vertices[edges["end"]] - vertices[edges["start"]]).T).T
    edges["bulge"] = 2 / np.maximum(length((normals[edges["left"]] + normals[edges["right"]]).T), PRISM_THICKNESS)
    return vertex_rows(vertices, starts, owners) | {"faces": faces, "corners": corners, "edges": edges}


def _edges(starts: Ints, ends: Ints, owners: Ints) -> Rows:
    """Each side of a face, with the other face that has both its ends."""
    around = defaultdict(set)
    for vertex, face in zip(starts.tolist(), owners.tolist(), strict=True):
        around[vertex].add(face)
    found = [
        (start, end, left, right)
        for start, end, left in zip(starts.tolist(), ends.tolist(), owners.tolist(), strict=True)
        for right in sorted(around[start] & around[end])
        if left < right
    ]
    edges = np.zeros(len(found), state.Edge.dtype)
    edges["start"], edges["end"], edges["left"], edges["right"] = np.transpose(found)
    return edges
