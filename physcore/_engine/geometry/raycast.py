"""Where a ray enters each kind of shape, in closed form and in the shape's frame.

Each returns the distance and the outward normal. A miss is at infinity, and a start inside at zero.
"""

from __future__ import annotations

from math import inf

from ..runtime.jit import inline
from ..runtime.maths import cross, dot, length_squared, perpendicular, sqrt, unit
from ..runtime.vectors import AXIS, ZERO, Vec
from ..state import ROUND, Shape
from .hull import Hull, height

ACROSS = Vec(1.0, 1.0, 0.0)


@inline
def _first_root(a: float, b: float, c: float) -> float:
    """The least t, zero or more, at which a t^2 + 2 b t + c is not positive."""
    if c <= 0.0:
        return 0.0
    divisor = sqrt(b * b - a * c) - b
    return c / divisor if divisor > 0.0 else inf


@inline
def _enter_ball(radius: float, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    distance = _first_root(1.0, dot(origin, direction), length_squared(origin) - radius * radius)
    return distance, unit(origin + direction * distance)


@inline
def _enter_frustum(shape: Shape, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    """The hull of the two discs, each widened by the skin."""
    enter, leave = 0.0, inf
    if direction.z != 0.0:
        one, other = (shape.bottom - origin.z) / direction.z, (shape.top - origin.z) / direction.z
        enter, leave = max(min(one, other), 0.0), max(one, other)
    elif not shape.bottom <= origin.z <= shape.top:
        return inf, ZERO
    start, slope = origin + direction * enter, (shape.top_radius - shape.bottom_radius) / (shape.top - shape.bottom)
    radius, growth = shape.skin + shape.bottom_radius + slope * (start.z - shape.bottom), slope * direction.z
    spoke, drift = start * ACROSS, direction * ACROSS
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
def _enter_round(shape: Shape, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    skipped = max(-dot(origin, direction) - 2.0 * shape.radius, 0.0)  # from afar, the squares would lose the shape
    origin += direction * skipped
    distance, normal = _enter_frustum(shape, origin, direction) if shape.top > shape.bottom else (inf, ZERO)
    for end in range(2 if shape.skin > 0.0 else 0):
        to_ball, on_ball = _enter_ball(shape.skin, origin - AXIS * (shape.top if end else shape.bottom), direction)
        if to_ball < distance:
            distance, normal = to_ball, on_ball
    return skipped + distance, normal


@inline
def enter_convex(hull: Hull, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    if hull.shape.kind <= ROUND:
        return _enter_round(hull.shape, origin, direction)
    enter, leave, normal = 0.0, inf, ZERO
    for i in range(len(hull.faces)):
        above, closing = height(hull.faces[i], origin), -dot(hull.faces[i].normal, direction)
        if above > 0.0 and closing <= 0.0:
            return inf, ZERO
        if closing < 0.0:
            leave = min(leave, above / closing)
        elif above > enter * closing:
            enter, normal = above / closing, hull.faces[i].normal
    return enter if enter <= leave else inf, normal


@inline
def _sighted(offset: Vec, direction: Vec) -> Vec:
    """In a frame whose Z axis is the ray."""
    across = perpendicular(direction)
    return Vec(dot(offset, across), dot(offset, cross(direction, across)), dot(offset, direction))


@inline
def enter_triangle(a: Vec, b: Vec, c: Vec, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    """From either side. Neighbours round a shared corner alike, so no ray slips between them."""
    p, q, r = _sighted(a - origin, direction), _sighted(b - origin, direction), _sighted(c - origin, direction)
    u, v, w = cross(q, r).z, cross(r, p).z, cross(p, q).z
    distance = (u * p.z + v * q.z + w * r.z) / (u + v + w)
    if min(u, v, w) < 0.0 < max(u, v, w) or not distance >= 0.0:
        return inf, ZERO
    normal = cross(b - a, c - a)
    if length_squared(normal) == 0.0:  # deformed into a line
        return distance, -direction
    return distance, unit(-normal if dot(normal, direction) > 0.0 else normal)
