"""Triangle meshes, welded and with their adjacency, which tells inner edges from real ones."""

from __future__ import annotations

import numpy as np

from .._engine import state
from ..common.arrays import Flags, Floats, Ints, Rows
from . import parts, welding
from .columns import columns, length
from .edges import Edges
from .tables import Geometry, vertex_rows


def triangle_mesh(vertices: Floats, triangles: Ints) -> Geometry:
    points = columns(np.asarray(vertices, np.float64))
    sources, triangles, edges = welding.weld(points, np.asarray(triangles, np.int64))
    points = points.take(sources, axis=1)
    center = (points.min(axis=1) + points.max(axis=1)) / 2
    points -= center[:, None]
    solid, flips, encloses = parts.find(points, triangles, edges)
    rows = mesh_rows(points, triangles, edges, encloses)
    for name, order in (("corners", [0, 2, 1]), ("wings", [2, 1, 0])):
        rows["triangles"][name][flips] = rows["triangles"][name][flips].take(order, axis=1)
    solid = solid._replace(center=solid.center + center)
    return Geometry(state.MESH, solid, center, float(length(points).max()), 0.0, rows, sources=sources)


def mesh_rows(points: Floats, triangles: Ints, edges: Edges, encloses: Flags) -> dict[str, Rows]:
    """The tables of a clean mesh, whose points are columns."""
    sides = edges.sides[edges.firsts]
    starts, ends = edges.starts[sides], edges.ends[sides]
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    table = np.zeros(len(triangles), state.Triangle.dtype)
    table["corners"], table["wings"], table["encloses"] = triangles, edges.wings(), encloses
    return vertex_rows(points.T, np.concatenate([low, high]), np.concatenate([high, low])) | {"triangles": table}
