"""Solids that are round about Z: a convex profile, revolved and grown by a skin."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .._engine import state
from .._engine.runtime.elementary import cos, sin
from ..common.arrays import Floats, Ints, Rows
from . import hull, mass
from .tables import Geometry

Z = np.array([0.0, 0.0, 1.0])
DRAWN_SEGMENTS = 32
RIM_SEGMENTS = 64  # of a disc made into a polygon, which then lies within 0.06% of its width
BALL_POINTS = 3000
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def revolved(profile: Floats, solid: mass.Solid) -> Geometry:
    """The solid of revolution of radii and heights (n, 2), which are measured from its centre of mass."""
    (radii, heights), (widening, rise) = profile.T, np.diff(profile, axis=0).T
    sides = (radii[:-1] * rise - heights[:-1] * widening) / np.sqrt(widening * widening + rise * rise)
    inner_radius, radius = min(-heights[0], heights[-1], sides.min()), np.sqrt(radii * radii + heights * heights).max()
    return Geometry(state.ROUND, solid, solid.center, float(radius), float(inner_radius), _rows(profile))


def _rows(profile: Floats) -> dict[str, Rows]:
    vertices = np.zeros(len(profile), state.Vertex.dtype)
    vertices["position"][:, ::2] = profile
    return {"vertices": vertices}


def sphere(radius: float, center: Floats) -> Geometry:
    rows = _rows(np.zeros((2, 2)))
    return Geometry(state.SPHERE, mass.sphere(radius, center), center, radius, radius, rows, skin=radius)


def capsule(radius: float, length: float, center: Floats) -> Geometry:
    """`length` is that of the straight part."""
    r2, l2 = radius * radius, length * length
    tube, ends = np.pi * r2 * length, 4 / 3 * np.pi * r2 * radius
    along = tube * r2 / 2 + ends * 0.4 * r2
    ends_across = 0.4 * r2 + l2 / 4 + 3 / 8 * length * radius
    across = tube * (r2 / 4 + l2 / 12) + ends * ends_across
    solid = mass.Solid(tube + ends, center, np.diag([across, across, along]) / (tube + ends))
    rows = _rows(np.array([(0, -length / 2), (0, length / 2)]))
    return Geometry(state.ROUND, solid, center, radius + length / 2, radius, rows, skin=radius)


def frustum(bottom_radius: float, top_radius: float, height: float, center: Floats) -> Geometry:
    """A cylinder or a cone. Its mass properties are integrated over slices, by Gauss-Legendre quadrature."""
    shares, weights = np.sqrt(0.6) * np.array([-1, 0, 1]), np.array([5, 8, 5]) / 9  # exact to the fifth degree
    heights, radii = height * (shares + 1) / 2, bottom_radius + (top_radius - bottom_radius) * (shares + 1) / 2
    slices = np.pi * np.square(radii) * weights * height / 2
    rise = height / 2 if bottom_radius == top_radius else float(np.average(heights, weights=slices))
    along = np.average(np.square(radii) / 2, weights=slices)
    across = along / 2 + np.average(np.square(heights - rise), weights=slices)
    solid = mass.Solid(float(slices.sum()), center + Z * (rise - height / 2), np.diag([across, across, along]))
    return revolved(np.array([(bottom_radius, -rise), (top_radius, height - rise)]), solid)


def _circle(segments: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    return np.stack([cos(angles), sin(angles), np.zeros_like(angles)], axis=1)


def _surface(geometry: Geometry, directions: Floats, rings: Ints) -> Floats:
    """The support point of a ring of the profile in each direction, which must be level unless there is a skin."""
    radii, heights = geometry.profile[rings].T[..., None]
    return directions * (radii + geometry.skin) + Z * heights


def faceted(geometry: Geometry) -> Geometry:
    """A hull to stand in for it, with the same mass. Its balls are Fibonacci spheres."""
    rim, count = _circle(RIM_SEGMENTS)[:-1], len(geometry.profile)
    directions, rings = np.tile(rim, (count, 1)), np.repeat(np.arange(count), len(rim))
    if geometry.skin:
        heights, angles = np.linspace(-1, 1, BALL_POINTS), GOLDEN_ANGLE * np.arange(BALL_POINTS)
        across = np.sqrt(1 - heights * heights)
        ball = np.stack([across * cos(angles), across * sin(angles), heights], axis=1)
        directions, rings = np.concatenate([directions, ball]), np.concatenate([rings, np.where(heights > 0, -1, 0)])
    return replace(hull.convex_hull(_surface(geometry, directions, rings) + geometry.center), solid=geometry.solid)


def outline(geometry: Geometry) -> Floats:
    """The rings, and the profile in two planes."""
    circle, count = _circle(DRAWN_SEGMENTS), len(geometry.profile)
    loops = [_surface(geometry, circle, np.full(len(circle), ring)) for ring in range(count)]
    if geometry.skin:
        arc = circle[: DRAWN_SEGMENTS // 2 + 1]
        directions, rings = np.concatenate([arc, -arc]), np.repeat([-1, 0], len(arc))
    else:
        directions, rings = np.repeat([[1.0, 0, 0], [-1.0, 0, 0]], count, axis=0), np.r_[:count, count - 1 : -1 : -1]
    for axes in ([0, 2, 1], [2, 0, 1]):
        loop = _surface(geometry, directions[:, axes], rings)
        loops.append(np.concatenate([loop, loop[:1]]))
    loops = loops if np.ptp(geometry.profile[:, 1]) else loops[1:]
    segments = np.concatenate([np.stack([loop[:-1], loop[1:]], axis=1) for loop in loops])
    return segments[np.ptp(segments, axis=1).max(axis=1) > 1e-9 * geometry.radius] + geometry.center
