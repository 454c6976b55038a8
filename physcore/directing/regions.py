"""The places in or on a shape at which an emitter's bodies may be born."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats
from ..common.linalg import inner, norm
from ..destruction.fracture.sites import points_inside
from ..destruction.fracture.solid import source_solid
from ..geometry.sampling import Random
from ..shapes import Shape

PLACES = 16_384


def places_in(region: Shape | None, on_surface: bool, owner: str) -> tuple[Floats, Floats]:
    """Points that are spread evenly, each with the surface's normal there, or else zero."""
    if region is None:
        return np.zeros((1, 3)), np.zeros((1, 3))
    (vertices, triangles), random = region.surface(), Random(0)
    if not on_surface:
        solid = source_solid(vertices, triangles, owner)
        points = points_inside(solid, PLACES, random, None)[0] + solid.middle
        return points, np.zeros_like(points)
    faces = vertices[triangles]
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    totals = np.cumsum(norm(normals))
    chosen = np.searchsorted(totals, random.uniform(0, totals[-1], PLACES), side="right")
    points = inner(faces[chosen].swapaxes(1, 2), random.barycentric(PLACES)[:, None])
    return points, normals[chosen] / norm(normals[chosen], keepdims=True)
