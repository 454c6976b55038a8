"""How near a point or a segment comes to a convex shape, in the shape's own frame. Inside, distances are negative."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...geometry.hull import Hull
from ...geometry.support import farthest
from ...geometry.triangles import Facet
from ...narrowphase.convex.spheres import distance_to_hull, share_along
from ...narrowphase.mesh.triangle_sphere import nearest_on_facet
from ...runtime.jit import inline, routine
from ...runtime.maths import absolute, cross, dot, highest, length, length_squared, unit, where
from ...runtime.vectors import AXIS, ZERO, Vec
from ...state import PLANE, ROUND, SPHERE, Shape

MAX_CUTS = 12
PRECISION = 0.01  # slops; a contact that wandered along its edge would keep the body trembling
MAX_ADVANCES = 4
OPPOSED = 1e-3  # a blend of two normals that is shorter has no direction


class Nearness(NamedTuple):
    distance: float
    normal: Vec  # away from the shape
    share: float  # along a segment


@inline
def _along(away: Vec, fallback: Vec, skin: float) -> Nearness:
    distance = length(away)
    return Nearness(distance - skin, away / distance if distance > 0.0 else fallback, 0.0)


@inline
def _to_box(half: Vec, point: Vec) -> Nearness:
    beyond = absolute(point) - half
    sign = Vec(where(point.x < 0.0, -1.0, 1.0), where(point.y < 0.0, -1.0, 1.0), where(point.z < 0.0, -1.0, 1.0))
    most = max(beyond.x, beyond.y, beyond.z)
    if most > 0.0:
        return _along(highest(beyond, ZERO) * sign, AXIS, 0.0)
    face = AXIS if most == beyond.z else Vec(0.0, 1.0, 0.0) if most == beyond.y else Vec(1.0, 0.0, 0.0)
    return Nearness(most, face * sign, 0.0)


@inline
def _to_round(shape: Shape, point: Vec) -> Nearness:
    """In the plane of the point and the axis, the shape is a trapezium."""
    aside = _along(Vec(point.x, point.y, 0.0), Vec(1.0, 0.0, 0.0), 0.0)
    radial, bottom, top = aside.normal, AXIS * shape.bottom, AXIS * shape.top
    low, high = bottom + radial * shape.bottom_radius, top + radial * shape.top_radius
    side = unit(radial * (shape.top - shape.bottom) + AXIS * (shape.bottom_radius - shape.top_radius))
    below, above, beside = shape.bottom - point.z, point.z - shape.top, dot(side, point - low)
    most = max(below, above, beside)
    if most <= 0.0:
        return Nearness(most - shape.skin, side if most == beside else AXIS if most == above else -AXIS, 0.0)
    if above > 0.0 and aside.distance <= shape.top_radius:
        return Nearness(above - shape.skin, AXIS, 0.0)
    if below > 0.0 and aside.distance <= shape.bottom_radius:
        return Nearness(below - shape.skin, -AXIS, 0.0)
    share = share_along(low, high, point) if length_squared(high - low) > 0.0 else 0.0
    return _along(point - low - (high - low) * share, radial, shape.skin)


@routine
def distance_to(hull: Hull, point: Vec) -> Nearness:
    """A hull without edges is a mesh's triangle."""
    shape = hull.shape
    if shape.kind == PLANE:
        return Nearness(point.z, AXIS, 0.0)
    if shape.kind == SPHERE:
        return _along(point, AXIS, shape.skin)
    if shape.kind == ROUND:
        return _to_round(shape, point)
    if shape.is_box:
        return _to_box(shape.half, point)
    if len(hull.edges):
        distance, normal = distance_to_hull(hull, point)
        return Nearness(distance, normal, 0.0)
    a, b, c = hull.vertices[0].position, hull.vertices[1].position, hull.vertices[2].position
    distance, normal, _, _ = nearest_on_facet(Facet(a, b, c, unit(cross(b - a, c - a))), point)
    return Nearness(distance, normal, 0.0)


@inline
def height_over(hull: Hull, normal: Vec, point: Vec) -> float:
    """Over the plane with that normal that touches the shape."""
    return dot(normal, point - farthest(hull, normal)) - hull.shape.skin


@inline
def _square_to(line: Vec, before: Vec, after: Vec) -> Vec:
    """The blend that is at right angles to a line, of a normal that leans against it and one that leans with it."""
    blend = (before * dot(after, line) - after * dot(before, line)) / dot(after - before, line)
    return unit(blend) if length(blend) > OPPOSED else ZERO


@routine
def nearest_between(hull: Hull, a: Vec, b: Vec, low: Nearness, high: Nearness, slop: float) -> Nearness:
    """Of a segment whose ends are known. Distance is convex along it, so no less than where two tangents meet."""
    along, begin, end, share = b - a, 0.0, 1.0, 0.0
    if dot(low.normal, along) >= 0.0:
        return low
    if dot(high.normal, along) <= 0.0:
        return Nearness(high.distance, high.normal, 1.0)
    for _ in range(MAX_CUTS):
        falling, rising = dot(low.normal, along), dot(high.normal, along)
        share = (high.distance - low.distance + falling * begin - rising * end) / (falling - rising)
        share = min(max(share, begin), end)
        bound, here = low.distance + falling * (share - begin), distance_to(hull, a + along * share)
        if dot(here.normal, along) < 0.0:
            low, begin = here, share
        else:
            high, end = here, share
        if here.distance - bound < PRECISION * slop:
            break
    normal = _square_to(along, low.normal, high.normal)
    return Nearness(height_over(hull, normal, a) if length_squared(normal) > 0.0 else inf, normal, share)


@routine
def look_ahead(
    hull: Hull, a: Vec, b: Vec, path: Vec, near: Nearness, radius: float, slop: float
) -> tuple[Nearness, float]:
    """The nearness of a moving segment or point where it hits or passes, and the share of the path before that.

    The plane that is nearest now may lean into a path that only goes by.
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
            ahead = nearest_between(hull, start, end, ahead, distance_to(hull, end), slop)
        if dot(ahead.normal, path) > 0.0:
            normal = _square_to(path, near.normal, ahead.normal)
            if length_squared(normal) > 0.0:
                return Nearness(
                    height_over(hull, normal, start + (end - start) * ahead.share), normal, ahead.share
                ), time
        if not (dot(ahead.normal, path) <= 0.0 and ahead.distance < inf):
            return near, time - gap / closing
        near = ahead
    return near, time
