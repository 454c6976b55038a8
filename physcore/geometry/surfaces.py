"""Shapes as triangles to look at."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .._engine import state
from .._engine.runtime.elementary import cos, sin
from ..common.arrays import Floats, Ints
from ..common.linalg import matmul, norm
from . import rotations
from .groups import ranges
from .tables import Geometry

SEGMENTS = 32  # round a circle; a multiple of four, so that the bounds are exact


class Surface(NamedTuple):
    vertices: Floats
    triangles: Ints  # anticlockwise from outside
    normals: Floats | None = None  # by vertex; without them each triangle is flat

    def placed(self, position: Floats, rotation: Floats) -> Surface:
        turn = rotations.matrix(rotation).T
        normals = None if self.normals is None else matmul(self.normals, turn)
        return Surface(matmul(self.vertices, turn) + position, self.triangles, normals)


def surface_of(geometry: Geometry) -> Surface:
    if geometry.kind == state.MESH:
        return Surface(geometry.points, geometry.rows["triangles"]["corners"].astype(np.int64))
    if geometry.kind != state.HULL:
        return _revolved(geometry).placed(geometry.center, rotations.IDENTITY)
    faces = geometry.rows["faces"]
    seconds, owners = ranges(faces["first_corner"] + 1, faces["corner_count"] - 2)
    fans = np.stack([faces["first_corner"][owners], seconds, seconds + 1], axis=1)
    return Surface(geometry.points, geometry.rows["corners"]["vertex"][fans].astype(np.int64))


def square(reach: float) -> Surface:
    corners = reach * np.array([(-1.0, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    return Surface(corners, np.array([(0, 1, 2), (0, 2, 3)]))


def joined(surfaces: list[Surface]) -> Surface:
    """It has normals if they all do."""
    firsts = np.cumsum([0, *(len(each.vertices) for each in surfaces[:-1])])
    normals = [each.normals for each in surfaces if each.normals is not None]
    return Surface(
        np.concatenate([each.vertices for each in surfaces]),
        np.concatenate([each.triangles + first for each, first in zip(surfaces, firsts, strict=True)]),
        np.concatenate(normals) if len(normals) == len(surfaces) else None,
    )


def welded(surfaces: list[Surface]) -> tuple[Floats, Ints]:
    """Without the second vertices that a round shape has for the normals at its rims."""

    def weld(surface: Surface) -> Surface:
        vertices, places = np.unique(surface.vertices, axis=0, return_inverse=True)
        return Surface(vertices, places.ravel()[surface.triangles])

    return joined([each if each.normals is None else weld(each) for each in surfaces])[:2]


def _meridian(profile: Floats, skin: float) -> Floats:
    """From the bottom to the top: the radius and the height, and those two parts of the normal."""
    bottom, top = profile[[0, -1], 1]
    if skin:
        angles = np.linspace(0, np.pi / 2, SEGMENTS // 4 + 1)
        across, up = sin(angles), sin(angles[::-1])
        lower, upper = [skin * across, bottom - skin * up, across, -up], [skin * across, top + skin * up, across, up]
        return np.concatenate([np.transpose(lower), np.transpose(upper)[::-1]])
    corners = np.concatenate([[(0, bottom)], profile, [(0, top)]])
    sides = np.diff(profile, axis=0)[:, ::-1] * (1, -1)
    normals = np.concatenate([[(0, -1)], sides / norm(sides, keepdims=True), [(0, 1)]])
    return np.hstack([np.repeat(corners, 2, axis=0)[1:-1], np.repeat(normals, 2, axis=0)])


def _revolved(geometry: Geometry) -> Surface:
    """The surface of revolution of a round shape about Z."""
    radii, heights, outwards, upwards = _meridian(geometry.profile, geometry.skin).T[..., None]
    angles = np.arange(SEGMENTS) * (2 * np.pi / SEGMENTS)
    vertices, normals = (
        np.stack(np.broadcast_arrays(across * cos(angles), across * sin(angles), along), axis=-1).reshape(-1, 3)
        for across, along in ((radii, heights), (outwards, upwards))
    )
    own = np.arange(len(vertices) - SEGMENTS)
    beside = own - own % SEGMENTS + (own + 1) % SEGMENTS
    triangles = np.concatenate([[own, beside, beside + SEGMENTS], [own, beside + SEGMENTS, own + SEGMENTS]], axis=1).T
    corners = vertices[triangles]
    return Surface(vertices, triangles[(corners != np.roll(corners, 1, axis=1)).any(axis=2).all(axis=1)], normals)
