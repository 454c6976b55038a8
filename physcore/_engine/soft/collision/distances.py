"""The signed distance from a convex shape to a point or a segment, in the shape's own frame."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...geometry.hull import Hull
from ...geometry.support import revolved, side_normal, support_point
from ...geometry.triangles import Facet, closest_on_facet, segment_fraction
from ...narrowphase.convex.spheres import distance_to_hull
from ...runtime.decorators import inline, routine
from ...runtime.maths import absolute, cross, dot, highest, length, length_squared, unit, where
from ...runtime.vectors import AXIS, ZERO, Vec
from ...state import PLANE, ROUND, SPHERE

MAX_ITERATIONS = 18  # of the search along a segment
DISTANCE_TOLERANCE = 1e-4  # slops; a contact that wandered along its edge would keep the body trembling
MAX_ADVANCES = 4  # steps of conservative advancement
MIN_BLEND_LENGTH = 1e-3  # a shorter blend of two normals has no direction


class Closest(NamedTuple):
    distance: float
    normal: Vec  # away from the shape
    fraction: float  # along a segment


@inline
def _from_offset(away: Vec, fallback: Vec, skin: float) -> Closest:
    distance = length(away)
    return Closest(distance - skin, away / distance if distance > 0.0 else fallback, 0.0)


@inline
def _to_box(half: Vec, point: Vec) -> Closest:
    beyond = absolute(point) - half
    sign = Vec(where(point.x < 0.0, -1.0, 1.0), where(point.y < 0.0, -1.0, 1.0), where(point.z < 0.0, -1.0, 1.0))
    most = max(beyond.x, beyond.y, beyond.z)
    if most > 0.0:
        return _from_offset(highest(beyond, ZERO) * sign, AXIS, 0.0)
    face = AXIS if most == beyond.z else Vec(0.0, 1.0, 0.0) if most == beyond.y else Vec(1.0, 0.0, 0.0)
    return Closest(most, face * sign, 0.0)


@inline
def _to_round(hull: Hull, point: Vec) -> Closest:
    """In the plane of the point and the axis, the shape is a convex polygon."""
    aside, skin = _from_offset(Vec(point.x, point.y, 0.0), Vec(1.0, 0.0, 0.0), 0.0), hull.shape.skin
    radial, point = aside.normal, Vec(aside.distance, 0.0, point.z)
    bottom, top = hull.vertices[0].position, hull.vertices[len(hull.vertices) - 1].position
    below, above = bottom.z - point.z, point.z - top.z
    most, normal, rim = (above, AXIS, top) if above > below else (below, -AXIS, bottom)
    if most > 0.0 and point.x <= rim.x:
        return Closest(most - skin, normal, 0.0)
    away = point - bottom
    for i in range(1, len(hull.vertices)):
        low, high = hull.vertices[i - 1].position, hull.vertices[i].position
        if high.z > low.z:
            side, offset = side_normal(low, high), point - low - (high - low) * segment_fraction(low, high, point)
            if dot(side, point - low) > most:
                most, normal = dot(side, point - low), side
            away = offset if length_squared(offset) < length_squared(away) else away
    if most <= 0.0 and skin == 0.0:
        return Closest(most, revolved(normal, radial), 0.0)
    return _from_offset(revolved(away, radial), radial, skin)


@routine
def distance_to(hull: Hull, point: Vec) -> Closest:
    """The signed distance of a point, and its gradient. A hull without edges is a mesh's triangle."""
    shape = hull.shape
    if shape.kind == PLANE:
        return Closest(point.z, AXIS, 0.0)
    if shape.kind == SPHERE:
        return _from_offset(point, AXIS, shape.skin)
    if shape.kind == ROUND:
        return _to_round(hull, point)
    if shape.is_box:
        return _to_box(shape.half, point)
    if len(hull.edges):
        distance, normal = distance_to_hull(hull, point)
        return Closest(distance, normal, 0.0)
    a, b, c = hull.vertices[0].position, hull.vertices[1].position, hull.vertices[2].position
    distance, normal, _, _ = closest_on_facet(Facet(a, b, c, unit(cross(b - a, c - a))), point)
    return Closest(distance, normal, 0.0)


@inline
def height_over(hull: Hull, normal: Vec, point: Vec) -> float:
    """The point's height over the shape's support plane with that normal."""
    return dot(normal, point - support_point(hull, normal)) - hull.shape.skin


@inline
def _perpendicular_blend(line: Vec, before: Vec, after: Vec) -> Vec:
    """The blend that is at right angles to a line, of a normal that leans against it and one that leans with it."""
    blend = (before * dot(after, line) - after * dot(before, line)) / dot(after - before, line)
    return unit(blend) if length(blend) > MIN_BLEND_LENGTH else ZERO


@routine
def closest_on_segment(hull: Hull, a: Vec, b: Vec, low: Closest, high: Closest, slop: float) -> Closest:
    """The closest point of a segment, given its ends.

    Distance is convex along it, so this is the cutting-plane method: try where the two bracketing tangents meet.
    """
    along, begin, end, fraction = b - a, 0.0, 1.0, 0.0
    if dot(low.normal, along) >= 0.0:
        return low
    if dot(high.normal, along) <= 0.0:
        return Closest(high.distance, high.normal, 1.0)
    for _ in range(MAX_ITERATIONS):
        falling, rising = dot(low.normal, along), dot(high.normal, along)
        fraction = (high.distance - low.distance + falling * begin - rising * end) / (falling - rising)
        fraction = min(max(fraction, begin), end)
        bound, here = low.distance + falling * (fraction - begin), distance_to(hull, a + along * fraction)
        if dot(here.normal, along) < 0.0:
            low, begin = here, fraction
        else:
            high, end = here, fraction
        if here.distance - bound < DISTANCE_TOLERANCE * slop:
            break
    normal = _perpendicular_blend(along, low.normal, high.normal)
    return Closest(height_over(hull, normal, a) if length_squared(normal) > 0.0 else inf, normal, fraction)


@routine
def advance_to_impact(
    hull: Hull, a: Vec, b: Vec, path: Vec, near: Closest, radius: float, slop: float
) -> tuple[Closest, float]:
    """Conservative advancement of a segment or a point along a path.

    Returns the closest approach where it hits or passes, and the fraction of the path before that. The plane that is
    closest now may lean into a path that only goes by, and would make a ghost contact.
    """
    time = 0.0
    for _ in range(MAX_ADVANCES):
        gap, closing = near.distance - radius, -dot(near.normal, path)
        if gap <= slop or closing * (1.0 - time) <= gap + slop:
            break
        time += gap / closing
        start, end = a + path * time, b + path * time
        ahead = distance_to(hull, start)
        if length_squared(b - a) > 0.0:
            ahead = closest_on_segment(hull, start, end, ahead, distance_to(hull, end), slop)
        if dot(ahead.normal, path) > 0.0:
            normal = _perpendicular_blend(path, near.normal, ahead.normal)
            if length_squared(normal) > 0.0:
                distance = height_over(hull, normal, start + (end - start) * ahead.fraction)
                return Closest(distance, normal, ahead.fraction), time
        if not (dot(ahead.normal, path) <= 0.0 and ahead.distance < inf):
            return near, time - gap / closing
        near = ahead
    return near, time


@inline
def crossing_fraction(start: Vec, end: Vec, a: Vec, b: Vec, c: Vec, tolerance: float) -> float:
    """Of a segment, where it passes through a triangle with both ends more than `tolerance` clear; or infinity."""
    normal = unit(cross(b - a, c - a))
    before, after = dot(normal, start - a), dot(normal, end - a)
    if not (min(before, after) < -tolerance and max(before, after) > tolerance):
        return inf
    fraction = before / (before - after)
    point = start + (end - start) * fraction
    a, b, c = a - point, b - point, c - point
    return fraction if min(dot(normal, cross(a, b)), dot(normal, cross(b, c)), dot(normal, cross(c, a))) >= 0.0 else inf
