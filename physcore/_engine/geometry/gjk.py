"""The distance between two convex shapes, by the method of Gilbert, Johnson and Keerthi.

The offsets from A's points to B's form a convex set. A simplex inside it closes in on the offset nearest zero.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.jit import inline, routine
from ..runtime.maths import Pose, cross, dot, length, length_squared, transform, transposed, unit
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Mat, Vec
from ..state import SimplexVertex
from .hull import Hull
from .support import farthest

MAX_PROBES = 64
CONVERGED = 1e-9  # of the distance
MAX_LIFTS = 12
CLEARANCE = 1e-4  # sizes by which overlapping shapes are held apart
SETTLED = 1e-7  # sizes
DOUBT = 0.005  # sizes of overlap from which a second guess is tried
SHRINKING = (0.95, 0.7, 0.2)


class Gap(NamedTuple):
    distance: float  # negative for an overlap
    normal: Vec  # from A to B
    point: Vec  # on B


@inline
def farthest_of(hull: Hull, pose: Pose, direction: Vec) -> Vec:
    return transform(pose, farthest(hull, transposed(pose.axes) * direction))


@inline
def gap_along(a: Hull, b: Hull, pose: Pose, normal: Vec) -> Gap:
    """A lower bound on the distance. `pose` places B in A's frame."""
    point = farthest_of(b, pose, -normal) - normal * b.shape.skin
    return Gap(dot(normal, point - farthest(a, normal)) - a.shape.skin, normal, point)


@inline
def _on_edge(new: Vec, old: Vec) -> tuple[float, Vec, float]:
    """Squared distance from zero, or infinity if an end is nearest; the nearest point; and the old end's share."""
    share = dot(new, new - old) / length_squared(new - old)
    nearest = new + (old - new) * share
    return length_squared(nearest) if 0.0 < share < 1.0 else inf, nearest, share


@inline
def _on_triangle(new: Vec, one: Vec, other: Vec) -> tuple[float, Vec, float, float]:
    normal = cross(one - new, other - new)
    area = length_squared(normal)
    first, second = dot(cross(other - new, new), normal) / area, dot(cross(new, one - new), normal) / area
    nearest = normal * (dot(normal, new) / area)
    is_inside = first > 0.0 and second > 0.0 and first + second < 1.0
    return length_squared(nearest) if is_inside else inf, nearest, first, second


@inline
def _holds_zero(a: Vec, b: Vec, c: Vec, d: Vec) -> bool:
    w, x, y, z = dot(b, cross(c, d)), -dot(a, cross(c, d)), dot(a, cross(b, d)), -dot(a, cross(b, c))
    return min(w, x, y, z) > 0.0 or max(w, x, y, z) < 0.0


@inline
def _shrink(simplex: Span[SimplexVertex], count: int, new: Vec, on_b: Vec) -> tuple[int, Vec, Vec]:
    """Keep the new probe and those that span the nearest offset with it. Returns their count, it, and its end on B."""
    least, nearest, one, other, first, second = length_squared(new), new, -1, -1, 0.0, 0.0
    for i in range(count):
        distance, point, share = _on_edge(new, simplex[i].offset)
        if distance < least:
            least, nearest, one, other, first, second = distance, point, i, -1, share, 0.0
        for j in range(i + 1, count):
            distance, point, share, next_share = _on_triangle(new, simplex[i].offset, simplex[j].offset)
            if distance < least:
                least, nearest, one, other, first, second = distance, point, i, j, share, next_share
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
def nearest_offset(a: Hull, b: Hull, pose: Pose, guess: Vec, simplex: Span[SimplexVertex]) -> tuple[Vec, Vec]:
    """The shortest offset from A to B without their skins, which is zero if they overlap, and its end on B."""
    count, offset, witness, least = 0, guess, ZERO, inf
    for _ in range(MAX_PROBES):
        on_b = farthest_of(b, pose, -offset)
        new = on_b - farthest(a, offset)
        if count and least - dot(offset, new) <= CONVERGED * least:
            break
        is_full = count == 3 and dot(offset, new) < 0.0
        if is_full and _holds_zero(simplex[0].offset, simplex[1].offset, simplex[2].offset, new):
            return ZERO, witness
        count, nearer, end = _shrink(simplex, count, new, on_b)
        if not length_squared(nearer) < least:  # only rounding is left
            break
        offset, witness, least = nearer, end, length_squared(nearer)
    return offset, witness


@routine
def _descend(a: Hull, b: Hull, pose: Pose, gap: Gap, size: float, simplex: Span[SimplexVertex]) -> Gap:
    """The true distance or, for an overlap, the least depth that can be reached from this guess by small turns.

    Overlapping shapes are lifted apart along the guess. The way between them then is a better one.
    """
    skins = a.shape.skin + b.shape.skin
    for _ in range(MAX_LIFTS):
        lift = gap.normal * max(CLEARANCE * size - gap.distance - skins, 0.0)
        offset, witness = nearest_offset(a, b, Pose(pose.axes, pose.origin + lift), gap.normal, simplex)
        if length(offset) == 0.0:
            break
        normal, before = unit(offset), gap.distance
        gap = Gap(dot(normal, offset - lift) - skins, normal, witness - lift - normal * b.shape.skin)
        if length(lift) == 0.0 or gap.distance - before < SETTLED * size:
            break
    return gap


@routine
def refine(a: Hull, b: Hull, pose: Pose, gap: Gap, size: float, simplex: Span[SimplexVertex]) -> Gap:
    """Improve a guess. A deep overlap may be only a bad start, so the way to a shrunken B is tried too."""
    gap = _descend(a, b, pose, gap, size, simplex)
    for scale in SHRINKING:
        if gap.distance + a.shape.skin + b.shape.skin > -DOUBT * size:
            break
        shrunken = Pose(Mat(pose.axes.x * scale, pose.axes.y * scale, pose.axes.z * scale), pose.origin)
        offset = nearest_offset(a, b, shrunken, gap.normal, simplex)[0]
        if length(offset) > 0.0:
            other = _descend(a, b, pose, gap_along(a, b, pose, unit(offset)), size, simplex)
            return other if other.distance > gap.distance else gap
    return gap
