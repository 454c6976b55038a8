"""Solids that are round about Z: the hull of two discs, grown by a skin."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .._engine import state
from ..common.arrays import Floats
from . import hull, mass
from .tables import Geometry, Profile

Z = np.array([0.0, 0.0, 1.0])
DRAWN_SEGMENTS = 32
RIM_SEGMENTS = 64  # of a disc made into a polygon, which then lies within 0.06% of its width
BALL_POINTS = 3000
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def sphere(radius: float, center: Floats) -> Geometry:
    return Geometry(state.SPHERE, mass.sphere(radius, center), center, radius, radius, profile=Profile(skin=radius))


def capsule(radius: float, length: float, center: Floats) -> Geometry:
    """`length` is that of the straight part."""
    tube, ends = np.pi * radius**2 * length, 4 / 3 * np.pi * radius**3
    along = tube * radius**2 / 2 + ends * 0.4 * radius**2
    ends_across = 0.4 * radius**2 + length**2 / 4 + 3 / 8 * length * radius
    across = tube * (radius**2 / 4 + length**2 / 12) + ends * ends_across
    solid = mass.Solid(tube + ends, center, np.diag([across, across, along]) / (tube + ends))
    profile = Profile(-length / 2, length / 2, skin=radius)
    return Geometry(state.ROUND, solid, center, radius + length / 2, radius, profile=profile)


def frustum(bottom_radius: float, top_radius: float, height: float, center: Floats) -> Geometry:
    """A cylinder or a cone. Its mass properties are integrated over slices, by Gauss-Legendre quadrature."""
    shares, weights = np.polynomial.legendre.leggauss(3)  # exact, since no integrand is above the fourth degree
    heights, radii = height * (shares + 1) / 2, bottom_radius + (top_radius - bottom_radius) * (shares + 1) / 2
    slices = np.pi * radii**2 * weights * height / 2
    rise = height / 2 if bottom_radius == top_radius else float(np.average(heights, weights=slices))
    along = np.average(radii**2 / 2, weights=slices)
    across = along / 2 + np.average((heights - rise) ** 2, weights=slices)
    solid = mass.Solid(float(slices.sum()), center + Z * (rise - height / 2), np.diag([across, across, along]))

    taper = (bottom_radius - top_radius) / height
    inner_radius = min(rise, height - rise, (bottom_radius - taper * rise) / np.hypot(1, taper))
    radius = max(np.hypot(rise, bottom_radius), np.hypot(height - rise, top_radius))
    profile = Profile(-rise, height - rise, bottom_radius, top_radius)
    return Geometry(state.ROUND, solid, solid.center, float(radius), float(inner_radius), profile=profile)


def _circle(segments: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    return np.stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)], axis=1)


def _surface(profile: Profile, directions: Floats, is_top: Floats) -> Floats:
    """The support point of one end in each direction, which must be level unless there is a skin."""
    radii = np.where(is_top, profile.top_radius, profile.bottom_radius) + profile.skin
    return directions * radii[:, None] + Z * np.where(is_top, profile.top, profile.bottom)[:, None]


def faceted(geometry: Geometry) -> Geometry:
    """A hull to stand in for it, with the same mass. Its balls are Fibonacci spheres."""
    rim = _circle(RIM_SEGMENTS)[:-1]
    directions, is_top = np.concatenate([rim, rim]), np.repeat([False, True], len(rim))
    if geometry.profile.skin:
        heights, angles = np.linspace(-1, 1, BALL_POINTS), GOLDEN_ANGLE * np.arange(BALL_POINTS)
        across = np.sqrt(1 - heights**2)
        ball = np.stack([across * np.cos(angles), across * np.sin(angles), heights], axis=1)
        directions, is_top = np.concatenate([directions, ball]), np.concatenate([is_top, heights > 0])
    points = _surface(geometry.profile, directions, is_top) + geometry.center
    return replace(hull.convex_hull(points), solid=geometry.solid)


def outline(geometry: Geometry) -> Floats:
    """The rims, and the profile in two planes."""
    profile, circle = geometry.profile, _circle(DRAWN_SEGMENTS)
    loops = [_surface(profile, circle, np.full(len(circle), is_top)) for is_top in (False, True)]
    arc = circle[: DRAWN_SEGMENTS // 2 + 1] if profile.skin else np.array([[1.0, 0, 0], [-1.0, 0, 0]])
    for axes in ([0, 2, 1], [2, 0, 1]):
        directions = np.concatenate([arc, -arc, arc[:1]])[:, axes]
        loops.append(_surface(profile, directions, np.repeat([True, False, True], [len(arc), len(arc), 1])))
    loops = loops[1:] if profile.top == profile.bottom else loops
    segments = np.concatenate([np.stack([loop[:-1], loop[1:]], axis=1) for loop in loops])
    return segments[np.ptp(segments, axis=1).max(axis=1) > 1e-9 * geometry.radius] + geometry.center
