"""The separating axis test (SAT) between two hulls.

Any part of a hull bounds its separation along an axis from above. Two are tried: the sphere that it holds, and its
vertex nearest the other hull. Most faces and edges fail one bound or the other, and are never tested.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.decorators import inline
from ..runtime.maths import Pose, cross, dot, length_squared, maximum, minimum, transform, transposed, unit
from ..runtime.vectors import ZERO, Vec
from ..state import EDGES, NO_AXIS, Edge
from .hull import Hull, face_distance, support_distance, support_index
from .scratch import PatchScratch, Scratch

MIN_EDGE_SINE = 1e-6  # edges at a smaller angle are parallel, and give no axis


class Axis(NamedTuple):
    kind: int
    first: int  # a face, or A's edge
    second: int  # B's edge
    separation: float
    normal: Vec  # from A to B


NULL_AXIS = Axis(NO_AXIS, 0, 0, -inf, ZERO)


@inline
def face_separation(hull: Hull, face: int, other: Hull, pose: Pose) -> float:
    """`pose` places the other hull in this one's frame."""
    plane = hull.faces[face]
    return face_distance(plane, pose.origin) - support_distance(other, -(transposed(pose.axes) * plane.normal))


@inline
def best_face(hull: Hull, other: Hull, pose: Pose, scratch: PatchScratch, floor: float) -> tuple[int, float]:
    """The face that separates best, if any beats `floor`. Leaves the heights that bound the edges in the scratch."""
    heights, tip_heights, first, highest = scratch.heights, scratch.cosines, 0, -inf
    for face in range(len(hull.faces)):
        heights[face] = face_distance(hull.faces[face], pose.origin)
        if heights[face] > highest:
            first, highest = face, heights[face]
    tip = support_index(other, -(transposed(pose.axes) * hull.faces[first].normal))
    position, count = transform(pose, other.vertices[tip].position), 0
    best, separation = first, face_distance(hull.faces[first], position)
    for face in range(len(hull.faces)):
        tip_heights[face], scratch.indices[count] = face_distance(hull.faces[face], position), face
        count += minimum(heights[face] - other.shape.inner_radius, tip_heights[face]) > maximum(separation, floor)
    for k in range(count):
        candidate = face_separation(hull, scratch.indices[k], other, pose)
        if candidate > separation:
            best, separation = scratch.indices[k], candidate
    return best, separation


@inline
def may_separate(edge: Edge, height: float, needed: float) -> bool:
    """Whether a point at this height over the higher of an edge's faces may be over `needed` along a normal between."""
    return maximum(height, height * edge.bulge) > needed


@inline
def _shortlist(hull: Hull, other: Hull, scratch: PatchScratch, floor: float) -> int:
    """List the edges that both bounds leave, without branches, which would be mispredicted. Returns their number."""
    heights, tip_heights, count = scratch.heights, scratch.cosines, 0
    for i in range(len(hull.edges)):
        edge, scratch.indices[count] = hull.edges[i], i
        center, tip = (
            maximum(heights[edge.left], heights[edge.right]),
            maximum(tip_heights[edge.left], tip_heights[edge.right]),
        )
        count += may_separate(edge, center, floor + other.shape.inner_radius) & may_separate(edge, tip, floor)
    return count


@inline
def _edge_axis(a: Hull, edge: Edge, left: Vec, right: Vec, start: Vec, direction: Vec) -> tuple[float, Vec]:
    """Separation and normal for an edge of A and one of B, given in A's frame; -inf unless they can touch.

    They can if their arcs cross on the Gauss map, so that they make a face of the Minkowski difference.
    """
    on_left, on_right = dot(left, edge.direction), dot(right, edge.direction)
    ends = dot(direction, a.faces[edge.left].normal) * dot(direction, a.faces[edge.right].normal)
    if maximum(on_left * on_right, ends) >= 0.0:
        return -inf, ZERO
    normal = -(left * abs(on_right) + right * abs(on_left))
    sideways = cross(normal, edge.direction)
    if dot(sideways, a.faces[edge.left].normal) < 0.0 or dot(sideways, a.faces[edge.right].normal) > 0.0:
        return -inf, ZERO
    if length_squared(cross(direction, edge.direction)) < MIN_EDGE_SINE * MIN_EDGE_SINE:
        return -inf, ZERO
    normal = unit(normal)
    return dot(normal, start - a.vertices[edge.start].position), normal


@inline
def _posed_edge(b: Hull, edge: Edge, pose: Pose) -> tuple[Vec, Vec, Vec, Vec]:
    """The left and right normals, start and direction of an edge of B, in A's frame."""
    left, right = pose.axes * b.faces[edge.left].normal, pose.axes * b.faces[edge.right].normal
    return left, right, transform(pose, b.vertices[edge.start].position), pose.axes * edge.direction


@inline
def edge_pair(a: Hull, first: int, b: Hull, second: int, pose: Pose) -> Axis:
    left, right, start, direction = _posed_edge(b, b.edges[second], pose)
    separation, normal = _edge_axis(a, a.edges[first], left, right, start, direction)
    return Axis(EDGES if separation > -inf else NO_AXIS, first, second, separation, normal)


@inline
def best_edges(a: Hull, b: Hull, pose: Pose, scratch: Scratch, floor: float) -> Axis:
    """The pair of edges that separates best, if any beats `floor`. Call `best_face` for both hulls first."""
    count, best = _shortlist(a, b, scratch.a, floor), NULL_AXIS
    for k in range(_shortlist(b, a, scratch.b, floor) if count else 0):
        second = scratch.b.indices[k]
        left, right, start, direction = _posed_edge(b, b.edges[second], pose)
        for i in range(count):
            separation, normal = _edge_axis(a, a.edges[scratch.a.indices[i]], left, right, start, direction)
            if separation > floor:
                best, floor = Axis(EDGES, scratch.a.indices[i], second, separation, normal), separation
    return best
