"""The contact points of two convex patches, from their overlay as seen along the normal.

The gap between the patches is piecewise linear, so it has its corners where a vertex of one lies over the other, and
where two edges cross. Those are the points. The same method serves face, edge and vertex contacts.
"""

from __future__ import annotations

from math import inf

from ..geometry.features import hash_features
from ..geometry.hull import face_distance
from ..geometry.patches import Patch
from ..runtime.decorators import inline, routine
from ..runtime.maths import cross, dot, perpendicular
from ..runtime.vectors import Vec
from ..state import ManifoldCandidate, PointCandidate
from .reduction import Criteria, add_point

RIM_SLACK = 0.1  # slops: a vertex this far outside is kept, so that faces that line up do not flicker


@inline
def _height_over(patch: Patch, outward: Vec, point: Vec, slack: float) -> float:
    """A point's height over a patch along a direction, or infinity if it is beside it."""
    height, outside = -inf, -inf
    for i in range(len(patch.fronts)):
        above = face_distance(patch.fronts[i], point) / dot(patch.fronts[i].normal, outward)
        height = above if above > height else height
    for i in range(len(patch.sides)):
        beyond = face_distance(patch.sides[i], point - outward * height)
        outside = beyond if beyond > outside else outside
    return height if len(patch.fronts) and outside <= slack else inf


@inline
def _add_crossings(
    a: Patch, b: Patch, normal: Vec, criteria: Criteria, point: PointCandidate, candidate: ManifoldCandidate
) -> None:
    """Seen along the normal, two edges meet at fractions s / d and t / d of them, by Cramer's rule."""
    if not (len(a.segments) and len(b.segments)):
        return
    u = perpendicular(normal)
    v = cross(normal, u)
    for j in range(len(b.segments)):
        other = b.segments[j]
        other.seen_start[0], other.seen_start[1] = dot(u, other.start), dot(v, other.start)
        other.seen_along[0], other.seen_along[1] = dot(u, other.along), dot(v, other.along)
    for i in range(len(a.segments)):
        edge = a.segments[i]
        start_u, start_v, along_u, along_v = (
            dot(u, edge.start),
            dot(v, edge.start),
            dot(u, edge.along),
            dot(v, edge.along),
        )
        for j in range(len(b.segments)):
            other = b.segments[j]
            offset_u, offset_v = start_u - other.seen_start[0], start_v - other.seen_start[1]
            d = along_u * other.seen_along[1] - along_v * other.seen_along[0]
            s = other.seen_along[0] * offset_v - other.seen_along[1] * offset_u
            t = along_u * offset_v - along_v * offset_u
            if (s * (d - s) >= 0.0) & (t * (d - t) > 0.0):
                position = other.start + other.along * (t / d)
                separation = dot(normal, position - edge.start - edge.along * (s / d))
                if separation <= criteria.reach:
                    point.position, point.arm, point.separation, point.is_tip = position, position, separation, False
                    point.feature = hash_features(hash_features(edge.feature, other.feature), 2)
                    add_point(candidate, point, normal, criteria)


@routine
def overlay(
    a: Patch, b: Patch, normal: Vec, criteria: Criteria, point: PointCandidate, candidate: ManifoldCandidate
) -> None:
    """Fill the candidate with points on B, for a normal from A to B. `point` is scratch space."""
    candidate.normal, candidate.count = normal, 0
    for on_a in range(2):
        source, target = (a, b) if on_a else (b, a)
        outward = -normal if on_a else normal
        for k in range(len(source.points)):
            vertex = source.points[k]
            vertex.separation = _height_over(target, outward, vertex.position, RIM_SLACK * criteria.slop)
            if vertex.separation <= criteria.reach:
                point.position = point.arm = vertex.position + normal * (vertex.separation * on_a)
                point.separation, point.feature = vertex.separation, hash_features(vertex.feature, on_a)
                point.is_tip = source.is_hull
                add_point(candidate, point, normal, criteria)
    _add_crossings(a, b, normal, criteria, point, candidate)
