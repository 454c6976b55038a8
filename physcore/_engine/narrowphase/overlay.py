"""The contact points of two convex patches, from their overlay as seen along the normal.

The gap between the patches is piecewise linear, so it has its corners where a vertex of one lies over the other, and
where two edges cross. Those are the points. The same method serves face, edge and vertex contacts.
"""

from __future__ import annotations

from math import inf

from ..geometry.features import hash_features
from ..geometry.patches import Patch
from ..runtime.jit import inline, routine
from ..runtime.maths import cross, dot, length_squared
from ..runtime.vectors import Vec
from ..state import ManifoldCandidate, PointCandidate
from .reduction import Criteria, add_point

RIM_SLACK = 0.1  # slops: a vertex this far outside is kept, so that faces that line up do not flicker


@inline
def _cast_vertices(source: Patch, target: Patch, outward: Vec, slack: float) -> None:
    """Set each vertex's separation to its height over the target along a direction, or to infinity if it is beside."""
    points = source.points
    for k in range(len(points)):
        points[k].separation = -inf
    for is_bounding in range(2):
        for i in range(len(target.faces) if len(points) else 0):
            normal = target.pose.axes * target.faces[i].normal
            cosine, offset = dot(normal, outward), target.faces[i].offset + dot(normal, target.pose.origin)
            if cosine > target.steep and not is_bounding:
                for k in range(len(points)):
                    height = (dot(normal, points[k].position) - offset) / cosine
                    points[k].separation = height if height > points[k].separation else points[k].separation
            elif cosine <= target.steep and is_bounding:
                for k in range(len(points)):
                    if dot(normal, points[k].position) - offset - cosine * points[k].separation > slack:
                        points[k].separation = inf


@inline
def _add_crossings(
    a: Patch, b: Patch, normal: Vec, criteria: Criteria, point: PointCandidate, candidate: ManifoldCandidate
) -> None:
    for i in range(len(a.segments) if len(b.segments) else 0):
        edge = a.segments[i]
        across = cross(normal, edge.along)
        level = dot(across, edge.start)
        for j in range(len(b.segments)):
            other = b.segments[j]
            before = dot(across, other.start) - level
            after = before + dot(across, other.along)
            if before * after < 0.0:
                position = other.start + other.along * (before / (before - after))
                t = dot(cross(across, normal), position - edge.start) / length_squared(across)
                separation = dot(normal, position - edge.start - edge.along * t)
                if 0.0 <= t <= 1.0 and separation <= criteria.reach:
                    point.position, point.arm, point.separation = position, position, separation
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
        _cast_vertices(source, target, -normal if on_a else normal, RIM_SLACK * criteria.slop)
        for k in range(len(source.points)):
            vertex = source.points[k]
            if -inf < vertex.separation <= criteria.reach:
                point.position = point.arm = vertex.position + normal * (vertex.separation * on_a)
                point.separation, point.feature = vertex.separation, hash_features(vertex.feature, on_a)
                add_point(candidate, point, normal, criteria)
    _add_crossings(a, b, normal, criteria, point, candidate)
