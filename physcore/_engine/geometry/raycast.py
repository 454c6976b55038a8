"""Where a ray enters each kind of shape, in closed form and in the shape's frame.

Each returns the distance and the outward normal. A miss is at infinity, and a start inside at zero.
"""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline
from ..runtime.maths import cross, dot, length_squared, perpendicular, sqrt, unit
from ..runtime.vectors import AXIS, ZERO, Vec
from ..state import ROUND
from .hull import Hull, face_distance

RADIAL = Vec(1.0, 1.0, 0.0)  # masks a round shape's axis out


@inline
def _first_root(a: float, b: float, c: float) -> float:
    """The least t, zero or more, at which a t^2 + 2 b t + c is not positive."""
    if c <= 0.0:
        return 0.0
    divisor = sqrt(b * b - a * c) - b
    return c / divisor if divisor > 0.0 else inf


@inline
def _ray_sphere(radius: float, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    distance = _first_root(1.0, dot(origin, direction), length_squared(origin) - radius * radius)
    return distance, unit(origin + direction * distance)


@inline
def _ray_frustum(low: Vec, high: Vec, skin: float, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    """A segment of a profile, revolved and widened by the skin: a slab, then the quadratic of a cone."""
    enter, leave = 0.0, inf
    if direction.z != 0.0:
        one, other = (low.z - origin.z) / direction.z, (high.z - origin.z) / direction.z
        enter, leave = max(min(one, other), 0.0), max(one, other)
    elif not low.z <= origin.z <= high.z:
        return inf, ZERO
    start, slope = origin + direction * enter, (high.x - low.x) / (high.z - low.z)
    radius, growth = skin + low.x + slope * (start.z - low.z), slope * direction.z
    spoke, drift = start * RADIAL, direction * RADIAL
    further = _first_root(
        length_squared(drift) - growth * growth,
        dot(spoke, drift) - radius * growth,
        length_squared(spoke) - radius * radius,
    )
    if not enter + further <= leave:
        return inf, ZERO
    if further == 0.0:
        return enter, -AXIS if direction.z > 0.0 else AXIS
    return enter + further, unit(unit(spoke + drift * further) - AXIS * slope)


@inline
def _ray_round(hull: Hull, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    """The nearest of the profile's frusta and, if there is a skin, a sphere at each end."""
    skin, distance, normal = hull.shape.skin, inf, ZERO
    skipped = max(-dot(origin, direction) - 2.0 * hull.shape.radius, 0.0)  # from afar, the squares would lose the shape
    origin += direction * skipped
    for i in range(1, len(hull.vertices)):
        low, high = hull.vertices[i - 1].position, hull.vertices[i].position
        to_side, on_side = _ray_frustum(low, high, skin, origin, direction) if high.z > low.z else (inf, ZERO)
        if to_side < distance:
            distance, normal = to_side, on_side
    for i in range(len(hull.vertices) if skin > 0.0 else 0):
        to_ball, on_ball = _ray_sphere(skin, origin - hull.vertices[i].position, direction)
        if to_ball < distance:
            distance, normal = to_ball, on_ball
    return skipped + distance, normal


@inline
def ray_convex(hull: Hull, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    """A hull clips the ray by each face's plane: the hit is the last entry, if that comes before the first exit."""
    if hull.shape.kind <= ROUND:
        return _ray_round(hull, origin, direction)
    enter, leave, normal = 0.0, inf, ZERO
    for i in range(len(hull.faces)):
        above, closing = face_distance(hull.faces[i], origin), -dot(hull.faces[i].normal, direction)
        if above > 0.0 and closing <= 0.0:
            return inf, ZERO
        if closing < 0.0:
            leave = min(leave, above / closing)
        elif above > enter * closing:
            enter, normal = above / closing, hull.faces[i].normal
    return enter if enter <= leave else inf, normal


@inline
def _along_ray(offset: Vec, direction: Vec) -> Vec:
    """In a frame whose Z axis is the ray."""
    across = perpendicular(direction)
    return Vec(dot(offset, across), dot(offset, cross(direction, across)), dot(offset, direction))


@inline
def ray_triangle(a: Vec, b: Vec, c: Vec, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    """Two-sided and watertight: triangles project a shared vertex alike, so no ray slips between them."""
    p, q, r = _along_ray(a - origin, direction), _along_ray(b - origin, direction), _along_ray(c - origin, direction)
    u, v, w = cross(q, r).z, cross(r, p).z, cross(p, q).z
    distance = (u * p.z + v * q.z + w * r.z) / (u + v + w)
    if min(u, v, w) < 0.0 < max(u, v, w) or not distance >= 0.0:
        return inf, ZERO
    normal = cross(b - a, c - a)
    if length_squared(normal) == 0.0:  # deformed into a line
        return distance, -direction
    return distance, unit(-normal if dot(normal, direction) > 0.0 else normal)
