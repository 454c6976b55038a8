"""The signed distance between two convex shapes, by GJK (Gilbert, Johnson and Keerthi).

A simplex inside the Minkowski difference B - A closes in on its point nearest the origin. `pose` places B in A's frame.
An overlap is lifted apart and measured again, which finds a locally least depth without EPA.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.decorators import inline, routine
from ..runtime.maths import Pose, cross, dot, length, length_squared, transform, transposed, unit
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Mat, Vec
from ..state import SimplexVertex
from .hull import Hull
from .support import support_point

MAX_GJK_ITERATIONS = 64
GJK_TOLERANCE = 1e-9  # of the distance
MAX_DEPTH_ITERATIONS = 12
LIFT_CLEARANCE = 1e-4  # sizes by which overlapping shapes are held apart
DEPTH_TOLERANCE = 1e-7  # sizes
DEEP_OVERLAP = 0.005  # sizes of overlap from which a second guess is tried
RETRY_SCALES = (0.95, 0.7, 0.2)  # of B, for that guess


class Separation(NamedTuple):
    distance: float  # m, negative for an overlap
    normal: Vec  # from A to B
    point: Vec  # on B


@inline
def posed_support(hull: Hull, pose: Pose, direction: Vec) -> Vec:
    return transform(pose, support_point(hull, transposed(pose.axes) * direction))


@inline
def separation_along(a: Hull, b: Hull, pose: Pose, normal: Vec) -> Separation:
    """Along one axis, so a lower bound on the distance."""
    point = posed_support(b, pose, -normal) - normal * b.shape.skin
    return Separation(dot(normal, point - support_point(a, normal)) - a.shape.skin, normal, point)


@inline
def _closest_on_edge(new: Vec, old: Vec) -> tuple[float, Vec, float]:
    """Squared distance from the origin, or inf if an end is nearest; the closest point; and the old end's weight."""
    weight = dot(new, new - old) / length_squared(new - old)
    nearest = new + (old - new) * weight
    return length_squared(nearest) if 0.0 < weight < 1.0 else inf, nearest, weight


@inline
def _closest_on_triangle(new: Vec, one: Vec, other: Vec) -> tuple[float, Vec, float, float]:
    """The same for a triangle's inside, with the barycentric weights of `one` and `other`."""
    normal = cross(one - new, other - new)
    area = length_squared(normal)
    first, second = dot(cross(other - new, new), normal) / area, dot(cross(new, one - new), normal) / area
    nearest = normal * (dot(normal, new) / area)
    is_inside = first > 0.0 and second > 0.0 and first + second < 1.0
    return length_squared(nearest) if is_inside else inf, nearest, first, second


@inline
def _contains_origin(a: Vec, b: Vec, c: Vec, d: Vec) -> bool:
    """For a tetrahedron: the origin's four barycentric weights have one sign."""
    w, x, y, z = dot(b, cross(c, d)), -dot(a, cross(c, d)), dot(a, cross(b, d)), -dot(a, cross(b, c))
    return min(w, x, y, z) > 0.0 or max(w, x, y, z) < 0.0


@inline
def _reduce_simplex(simplex: Span[SimplexVertex], count: int, new: Vec, on_b: Vec) -> tuple[int, Vec, Vec]:
    """Keep the new vertex and those that span the closest point with it. Returns their count, it, and B's witness."""
    least, nearest, one, other, first, second = length_squared(new), new, -1, -1, 0.0, 0.0
    for i in range(count):
        distance, point, weight = _closest_on_edge(new, simplex[i].offset)
        if distance < least:
            least, nearest, one, other, first, second = distance, point, i, -1, weight, 0.0
        for j in range(i + 1, count):
            distance, point, weight, other_weight = _closest_on_triangle(new, simplex[i].offset, simplex[j].offset)
            if distance < least:
                least, nearest, one, other, first, second = distance, point, i, j, weight, other_weight
    kept, witness = 0, on_b
    for side in range(2):
        index = other if side else one
        if index >= 0:
            simplex[kept] = simplex[index]
            witness += (simplex[kept].on_b - on_b) * (second if side else first)
            kept += 1
    simplex[kept].offset, simplex[kept].on_b = new, on_b
    return kept + 1, nearest, witness


@routine
def gjk_offset(a: Hull, b: Hull, pose: Pose, guess: Vec, simplex: Span[SimplexVertex]) -> tuple[Vec, Vec]:
    """The shortest vector from A to B without their skins, which is zero if they overlap, and its end on B."""
    count, offset, witness, least = 0, guess, ZERO, inf
    for _ in range(MAX_GJK_ITERATIONS):
        on_b = posed_support(b, pose, -offset)
        new = on_b - support_point(a, offset)
        if count and least - dot(offset, new) <= GJK_TOLERANCE * least:
            break
        is_full = count == 3 and dot(offset, new) < 0.0
        if is_full and _contains_origin(simplex[0].offset, simplex[1].offset, simplex[2].offset, new):
            return ZERO, witness
        count, nearer, end = _reduce_simplex(simplex, count, new, on_b)
        if not length_squared(nearer) < least:  # only rounding is left
            break
        offset, witness, least = nearer, end, length_squared(nearer)
    return offset, witness


@routine
def _minimize_depth(
    a: Hull, b: Hull, pose: Pose, gap: Separation, size: float, simplex: Span[SimplexVertex]
) -> Separation:
    """The true distance or, for an overlap, the least depth that small turns of the guessed normal reach.

    Overlapping shapes are lifted apart along the guess. GJK's normal between them then is a better one.
    """
    skins = a.shape.skin + b.shape.skin
    for _ in range(MAX_DEPTH_ITERATIONS):
        lift = gap.normal * max(LIFT_CLEARANCE * size - gap.distance - skins, 0.0)
        offset, witness = gjk_offset(a, b, Pose(pose.axes, pose.origin + lift), gap.normal, simplex)
        if length(offset) == 0.0:
            break
        normal, before = unit(offset), gap.distance
        gap = Separation(dot(normal, offset - lift) - skins, normal, witness - lift - normal * b.shape.skin)
        if length(lift) == 0.0 or gap.distance - before < DEPTH_TOLERANCE * size:
            break
    return gap


@routine
def signed_distance(
    a: Hull, b: Hull, pose: Pose, gap: Separation, size: float, simplex: Span[SimplexVertex]
) -> Separation:
    """Improve a guess. A deep overlap may be only a local minimum, so the normal to a shrunken B is tried too."""
    gap = _minimize_depth(a, b, pose, gap, size, simplex)
    for scale in RETRY_SCALES:
        if gap.distance + a.shape.skin + b.shape.skin > -DEEP_OVERLAP * size:
            break
        shrunken = Pose(Mat(pose.axes.x * scale, pose.axes.y * scale, pose.axes.z * scale), pose.origin)
        offset = gjk_offset(a, b, shrunken, gap.normal, simplex)[0]
        if length(offset) > 0.0:
            other = _minimize_depth(a, b, pose, separation_along(a, b, pose, unit(offset)), size, simplex)
            return other if other.distance > gap.distance else gap
    return gap
