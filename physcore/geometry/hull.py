"""Convex hulls with whole polygons as faces, since a box made of triangles would rock on their diagonals."""

from __future__ import annotations

from functools import cache

import numpy as np

from .._engine import state
from .._engine.runtime.elementary import power
from ..common.arrays import Floats, Ints, Rows
from ..common.errors import InvalidValueError
from ..common.linalg import det, eigh, inv, matmul
from . import hull_reduction, mass, planarization
from .columns import area_normals, columns, length, tangents, unit
from .polytope import COPLANAR, Faces, Triangulation, merge_faces, polytope, rows_of, sort_corners
from .tables import Geometry

TOLERANCE = 0.002  # of the extent in each direction
# The farthest that a vertex moves to make a side flat, of the hull's length and of its thickness. A tolerance under the
# default makes it less.
LENGTH_REACH, THICKNESS_REACH = 0.001, 0.005
MAX_CORNERS = 256  # a hull with more is simplified
MAX_EXACT = 20_000  # corners; the search for more takes seconds, so their mass is that of an even choice of them

# Fractions of the radius.
FLAT = 1e-5  # a thinner hull is a polygon
PRISM_THICKNESS = 1e-9  # the thickness of a polygon's prism, so that it has side faces like any hull


def convex_hull(points: Floats, tolerance: float = TOLERANCE) -> Geometry:
    middle, radius, axes, extents = principal_extents(points)
    if extents[1] <= FLAT * radius:
        raise InvalidValueError("ConvexHull: the points lie on one line or spot; give at least three that span an area")
    points, (depth, width, span) = (points - middle) / radius, extents / radius
    thickness = depth if depth > FLAT else width
    reach = min(tolerance / TOLERANCE, 1) * min(LENGTH_REACH * span, THICKNESS_REACH * thickness)
    if depth > FLAT:
        rows, solid = _solid_hull(points, tolerance, radius)
        if (moved := planarization.planarized(rows, reach * radius, COPLANAR * radius)) is not None:
            rows, _ = polytope(Triangulation.of(moved / radius + solid.center), radius, solid)
    else:
        vertices, faces, solid = _flat_hull(points, tolerance, reach, normal=axes[0], across=axes[2])
        rows = rows_of((vertices - solid.center) * radius, faces)
    square = radius * radius
    solid_there = mass.Solid(solid.volume * square * radius, solid.center * radius + middle, solid.inertia * square)
    return _geometry(rows, solid_there)


def principal_extents(points: Floats) -> tuple[Floats, float, Floats, Floats]:
    """The middle of some points, their radius, their principal axes, thinnest first, and their extents along those."""
    arms = columns(points)
    middle = arms.mean(axis=1)
    arms = arms - middle[:, None]
    axes = eigh(matmul(arms, arms.T))[1].T
    return middle, float(length(arms).max()), axes, np.ptp(matmul(axes, arms), axis=1)


def box(size: Floats, center: Floats) -> Geometry:
    cube = _unit_cube()
    rows = cube | {name: cube[name].copy() for name in ("vertices", "faces")}
    rows["vertices"]["position"] *= size
    rows["faces"]["offset"] = matmul(np.abs(rows["faces"]["normal"]), size) / 2
    return _geometry(rows, mass.box(size, center), is_box=True)


def transformed(geometry: Geometry, matrix: Floats, offset: Floats) -> Geometry:
    """A hull after each of its points p has moved to matrix @ p + offset."""
    solid, old = mass.transformed(geometry.solid, matrix, offset), geometry.rows["faces"]
    vertices = matmul(geometry.rows["vertices"]["position"] + (geometry.center - geometry.solid.center), matrix.T)
    if geometry.is_box and np.count_nonzero(matrix) == 3:
        return box(np.ptp(vertices, axis=0), solid.center)
    normals = matmul(inv(matrix).T, old["normal"].T)
    scale, counts = float(det(matrix)), old["corner_count"].astype(np.int64)
    if _is_flat(geometry):
        ring, normal = (vertices[: counts[0]] + vertices[counts[0] :]) / 2, unit(normals)[:, 0] * np.sign(scale)
        stretch = float(length(normals)[0])
        half = max(old["offset"][:2].mean() / stretch, PRISM_THICKNESS * length(ring.T).max())
        solid = solid._replace(volume=geometry.solid.volume * power(abs(scale) * stretch, 1.5))
        return _geometry(rows_of(*_prism(ring, normal, half)), solid)
    faces = Faces(unit(normals).T, geometry.rows["corners"]["vertex"], counts)
    if scale < 0:
        backwards = np.repeat(2 * np.cumsum(counts) - counts - 1, counts) - np.arange(counts.sum())
        faces = faces._replace(corners=faces.corners[backwards])
    return _geometry(rows_of(vertices, faces), solid)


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
    faces = Faces(normals, np.nonzero(matmul(normals, vertices.T) > 0)[1], np.full(6, 4))
    return rows_of(vertices, sort_corners(vertices, faces))


def _geometry(rows: dict[str, Rows], solid: mass.Solid, is_box: bool = False) -> Geometry:
    radius = float(length(rows["vertices"]["position"].T).max())
    inner_radius = max(float(rows["faces"]["offset"].min()), 0.0)
    return Geometry(state.HULL, solid, solid.center, radius, inner_radius, rows, is_box)


def _solid_hull(points: Floats, tolerance: float, radius: float) -> tuple[dict[str, Rows], mass.Solid]:
    candidates, points = thinned(points, tolerance)
    hull = Triangulation.of(points)
    if len(points) == len(candidates) and not (tolerance and _has_many_corners(hull.vertices, hull.triangles)):
        return polytope(hull, radius)
    simplified = _simplified(hull.vertices, hull.triangles, candidates, tolerance)
    return polytope(Triangulation.of(simplified), radius, hull.solid())


def thinned(points: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """The points that may be corners, and those of them whose hull is quick to find and stands for theirs."""
    if not tolerance or len(points) <= MAX_EXACT:
        return points, points
    candidates, best = hull_reduction.outermost(hull_reduction.normalized(points), MAX_EXACT, tolerance)
    return points.take(candidates, axis=0), points[best]


def _has_many_corners(vertices: Floats, triangles: Ints) -> bool:
    """Rounding leaves vertices inside faces and edges, which do not count, but seldom more than a few to a corner."""
    if not MAX_CORNERS < len(vertices) <= 4 * MAX_CORNERS:
        return len(vertices) > MAX_CORNERS
    return len(np.unique(merge_faces(vertices, triangles).corners)) > MAX_CORNERS


def _simplified(vertices: Floats, triangles: Ints, others: Floats, tolerance: float) -> Floats:
    """Enough of a hull's vertices, and of other points, to come within the tolerance of all and to keep large faces."""
    points, count = np.concatenate([vertices, others]), len(vertices)
    unit_points = hull_reduction.normalized(points)
    kept = [hull_reduction.extremes(unit_points[:count])]
    for normal in hull_reduction.large_faces(vertices, unit_points[:count], triangles, COPLANAR):
        heights = matmul(points, normal)
        face = np.flatnonzero(heights >= heights.max() - COPLANAR)
        kept.append(
            face[hull_reduction.quickhull_2d(matmul(points[face], np.hstack(tangents(normal[:, None]))), tolerance)]
        )
    chosen = hull_reduction.greedy_insertion(unit_points, np.unique(np.concatenate(kept)), np.arange(count), tolerance)
    chosen = hull_reduction.greedy_insertion(unit_points, chosen, np.arange(count, len(points)), tolerance)
    return points[chosen]


def _flat_hull(
    points: Floats, tolerance: float, reach: float, normal: Floats, across: Floats
) -> tuple[Floats, Faces, mass.Solid]:
    import manifold3d

    plane, heights = np.array([across, np.cross(normal, across)]), matmul(points, normal)
    flat = matmul(points, plane.T)
    if len(flat) > MAX_EXACT:
        flat = flat[hull_reduction.quickhull_2d(flat, COPLANAR)]
    [outline] = manifold3d.CrossSection.hull_points(flat).simplify(COPLANAR).to_polygons()
    ring = matmul(np.array(outline), plane) + normal * (heights.max() + heights.min()) / 2
    solid = mass.sheet(_fan(ring))
    if tolerance and len(ring) > MAX_CORNERS:
        ring = ring[hull_reduction.quickhull_2d(np.array(outline), tolerance)]
    return *_prism(planarization.straightened(ring, reach), normal, np.ptp(heights) / 2 + PRISM_THICKNESS), solid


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
