"""A joint's three angles and their Jacobians, as a swing and a twist or as Euler angles. They are rows 3 to 5."""

from __future__ import annotations

from math import pi

from ...runtime.decorators import inline
from ...runtime.intrinsics import bits
from ...runtime.maths import (
    HUGE,
    arctangent,
    conjugate,
    cross,
    dot,
    length_squared,
    matrix,
    maximum,
    nearest_whole,
    splat,
    sqrt,
    unit,
    where,
)
from ...runtime.vectors import ZERO, Mat, Quat, Vec
from ...state import TWIST, JointAxis, JointBlock, JointRow, Velocity

MIN_SWING_COSINE = 0.3  # of half the swing; nearer a half turn the Jacobians are singular, and A's axes stand in
MIN_GIMBAL_COSINE = 0.1  # of the middle Euler angle, likewise


@inline
def _set_row(row: JointRow, axis: Vec, value: float, curvature: Vec) -> None:
    row.linear, row.angular_a, row.angular_b = splat(ZERO), axis, axis
    row.value, row.curvature = value, dot(axis, curvature)


@inline
def _replace_row(row: JointRow, is_replaced: bool, axis: Vec, value: float, curvature: Vec) -> None:
    row.angular_a = row.angular_b = where(is_replaced, axis, row.angular_a)
    row.value = where(is_replaced, value, row.value)
    row.curvature = where(is_replaced, dot(axis, curvature), row.curvature)


@inline
def twist_angle(q: Quat) -> float:
    """About x, within half a turn of zero."""
    return 2.0 * arctangent(where(q.w < 0.0, -q.x, q.x), abs(q.w))


@inline
def _swing_twist(block: JointBlock, q: Quat, axes: Mat, along_b: Vec, curvature: Vec) -> None:
    """A twist about x, then a swing, whose rotation vector gives two angles."""
    cosine, sine = sqrt(q.w * q.w + q.x * q.x), sqrt(q.y * q.y + q.z * q.z)  # of half the swing
    bisector = where(cosine > MIN_SWING_COSINE, (axes.x + along_b) / (2.0 * cosine * cosine), axes.x)
    _set_row(block.rows[TWIST], bisector, twist_angle(q), curvature)

    angle, is_swung = 2.0 * arctangent(sine, cosine), sine * cosine > 1e-12
    y = where(is_swung, (q.w * q.y - q.x * q.z) / (sine * cosine), 1.0)
    z = where(is_swung, (q.w * q.z + q.x * q.y) / (sine * cosine), 0.0)
    hinge = axes.y * y + axes.z * z
    across = cross(along_b, hinge) * where(is_swung, angle / (2.0 * sine * cosine), 1.0)
    across = where(cosine > MIN_SWING_COSINE, across, cross(axes.x, hinge))
    y, z = where(block.pose.has_cone > 0.0, 1.0, y), where(block.pose.has_cone > 0.0, 0.0, z)
    _set_row(block.rows[TWIST + 1], hinge * y - across * z, angle * y, curvature)
    _set_row(block.rows[TWIST + 2], hinge * z + across * y, angle * z, curvature)


@inline
def _angle(sine: float, cosine: float) -> float:
    acute = arctangent(sine, abs(cosine))
    return where(cosine < 0.0, where(sine < 0.0, -pi - acute, pi - acute), acute)


@inline
def _near_limits(axis: JointAxis, angle: float) -> float:
    """With as many whole turns as bring it nearest to the middle of its range."""
    middle = where(axis.upper - axis.lower < HUGE, 0.5 * (axis.lower + axis.upper), 0.0)
    return angle + 2.0 * pi * nearest_whole((middle - angle) / (2.0 * pi))


@inline
def _euler(block: JointBlock, on_a: Mat, on_b: Mat, a: Velocity, b: Velocity, h: float) -> None:
    """A gimbal: its inner axis is B's x, its outer one A's z or y, and the middle one is square to both.

    The relative spin is the sum of each angle's rate along its axis, so the Jacobians are the dual basis.
    """
    is_euler, is_xyz, rows = block.pose.angles > 0.5, block.pose.angles < 1.5, block.rows
    inner, outer, other = on_b.x, where(is_xyz, on_a.z, on_a.y), where(is_xyz, on_a.y, -on_a.z)
    across = where(is_xyz, cross(outer, inner), cross(inner, outer))
    middle, tilt, square = unit(across), dot(inner, outer), length_squared(across)
    scale = 1.0 / maximum(square, MIN_GIMBAL_COSINE * MIN_GIMBAL_COSINE)
    inner_dual, outer_dual = (inner - outer * tilt) * scale, (outer - inner * tilt) * scale

    spin = b.angular - a.angular
    outer_spin = outer * dot(outer_dual, spin)
    turning = cross(a.angular, outer_spin) + cross(b.angular, inner) * dot(inner_dual, spin)
    curvature = (turning + cross(a.angular + outer_spin, middle) * dot(middle, spin)) * (-0.5 * h)

    carried = where(is_xyz, on_b.y, on_b.z)  # where the inner angle has taken the middle axis
    twist = _angle(dot(cross(middle, carried), inner), dot(middle, carried))
    nod, pan = arctangent(where(is_xyz, -tilt, tilt), sqrt(square)), _angle(dot(inner, other), dot(inner, on_a.x))
    about_y = where(is_xyz, nod, _near_limits(block.axes[TWIST + 1], pan))
    about_z = where(is_xyz, _near_limits(block.axes[TWIST + 2], pan), nod)
    _replace_row(rows[TWIST], is_euler, inner_dual, twist, curvature)
    _replace_row(rows[TWIST + 1], is_euler, where(is_xyz, middle, outer_dual), about_y, curvature)
    _replace_row(rows[TWIST + 2], is_euler, where(is_xyz, outer_dual, middle), about_z, curvature)


@inline
def linearize_angular(block: JointBlock, frame_a: Quat, frame_b: Quat, a: Velocity, b: Velocity, h: float) -> None:
    """The angle about x counts whole turns."""
    on_a, on_b, load, twist = matrix(frame_a), matrix(frame_b), block.load, block.rows[TWIST]
    _swing_twist(block, conjugate(frame_a) * frame_b, on_a, on_b.x, cross(b.angular, a.angular) * (0.5 * h))
    if bits(block.pose.angles > 0.5):
        _euler(block, on_a, on_b, a, b, h)
    load.turns += nearest_whole((load.twist - twist.value) / (2.0 * pi))
    load.twist = twist.value
    twist.value += 2.0 * pi * load.turns
