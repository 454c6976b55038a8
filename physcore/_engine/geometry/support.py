"""Support mappings of any convex shape: its farthest point in a direction, and the face or edge around that point.

A round shape is a convex profile revolved about Z, and grown by a skin. A capsule's profile lies on the axis, and a
sphere's is one point, twice.
"""

from __future__ import annotations

from math import inf, pi

from ..runtime.decorators import inline
from ..runtime.elementary import cos, sin
from ..runtime.maths import Pose, dot, length, transform, unit
from ..runtime.records import Span
from ..runtime.vectors import AXIS, ZERO, Vec
from ..state import RIM_POINTS, ROUND, PointCandidate
from .features import load_face
from .hull import Hull, corners_of, highest_face, projects_onto_face, support_face, support_index

LEVEL_CAP_TILT = 0.02  # rad; a cap that tilts less keeps its corners in place, or it would chatter
RIM_COSINE, RIM_SINE = float(cos(2.0 * pi / RIM_POINTS)), float(sin(2.0 * pi / RIM_POINTS))


@inline
def _radial(direction: Vec) -> Vec:
    return Vec(direction.x, direction.y, 0.0)


@inline
def _in_profile_plane(direction: Vec) -> Vec:
    """A direction, turned about the axis into the plane of the profile."""
    return Vec(length(_radial(direction)), 0.0, direction.z)


@inline
def revolved(point: Vec, radial: Vec) -> Vec:
    """A point or a direction in the plane of the profile, turned about the axis to lie towards `radial`."""
    return Vec(radial.x * point.x, radial.y * point.x, point.z)


@inline
def side_normal(low: Vec, high: Vec) -> Vec:
    """The outward normal of a segment of a profile."""
    return unit(Vec(high.z - low.z, 0.0, low.x - high.x))


@inline
def _support_ring(hull: Hull, direction: Vec) -> int:
    """The vertex of a profile that is farthest along a direction in its plane. Heights along it peak only once."""
    greatest = -inf
    for i in range(len(hull.vertices)):
        height = direction.x * hull.vertices[i].position.x + direction.z * hull.vertices[i].position.z
        if height <= greatest:
            return max(i - 1, 0)
        greatest = height
    return len(hull.vertices) - 1


@inline
def _support_segment(hull: Hull, direction: Vec) -> tuple[Vec, Vec]:
    """The ends of the segment of a profile that best faces a direction in its plane."""
    i = min(max(_support_ring(hull, direction), 1), len(hull.vertices) - 1)
    low, high = hull.vertices[i - 1].position, hull.vertices[i].position
    if i + 1 < len(hull.vertices):
        above = hull.vertices[i + 1].position
        if dot(direction, side_normal(high, above)) > dot(direction, side_normal(low, high)):
            return high, above
    return low, high


@inline
def support_point(hull: Hull, direction: Vec) -> Vec:
    """The support point along a direction, without the skin."""
    if hull.shape.kind > ROUND:
        return hull.vertices[support_index(hull, direction)].position
    ring = hull.vertices[_support_ring(hull, _in_profile_plane(direction))].position
    return revolved(ring, unit(_radial(direction)))


@inline
def _cap(hull: Hull, up: float) -> tuple[float, float]:
    """The height and radius of the top disc if `up` is positive, or else of the bottom one."""
    rim = hull.vertices[len(hull.vertices) - 1 if up > 0.0 else 0].position
    return rim.z, rim.x


@inline
def flat_normal(hull: Hull, direction: Vec) -> Vec:
    """The normal of the flat face that best faces a unit direction, or zero if the curved side does so better."""
    if hull.shape.kind > ROUND:
        return hull.faces[support_face(hull, direction)].normal
    first = len(hull.vertices) - 2 if direction.z > 0.0 else 0
    beside = side_normal(hull.vertices[first].position, hull.vertices[first + 1].position)
    if _cap(hull, direction.z)[1] == 0.0 or abs(direction.z) < dot(_in_profile_plane(direction), beside):
        return ZERO
    return AXIS if direction.z > 0.0 else -AXIS


@inline
def reference_face(hull: Hull, point: Vec) -> tuple[Vec, float, int]:
    """The normal, offset and index of the flat face that a point is highest above. The normal is zero if none is."""
    if hull.shape.kind <= ROUND:
        level, radius = _cap(hull, point.z)
        return (AXIS if point.z > 0.0 else -AXIS) if radius > 0.0 else ZERO, abs(level), 0
    best = highest_face(hull, point)[0]
    return hull.faces[best].normal, hull.faces[best].offset, best


@inline
def is_over_face(hull: Hull, normal: Vec, face: int, point: Vec, clearance: float) -> bool:
    """For a face from `reference_face`: whether a point lies over it, at least `clearance` inside its rim."""
    if hull.shape.kind > ROUND:
        return projects_onto_face(hull, face, point, clearance)
    return normal.z != 0.0 and length(_radial(point)) + clearance <= _cap(hull, normal.z)[1]


@inline
def _load_cap(polygon: Span[PointCandidate], hull: Hull, direction: Vec, lean: Vec, pose: Pose) -> int:
    """A polygon inside the rim. Its first corner is the rim's support point, or if the cap is level, towards `lean`."""
    level, radius = _cap(hull, direction.z)
    spoke = _radial(direction if length(_radial(direction)) > LEVEL_CAP_TILT else lean)
    spoke = (unit(spoke) if length(spoke) > LEVEL_CAP_TILT else Vec(1.0, 0.0, 0.0)) * radius
    sine = RIM_SINE if direction.z > 0.0 else -RIM_SINE
    for i in range(RIM_POINTS):
        polygon[i].position, polygon[i].feature = transform(pose, spoke + AXIS * level), i
        spoke = Vec(spoke.x * RIM_COSINE - spoke.y * sine, spoke.y * RIM_COSINE + spoke.x * sine, 0.0)
    return RIM_POINTS


@inline
def support_edge(hull: Hull, direction: Vec) -> tuple[Vec, Vec]:
    """The ends of the edge, or of the line along a round side, that best faces a unit direction."""
    if hull.shape.kind <= ROUND:
        low, high = _support_segment(hull, _in_profile_plane(direction))
        radial, skin = unit(_radial(direction)), direction * hull.shape.skin
        return revolved(low, radial) + skin, revolved(high, radial) + skin
    tip, corners = support_index(hull, direction), corners_of(hull, support_face(hull, direction))
    start, end, slope = hull.vertices[tip].position, hull.vertices[tip].position, -2.0
    for i in range(len(corners)):
        one, other = corners[i].vertex, corners[i - 1 if i else len(corners) - 1].vertex
        if tip in (one, other):
            far = hull.vertices[one + other - tip].position
            if dot(direction, unit(far - start)) > slope:
                end, slope = far, dot(direction, unit(far - start))
    return start, end


@inline
def load_support_face(polygon: Span[PointCandidate], hull: Hull, direction: Vec, lean: Vec, pose: Pose) -> int:
    """Load the support face, anticlockwise, or line for a direction in the shape's frame. Returns its point count."""
    if hull.shape.kind > ROUND:
        return load_face(polygon, hull, support_face(hull, direction), pose)
    if flat_normal(hull, direction).z != 0.0:
        return _load_cap(polygon, hull, direction, lean, pose)
    start, end = support_edge(hull, direction)
    polygon[0].position, polygon[0].feature = transform(pose, start), RIM_POINTS
    polygon[1].position, polygon[1].feature = transform(pose, end), RIM_POINTS + 1
    return 2 if end.z > start.z else 1
