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

MOST_TRIANGLES = 2000  # a mesh with more is simplified
TOLERANCE = 0.0025  # of the longest side of its box
DENT = 0.005  # of the way from the hull to its middle: a shallower one leaves a mesh convex
FULL = 0.98  # of its hull's volume: a mesh with less is hollow
GAP = 1e-4  # of a flat hull's volume as a sheet: a larger difference is a hole or a notch
GLANCE = 300  # points that show most concave meshes for what they are


def moving_geometry(geometry: Geometry) -> Geometry:
    table, points = geometry.rows["triangles"], columns(geometry.rows["vertices"]["position"])
    triangles, encloses = table["corners"].astype(np.int64), table["encloses"].astype(bool)
    faces = corners(points, triangles)
    normals = area_normals(faces)
    area, is_open = float(length(normals).sum()), table["wings"] == state.NONE

    convex = None
    if encloses.all() and not is_open.any():
        convex = _as_solid(points.T, faces.mean(axis=0).T, geometry.solid.volume)
    elif not encloses.any():
        convex = _as_polygon(points.T, area if is_open.any() else area / 2)  # with no border, it has two layers
    if convex is not None:
        return replace(convex, solid=geometry.solid, center=convex.center + geometry.center)

    volume = dot(normals, faces[0] - (geometry.solid.center - geometry.center)[:, None])[encloses].sum() / 3
    depth = max(1.5 * float(volume) / area, 0.0)  # stands for the inner radius: 3/4 of a wall, or half a ball's radius
    geometry = replace(geometry, inner_radius=depth, sources=None)
    if len(triangles) <= MOST_TRIANGLES:
        return geometry
    points, triangles, origins = decimate(points, triangles, TOLERANCE * np.ptp(points, axis=1).max())
    rows = mesh.mesh_rows(points, triangles, Edges(triangles, points.shape[1]), encloses[origins])
    return replace(geometry, radius=float(length(points).max()), rows=rows)


def _as_solid(vertices: Floats, middles: Floats, volume: float) -> Geometry | None:
    """The hull, if it is full, and every vertex and the middle of every triangle lies on it."""
    _, radius, _, extents = hull.spans(vertices)
    if extents.min() <= hull.FLAT * radius:
        return None
    probes, rng = np.concatenate([vertices, middles]), np.random.default_rng(0)
    if len(vertices) > GLANCE:  # what is deep inside the hull of some vertices is deep inside that of all
        few = np.concatenate(
            [hull_reduction.extremes(hull_reduction.evened(vertices)), rng.integers(len(vertices), size=GLANCE)]
        )
        if not _is_on(vertices[few], probes[rng.integers(len(probes), size=30 * GLANCE)]):
            return None
    convex = hull.convex_hull(vertices)
    is_full = volume >= FULL * convex.solid.volume
    return convex if is_full and _is_on(convex.rows["vertices"]["position"] + convex.center, probes) else None


def _is_on(vertices: Floats, probes: Floats) -> bool:
    return len(hull_reduction.Gauge.of(vertices).beyond(probes, 1 - DENT)[0]) == len(probes)


def _as_polygon(vertices: Floats, area: float) -> Geometry | None:
    """The hull, if it is flat and has the same area."""
    _, radius, _, (depth, width, _) = hull.spans(vertices)
    if depth > hull.FLAT * radius or width <= hull.FLAT * radius:
        return None
    convex = hull.convex_hull(vertices)
    return convex if abs(convex.solid.volume / mass.sheet_volume(area) - 1) <= GAP else None
