"""A joint's axes at one moment: their values, their Jacobians and the mass matrix that couples them.

`count` is 3 for point joints and 6 for the rest. Callers pass a constant, so each form gets its own unrolled code.
"""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.maths import (
    TINY,
    clamp,
    cross,
    dot,
    largest_row,
    length,
    length_squared,
    matrix,
    maximum,
    reciprocal,
    rotate,
    splat,
    sqrt,
    swing,
    where,
)
from ...runtime.vectors import IDENTITY, ONES, ZERO, Mat, Quat, Vec
from ...state import TWIST, DeltaPose, JointBlock, JointRow, Velocity
from .angles import linearize_angular

MIN_PIVOT = 1e-6  # of the diagonal; float32 cannot tell a smaller one from zero
REDUNDANT_PIVOT = 1e-4  # the same, below which a body's own locks already hold the axis


@inline
def speed(row: JointRow, a: Velocity, b: Velocity) -> float:
    """J v, with the curvature term."""
    angular = dot(row.angular_b, b.angular) - dot(row.angular_a, a.angular)
    return dot(row.linear, b.linear - a.linear) + angular + row.curvature


@inline
def apply(block: JointBlock, a: Velocity, b: Velocity, linear: Vec, angular_a: Vec, angular_b: Vec) -> None:
    a.linear -= block.inverse_mass_a.linear * linear
    a.angular -= block.inverse_mass_a.angular * angular_a
    b.linear += block.inverse_mass_b.linear * linear
    b.angular += block.inverse_mass_b.angular * angular_b


@inline
def friction_jacobian(block: JointBlock, i: int) -> tuple[Vec, Vec, Vec]:
    """Linear, and angular on A and on B. The angular rows are not at right angles, so A's axes stand in."""
    if i < TWIST:
        return block.rows[i].linear, block.rows[i].angular_a, block.rows[i].angular_b
    axes = matrix(block.frame)
    axis = axes.x if i == TWIST else axes.y if i == TWIST + 1 else axes.z
    return axis * 0.0, axis, axis


@inline
def slip(block: JointBlock, i: int, a: Velocity, b: Velocity) -> float:
    """The speed that an axis's friction opposes."""
    along, on_a, on_b = friction_jacobian(block, i)
    return dot(along, b.linear - a.linear) + dot(on_b, b.angular) - dot(on_a, a.angular)


@inline
def apply_all(block: JointBlock, count: int, a: Velocity, b: Velocity, share: float) -> None:
    """Apply a share of every row's impulse."""
    linear = angular_a = angular_b = splat(ZERO)
    for i in range(count):
        row, impulse = block.rows[i], block.rows[i].impulse * share
        linear += row.linear * impulse
        angular_a += row.angular_a * impulse
        angular_b += row.angular_b * impulse
    for i in range(count if count > TWIST else 0):
        along, on_a, on_b = friction_jacobian(block, i)
        impulse = block.axis_impulses[i].friction * share
        linear, angular_a, angular_b = linear + along * impulse, angular_a + on_a * impulse, angular_b + on_b * impulse
    apply(block, a, b, linear, angular_a, angular_b)


@inline
def total_impulse(block: JointBlock, count: int) -> tuple[Vec, Vec]:
    """The impulse on B, and the angular impulse about its anchor."""
    linear = angular = splat(ZERO)
    for i in range(TWIST):
        linear += block.rows[i].linear * block.rows[i].impulse
    for i in range(TWIST, count):
        angular += block.rows[i].angular_b * block.rows[i].impulse
    if count > TWIST:
        parts = block.axis_impulses
        for i in range(TWIST):
            linear += block.rows[i].linear * parts[i].friction
        angular += rotate(block.frame, Vec(parts[3].friction, parts[4].friction, parts[5].friction))
        linear, angular = linear + block.transmitted, angular + block.transmitted_angular
    return linear, angular


@inline
def is_locked(block: JointBlock, count: int, i: int) -> bool:
    return (splat(1.0) if count == TWIST else block.axes[i].locked) > 0.0


@inline
def excess(block: JointBlock, count: int, i: int) -> float:
    """How far an axis is outside its limits."""
    value = block.rows[i].value
    return value - clamp(value, block.axes[i].lower, block.axes[i].upper) if count > TWIST else value


@inline
def opening(block: JointBlock, count: int) -> float:
    """How far its linear axes are outside their limits, in m."""
    return length(Vec(excess(block, count, 0), excess(block, count, 1), excess(block, count, 2)))


@inline
def _linearize_linear(
    block: JointBlock, count: int, frame: Quat, at_a: DeltaPose, at_b: DeltaPose, a: Velocity, b: Velocity, h: float
) -> None:
    """Rows 0 to 2: C = gap · axis, along the world's axes if all three are locked, else along A's or the gap."""
    pose = block.pose
    swing_a, swing_b = swing(at_a.turn, pose.arm_a), swing(at_b.turn, pose.arm_b)
    gap = pose.gap + (at_b.offset - at_a.offset) + (swing_b - swing_a)
    arm_a, arm_b = pose.arm_a + swing_a, pose.arm_b + swing_b
    tangent_a, tangent_b = cross(a.angular, arm_a), cross(b.angular, arm_b)
    curvature = cross(b.angular, tangent_b) - cross(a.angular, tangent_a)  # the gap's centripetal acceleration
    axes, lever, centripetal = splat(matrix(IDENTITY)), arm_a, splat(0.0)
    if count > TWIST:
        separating = b.linear - a.linear + tangent_b - tangent_a
        slides = block.axes[0].locked * block.axes[1].locked * block.axes[2].locked <= 0.0
        is_radial, distance = pose.is_radial > 0.0, length(gap)
        axes = where(slides, matrix(frame), axes)
        axes = Mat(where(is_radial & (distance > TINY), gap / distance, axes.x), axes.y, axes.z)
        follows_a = slides & (pose.is_radial <= 0.0)  # the axes turn with A
        lever = where(follows_a, arm_a + gap, arm_a)
        curvature += where(follows_a, cross(a.angular, cross(a.angular, gap) - separating * 2.0), ZERO)
        sideways = length_squared(cross(separating, axes.x))
        centripetal = where(is_radial, sideways * reciprocal(maximum(distance, sqrt(sideways) * h)), 0.0)
    for i in range(TWIST):
        row, axis = block.rows[i], axes.x if i == 0 else axes.y if i == 1 else axes.z
        row.linear, row.angular_a, row.angular_b = axis, cross(lever, axis), cross(arm_b, axis)
        row.value, row.curvature = dot(gap, axis), (0.5 * h) * (dot(curvature, axis) + centripetal)


@inline
def _factor_mass(block: JointBlock, count: int) -> None:
    """Form K = J M⁻¹ Jᵀ and apply the sweep operator to the locked axes L, leaving the free ones F.

    That leaves -K_LL⁻¹ among the locked, K_LL⁻¹ K_LF between the two, and among the free the Schur complement: their
    inverse effective mass while the locks hold. So a motor on a long arm meets the arm's true inertia.
    """
    rows, a, b = block.rows, block.inverse_mass_a, block.inverse_mass_b
    for i in range(count):
        linear = (a.linear + b.linear) * rows[i].linear
        angular_a, angular_b = a.angular * rows[i].angular_a, b.angular * rows[i].angular_b
        for j in range(i + 1):
            row = rows[j]
            coupling = dot(linear, row.linear) + dot(angular_a, row.angular_a) + dot(angular_b, row.angular_b)
            rows[i].masses[j] = rows[j].masses[i] = coupling
        rows[i].inverse_mass = rows[i].masses[i]
    turning = largest_row(a.angular) + largest_row(b.angular)
    moving = dot(a.linear + b.linear, ONES) + turning * block.pose.length * block.pose.length * REDUNDANT_PIVOT
    for k in range(count):
        least = REDUNDANT_PIVOT * maximum(rows[k].inverse_mass, REDUNDANT_PIVOT * (moving if k < TWIST else turning))
        locked = is_locked(block, count, k)
        is_needed = (a.locked_axes + b.locked_axes <= 0.0) | (rows[k].masses[k] > least)
        pivot = where(locked & is_needed, reciprocal(maximum(rows[k].masses[k], MIN_PIVOT * rows[k].inverse_mass)), 0.0)
        for i in range(count):
            for j in range(i + 1):
                if i != k and j != k:
                    swept = rows[i].masses[j] - rows[k].masses[i] * pivot * rows[k].masses[j]
                    rows[i].masses[j] = rows[j].masses[i] = swept
        for i in range(count):
            swept = where(locked, -pivot if i == k else rows[k].masses[i] * pivot, rows[k].masses[i])
            rows[k].masses[i] = rows[i].masses[k] = swept


@inline
def linearize(
    block: JointBlock, count: int, at_a: DeltaPose, at_b: DeltaPose, a: Velocity, b: Velocity, h: float
) -> None:
    frame_a = at_a.turn * block.pose.frame_a
    _linearize_linear(block, count, frame_a, at_a, at_b, a, b, h)
    if count > TWIST:
        block.frame = frame_a
        linearize_angular(block, frame_a, at_b.turn * block.pose.frame_b, a, b, h)
    _factor_mass(block, count)
