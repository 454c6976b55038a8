"""Triangle meshes, welded and with their adjacency, which tells inner edges from real ones."""

from __future__ import annotations

import numpy as np

from .._engine import state
from ..arrays import Floats, Ints
from ..errors import InvalidValueError
from . import mass
from .tables import Geometry, vertex_rows

SLIVER = 1e-9  # height over length: a thinner triangle has no usable normal


def triangle_mesh(vertices: Floats, triangles: Ints) -> Geometry:
    kept, renumbered = _distinct(vertices + 0.0)  # adding zero makes -0 equal to 0
    vertices, triangles = vertices[kept], renumbered[triangles]
    triangles = triangles[np.sort(_distinct(np.sort(triangles, axis=1))[0])]
    sides = vertices[triangles[:, 1:]] - vertices[triangles[:, :1]]
    areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
    triangles = triangles[areas > SLIVER * np.einsum("nka,nka->n", sides, sides)]
    if not len(triangles):
        raise InvalidValueError("TriangleMesh: no triangle has any area; give at least one with three separate corners")

    used = np.bincount(triangles.ravel(), minlength=len(vertices)) > 0
    vertices, triangles = vertices[used], (np.cumsum(used) - 1)[triangles]
    center = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    radius = float(np.linalg.norm(vertices - center, axis=1).max())
    wings, low, high = _adjacency(triangles, len(vertices))
    rows = vertex_rows(vertices - center, np.concatenate([low, high]), np.concatenate([high, low]))
    rows["triangles"] = np.zeros(len(triangles), state.Triangle.dtype)
    rows["triangles"]["corners"], rows["triangles"]["wings"] = triangles, wings
    return Geometry(state.MESH, mass.sheet(vertices[triangles]), center, radius, 0.0, rows)


def _distinct(rows: Floats | Ints) -> tuple[Ints, Ints]:
    """The first of each distinct row, and every row's place among those."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    is_first = np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)])
    places = np.empty(len(rows), np.int64)
    places[order] = np.cumsum(is_first) - 1
    return order[is_first], places


def _adjacency(triangles: Ints, vertex_count: int) -> tuple[Ints, Ints, Ints]:
    """The far vertex across each side that exactly two triangles share, and both ends of every edge."""
    starts, ends, apexes = (np.roll(triangles, -i, axis=1).ravel() for i in range(3))
    keys = np.minimum(starts, ends) * vertex_count + np.maximum(starts, ends)
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    shared = firsts[np.diff(firsts, append=len(keys)) == 2]
    one, other = order[shared], order[shared + 1]
    wings = np.full(len(keys), state.NONE)
    wings[one], wings[other] = apexes[other], apexes[one]
    return wings.reshape(-1, 3), starts[order[firsts]], ends[order[firsts]]
