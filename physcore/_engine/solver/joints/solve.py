"""The sweeps over joint blocks.

Both sweeps of a substep use the directions from its start, and aim for the velocity that keeps the joint
closed at its end, curvature included. That makes the method symplectic: a pendulum does not run down.
"""

from __future__ import annotations

from math import expm1, pi
from typing import NamedTuple

from ...runtime.jit import inline, kernel
from ...runtime.lanes import bits, gather, scatter
from ...runtime.maths import HUGE, clamp, length, maximum, minimum, reciprocal, splat, sqrt, where
from ...runtime.vectors import NO_INERTIA, ZERO
from ...state import (
    AXES,
    GENERAL_JOINT,
    TWIST,
    AxisForce,
    InverseMass,
    JointAxis,
    JointBlock,
    JointRow,
    State,
    Velocity,
)
from ..integrate import mobility_now
from .jacobians import WORST_PIVOT, aim, apply, apply_all, carried, is_locked, speed

EXPLICIT = 0.25  # (omega h)^2 at which a spring is half implicit; a slower one loses next to no energy
RECOVERY = 10.0  # lengths or radians a second: the fastest that an open joint closes
BRAKING = 0.5  # the share of its force that a position motor plans to stop with


class Softness(NamedTuple):
    bias_rate: float  # 1/s, at which an error is undone
    impulse_scale: float
    h: float


@inline
def _apply_changes(block: JointBlock, count: int, a: Velocity, b: Velocity) -> None:
    linear = turn_a = turn_b = splat(ZERO)
    for i in range(count):
        row = block.rows[i]
        row.impulse += row.change
        linear += row.linear * row.change
        turn_a += row.turn_a * row.change
        turn_b += row.turn_b * row.change
    apply(block, a, b, linear, turn_a, turn_b)


@inline
def _recovery(block: JointBlock, axis: int, error: float, soft: Softness) -> float:
    """On a high rung the spring is so stiff that it would close a wide gap like a gun."""
    fastest = block.pose.length * RECOVERY if axis < TWIST else splat(RECOVERY)
    row = block.rows[axis]
    fastest += (
        abs(row.impulse) * row.inverse_mass * soft.impulse_scale / (1.0 - soft.impulse_scale)
    )  # what only holds the load
    return clamp(soft.bias_rate * error, -fastest, fastest)


@inline
def _solve_locks(block: JointBlock, count: int, a: Velocity, b: Velocity, soft: Softness) -> None:
    rows = block.rows
    for i in range(count):
        rows[i].change = where(is_locked(block, count, i), rows[i].impulse * -soft.impulse_scale, 0.0)
    for j in range(count):
        error = rows[j].value if count == TWIST else rows[j].value - block.axes[j].lower
        excess = where(
            is_locked(block, count, j),
            (1.0 - soft.impulse_scale) * (speed(rows[j], a, b) + _recovery(block, j, error, soft)),
            0.0,
        )
        for i in range(count):
            rows[i].change += where(is_locked(block, count, i), rows[i].masses[j] * excess, 0.0)
    _apply_changes(block, count, a, b)


@inline
def _spring(axis: JointAxis, row: JointRow, old: float, rate: float, mobility: float, h: float) -> float:
    swiftness = axis.stiffness * mobility * (h * h)
    drag = h * (axis.damping + h * axis.stiffness * swiftness / (swiftness + EXPLICIT))
    change = (-h * axis.stiffness * (row.value - axis.rest) - drag * rate - old) / (1.0 + drag * mobility)
    return minimum(old + change, axis.most_push)


@inline
def _motor(axis: JointAxis, row: JointRow, old: float, rate: float, mobility: float, h: float) -> float:
    ahead = axis.motor_target - row.value
    fastest = minimum(
        abs(axis.motor_speed), sqrt(2.0 * BRAKING * abs(ahead) * minimum(axis.motor_force * mobility, 1e18))
    )
    wanted = where(axis.is_servo > 0.0, clamp(ahead * (0.25 / h), -fastest, fastest), axis.motor_speed)
    wanted = clamp(wanted, minimum(axis.lower - row.value, 0.0) / h, maximum(axis.upper - row.value, 0.0) / h)
    return clamp(old + (wanted - rate) * reciprocal(mobility), -axis.motor_force * h, axis.motor_force * h)


@inline
def _stop(block: JointBlock, axis: int, room: float, old: float, rate: float, mass: float, soft: Softness) -> float:
    """The impulse of a limit that is `room` away. As with a contact, a gap may close and an overshoot is soft."""
    give = where(room > 0.0, 0.0, soft.impulse_scale)
    bias = where(room > 0.0, room / soft.h, _recovery(block, axis, room, soft))
    return maximum((1.0 - give) * (old - mass * (rate + minimum(bias, 1e18))), 0.0)


@inline
def _solve_free_axis(block: JointBlock, i: int, extra: AxisForce, a: Velocity, b: Velocity, soft: Softness) -> None:
    """Spring, motor and limits in turn, with the locked axes taking up whatever keeps them still."""
    row, axis = block.rows[i], block.axes[i]
    is_free, mobility, rate = (
        axis.locked <= 0.0,
        maximum(row.masses[i], WORST_PIVOT * row.inverse_mass),
        speed(row, a, b),
    )
    hold = row.impulse - extra.spring - extra.motor

    spring = _spring(axis, row, extra.spring, rate, mobility, soft.h)
    rate += (spring - extra.spring) * mobility
    motor = _motor(axis, row, extra.motor, rate, mobility, soft.h)
    rate += (motor - extra.motor) * mobility
    below = _stop(block, i, row.value - axis.lower, hold, rate, reciprocal(mobility), soft)
    above = _stop(block, i, axis.upper - row.value, -hold, -rate, reciprocal(mobility), soft)
    hold = where(axis.lower > -HUGE, below, 0.0) - where(axis.upper < HUGE, above, 0.0)

    change = where(is_free, spring + motor + hold - row.impulse, 0.0)
    extra.spring, extra.motor = where(is_free, spring, 0.0), where(is_free, motor, 0.0)
    for j in range(AXES):
        block.rows[j].change = where(block.axes[j].locked > 0.0, -block.rows[j].masses[i] * change, 0.0)
    row.change = change
    _apply_changes(block, AXES, a, b)


@inline
def _bear(block: JointBlock, count: int, a: Velocity, b: Velocity, h: float, memory: float) -> None:
    """Average the load over `break_time`. A joint that breaks passes on only the impulse that it could bear."""
    load, pose = block.load, block.pose
    linear, angular = carried(block, count)
    old_force, old_torque = load.mean_force * memory, load.mean_torque * memory
    force, torque = old_force + linear * ((1.0 - memory) / h), old_torque + angular * ((1.0 - memory) / h)
    by_force = (pose.break_force - length(old_force)) / (length(force) - length(old_force))
    by_torque = (pose.break_torque - length(old_torque)) / (length(torque) - length(old_torque))
    share = minimum(
        where(length(force) > pose.break_force, maximum(by_force, 0.0), 2.0),
        where(length(torque) > pose.break_torque, maximum(by_torque, 0.0), 2.0),
    )
    is_whole = load.snapped <= 0.0
    load.mean_force = where(is_whole, force, load.mean_force)
    load.mean_torque = where(is_whole, torque, load.mean_torque)
    snaps = is_whole & (share < 2.0)
    if bits(snaps):
        apply_all(block, count, a, b, where(snaps, share - 1.0, 0.0))
        for i in range(count):
            block.rows[i].impulse *= where(snaps, share, 1.0)
        load.snapped = where(snaps, 1.0, load.snapped)


@inline
def _let_go(mobility: InverseMass, is_broken: bool) -> None:
    mobility.linear = where(is_broken, ZERO, mobility.linear)
    mobility.angular = where(is_broken, NO_INERTIA, mobility.angular)


@inline
def _reaim(state: State, block: JointBlock, count: int, index: int) -> None:
    """The velocities hold the last substep's impulses already, along its directions. Turn them to the new ones."""
    seats, h = state.joint_layout.indices[index], 0.0 if state.is_depenetrating else state.substep
    a, b = gather(state.velocities, seats.a), gather(state.velocities, seats.b)
    old_a, old_b = gather(state.free_velocities, seats.a), gather(state.free_velocities, seats.b)
    if not (state.is_fresh_start or state.is_depenetrating):
        apply_all(block, count, a, b, splat(-1.0))
    at_a, at_b = gather(state.delta_poses, seats.a), gather(state.delta_poses, seats.b)
    if bits(block.inverse_mass_a.turns + block.inverse_mass_b.turns > 0.0):
        block.inverse_mass_a.angular = mobility_now(gather(state.inverse_masses, seats.a), at_a.turn)
        block.inverse_mass_b.angular = mobility_now(gather(state.inverse_masses, seats.b), at_b.turn)
    if bits(block.load.snapped > 0.0):
        _let_go(block.inverse_mass_a, block.load.snapped > 0.0)
        _let_go(block.inverse_mass_b, block.load.snapped > 0.0)
    aim(block, count, at_a, at_b, old_a, old_b, h)
    apply_all(block, count, a, b, splat(0.0 if state.is_depenetrating else 1.0))
    scatter(state.velocities, seats.a, a, state.first_dynamic_slot)
    scatter(state.velocities, seats.b, b, state.first_dynamic_slot)


@kernel
def linearize_joints(state: State, begin: int, end: int, worker: int) -> None:
    for index in range(begin, end):
        if state.joint_layout.indices[index].form == GENERAL_JOINT:
            _reaim(state, state.joint_blocks[index], AXES, index)
        else:
            _reaim(state, state.joint_blocks[index], TWIST, index)


@inline
def _solve(state: State, begin: int, end: int, soft: Softness, memory: float) -> None:
    """Breaking is tested if there is a `memory`: the share of the mean load that outlasts a substep."""
    for index in range(begin, end):
        block, seats = state.joint_blocks[index], state.joint_layout.indices[index]
        a, b = gather(state.velocities, seats.a), gather(state.velocities, seats.b)
        if seats.form == GENERAL_JOINT:
            _solve_locks(block, AXES, a, b, soft)
            for i in range(0 if state.is_depenetrating else AXES):
                axis = block.axes[i]
                is_driven = axis.stiffness + axis.damping + axis.motor_force > 0.0
                is_held = (axis.lower > -HUGE) | (axis.upper < HUGE)
                if bits((axis.locked <= 0.0) & (is_driven | is_held) & (block.pose.break_force > 0.0)):
                    _solve_free_axis(block, i, block.extras[i], a, b, soft)
        else:
            _solve_locks(block, TWIST, a, b, soft)
        is_brittle = minimum(block.pose.break_force, block.pose.break_torque) < HUGE
        if memory >= 0.0 and not state.is_depenetrating and bits(is_brittle & (block.pose.break_force > 0.0)):
            _bear(block, AXES if seats.form == GENERAL_JOINT else TWIST, a, b, soft.h, memory)
        scatter(state.velocities, seats.a, a, state.first_dynamic_slot)
        scatter(state.velocities, seats.b, b, state.first_dynamic_slot)


@kernel
def solve_joints_biased(state: State, begin: int, end: int, worker: int) -> None:
    phase = 2.0 * pi * state.tuning.joint_frequency  # omega h
    damped = 2.0 * state.tuning.joint_damping + phase
    _solve(
        state, begin, end, Softness(phase / (damped * state.substep), 1.0 / (1.0 + phase * damped), state.substep), -1.0
    )


@kernel
def relax_joints(state: State, begin: int, end: int, worker: int) -> None:
    _solve(state, begin, end, Softness(0.0, 0.0, state.substep), 1.0 + expm1(-state.substep / state.tuning.break_time))
