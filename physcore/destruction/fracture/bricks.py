"""Courses of bricks in a running bond, which end at a wall's corners and go round its openings."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ..._engine.runtime.elementary import power
from ...common.arrays import Floats
from ...common.linalg import inner, matmul, norm
from .cells import Cell
from .patterns import Cells, Plan, principal_axes

LENGTH = 3.0  # of a brick, in courses
SQUARE = 0.999  # the cosine from which a face is square to an axis
LEDGE = 0.2  # of a brick's side or bed: a smaller face has no say in where the joints are
NEAR = 0.3  # of a brick's length: a joint so near a face gives way to it
THICKEST = 1.5  # brick lengths: a wall up to that is one brick thick
CLEARANCE = 1e-4  # of a course: a bed lies so far clear of a level face, so that no film of that is left on a brick


def brick(plan: Plan) -> Cells:
    solid, mesh, up = plan.source.solid, plan.source.solid.to_mesh64(), plan.up
    faces = np.array(mesh.vert_properties)[np.array(mesh.tri_verts, np.int64)]
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]) / 2
    upright = normals - np.outer(inner(normals, up), up)
    across = upright[norm(upright).argmax()] if upright.any() else principal_axes(plan.source)[1]
    axes = np.array([up, across / norm(across), np.cross(up, across) / norm(across)])
    volume = plan.source.volume
    thickness = 2 * volume / max(float(norm(upright).sum()), 1e-300)
    height = math.sqrt(volume / (plan.pieces * LENGTH * thickness))
    if thickness > THICKEST * LENGTH * height:
        height = power(volume / (plan.pieces * LENGTH * LENGTH), 1 / 3)
    height = max(height, math.sqrt(abs(inner(normals, up)).sum() / (2 * plan.pieces)) / LENGTH)  # as in a thin floor
    length, places = LENGTH * height, matmul(faces, axes.T)

    def ledges(axis: int, size: float) -> Floats:
        """The places of its faces that are square to an axis, with its two ends."""
        is_square = abs(inner(normals, axes[axis])) > SQUARE * norm(normals)
        at, areas = places[is_square, 0, axis], norm(normals[is_square])
        _, first, which = np.unique(np.round(at / (0.01 * size)), return_index=True, return_inverse=True)
        large = at[first][np.bincount(which, areas) > LEDGE * height * min(thickness, length)]
        return np.union1d(large, [places[..., axis].min(), places[..., axis].max()])

    levels = ledges(0, height)
    levels = levels[np.append(True, np.diff(levels) > height / 2)]
    beds = [
        np.linspace(low, high, max(round((high - low) / height), 1), endpoint=False) for low, high in pairwise(levels)
    ]
    faces_at = ledges(1, length), ledges(2, length)

    def joints(at: Floats, course: int) -> Floats:
        """A wall that runs the other way is one brick thick, so no joint falls inside it."""
        if at[-1] - at[0] < THICKEST * length:
            return np.zeros(0)
        count = round((at[-1] - at[0]) / length)
        even = at[0] + (at[-1] - at[0]) * (np.arange(count) + (1 - course % 2 / 2)) / count
        after = np.searchsorted(at, even).clip(1, len(at) - 1)
        is_clear = np.minimum(even - at[after - 1], at[after] - even) > NEAR * length
        return even[is_clear & (at[after] - at[after - 1] > min(1.2 * thickness, THICKEST * length))]

    cuts = _off_faces(np.concatenate([*beds, []])[1:], places[..., 0], inner(normals, up), height)
    for course, layer in enumerate(_slices(solid, up, cuts)):
        for row in _slices(layer, axes[1], joints(faces_at[0], course)):
            yield from map(Cell, _slices(row, axes[2], joints(faces_at[1], course)))


def _off_faces(beds: Floats, heights: Floats, rises: Floats, height: float) -> Floats:
    """A bed at a sill goes just over it, and one at a lintel just under it. So the cut is through the opening."""
    ways = [np.sign(rises[(abs(heights - bed) < CLEARANCE * height / 2).all(axis=1)].sum()) for bed in beds]
    return beds + CLEARANCE * height * np.array(ways)


def _slices(solid: Any, axis: Floats, cuts: Floats) -> Iterator[Any]:
    """From the lowest up, by bisection. An empty one is not cut further, and comes once."""
    if not len(cuts) or solid.is_empty():
        yield solid
        return
    middle = len(cuts) // 2
    above, below = solid.split_by_plane(tuple(axis), float(cuts[middle]))
    yield from _slices(below, axis, cuts[:middle])
    yield from _slices(above, axis, cuts[middle + 1 :])
