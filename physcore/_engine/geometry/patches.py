"""Contact patches: the part of a convex shape's surface that faces another shape and is near it.

A patch is chosen by height along the contact normal, not by face. So it changes little when a rounding error splits a
face into many.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.decorators import inline, routine
from ..runtime.intrinsics import part
from ..runtime.maths import Pose, cross, dot, length_squared, maximum, transform, transposed, unit
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import Face, PointCandidate, Segment
from .features import hash_features
from .hull import Hull
from .scratch import PatchScratch

STEEP_COSINE = 0.1  # of the best face's cosine to the normal; a face with less is a side, and only bounds the patch
LISTED = 2.0  # in place of the cosine of a face that the patch already has
SHALLOW_SLOPE = 0.3  # in a shallow contact, a steeper edge crosses another only next to its own end


class Patch(NamedTuple):
    points: Span[PointCandidate]
    segments: Span[Segment]
    fronts: Span[Face]  # the planes that face the other shape
    sides: Span[Face]  # and those that only bound the patch
    is_hull: bool  # or else a flat polygon


@inline
def edge_slope(gap: float, margin: float) -> float:
    """The steepest edge that a contact needs. A stick that pokes through a triangle has no other feature near it."""
    return SHALLOW_SLOPE if gap > -margin else 1.0


@routine
def hull_patch(hull: Hull, pose: Pose, normal: Vec, depth: float, max_slope: float, scratch: PatchScratch) -> Patch:
    """What faces along a normal, and comes within `depth` of the hull's support plane.

    It has the edges up to a slope, which is a sine. With a slope of zero, the patch is only vertices.
    """
    direction, heights, cosines, near = (
        transposed(pose.axes) * normal,
        scratch.heights,
        scratch.cosines,
        scratch.indices,
    )
    top, best, count, has_rim = -inf, -inf, 0, max_slope > 0.0
    for i in range(len(hull.vertices)):
        heights[i] = dot(direction, hull.vertices[i].position)
        top = heights[i] if heights[i] > top else top
    for i in range(len(hull.faces)):
        cosines[i] = dot(direction, hull.faces[i].normal)
        best = cosines[i] if cosines[i] > best else best
    level, steep, points, fronts, sides = top - depth, STEEP_COSINE * best, 0, 0, len(scratch.faces)
    for i in range(len(hull.edges) if has_rim else 0):  # without branches, which would be mispredicted
        near[count] = i
        count += maximum(heights[hull.edges[i].start], heights[hull.edges[i].end]) > level
    listed, count = count, 0
    for k in range(listed):
        edge, near[count] = hull.edges[near[k]], near[k]
        is_level = abs(dot(direction, edge.direction)) <= max_slope
        count += is_level & (maximum(cosines[edge.left], cosines[edge.right]) > steep)
    for k in range(count):
        edge, segment = hull.edges[near[k]], scratch.segments[k]
        high, low = (edge.start, edge.end) if heights[edge.start] > heights[edge.end] else (edge.end, edge.start)
        start, drop = hull.vertices[high].position, max(heights[high] - heights[low], heights[high] - level)
        along = (hull.vertices[low].position - start) * ((heights[high] - level) / drop)
        segment.start, segment.along = transform(pose, start), pose.axes * along
        segment.feature = near[k]
    segments, count = count, 0
    for i in range(len(hull.vertices)):
        near[count] = i
        count += heights[i] >= level
    for k in range(count):
        vertex, is_forward = hull.vertices[near[k]], heights[near[k]] == top
        for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
            face = hull.neighbours[i]
            is_front = cosines[face] > steep
            is_forward |= is_front
            if has_rim and abs(cosines[face]) < LISTED:
                plane = scratch.faces[fronts if is_front else sides - 1]
                plane.normal = pose.axes * hull.faces[face].normal
                plane.offset = hull.faces[face].offset + dot(plane.normal, pose.origin)
                fronts, sides, cosines[face] = fronts + is_front, sides - 1 + is_front, LISTED if is_front else -LISTED
        point = scratch.points[points]
        point.position, point.feature = transform(pose, vertex.position), near[k]
        points += is_forward
    planes = part(scratch.faces, 0, fronts), part(scratch.faces, sides, len(scratch.faces) - sides)
    return Patch(part(scratch.points, 0, points), part(scratch.segments, 0, segments), planes[0], planes[1], True)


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
    fronts, bounds = part(faces, count, 1 if has_front else 0), part(faces, 0, count if has_front else 0)
    return Patch(part(points, 0, count), part(segments, 0, sides), fronts, bounds, False)


@inline
def face_patch(hull: Hull, face: int, scratch: PatchScratch) -> Patch:
    """One face, as a plane with no rim."""
    points, segments = part(scratch.points, 0, 0), part(scratch.segments, 0, 0)
    return Patch(points, segments, part(hull.faces, face, 1), part(hull.faces, 0, 0), False)
