"""Vector and rotation formulas. Each serves float64 and lanes alike.

The few that others are made of dispatch on their first argument: these are for numpy, and the compiler adds its own.
"""

from __future__ import annotations

from functools import singledispatch
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from .decorators import formula
from .vectors import Mat, Quat, Sym, Vec

T = TypeVar("T")
TINY = 1e-30  # keeps a division by a zero length finite, in float32 too
HUGE = 1e37


class Pose(NamedTuple):
    """One frame seen from another."""

    axes: Mat
    origin: Vec


@formula
@singledispatch
def where(condition: bool, then: T, otherwise: T) -> T:
    return cast(T, np.where(condition, cast(Any, then), cast(Any, otherwise))[()])


@formula
@singledispatch
def sqrt(x: float) -> float:
    return np.sqrt(x)


@formula
@singledispatch
def floored(x: float) -> float:
    return np.floor(x)


@singledispatch
def power_of_two(k: float) -> float:
    """For a whole number from -1022 to 1023. Not for lanes."""
    return np.ldexp(1.0, np.int32(k))


@singledispatch
def exponent(x: float) -> float:
    """The floor of log₂ x, for a positive x that is not subnormal. Not for lanes."""
    return np.frexp(x)[1] - 1.0


@formula
def splat(value: T) -> T:
    """The same number or vector in every lane."""
    parts: Any = value
    return cast(T, type(parts)(*map(splat, parts)) if isinstance(parts, tuple) else parts.widened())


@formula
def maximum(a: float, b: float) -> float:
    return where(a > b, a, b)


@formula
def minimum(a: float, b: float) -> float:
    return where(a < b, a, b)


@formula
def clamp(x: float, low: float, high: float) -> float:
    return minimum(maximum(x, low), high)


@formula
def reciprocal(x: float) -> float:
    """1 / x, or 0 for a mass that nothing can move."""
    return where(x > TINY, 1.0 / x, 0.0)


@formula
def nearest_whole(x: float) -> float:
    return floored(x + 0.5)


@formula
def arctangent(y: float, x: float) -> float:
    """atan2(y, x) for x >= 0, to float32's precision: three halvings of the angle, then its series."""
    for _ in range(3):
        x = x + sqrt(x * x + y * y)
    t = y / (x + TINY)
    t2 = t * t
    return 8.0 * t * (1.0 - t2 * (1.0 / 3.0 - t2 * (1.0 / 5.0 - t2 * (1.0 / 7.0 - t2 / 9.0))))


@formula
def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@formula
def cross(a: Vec, b: Vec) -> Vec:
    return Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@formula
def length_squared(v: Vec) -> float:
    return dot(v, v)


@formula
def length(v: Vec) -> float:
    return sqrt(dot(v, v))


@formula
def unit(v: Vec) -> Vec:
    return v / (length(v) + TINY)


@formula
def shortened(v: Vec, limit: float) -> Vec:
    """v, with its length clamped to `limit`."""
    return v * minimum(limit / (length(v) + TINY), 1.0)


@formula
def absolute(v: Vec) -> Vec:
    return Vec(abs(v.x), abs(v.y), abs(v.z))


@formula
def lowest(a: Vec, b: Vec) -> Vec:
    return Vec(minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z))


@formula
def highest(a: Vec, b: Vec) -> Vec:
    return Vec(maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z))


@formula
def lowest_lane(v: Vec) -> Vec:
    return Vec(*(cast(Any, part).folded(minimum) for part in v))


@formula
def highest_lane(v: Vec) -> Vec:
    return Vec(*(cast(Any, part).folded(maximum) for part in v))


@formula
def greatest_lane(x: float) -> float:
    return cast(float, cast(Any, x).folded(maximum))


@formula
def lane_sum(x: float) -> float:
    return cast(float, cast(Any, x).folded(lambda a, b: a + b))


@formula
def all_below(a: Vec, b: Vec) -> bool:
    return (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z)


@formula
def perpendicular(n: Vec) -> Vec:
    """A unit vector at right angles to the unit vector n."""
    return unit(where(abs(n.x) > 0.57735, Vec(n.y, -n.x, 0.0), Vec(0.0, n.z, -n.y)))


@formula
def imaginary(q: Quat) -> Vec:
    return Vec(q.x, q.y, q.z)


@formula
def conjugate(q: Quat) -> Quat:
    return Quat(q.w, -q.x, -q.y, -q.z)


@formula
def normalised(q: Quat) -> Quat:
    scale = 1.0 / sqrt(q.w * q.w + length_squared(imaginary(q)))
    return Quat(q.w * scale, q.x * scale, q.y * scale, q.z * scale)


@formula
def swing(q: Quat, v: Vec) -> Vec:
    """How far q moves the point v. Keeps its precision for a small turn, where `rotate(q, v) - v` would not."""
    t = cross(imaginary(q), v) * 2.0
    return t * q.w + cross(imaginary(q), t)


@formula
def rotate(q: Quat, v: Vec) -> Vec:
    return v + swing(q, v)


@formula
def unrotate(q: Quat, v: Vec) -> Vec:
    return rotate(conjugate(q), v)


@formula
def turned(q: Quat, angle: Vec) -> Quat:
    """q, then the rotation vector `angle`: the exponential map.

    A Padé approximant of tan(angle / 4) gives half the turn, good to 0.01% up to π. Unlike the platform's trigonometry
    it has the same bits everywhere.
    """
    x2 = length_squared(angle) * (1.0 / 16.0)
    scale = 1.0 / (15.0 + x2)  # keeps a huge angle from overflowing
    w, v = (15.0 - 6.0 * x2) * scale, angle * (0.25 * (15.0 - x2) * scale)
    whole = v * (2.0 * w)
    return normalised(Quat(w * w - length_squared(v), whole.x, whole.y, whole.z) * q)


@formula
def spun(q: Quat, angle: Vec) -> Quat:
    """`turned`, for angles of up to a hundred radians, by scaling and squaring."""
    turn = turned(Quat(1.0, 0.0, 0.0, 0.0), angle * (1.0 / 64.0))
    for _ in range(6):
        turn = turn * turn
    return normalised(turn * q)


@formula
def matrix(q: Quat) -> Mat:
    w, x, y, z = q
    return Mat(
        Vec(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
        Vec(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
        Vec(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)),
    )


@formula
def transposed(m: Mat) -> Mat:
    return Mat(Vec(m.x.x, m.y.x, m.z.x), Vec(m.x.y, m.y.y, m.z.y), Vec(m.x.z, m.y.z, m.z.z))


@formula
def solve(m: Mat, b: Vec) -> Vec:
    """x such that m x = b, by Cramer's rule."""
    first = cross(m.y, m.z)
    return Vec(dot(b, first), dot(b, cross(m.z, m.x)), dot(b, cross(m.x, m.y))) / dot(m.x, first)


@formula
def inverse(s: Sym) -> Sym:
    xx, xy, xz = s.yy * s.zz - s.yz * s.yz, s.xz * s.yz - s.xy * s.zz, s.xy * s.yz - s.xz * s.yy
    yy, yz, zz = s.xx * s.zz - s.xz * s.xz, s.xy * s.xz - s.xx * s.yz, s.xx * s.yy - s.xy * s.xy
    scale = 1.0 / (s.xx * xx + s.xy * xy + s.xz * xz)
    return Sym(xx * scale, yy * scale, zz * scale, xy * scale, xz * scale, yz * scale)


@formula
def scaled(s: Sym, factor: float) -> Sym:
    return Sym(*(part * factor for part in s))


@formula
def point_inertia(r: Vec) -> Sym:
    """Of a unit mass at r."""
    x, y, z = r
    return Sym(y * y + z * z, x * x + z * z, x * x + y * y, -x * y, -x * z, -y * z)


@formula
def largest_row(s: Sym) -> float:
    """Gershgorin's upper bound on the eigenvalues, exact for a diagonal matrix."""
    rows = Sym(*map(abs, s)) * Vec(1.0, 1.0, 1.0)
    return maximum(maximum(rows.x, rows.y), rows.z)


@formula
def rotate_tensor(q: Quat, s: Sym) -> Sym:
    """R S Rᵀ."""
    x, y, z = transposed(matrix(q))
    sx, sy = s * x, s * y
    return Sym(dot(x, sx), dot(y, sy), dot(z, s * z), dot(y, sx), dot(z, sx), dot(z, sy))


@formula
def transform(pose: Pose, point: Vec) -> Vec:
    return pose.axes * point + pose.origin


@formula
def inverted(pose: Pose) -> Pose:
    axes = transposed(pose.axes)
    return Pose(axes, -(axes * pose.origin))


@formula
def box_reach(axes: Mat, half: Vec) -> Vec:
    """The half extents of a rotated box's AABB."""
    return Mat(absolute(axes.x), absolute(axes.y), absolute(axes.z)) * half
