"""A joint's axes at one moment: their values, their Jacobians and the mass matrix that couples them.

`count` is 3 for point joints and 6 for the rest. Callers pass a constant, so each form gets its own unrolled code.
"""

from __future__ import annotations

from math import pi

from ...runtime.jit import inline
from ...runtime.maths import (
    TINY,
    arctangent,
    conjugate,
    cross,
    dot,
    largest_row,
    length,
    length_squared,
    matrix,
    maximum,
    nearest_whole,
    reciprocal,
    splat,
    sqrt,
    swing,
    where,
)
from ...runtime.vectors import IDENTITY, ONES, ZERO, Mat, Quat, Vec
from ...state import TWIST, DeltaPose, JointBlock, JointRow, Velocity

FOLDED = 0.3  # cosine of half the swing; nearer a half turn the true Jacobians are singular, and A's axes stand in
WORST_PIVOT = 1e-6  # of the diagonal; float32 cannot tell a smaller one from zero
REDUNDANT = 1e-4  # the same, below which an axis of a body with locks is held by them already


@inline
def speed(row: JointRow, a: Velocity, b: Velocity) -> float:
    return dot(row.linear, b.linear - a.linear) + (dot(row.turn_b, b.angular) - dot(row.turn_a, a.angular)) + row.curve


@inline
def apply(block: JointBlock, a: Velocity, b: Velocity, linear: Vec, turn_a: Vec, turn_b: Vec) -> None:
    a.linear -= block.inverse_mass_a.linear * linear
    a.angular -= block.inverse_mass_a.angular * turn_a
    b.linear += block.inverse_mass_b.linear * linear
    b.angular += block.inverse_mass_b.angular * turn_b


@inline
def apply_all(block: JointBlock, count: int, a: Velocity, b: Velocity, share: float) -> None:
    """Apply a share of every row's impulse."""
    linear = turn_a = turn_b = splat(ZERO)
    for i in range(count):
        row, impulse = block.rows[i], block.rows[i].impulse * share
        linear += row.linear * impulse
        turn_a += row.turn_a * impulse
        turn_b += row.turn_b * impulse
    apply(block, a, b, linear, turn_a, turn_b)


@inline
def carried(block: JointBlock, count: int) -> tuple[Vec, Vec]:
    """The impulse on B, and the angular impulse about its anchor."""
    linear = angular = splat(ZERO)
    for i in range(TWIST):
        linear += block.rows[i].linear * block.rows[i].impulse
    for i in range(TWIST, count):
        angular += block.rows[i].turn_b * block.rows[i].impulse
    return linear, angular


@inline
def is_locked(block: JointBlock, count: int, i: int) -> bool:
    return (splat(1.0) if count == TWIST else block.axes[i].locked) > 0.0


@inline
def _aim_linear(
    block: JointBlock, count: int, frame: Quat, at_a: DeltaPose, at_b: DeltaPose, a: Velocity, b: Velocity, h: float
) -> None:
    pose = block.pose
    swing_a, swing_b = swing(at_a.turn, pose.arm_a), swing(at_b.turn, pose.arm_b)
    gap = pose.gap + (at_b.offset - at_a.offset) + (swing_b - swing_a)
    arm_a, arm_b = pose.arm_a + swing_a, pose.arm_b + swing_b
    tangent_a, tangent_b = cross(a.angular, arm_a), cross(b.angular, arm_b)
    bend = cross(b.angular, tangent_b) - cross(a.angular, tangent_a)  # the gap's acceleration, from turning alone
    axes, lever, swerve = splat(matrix(IDENTITY)), arm_a, splat(0.0)
    if count > TWIST:
        parting = b.linear - a.linear + tangent_b - tangent_a
        slides = block.axes[0].locked * block.axes[1].locked * block.axes[2].locked <= 0.0
        is_radial, distance = pose.is_radial > 0.0, length(gap)
        axes = where(slides, matrix(frame), axes)
        axes = Mat(where(is_radial & (distance > TINY), gap / distance, axes.x), axes.y, axes.z)
        rides = slides & (pose.is_radial <= 0.0)  # the axes turn with A
        lever = where(rides, arm_a + gap, arm_a)
        bend += where(rides, cross(a.angular, cross(a.angular, gap) - parting * 2.0), ZERO)
        sideways = length_squared(cross(parting, axes.x))
        swerve = where(is_radial, sideways * reciprocal(maximum(distance, sqrt(sideways) * h)), 0.0)
    for i in range(TWIST):
        row, axis = block.rows[i], axes.x if i == 0 else axes.y if i == 1 else axes.z
        row.linear, row.turn_a, row.turn_b = axis, cross(lever, axis), cross(arm_b, axis)
        row.value, row.curve = dot(gap, axis), (0.5 * h) * (dot(bend, axis) + swerve)


@inline
def _set_turning(row: JointRow, axis: Vec, value: float, bend: Vec) -> None:
    row.linear, row.turn_a, row.turn_b, row.value, row.curve = splat(ZERO), axis, axis, value, dot(axis, bend)


@inline
def _aim_angular(block: JointBlock, frame_a: Quat, frame_b: Quat, a: Velocity, b: Velocity, h: float) -> None:
    """B's turn in A's frame is a twist about x, then a swing, whose rotation vector gives axes 4 and 5."""
    q, load, axes, along_b = conjugate(frame_a) * frame_b, block.load, matrix(frame_a), matrix(frame_b).x
    bend = cross(b.angular, a.angular) * (0.5 * h)
    cosine, sine = sqrt(q.w * q.w + q.x * q.x), sqrt(q.y * q.y + q.z * q.z)  # of half the swing

    twist = 2.0 * arctangent(where(q.w < 0.0, -q.x, q.x), abs(q.w))
    load.turns += nearest_whole((load.twist - twist) / (2.0 * pi))
    load.twist = twist
    bisector = where(cosine > FOLDED, (axes.x + along_b) / (2.0 * cosine * cosine), axes.x)
    _set_turning(block.rows[TWIST], bisector, twist + 2.0 * pi * load.turns, bend)

    angle, is_swung = 2.0 * arctangent(sine, cosine), sine * cosine > 1e-12
    y = where(is_swung, (q.w * q.y - q.x * q.z) / (sine * cosine), 1.0)
    z = where(is_swung, (q.w * q.z + q.x * q.y) / (sine * cosine), 0.0)
    hinge = axes.y * y + axes.z * z
    across = cross(along_b, hinge) * where(is_swung, angle / (2.0 * sine * cosine), 1.0)
    across = where(cosine > FOLDED, across, cross(axes.x, hinge))
    y, z = where(block.pose.has_cone > 0.0, 1.0, y), where(block.pose.has_cone > 0.0, 0.0, z)
    _set_turning(block.rows[TWIST + 1], hinge * y - across * z, angle * y, bend)
    _set_turning(block.rows[TWIST + 2], hinge * z + across * y, angle * z, bend)


@inline
def _weigh(block: JointBlock, count: int) -> None:
    """Form K = J M^-1 J^T and sweep out the locked axes L, leaving the free ones F.

    That leaves -K_LL^-1 among the locked, K_LL^-1 K_LF between the two, and among the free the inverse mass
    that they have while the locks hold. So a motor on a long arm feels the arm's true inertia.
    """
    rows, a, b = block.rows, block.inverse_mass_a, block.inverse_mass_b
    for i in range(count):
        linear = (a.linear + b.linear) * rows[i].linear
        turn_a, turn_b = a.angular * rows[i].turn_a, b.angular * rows[i].turn_b
        for j in range(i + 1):
            coupling = dot(linear, rows[j].linear) + dot(turn_a, rows[j].turn_a) + dot(turn_b, rows[j].turn_b)
            rows[i].masses[j] = rows[j].masses[i] = coupling
        rows[i].inverse_mass = rows[i].masses[i]
    turning = largest_row(a.angular) + largest_row(b.angular)
    moving = dot(a.linear + b.linear, ONES) + turning * block.pose.length * block.pose.length * REDUNDANT
    for k in range(count):
        least = REDUNDANT * maximum(rows[k].inverse_mass, REDUNDANT * (moving if k < TWIST else turning))
        locked, counts = is_locked(block, count, k), (a.locks + b.locks <= 0.0) | (rows[k].masses[k] > least)
        pivot = where(locked & counts, reciprocal(maximum(rows[k].masses[k], WORST_PIVOT * rows[k].inverse_mass)), 0.0)
        for i in range(count):
            for j in range(i + 1):
                if i != k and j != k:
                    swept = rows[i].masses[j] - rows[k].masses[i] * pivot * rows[k].masses[j]
                    rows[i].masses[j] = rows[j].masses[i] = swept
        for i in range(count):
            swept = where(locked, -pivot if i == k else rows[k].masses[i] * pivot, rows[k].masses[i])
            rows[k].masses[i] = rows[i].masses[k] = swept


@inline
def aim(block: JointBlock, count: int, at_a: DeltaPose, at_b: DeltaPose, a: Velocity, b: Velocity, h: float) -> None:
    frame_a = at_a.turn * block.pose.frame_a
    _aim_linear(block, count, frame_a, at_a, at_b, a, b, h)
    if count > TWIST:
        _aim_angular(block, frame_a, at_b.turn * block.pose.frame_b, a, b, h)
    _weigh(block, count)
