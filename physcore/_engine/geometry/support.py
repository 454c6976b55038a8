"""Support mappings of any convex shape: its farthest point in a direction, and the face or edge around that point.

A round shape is the hull of two discs, grown by a skin. A capsule's discs are points, and a sphere's coincide.
"""

from __future__ import annotations

from math import cos, pi, sin

from ..runtime.jit import inline
from ..runtime.maths import Pose, dot, length, sqrt, transform, unit
from ..runtime.records import Span
from ..runtime.vectors import AXIS, ZERO, Vec
from ..state import RIM_POINTS, ROUND, PointCandidate, Shape
from .clipping import load_face
from .hull import Hull, corners_of, highest_face, projects_onto_face, support_face, support_index

LEVEL_CAP_TILT = 0.02  # rad; a cap that tilts less keeps its corners in place, or it would chatter
RIM_COSINE, RIM_SINE = cos(2.0 * pi / RIM_POINTS), sin(2.0 * pi / RIM_POINTS)


@inline
def _radial(direction: Vec) -> Vec:
    return Vec(direction.x, direction.y, 0.0)


@inline
def _disc_supports(shape: Shape, direction: Vec) -> tuple[Vec, Vec]:
    """The support point of the bottom disc and of the top one."""
    radial = unit(_radial(direction))
    return radial * shape.bottom_radius + AXIS * shape.bottom, radial * shape.top_radius + AXIS * shape.top


@inline
def support_point(hull: Hull, direction: Vec) -> Vec:
    """The support point along a direction, without the skin."""
    if hull.shape.kind > ROUND:
        return hull.vertices[support_index(hull, direction)].position
    bottom, top = _disc_supports(hull.shape, direction)
    return top if dot(direction, top - bottom) > 0.0 else bottom


@inline
def _cap(shape: Shape, up: float) -> tuple[float, float]:
    """The height and radius of the top disc if `up` is positive, or else of the bottom one."""
    return (shape.top, shape.top_radius) if up > 0.0 else (shape.bottom, shape.bottom_radius)


@inline
def flat_normal(hull: Hull, direction: Vec) -> Vec:
    """The normal of the flat face that best faces a unit direction, or zero if the curved side does so better."""
    shape = hull.shape
    if shape.kind > ROUND:
        return hull.faces[support_face(hull, direction)].normal
    rise, taper = shape.top - shape.bottom, shape.bottom_radius - shape.top_radius
    on_side = length(_radial(direction)) * rise + direction.z * taper
    if _cap(shape, direction.z)[1] == 0.0 or abs(direction.z) * sqrt(rise * rise + taper * taper) < on_side:
        return ZERO
    return AXIS if direction.z > 0.0 else -AXIS


@inline
def reference_face(hull: Hull, point: Vec) -> tuple[Vec, float, int]:
    """The normal, offset and index of the flat face that a point is highest above. The normal is zero if none is."""
    if hull.shape.kind <= ROUND:
        level, radius = _cap(hull.shape, point.z)
        return (AXIS if point.z > 0.0 else -AXIS) if radius > 0.0 else ZERO, abs(level), 0
    best = highest_face(hull, point)[0]
    return hull.faces[best].normal, hull.faces[best].offset, best


@inline
def is_over_face(hull: Hull, normal: Vec, face: int, point: Vec, clearance: float) -> bool:
    """For a face from `reference_face`: whether a point lies over it, at least `clearance` inside its rim."""
    if hull.shape.kind > ROUND:
        return projects_onto_face(hull, face, point, clearance)
    return normal.z != 0.0 and length(_radial(point)) + clearance <= _cap(hull.shape, normal.z)[1]


@inline
def _load_cap(polygon: Span[PointCandidate], shape: Shape, direction: Vec, pose: Pose) -> int:
    """A polygon inside the rim. Its first corner is the rim's support point, unless the cap is all but level."""
    level, radius = _cap(shape, direction.z)
    spoke = _radial(direction)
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
        bottom, top = _disc_supports(hull.shape, direction)
        return bottom + direction * hull.shape.skin, top + direction * hull.shape.skin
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
def load_support_face(polygon: Span[PointCandidate], hull: Hull, direction: Vec, pose: Pose) -> int:
    """Load the support face, anticlockwise, or line for a direction in the shape's frame. Returns its point count."""
    if hull.shape.kind > ROUND:
        return load_face(polygon, hull, support_face(hull, direction), pose)
    if flat_normal(hull, direction).z != 0.0:
        return _load_cap(polygon, hull.shape, direction, pose)
    start, end = support_edge(hull, direction)
    polygon[0].position, polygon[0].feature = transform(pose, start), RIM_POINTS
    polygon[1].position, polygon[1].feature = transform(pose, end), RIM_POINTS + 1
    return 2 if hull.shape.top > hull.shape.bottom else 1
