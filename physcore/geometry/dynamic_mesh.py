"""What a mesh collides as while its body is dynamic: a hull if it is convex, or else few enough triangles."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .._engine import state
from ..common.arrays import Floats
from . import hull, hull_reduction, mass, mesh
from .columns import area_normals, columns, corners, dot, length
from .decimation import decimate
from .edges import Edges
from .tables import Geometry

MAX_TRIANGLES = 2000  # a mesh with more is simplified
TOLERANCE = 0.0025  # of the longest side of its box
MAX_CONCAVITY = 0.005  # of the way from the hull to its middle: a shallower one leaves a mesh convex
MIN_FILL = 0.98  # of its hull's volume: a mesh with less is hollow
AREA_TOLERANCE = 1e-4  # of a flat hull's volume as a sheet: a larger difference is a hole or a notch
EARLY_OUT_POINTS = 300  # points that show most concave meshes for what they are


def dynamic_geometry(geometry: Geometry) -> Geometry:
    table, points = geometry.rows["triangles"], columns(geometry.rows["vertices"]["position"])
    triangles, encloses = table["corners"].astype(np.int64), table["encloses"].astype(bool)
    faces = corners(points, triangles)
    normals = area_normals(faces)
    area, is_open = float(length(normals).sum()), table["wings"] == state.NONE

    convex = None
    if encloses.all() and not is_open.any():
        convex = _as_hull(points.T, faces.mean(axis=0).T, geometry.solid.volume)
    elif not encloses.any():
        convex = _as_polygon(points.T, area if is_open.any() else area / 2)  # with no border, it has two layers
    if convex is not None:
        return replace(convex, solid=geometry.solid, center=convex.center + geometry.center)

    volume = dot(normals, faces[0] - (geometry.solid.center - geometry.center)[:, None])[encloses].sum() / 3
    depth = max(1.5 * float(volume) / area, 0.0)  # stands for the inner radius: 3/4 of a wall, or half a ball's radius
    # Its centre tells which side of a thin floor it is on, and that of its box may lie outside its hull.
    centroid = (faces.mean(axis=0) * length(normals)).sum(axis=1) / area
    points = points - centroid[:, None]
    if len(triangles) > MAX_TRIANGLES:
        points, triangles, origins = decimate(points, triangles, TOLERANCE * np.ptp(points, axis=1).max())
        rows = mesh.mesh_rows(points, triangles, Edges(triangles, points.shape[1]), encloses[origins])
    else:
        rows = geometry.rows | {"vertices": geometry.rows["vertices"].copy()}
        rows["vertices"]["position"] = points.T
    center, radius = geometry.center + centroid, float(length(points).max())
    return replace(geometry, center=center, radius=radius, inner_radius=depth, rows=rows, sources=None)


def _as_hull(vertices: Floats, centroids: Floats, volume: float) -> Geometry | None:
    """The hull, if it is full, and every vertex and the centroid of every triangle lies on it."""
    _, radius, _, extents = hull.principal_extents(vertices)
    if extents.min() <= hull.FLAT * radius:
        return None
    probes, rng = np.concatenate([vertices, centroids]), np.random.default_rng(0)
    if len(vertices) > EARLY_OUT_POINTS:  # what is deep inside the hull of some vertices is deep inside that of all
        extremes = hull_reduction.extremes(hull_reduction.normalized(vertices))
        few = np.concatenate([extremes, rng.integers(len(vertices), size=EARLY_OUT_POINTS)])
        if not _lie_on_hull(vertices[few], probes[rng.integers(len(probes), size=30 * EARLY_OUT_POINTS)]):
            return None
    convex = hull.convex_hull(vertices)
    is_full = volume >= MIN_FILL * convex.solid.volume
    return convex if is_full and _lie_on_hull(convex.rows["vertices"]["position"] + convex.center, probes) else None


def _lie_on_hull(vertices: Floats, probes: Floats) -> bool:
    return len(hull_reduction.Gauge.of(vertices).beyond(probes, 1 - MAX_CONCAVITY)[0]) == len(probes)


def _as_polygon(vertices: Floats, area: float) -> Geometry | None:
    """The hull, if it is flat and has the same area."""
    _, radius, _, (depth, width, _) = hull.principal_extents(vertices)
    if depth > hull.FLAT * radius or width <= hull.FLAT * radius:
        return None
    convex = hull.convex_hull(vertices)
    return convex if abs(convex.solid.volume / mass.sheet_volume(area) - 1) <= AREA_TOLERANCE else None
