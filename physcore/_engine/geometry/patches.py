"""Contact patches: the part of a convex shape's surface that faces another shape and is near it.

A patch is chosen by height along the contact normal, not by face. So it changes little when a rounding error splits a
face into many.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.access import part
from ..runtime.jit import inline, routine
from ..runtime.maths import Pose, cross, dot, length_squared, transform, transposed, unit
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import Face, PointCandidate, Segment
from .features import IDENTITY_POSE, hash_features
from .hull import Hull
from .scratch import PatchScratch

STEEP_COSINE = 0.1  # of the best face's cosine to the normal; a face with less is a side, and only bounds the patch


class Patch(NamedTuple):
    points: Span[PointCandidate]
    segments: Span[Segment]
    faces: Span[Face]  # all of the shape's
    pose: Pose  # of the faces; the points and segments are posed already
    steep: float  # the cosine to the normal up to which a face is a side


@inline
def _faces_forward(hull: Hull, vertex: int, cosines: Span[float], steep: float) -> bool:
    first = hull.vertices[vertex].first_neighbour
    for i in range(first, first + hull.vertices[vertex].neighbour_count):  # noqa: SIM110 (numba has no generators)
        if cosines[hull.neighbours[i]] > steep:
            return True
    return False


@routine
def hull_patch(hull: Hull, pose: Pose, normal: Vec, depth: float, has_edges: bool, scratch: PatchScratch) -> Patch:
    """The vertices and edges that face along a normal, and come within `depth` of the hull's support plane."""
    direction, heights, cosines = transposed(pose.axes) * normal, scratch.heights, scratch.cosines
    top = best = -inf
    for i in range(len(hull.vertices)):
        heights[i] = dot(direction, hull.vertices[i].position)
        top = heights[i] if heights[i] > top else top
    for i in range(len(hull.faces)):
        cosines[i] = dot(direction, hull.faces[i].normal)
        best = cosines[i] if cosines[i] > best else best
    level, steep, points, segments = top - depth, STEEP_COSINE * best, 0, 0
    for i in range(len(hull.vertices)):
        if heights[i] >= level and (heights[i] == top or _faces_forward(hull, i, cosines, steep)):
            point = scratch.points[points]
            point.position, point.feature = transform(pose, hull.vertices[i].position), i
            points += 1
    for i in range(len(hull.edges) if has_edges else 0):
        edge = hull.edges[i]
        if (
            max(heights[edge.start], heights[edge.end]) >= level
            and max(cosines[edge.left], cosines[edge.right]) > steep
        ):
            segment, start = scratch.segments[segments], hull.vertices[edge.start].position
            segment.start, segment.along = (
                transform(pose, start),
                pose.axes * (hull.vertices[edge.end].position - start),
            )
            segment.feature = i
            segments += 1
    return Patch(part(scratch.points, 0, points), part(scratch.segments, 0, segments), hull.faces, pose, steep)


@routine
def polygon_patch(count: int, normal: Vec, scratch: PatchScratch) -> Patch:
    """Of the convex polygon, line or point that is in the scratch's first points. Its sides run along the normal."""
    points, segments, faces = scratch.points, scratch.segments, scratch.faces
    sides = count if count > 2 else count - 1
    for i in range(sides):
        segment = segments[i]
        start, end = points[i], points[i + 1 if i + 1 < count else 0]
        segment.start, segment.along = start.position, end.position - start.position
        segment.feature = hash_features(min(start.feature, end.feature), max(start.feature, end.feature))
    front = unit(cross(segments[0].along, segments[1].along)) if count > 2 else normal * 0.0
    cosine = dot(front, normal)
    has_front = abs(cosine) > STEEP_COSINE and length_squared(front) > 0.5
    if has_front:
        winding = 1.0 if cosine > 0.0 else -1.0
        for i in range(count + 1):
            faces[i].normal = (unit(cross(segments[i].along, normal)) if i < count else front) * winding
            faces[i].offset = dot(faces[i].normal, points[i if i < count else 0].position)
    faces = part(faces, 0, count + 1 if has_front else 0)
    return Patch(part(points, 0, count), part(segments, 0, sides), faces, IDENTITY_POSE, STEEP_COSINE)


@inline
def face_patch(hull: Hull, face: int, scratch: PatchScratch) -> Patch:
    """One face, as a plane with no rim."""
    points, segments = part(scratch.points, 0, 0), part(scratch.segments, 0, 0)
    return Patch(points, segments, part(hull.faces, face, 1), IDENTITY_POSE, STEEP_COSINE)
