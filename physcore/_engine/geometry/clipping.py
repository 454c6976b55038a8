"""Sutherland-Hodgman clipping of an incident face to a reference face, and reduction to a manifold's four points."""

from __future__ import annotations

from math import inf

from ..runtime.access import part
from ..runtime.jit import inline, routine
from ..runtime.maths import Pose, clamp, cross, dot, length_squared, perpendicular, transform
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Mat, Vec
from ..state import MAX_POINTS, PointCandidate
from .hull import Hull, corners_of

IDENTITY_POSE = Pose(Mat(Vec(1.0, 0.0, 0.0), Vec(0.0, 1.0, 0.0), Vec(0.0, 0.0, 1.0)), ZERO)
CLIP_SLACK = 0.1  # slops: a corner this far outside is kept, so that faces that line up do not flicker
FEATURE_BITS = (1 << 31) - 1
TIE_BREAK_SLOPE = 0.002  # a face tilted less starts from the same corner each time, not from the deepest
GAIN_HYSTERESIS = 0.95  # a later point wins only if this much of its gain beats an earlier one's


@inline
def hash_features(one: int, other: int) -> int:
    """One feature ID from two. Warm starting matches points by it."""
    return (one * 8191 + other * 127 + 1) * 40503 & FEATURE_BITS


@inline
def load_face(polygon: Span[PointCandidate], hull: Hull, face: int, pose: Pose) -> int:
    corners = corners_of(hull, face)
    for i in range(len(corners)):
        polygon[i].position = transform(pose, hull.vertices[corners[i].vertex].position)
        polygon[i].feature = corners[i].vertex
    return len(corners)


@inline
def plane_distances(polygon: Span[PointCandidate], count: int, normal: Vec, offset: float) -> tuple[float, float]:
    """Set each point's separation from a plane, and return the least and the greatest."""
    least, greatest = inf, -inf
    for i in range(count):
        distance = dot(normal, polygon[i].position) - offset
        polygon[i].separation = distance
        least, greatest = distance if distance < least else least, distance if distance > greatest else greatest
    return least, greatest


@inline
def clip_polygon(
    polygon: Span[PointCandidate], count: int, result: Span[PointCandidate], slack: float, plane: int
) -> int:
    """Copy the part of a polygon that is behind the plane of `plane_distances`, and return its point count."""
    kept, last = 0, polygon[count - 1]
    for i in range(count):
        this = polygon[i]
        inside = this.separation <= slack
        if inside != (last.separation <= slack) and kept < len(result) and (count > 2 or i > 0):  # a line has one side
            t = clamp(last.separation / (last.separation - this.separation), 0.0, 1.0)
            if 0.0 < t < 1.0:  # otherwise the end that is inside already lies on the plane
                result[kept].position = last.position + (this.position - last.position) * t
                result[kept].feature = hash_features(hash_features(last.feature, this.feature), plane)
                kept += 1
        if inside and kept < len(result):
            result[kept].position, result[kept].feature = this.position, this.feature
            kept += 1
        last = this
    return kept


@inline
def keep_within(polygon: Span[PointCandidate], count: int, limit: float) -> Span[PointCandidate]:
    """Drop the points whose separation is above `limit`."""
    kept = 0
    for i in range(count):
        if polygon[i].separation <= limit:
            polygon[kept] = polygon[i]
            kept += 1
    return part(polygon, 0, kept)


@inline
def _swap(one: PointCandidate, other: PointCandidate) -> None:
    one.position, other.position = other.position, one.position
    one.arm, other.arm = other.arm, one.arm
    one.separation, other.separation = other.separation, one.separation
    one.feature, other.feature = other.feature, one.feature


@inline
def _area(a: Vec, b: Vec, c: Vec, normal: Vec) -> float:
    return dot(cross(b - a, c - a), normal)


@inline
def _gain(points: Span[PointCandidate], chosen: int, point: Vec, normal: Vec) -> float:
    """What a point adds to the first `chosen`: length to one, area to two or three."""
    a, b, c = points[0].position, points[1].position, points[2].position
    if chosen == 1:
        return length_squared(point - a)
    if chosen == 2:
        return abs(_area(a, b, point, normal))
    outward = normal * (-1.0 if _area(a, b, c, normal) > 0.0 else 1.0)
    return max(_area(a, b, point, outward), _area(b, c, point, outward), _area(c, a, point, outward))


@routine
def reduce_points(points: Span[PointCandidate], normal: Vec, depth_band: float) -> int:
    """Manifold reduction: move the deepest point and the three that span most area with it to the front.

    Returns how many are worth keeping. A point h in the air counts 1 / (1 + h / depth_band)² of its gain.
    """
    if len(points) <= MAX_POINTS:
        return len(points)
    lean, first, best = perpendicular(normal) * TIE_BREAK_SLOPE, 0, inf
    for i in range(len(points)):
        depth = points[i].separation + dot(lean, points[i].position)
        if depth < best:
            first, best = i, depth
    _swap(points[0], points[first])
    touching = max(points[0].separation, 0.0)
    for chosen in range(1, MAX_POINTS):
        winner, best = chosen, 0.0
        for i in range(chosen, len(points)):
            hover = 1.0 + max(points[i].separation - touching, 0.0) / depth_band
            gain = _gain(points, chosen, points[i].position, normal) / (hover * hover)
            if gain * GAIN_HYSTERESIS > best:
                winner, best = i, gain
        if best == 0.0:
            return chosen
        _swap(points[chosen], points[winner])
    return MAX_POINTS


@inline
def closest_on_lines(start: Vec, along: Vec, other_start: Vec, other_along: Vec) -> float:
    """Where the first of two lines comes nearest the other, as a fraction of `along`. They must not be parallel."""
    normal = cross(along, other_along)
    return dot(cross(other_start - start, other_along), normal) / length_squared(normal)
