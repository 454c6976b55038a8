"""Recognising a hull that stands for a solid of revolution, such as a modelled wheel, so that it can roll as one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .._engine.runtime.elementary import cos
from ..common.arrays import Floats, Ints
from ..common.linalg import eigh, matmul, norm
from . import hull, mass, rotations, round
from .columns import length
from .tables import Geometry

MIN_SEGMENTS = 32  # with fewer, the facets are taken to be meant
SAGITTA = 1 - cos(np.pi / (MIN_SEGMENTS - 0.75))  # of the radius: the most that a facet lies inside its circle
MAX_ASYMMETRY = 0.02  # between the two moments of inertia across the axis
MAX_SKEW = 1e-3  # of a stretch that leaves a shape round
ROUGH = 3  # times the allowed gap, for a first look at a hull that may have been simplified
CHUNK = 256  # directions whose heights are held at once


class Revolution(NamedTuple):
    geometry: Geometry
    rotation: Floats  # from Z to its axis


def recognized(geometry: Geometry, points: Floats, tolerance: float) -> Revolution | None:
    """The solid of revolution through the corners of the hull of some points, if that hull all but fills it."""
    vertices, normals = geometry.rows["vertices"]["position"], geometry.rows["faces"]["normal"]
    if not tolerance or len(vertices) <= MIN_SEGMENTS or geometry.inner_radius <= hull.FLAT * geometry.radius:
        return None
    tolerance = min(tolerance, hull.TOLERANCE)
    axes = [axis for axis in _possible_axes(geometry) if _fit(vertices, normals, axis, tolerance)[0] <= ROUGH]
    if not axes:
        return None
    arms = hull.thinned(points - geometry.center, tolerance)[1]
    fits = [(*_fit(arms, normals, axis, tolerance), axis) for axis in axes]
    gap, profile, axis = min(fits, key=lambda fit: fit[0])
    return _revolution(profile, axis, geometry.solid) if gap <= 1 else None


def transformed(revolution: Revolution, matrix: Floats, solid: mass.Solid) -> Revolution | None:
    """After a linear map that has made it this solid, if it is still round."""
    axes = matmul(matrix, rotations.matrix(revolution.rotation))
    radial, _, axial = length(axes)
    axes = axes / (radial, radial, axial)
    if np.abs(matmul(axes.T, axes) - np.eye(3)).max() > MAX_SKEW:
        return None
    return _revolution(revolution.geometry.profile * (radial, axial), axes[:, 2], solid)


def _revolution(profile: Floats, axis: Floats, solid: mass.Solid) -> Revolution:
    if axis[np.abs(axis).argmax()] < 0:
        profile, axis = profile[::-1] * (1, -1), -axis
    return Revolution(round.revolved(profile, solid), rotations.between(round.Z, axis))


def _possible_axes(geometry: Geometry) -> list[Floats]:
    """The odd one of its principal axes. If all three moments are alike, also that of its cap or its tip."""
    moments, axes = eigh(geometry.solid.inertia)
    lower, upper = np.diff(moments) / moments[1]
    if min(lower, upper) > MAX_ASYMMETRY:
        return []
    found = [axes[:, 0 if lower > upper else 2]]
    if max(lower, upper) <= MAX_ASYMMETRY:
        faces, vertices = geometry.rows["faces"], geometry.rows["vertices"]["position"]
        found += [faces["normal"][faces["corner_count"].argmax()], vertices[length(vertices.T).argmax()]]
    return [axis / norm(axis) for axis in found]


def _fit(points: Floats, normals: Floats, axis: Floats, tolerance: float) -> tuple[float, Floats]:
    """The widest gap along a normal between points and their profile's solid, over that allowed, and the profile."""
    section = _cylindrical(points, axis)
    radius, height = section[:, 0].max(), np.ptp(section[:, 1])
    profile, facings = _profile(section, radius, height, tolerance / 2), _cylindrical(normals, axis)
    reaches = np.concatenate(
        [matmul(normals[i : i + CHUNK], points.T).max(axis=1) for i in range(0, len(normals), CHUNK)]
    )
    allowed = matmul(np.abs(facings), (SAGITTA * radius, hull.TOLERANCE * height)) * (tolerance / hull.TOLERANCE)
    return float(((matmul(facings, profile.T).max(axis=1) - reaches) / allowed).max()), profile


def _cylindrical(vectors: Floats, axis: Floats) -> Floats:
    heights = matmul(vectors, axis)
    return np.column_stack([length((vectors - heights[:, None] * axis).T), heights])


def _profile(section: Floats, radius: float, height: float, slack: float) -> Floats:
    """The convex outline of radii and heights, with level ends. `slack` is a share of the width in each direction."""
    radii, heights = section.T
    bottom, top = heights.min(), heights.max()
    is_bottom, is_top = heights < bottom + slack * height, heights > top - slack * height
    rims = np.array([(radii[is_bottom].max(), bottom), (radii[is_top].max(), top)])
    rims[rims[:, 0] < slack * radius, 0] = 0  # a tip
    section = np.concatenate([rims[:1], section[~is_bottom & ~is_top], rims[1:]])
    return section[_chain(section / (2 * radius, height), slack)]


def _chain(points: Floats, slack: float) -> Ints:
    """Few corners of the hull of some points, from the first to the last, that leave none outside by over `slack`.

    Quickhull may choose a bump in the middle of a straight run, so then each corner is tried for whether it is needed.
    """

    def farthest(start: int, end: int) -> tuple[int, float]:
        widening, rise = points[end] - points[start]
        heights = matmul(points - points[start], (rise, -widening)) / norm((widening, rise))
        return int(heights.argmax()), float(heights.max())

    chain, done = [0, len(points) - 1], 1
    while done < len(chain):
        corner, height = farthest(chain[done - 1], chain[done])
        if height > slack:
            chain.insert(done, corner)
        else:
            done += 1
    for i in range(len(chain) - 2, 0, -1):
        if farthest(chain[i - 1], chain[i + 1])[1] <= slack:
            del chain[i]
    return np.array(chain)
