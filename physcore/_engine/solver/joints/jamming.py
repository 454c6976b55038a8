"""A joint in a jam: it gives way at the bound from `solver/jams.py`, or its motor pushes and gets nowhere."""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.intrinsics import bits, gather, part
from ...runtime.maths import HUGE, clamp, inverse, largest_row, length, maximum, minimum, reciprocal, splat, where
from ...runtime.vectors import ZERO, Sym
from ...state import AXES, GENERAL_JOINT, TWIST, BlockIndices, BodyForces, JointBlock, State, Velocity
from .drives import free_inverse_mass, motor_speed, servo_rate
from .jacobians import speed, total_impulse

MAX_COMPLIANCE = 1e6
SEIZING = 0.5  # of the spin between its bodies, that a joint takes out in a substep while it gives way
STRAINING = 0.9  # of a motor's force
STALLED = 0.2  # of its speed, and of a radian or a length each second
MIN_GAIN = 1e-3  # of those each second, in a second: with more it is getting under way
RECOVERY = 0.4  # of a pass's time, that is taken off when it is not in one


@inline
def give_way(block: JointBlock, count: int) -> None:
    """The sweeps' warm start is cut back to the bound, and a system's rows soften until they meet it."""
    linear, angular = total_impulse(block, count)
    overload = maximum(
        length(linear) * reciprocal(block.max_impulse), length(angular) * reciprocal(block.max_angular_impulse)
    )
    block.load.compliance = clamp((1.0 + block.load.compliance) * overload - 1.0, 0.0, MAX_COMPLIANCE)
    for i in range(count if bits(overload > 1.0) else 0):
        row, parts = block.rows[i], block.axis_impulses[i]
        driving = parts.spring + parts.motor if count > TWIST else splat(0.0)
        row.impulse = where(overload > 1.0, driving + (row.impulse - driving) / overload, row.impulse)


@inline
def seize(block: JointBlock, a: Velocity, b: Velocity, free_a: Velocity, free_b: Velocity) -> None:
    """As a real pin would under such a load. Links would otherwise ring, and fly off when the jam cleared."""
    one, other = block.inverse_mass_a.angular, block.inverse_mass_b.angular
    least, none = 1e-4 * (largest_row(one) + largest_row(other)), splat(0.0)  # for a body with locked axes
    torque = inverse(one + other + Sym(least, least, least, none, none, none)) * (free_b.angular - free_a.angular)
    impulse = where((block.load.compliance > 0.0) & (length(torque) < HUGE), torque * SEIZING, ZERO)
    a.angular, free_a.angular = a.angular + one * impulse, free_a.angular + one * impulse
    b.angular, free_b.angular = b.angular - other * impulse, free_b.angular - other * impulse


@inline
def _undo_forces(velocity: Velocity, forces: BodyForces) -> None:
    velocity.linear, velocity.angular = velocity.linear - forces.linear_delta, velocity.angular - forces.angular_delta


@inline
def _is_stalled(state: State, block: JointBlock, indices: BlockIndices, i: int) -> bool:
    """Of a motor that strains. One that is held to the bound does so only in a jam."""
    row, unit, h = block.rows[i], block.pose.length if i < TWIST else splat(1.0), state.substep
    wanted = motor_speed(block.axes[i], row, free_inverse_mass(row, i), h, servo_rate(state))
    rate = speed(row, gather(state.velocities, indices.a), gather(state.velocities, indices.b))
    old_a, old_b = gather(state.free_velocities, indices.a), gather(state.free_velocities, indices.b)
    _undo_forces(old_a, gather(state.body_forces, indices.a))
    _undo_forces(old_b, gather(state.body_forces, indices.b))
    gain = rate - speed(row, old_a, old_b)
    is_steady = where(wanted > 0.0, gain, -gain) < unit * (MIN_GAIN * h)
    given = gather(part(state.joint_axes, i, len(state.joint_axes) - i), indices.first_row).motor_force
    return (given > block.axes[i].motor_force) | (is_steady & (abs(rate) < STALLED * minimum(abs(wanted), unit)))


@inline
def time_jam(state: State, block: JointBlock, indices: BlockIndices) -> None:
    is_jammed = block.load.compliance > 0.0
    for i in range(AXES if indices.form == GENERAL_JOINT else 0):
        most = block.axes[i].motor_force * state.substep
        is_straining = (most > 0.0) & (abs(block.axis_impulses[i].motor) > STRAINING * most)
        if bits(is_straining):
            is_jammed = is_jammed | (is_straining & _is_stalled(state, block, indices, i))
    change = where(is_jammed, splat(1.0), -RECOVERY) * state.timestep
    block.load.jam_time = clamp(block.load.jam_time + change, 0.0, 1.0)
