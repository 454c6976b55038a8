"""Convex hulls with whole polygons as faces, since a box made of triangles would rock on their diagonals."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

import numpy as np

from .._engine import state
from ..arrays import Floats, Ints, Rows
from ..errors import InvalidValueError
from . import mass
from .tables import Geometry, vertex_rows

# Fractions of the radius.
COPLANAR = 2e-6  # above the rounding of float32 meshes
FLAT = 1e-5  # a thinner hull is a polygon
JIGGLE, RETRIES = 1e-7, 4
HAIR = 1e-9  # the thickness of a polygon's prism, so that it has side faces like any hull


def convex_hull(points: Floats) -> Geometry:
    middle = points.mean(axis=0)
    radius = float(np.linalg.norm(points - middle, axis=1).max())
    axes = np.linalg.eigh((points - middle).T @ (points - middle))[1].T  # thinnest first
    depth, width, _ = np.ptp((points - middle) @ axes.T, axis=0)
    if width <= FLAT * radius:
        raise InvalidValueError("ConvexHull: the points lie on one line or spot; give at least three that span an area")
    unit = (points - middle) / radius
    if depth > FLAT * radius:
        corners, triangles = _triangulate(unit)
        normals, loops = _merge_faces(corners, triangles)
        vertices = corners * radius + middle
        solid = mass.polyhedron(vertices[triangles])
    else:
        corners, normals, loops = _prism(unit, axes[0], axes[2])
        vertices = corners * radius + middle
        ring = (vertices[: len(vertices) // 2] + vertices[len(vertices) // 2 :]) / 2
        solid = mass.sheet(np.stack([np.broadcast_to(ring[0], ring[2:].shape), ring[1:-1], ring[2:]], axis=1))
    return _geometry(_rows(vertices - solid.center, normals, loops), solid)


def box(size: Floats, center: Floats) -> Geometry:
    rows = {name: table.copy() for name, table in _unit_cube().items()}
    rows["vertices"]["position"] *= size
    rows["faces"]["offset"] = np.abs(rows["faces"]["normal"]) @ size / 2
    return _geometry(rows, mass.box(size, center), is_box=True)


@cache
def _unit_cube() -> dict[str, Rows]:
    vertices = (np.arange(8)[:, None] >> np.arange(3) & 1) - 0.5
    normals = np.concatenate([np.eye(3), -np.eye(3)])
    return _rows(vertices, normals, [_in_turn(vertices, np.flatnonzero(vertices @ n > 0), n) for n in normals])


def _geometry(rows: dict[str, Rows], solid: mass.Solid, is_box: bool = False) -> Geometry:
    radius = float(np.linalg.norm(rows["vertices"]["position"], axis=1).max())
    inner_radius = max(float(rows["faces"]["offset"].min()), 0.0)
    return Geometry(state.HULL, solid, solid.center, radius, inner_radius, rows, is_box)


def _triangulate(points: Floats) -> tuple[Floats, Ints]:
    import manifold3d  # here, so that a world of boxes and spheres never loads it

    rng = np.random.default_rng(0)
    for attempt in range(RETRIES):
        jiggled = points + attempt * JIGGLE * rng.uniform(-1, 1, points.shape)
        mesh = manifold3d.Manifold.hull_points(np.ascontiguousarray(jiggled)).to_mesh64()
        vertices, triangles = np.array(mesh.vert_properties), np.array(mesh.tri_verts, dtype=np.int64)
        a, b, c = np.moveaxis(vertices[triangles] - vertices.mean(axis=0), 1, 0)
        if np.einsum("na,na->n", a, np.cross(b, c)).min() > -(HAIR**1.5):
            break  # else points that nearly line up have left a fin inside, one side of which faces the middle
    return vertices, triangles


def _prism(points: Floats, normal: Floats, across: Floats) -> tuple[Floats, Floats, list[Ints]]:
    """A flat hull's vertices (top, then bottom), face normals and loops."""
    import manifold3d

    plane = np.array([across, np.cross(normal, across)])
    [outline] = manifold3d.CrossSection.hull_points(points @ plane.T).simplify(COPLANAR).to_polygons()
    heights, ring, count = points @ normal, np.array(outline) @ plane, len(outline)
    vertices = np.concatenate([ring + normal * (heights.max() + HAIR), ring + normal * (heights.min() - HAIR)])
    sides = np.cross(np.roll(ring, -1, axis=0) - ring, normal)
    this, following = np.arange(count), np.roll(np.arange(count), -1)
    loops = [this, this[::-1] + count, *np.stack([this, this + count, following + count, following], axis=1)]
    return vertices, np.concatenate([[normal, -normal], sides / np.linalg.norm(sides, axis=1, keepdims=True)]), loops


def _merge_faces(vertices: Floats, triangles: Ints) -> tuple[Floats, list[Ints]]:
    """Grow each face from its largest triangle, whose plane is the most trustworthy."""
    a, b, c = np.moveaxis(vertices[triangles], 1, 0)
    areas = np.cross(b - a, c - a)
    corners = triangles.tolist()
    owner = {(t[i], t[i - 2]): index for index, t in enumerate(corners) for i in range(3)}
    taken, normals, members = set(), [], []
    for seed in np.argsort(-np.linalg.norm(areas, axis=1), kind="stable").tolist():
        if seed in taken or not areas[seed].any():
            continue
        taken.add(seed)
        normal, group = areas[seed] / np.linalg.norm(areas[seed]), [seed]
        for index in group:
            for i in range(3):
                other = owner[corners[index][i - 2], corners[index][i]]
                if other in taken or areas[other] @ normal < -(COPLANAR**2):
                    continue
                if np.abs((vertices[corners[other]] - a[seed]) @ normal).max() <= COPLANAR:
                    taken.add(other)
                    group.append(other)
        normals.append(normal)
        members.append(np.unique(triangles[group]))
    is_corner = np.bincount(np.concatenate(members)) >= 3  # not inside a face or an edge
    faces = [(n, ring[is_corner[ring]]) for n, ring in zip(normals, members, strict=True)]
    faces = [(n, ring) for n, ring in faces if len(ring) >= 3]
    return np.array([n for n, _ in faces]), [_in_turn(vertices, ring, n) for n, ring in faces]


def _in_turn(vertices: Floats, ring: Ints, normal: Floats) -> Ints:
    """A convex face's vertices, anticlockwise about its normal."""
    arms = vertices[ring] - vertices[ring].mean(axis=0)
    x, y, z = arms[0]
    across = normal @ np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return ring[np.argsort(np.arctan2(arms @ across, arms @ arms[0]))]


def _rows(vertices: Floats, normals: Floats, loops: list[Ints]) -> dict[str, Rows]:
    used, starts = np.unique(np.concatenate(loops), return_inverse=True)
    vertices, counts = vertices[used], np.array([len(loop) for loop in loops])
    firsts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(loops)), counts)
    ends = np.roll(starts, -1)
    ends[firsts + counts - 1] = starts[firsts]

    faces = np.zeros(len(loops), state.Face.dtype)
    faces["normal"], faces["first_corner"], faces["corner_count"] = normals, firsts, counts
    faces["offset"] = np.maximum.reduceat(np.einsum("na,na->n", vertices[starts], normals[owners]), firsts)

    along = vertices[ends] - vertices[starts]
    sides = np.cross(along, normals[owners])
    corners = np.zeros(len(starts), state.Corner.dtype)
    corners["vertex"], corners["side"] = starts, sides / np.linalg.norm(sides, axis=1, keepdims=True)

    edges = _edges(starts, ends, owners)
    directions = vertices[edges["end"]] - vertices[edges["start"]]
    edges["direction"] = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    edges["bulge"] = 2 / np.maximum(np.linalg.norm(normals[edges["left"]] + normals[edges["right"]], axis=1), HAIR)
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
