"""Two convex shapes: their signed distance, and a shape cast of one at the other.

`pose` places B in A's frame, in which the results are given. A may be a plane.
"""

from __future__ import annotations

from math import inf

from ..geometry.epa import epa_normal
from ..geometry.gjk import LIFT_CLEARANCE, Separation, gjk_offset, posed_support, separation_along
from ..geometry.hull import Hull
from ..runtime.decorators import inline, routine
from ..runtime.maths import Pose, dot, length, unit
from ..runtime.vectors import AXIS, Vec
from ..state import PLANE
from ..state.queries import ConvexScratch

RELATIVE_ROUNDING = 1e-14  # of the largest coordinate
CAST_TOLERANCE = 1e-7  # sizes within which a cast has arrived; any nearer, rounding would spoil the normal
GRAZING_SINE = 1e-6  # of the angle under which a cast slides along what it touches
STEEP_SINE = 1e-3  # and of that over which it covers the last of the gap
MAX_CAST_ITERATIONS = 64


@inline
def _scales(a: Hull, b: Hull, pose: Pose) -> tuple[float, float]:
    """The size of the smaller shape, points aside, and the rounding of a coordinate."""
    radius = b.shape.radius if a.shape.kind == PLANE else a.shape.radius
    size = min(radius, b.shape.radius) if min(radius, b.shape.radius) > 0.0 else radius
    return size, RELATIVE_ROUNDING * (radius + b.shape.radius + length(pose.origin))


@routine
def shape_distance(a: Hull, b: Hull, pose: Pose, scratch: ConvexScratch) -> Separation:
    """The distance by GJK or, negated, the least depth by EPA."""
    if a.shape.kind == PLANE:
        lowest = posed_support(b, pose, -AXIS) - AXIS * b.shape.skin
        return Separation(lowest.z, AXIS, lowest)
    (size, noise), skins = _scales(a, b, pose), a.shape.skin + b.shape.skin
    offset, witness = gjk_offset(a, b, pose, pose.origin, scratch.simplex)
    normal = unit(offset)
    is_sound = separation_along(a, b, pose, normal).distance + skins > 0.5 * length(offset)  # despite rounding
    if is_sound and length(offset) > CAST_TOLERANCE * size / 4.0 + 100.0 * noise:
        return Separation(length(offset) - skins, normal, witness - normal * b.shape.skin)
    normal = epa_normal(a, b, pose, scratch)
    distance = separation_along(a, b, pose, normal).distance
    lift = normal * (LIFT_CLEARANCE * size - distance - skins)  # held just apart, they show where they touch
    witness = gjk_offset(a, b, Pose(pose.axes, pose.origin + lift), normal, scratch.simplex)[1]
    return Separation(distance, normal, witness - lift - normal * b.shape.skin)


@inline
def shape_cast(a: Hull, b: Hull, pose: Pose, direction: Vec, reach: float, scratch: ConvexScratch) -> Separation:
    """How far B moves before it touches A, with the normal and A's point then. Infinity if that is out of reach.

    An overlap at the start gives its depth, negated. The gap is convex in the distance moved, so Newton's method
    closes it without overshooting.
    """
    moved = 0.0
    for attempt in range(MAX_CAST_ITERATIONS):
        now = Pose(pose.axes, pose.origin + direction * moved)
        gap, (size, noise) = shape_distance(a, b, now, scratch), _scales(a, b, now)
        touch, closing = CAST_TOLERANCE * size + 400.0 * noise, -dot(gap.normal, direction)
        point = gap.point - gap.normal * gap.distance
        if gap.distance < -touch and not attempt:
            return Separation(gap.distance, gap.normal, point)
        if gap.distance <= touch:
            if closing <= GRAZING_SINE and gap.distance >= -touch:
                break
            rest = gap.distance / closing if closing > STEEP_SINE else 0.0
            return Separation(max(moved + rest, 0.0), gap.normal, point)
        if closing <= RELATIVE_ROUNDING:
            break
        moved += (gap.distance - 0.5 * touch) / closing
        if moved > reach:
            break
    return Separation(inf, direction, pose.origin)
