"""A shape's features, which are its vertices, edges and faces: their IDs, and where they lie."""

from __future__ import annotations

from ..runtime.decorators import inline
from ..runtime.maths import Pose, cross, dot, length_squared, transform
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Mat, Vec
from ..state import PointCandidate
from .hull import Hull, corners_of

IDENTITY_POSE = Pose(Mat(Vec(1.0, 0.0, 0.0), Vec(0.0, 1.0, 0.0), Vec(0.0, 0.0, 1.0)), ZERO)
FEATURE_BITS = (1 << 30) - 1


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
def closest_on_lines(start: Vec, along: Vec, other_start: Vec, other_along: Vec) -> float:
    """Where the first of two lines comes nearest the other, as a fraction of `along`. They must not be parallel."""
    normal = cross(along, other_along)
    return dot(cross(other_start - start, other_along), normal) / length_squared(normal)
