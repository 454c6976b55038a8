"""The separating axis test between two hulls.

Each hull holds a ball about its centre, which bounds the separation along any axis from above.
Most faces and edges fail that bound and are never tested.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.jit import inline
from ..runtime.maths import Pose, cross, dot, length_squared, transform, transposed, unit
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import EDGES, NO_AXIS, Edge
from .hull import Hull, extent, height

PARALLEL = 0.005  # sine of the angle below which two edges give no axis


class Axis(NamedTuple):
    kind: int
    first: int  # a face, or A's edge
    second: int  # B's edge
    separation: float
    normal: Vec  # from A to B


NOTHING = Axis(NO_AXIS, 0, 0, -inf, ZERO)


@inline
def face_separation(hull: Hull, face: int, other: Hull, pose: Pose) -> float:
    """`pose` places the other hull in this one's frame."""
    return height(hull.faces[face], pose.origin) - extent(other, -(transposed(pose.axes) * hull.faces[face].normal))


@inline
def best_face(hull: Hull, other: Hull, pose: Pose, heights: Span[float], floor: float) -> tuple[int, float]:
    """The face that separates best, if any beats `floor`. Leaves the other's centre's height over each in `heights`."""
    likeliest, highest = 0, -inf
    for face in range(len(hull.faces)):
        heights[face] = height(hull.faces[face], pose.origin)
        if heights[face] > highest:
            likeliest, highest = face, heights[face]
    best, separation = likeliest, face_separation(hull, likeliest, other, pose)
    for face in range(len(hull.faces)):
        if heights[face] - other.shape.inner_radius > max(separation, floor) and face != likeliest:
            candidate = face_separation(hull, face, other, pose)
            if candidate > separation:
                best, separation = face, candidate
    return best, separation


@inline
def _may_reach(edge: Edge, heights: Span[float], needed: float) -> bool:
    """Whether the other's centre stands higher than `needed` along any normal of this edge."""
    highest = max(heights[edge.left], heights[edge.right])
    return max(highest, highest * edge.bulge) > needed


@inline
def _edge_axis(a: Hull, edge: Edge, left: Vec, right: Vec, start: Vec, direction: Vec) -> tuple[float, Vec]:
    """Separation and normal for an edge of A and one of B, given in A's frame; -inf unless they can touch.

    They can if their arcs cross on the sphere of normals.
    """
    on_left, on_right = dot(left, edge.direction), dot(right, edge.direction)
    if on_left * on_right >= 0.0:
        return -inf, ZERO
    normal = -(left * abs(on_right) + right * abs(on_left))
    sideways = cross(normal, edge.direction)
    if dot(sideways, a.faces[edge.left].normal) < 0.0 or dot(sideways, a.faces[edge.right].normal) > 0.0:
        return -inf, ZERO
    if length_squared(cross(direction, edge.direction)) < PARALLEL * PARALLEL:
        return -inf, ZERO
    normal = unit(normal)
    return dot(normal, start - a.vertices[edge.start].position), normal


@inline
def _carried(b: Hull, edge: Edge, pose: Pose) -> tuple[Vec, Vec, Vec, Vec]:
    left, right = pose.axes * b.faces[edge.left].normal, pose.axes * b.faces[edge.right].normal
    return left, right, transform(pose, b.vertices[edge.start].position), pose.axes * edge.direction


@inline
def edge_pair(a: Hull, first: int, b: Hull, second: int, pose: Pose) -> Axis:
    left, right, start, direction = _carried(b, b.edges[second], pose)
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
        count += _may_reach(a.edges[first], heights_a, floor + b.shape.inner_radius)
    best = NOTHING
    if count == 0:
        return best
    for second in range(len(b.edges)):
        if _may_reach(b.edges[second], heights_b, floor + a.shape.inner_radius):
            left, right, start, direction = _carried(b, b.edges[second], pose)
            for i in range(count):
                separation, normal = _edge_axis(a, a.edges[shortlist[i]], left, right, start, direction)
                if separation > floor:
                    best, floor = Axis(EDGES, shortlist[i], second, separation, normal), separation
    return best
