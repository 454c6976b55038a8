"""Two convex shapes: the gap between them, and how far one can move before it closes.

`pose` places B in A's frame, in which the results are given. A may be a plane.
"""

from __future__ import annotations

from math import inf

from ..geometry.epa import way_out
from ..geometry.gjk import CLEARANCE, Gap, farthest_of, gap_along, nearest_offset
from ..geometry.hull import Hull
from ..runtime.jit import inline, routine
from ..runtime.maths import Pose, dot, length, unit
from ..runtime.vectors import AXIS, Vec
from ..state import PLANE
from ..state.queries import Workspace

NOISE = 1e-14  # of the largest coordinate
TOUCH = 1e-7  # sizes within which a cast has arrived; any nearer, rounding would spoil the normal
GRAZE = 1e-6  # sine of the angle under which a cast slides along what it touches
STEEP = 1e-3  # and of that over which it covers the last of the gap
MAX_ADVANCES = 64


@inline
def _scales(a: Hull, b: Hull, pose: Pose) -> tuple[float, float]:
    """The size of the smaller shape, points aside, and the rounding of a coordinate."""
    radius = b.shape.radius if a.shape.kind == PLANE else a.shape.radius
    size = min(radius, b.shape.radius) if min(radius, b.shape.radius) > 0.0 else radius
    return size, NOISE * (radius + b.shape.radius + length(pose.origin))


@routine
def gap_between(a: Hull, b: Hull, pose: Pose, space: Workspace) -> Gap:
    """The distance or, negated, the least depth."""
    if a.shape.kind == PLANE:
        lowest = farthest_of(b, pose, -AXIS) - AXIS * b.shape.skin
        return Gap(lowest.z, AXIS, lowest)
    (size, noise), skins = _scales(a, b, pose), a.shape.skin + b.shape.skin
    offset, witness = nearest_offset(a, b, pose, pose.origin, space.simplex)
    normal = unit(offset)
    is_clear = gap_along(a, b, pose, normal).distance + skins > 0.5 * length(offset)  # or rounding spoilt the normal
    if is_clear and length(offset) > TOUCH * size / 4.0 + 100.0 * noise:
        return Gap(length(offset) - skins, normal, witness - normal * b.shape.skin)
    normal = way_out(a, b, pose, space)
    distance = gap_along(a, b, pose, normal).distance
    lift = normal * (CLEARANCE * size - distance - skins)  # held just apart, they show where they touch
    witness = nearest_offset(a, b, Pose(pose.axes, pose.origin + lift), normal, space.simplex)[1]
    return Gap(distance, normal, witness - lift - normal * b.shape.skin)


@inline
def advance(a: Hull, b: Hull, pose: Pose, direction: Vec, reach: float, space: Workspace) -> Gap:
    """How far B moves before it touches A, with the normal and A's point then. Infinity if that is out of reach.

    An overlap at the start gives its depth, negated. The gap is convex in the distance moved, so Newton's method
    closes it without overshooting.
    """
    moved = 0.0
    for attempt in range(MAX_ADVANCES):
        now = Pose(pose.axes, pose.origin + direction * moved)
        gap, (size, noise) = gap_between(a, b, now, space), _scales(a, b, now)
        touch, closing = TOUCH * size + 400.0 * noise, -dot(gap.normal, direction)
        point = gap.point - gap.normal * gap.distance
        if gap.distance < -touch and not attempt:
            return Gap(gap.distance, gap.normal, point)
        if gap.distance <= touch:
            if closing <= GRAZE and gap.distance >= -touch:
                break
            return Gap(max(moved + (gap.distance / closing if closing > STEEP else 0.0), 0.0), gap.normal, point)
        if closing <= NOISE:
            break
        moved += (gap.distance - 0.5 * touch) / closing
        if moved > reach:
            break
    return Gap(inf, direction, pose.origin)
