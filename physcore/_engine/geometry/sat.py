"""The separating axis test (SAT) between two hulls.

Each hull holds a sphere about its centre, which bounds the separation along any axis from above. Most faces and edges
fail that bound and are never tested.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.jit import inline
from ..runtime.maths import Pose, cross, dot, length_squared, transform, transposed, unit
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import EDGES, NO_AXIS, Edge
from .hull import Hull, face_distance, support_distance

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
def best_face(hull: Hull, other: Hull, pose: Pose, heights: Span[float], floor: float) -> tuple[int, float]:
    """The face that separates best, if any beats `floor`. Leaves the other's centre's height over each in `heights`."""
    first, highest = 0, -inf
    for face in range(len(hull.faces)):
        heights[face] = face_distance(hull.faces[face], pose.origin)
        if heights[face] > highest:
            first, highest = face, heights[face]
    best, separation = first, face_separation(hull, first, other, pose)
    for face in range(len(hull.faces)):
        if heights[face] - other.shape.inner_radius > max(separation, floor) and face != first:
            candidate = face_separation(hull, face, other, pose)
            if candidate > separation:
                best, separation = face, candidate
    return best, separation


@inline
def _may_separate(edge: Edge, heights: Span[float], needed: float) -> bool:
    """Whether the other's centre stands higher than `needed` along any normal of this edge."""
    highest = max(heights[edge.left], heights[edge.right])
    return max(highest, highest * edge.bulge) > needed


@inline
def _edge_axis(a: Hull, edge: Edge, left: Vec, right: Vec, start: Vec, direction: Vec) -> tuple[float, Vec]:
    """Separation and normal for an edge of A and one of B, given in A's frame; -inf unless they can touch.

    They can if their arcs cross on the Gauss map, so that they make a face of the Minkowski difference.
    """
    on_left, on_right = dot(left, edge.direction), dot(right, edge.direction)
    if on_left * on_right >= 0.0:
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
def best_edges(
    a: Hull, b: Hull, pose: Pose, heights_a: Span[float], heights_b: Span[float], shortlist: Span[int], floor: float
) -> Axis:
    """The pair of edges that separates best, if any beats `floor`."""
    count = 0
    for first in range(len(a.edges)):
        shortlist[count] = first
        count += _may_separate(a.edges[first], heights_a, floor + b.shape.inner_radius)
    best = NULL_AXIS
    if count == 0:
        return best
    for second in range(len(b.edges)):
        if _may_separate(b.edges[second], heights_b, floor + a.shape.inner_radius):
            left, right, start, direction = _posed_edge(b, b.edges[second], pose)
            for i in range(count):
                separation, normal = _edge_axis(a, a.edges[shortlist[i]], left, right, start, direction)
                if separation > floor:
                    best, floor = Axis(EDGES, shortlist[i], second, separation, normal), separation
    return best
