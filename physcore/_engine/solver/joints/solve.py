"""The sweeps over joint blocks.

Both sweeps of a substep use the Jacobians from its start, and aim for the velocity that keeps the joint closed at its
end, curvature included. That makes the method symplectic: a pendulum does not run down.
"""

from __future__ import annotations

from typing import NamedTuple

from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import bits, gather, scatter
from ...runtime.maths import HUGE, clamp, dot, maximum, minimum, reciprocal, splat, sqrt, where
from ...runtime.vectors import NO_INERTIA, ZERO
from ...state import (
    AXES,
    GENERAL_JOINT,
    TWIST,
    AxisForce,
    InverseMass,
    JointBlock,
    State,
    Velocity,
)
from ..constraints import inverse_inertia_at, soft_constraint, store_velocities
from .drives import (
    free_inverse_mass,
    hold_back,
    holds_back,
    motor_impulse,
    motor_speed,
    servo_rate,
    spring_impulse,
    winch_time,
)
from .jacobians import apply, apply_all, friction_jacobian, is_locked, linearize, opening, slip, speed
from .jamming import give_way, seize
from .prepare import omega_h

MAX_BIAS = 10.0  # lengths or radians a second: the fastest that an open joint closes


class Softness(NamedTuple):
    bias_rate: float  # 1/s, at which an error is undone
    impulse_scale: float
    h: float
    servo_rate: float
    closing_rate: float  # 1/s, for the part of an error that no load explains


@inline
def _apply_changes(block: JointBlock, count: int, a: Velocity, b: Velocity) -> None:
    linear = angular_a = angular_b = splat(ZERO)
    for i in range(count):
        row = block.rows[i]
        row.impulse += row.delta_impulse
        linear += row.linear * row.delta_impulse
        angular_a += row.angular_a * row.delta_impulse
        angular_b += row.angular_b * row.delta_impulse
    apply(block, a, b, linear, angular_a, angular_b)


@inline
def fastest_closing(block: JointBlock, axis: int) -> float:
    return block.pose.length * MAX_BIAS if axis < TWIST else block.pose.length * 0.0 + MAX_BIAS


@inline
def _bias(block: JointBlock, axis: int, error: float, soft: Softness) -> float:
    """bias_rate × error, capped: with many substeps the spring is so stiff that it would close a wide gap violently."""
    fastest, row = minimum(fastest_closing(block, axis), soft.closing_rate * abs(error)), block.rows[axis]
    fastest += abs(row.impulse) * row.inverse_mass * soft.impulse_scale / (1.0 - soft.impulse_scale)  # holds the load
    return clamp(soft.bias_rate * error, -fastest, fastest)


@inline
def _solve_locks(block: JointBlock, count: int, a: Velocity, b: Velocity, soft: Softness) -> None:
    """Block solve of the locked axes: Δλ = -(1 - impulse_scale) K⁻¹ (J v + bias) - impulse_scale λ."""
    rows = block.rows
    for i in range(count):
        rows[i].delta_impulse = where(is_locked(block, count, i), rows[i].impulse * -soft.impulse_scale, 0.0)
    for j in range(count):
        error = rows[j].value if count == TWIST else rows[j].value - block.axes[j].lower
        excess = (1.0 - soft.impulse_scale) * (speed(rows[j], a, b) + _bias(block, j, error, soft))
        excess = where(is_locked(block, count, j), excess, 0.0)
        for i in range(count):
            rows[i].delta_impulse += where(is_locked(block, count, i), rows[i].masses[j] * excess, 0.0)
    _apply_changes(block, count, a, b)


@inline
def _limit(block: JointBlock, axis: int, gap: float, old: float, rate: float, mass: float, soft: Softness) -> float:
    """The impulse of a limit that is `gap` away. As with a contact, a gap is speculative and an overshoot is soft."""
    softness = where(gap > 0.0, 0.0, soft.impulse_scale)
    bias = where(gap > 0.0, gap / soft.h, _bias(block, axis, gap, soft))
    return maximum((1.0 - softness) * (old - mass * (rate + minimum(bias, 1e18))), 0.0)


@inline
def _push_free_axis(block: JointBlock, i: int, change: float, a: Velocity, b: Velocity) -> None:
    """With the locked axes taking up whatever keeps them still."""
    for j in range(AXES):
        block.rows[j].delta_impulse = where(block.axes[j].locked > 0.0, -block.rows[j].masses[i] * change, 0.0)
    block.rows[i].delta_impulse = change
    _apply_changes(block, AXES, a, b)


@inline
def _solve_free_axis(block: JointBlock, i: int, parts: AxisForce, a: Velocity, b: Velocity, soft: Softness) -> None:
    """Spring, motor and limits in turn."""
    row, axis = block.rows[i], block.axes[i]
    is_free, rate = axis.locked <= 0.0, speed(row, a, b)
    inverse_mass = free_inverse_mass(row, i)
    hold = row.impulse - parts.spring - parts.motor

    spring = spring_impulse(axis, row, parts.spring, rate, inverse_mass, soft.h)
    rate += (spring - parts.spring) * inverse_mass
    shortfall = motor_speed(axis, row, inverse_mass, soft.h, soft.servo_rate) - rate
    motor = motor_impulse(axis, parts.motor, shortfall, inverse_mass, soft.h)
    rate += (motor - parts.motor) * inverse_mass
    below = _limit(block, i, row.value - axis.lower, hold, rate, reciprocal(inverse_mass), soft)
    above = _limit(block, i, axis.upper - row.value, -hold, -rate, reciprocal(inverse_mass), soft)
    hold = where(axis.lower > -HUGE, below, 0.0) - where(axis.upper < HUGE, above, 0.0)

    parts.spring, parts.motor = where(is_free, spring, 0.0), where(is_free, motor, 0.0)
    _push_free_axis(block, i, where(is_free, spring + motor + hold - row.impulse, 0.0), a, b)


@inline
def _keep_within_limits(block: JointBlock, i: int, a: Velocity, b: Velocity) -> None:
    """In depenetration, where the velocities are displacements."""
    row, axis, mass = block.rows[i], block.axes[i], reciprocal(free_inverse_mass(block.rows[i], i))
    moved, is_free = speed(row, a, b), (axis.locked <= 0.0) & (block.pose.break_force > 0.0)
    below = maximum(row.impulse - mass * (moved + clamp(row.value - axis.lower, 0.0, 1e9)), 0.0)
    above = minimum(row.impulse - mass * (moved - clamp(axis.upper - row.value, 0.0, 1e9)), 0.0)
    _push_free_axis(block, i, where(is_free, below + above - row.impulse, 0.0), a, b)


@inline
def _solve_friction(block: JointBlock, first: int, a: Velocity, b: Velocity, h: float) -> None:
    """Of the three linear or the three angular axes, as one vector: a step down its slip, and back into its ball."""
    parts, mobility, limit, squares = block.axis_impulses, splat(0.0), splat(0.0), splat(0.0)
    for i in range(first, first + TWIST):
        along, on_a, on_b = friction_jacobian(block, i)
        at_a, at_b = block.inverse_mass_a, block.inverse_mass_b
        own = dot(along, (at_a.linear + at_b.linear) * along) + dot(on_a, at_a.angular * on_a)
        mobility += where(block.axes[i].friction > 0.0, own + dot(on_b, at_b.angular * on_b), 0.0)
        block.rows[i].delta_impulse = where(block.axes[i].friction > 0.0, -slip(block, i, a, b), 0.0)
        limit = maximum(limit, block.axes[i].friction * h)
    for i in range(first, first + TWIST):
        block.rows[i].delta_impulse = parts[i].friction + block.rows[i].delta_impulse * reciprocal(mobility)
        squares += block.rows[i].delta_impulse * block.rows[i].delta_impulse
    for i in range(first, first + TWIST):
        along, on_a, on_b = friction_jacobian(block, i)
        wanted = block.rows[i].delta_impulse * minimum(limit * reciprocal(sqrt(squares)), 1.0)
        change = (wanted - parts[i].friction) * block.pose.is_swept
        apply(block, a, b, along * change, on_a * change, on_b * change)
        parts[i].friction += change


@inline
def _disconnect(inverse_mass: InverseMass, is_broken: bool) -> None:
    inverse_mass.linear = where(is_broken, ZERO, inverse_mass.linear)
    inverse_mass.angular = where(is_broken, NO_INERTIA, inverse_mass.angular)


@inline
def _relinearize(state: State, block: JointBlock, count: int, index: int) -> None:
    """The velocities hold the last substep's impulses already, along its Jacobians. Move them to the new ones."""
    indices, h = state.joint_layout.indices[index], 0.0 if state.is_depenetrating else state.substep
    a, b = gather(state.velocities, indices.a), gather(state.velocities, indices.b)
    old_a, old_b = gather(state.free_velocities, indices.a), gather(state.free_velocities, indices.b)
    if not (state.is_full_warm_start or state.is_depenetrating):
        apply_all(block, count, a, b, splat(-1.0))
    delta_a, delta_b = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b)
    if bits(block.inverse_mass_a.rotates + block.inverse_mass_b.rotates > 0.0):
        block.inverse_mass_a.angular = inverse_inertia_at(gather(state.inverse_masses, indices.a), delta_a.turn)
        block.inverse_mass_b.angular = inverse_inertia_at(gather(state.inverse_masses, indices.b), delta_b.turn)
    if bits(block.load.is_broken > 0.0):
        _disconnect(block.inverse_mass_a, block.load.is_broken > 0.0)
        _disconnect(block.inverse_mass_b, block.load.is_broken > 0.0)
    linearize(block, count, delta_a, delta_b, old_a, old_b, h)
    if count > TWIST and not state.is_depenetrating:
        block.rows[0].value -= block.pose.winch_speed * winch_time(state)
        block.rows[0].curvature -= block.pose.winch_speed
    if not state.is_depenetrating:
        give_way(block, count)
        if bits(block.load.compliance > 0.0):
            seize(block, a, b, old_a, old_b)
            scatter(state.free_velocities, indices.a, old_a, state.first_dynamic_slot)
            scatter(state.free_velocities, indices.b, old_b, state.first_dynamic_slot)
    if state.is_first_substep:
        block.opening = opening(block, count)
    if state.is_depenetrating:
        for i in range(count):
            block.rows[i].impulse = splat(0.0)
    else:
        apply_all(block, count, a, b, splat(1.0))
    for i in range(count if count > TWIST and not state.is_depenetrating else 0):
        if bits(holds_back(block.axes[i])):
            row = block.rows[i]
            hold_back(block.axes[i], row, block.axis_impulses[i].spring, speed(row, a, b), free_inverse_mass(row, i), h)
    store_velocities(state, indices, a, b)


@kernel
def linearize_joints(state: State, begin: int, end: int, worker: int) -> None:
    """Find the Jacobians and effective masses at the present poses, and warm start along them."""
    for index in range(begin, end):
        if state.joint_layout.indices[index].form == GENERAL_JOINT:
            _relinearize(state, state.joint_blocks[index], AXES, index)
        else:
            _relinearize(state, state.joint_blocks[index], TWIST, index)


@inline
def _unhurried(state: State) -> float:
    """What takes a rate back to the lowest level's, so that a rise in level does not snap a strained net shut."""
    return 1.0 if state.is_depenetrating else state.substep * state.tuning.substeps / state.whole_step


@inline
def _solve(state: State, begin: int, end: int, is_biased: bool) -> None:
    for index in range(begin, end):
        block, indices = state.joint_blocks[index], state.joint_layout.indices[index]
        a, b = gather(state.velocities, indices.a), gather(state.velocities, indices.b)
        soft = Softness(splat(0.0), splat(0.0), state.substep, servo_rate(state), splat(0.0))
        if is_biased:
            bias_rate, impulse_scale = soft_constraint(omega_h(state, block), state.tuning.joint_damping, state.substep)
            impulse_scale = where(bias_rate > 0.0, impulse_scale, 0.0)
            soft = Softness(bias_rate, impulse_scale, state.substep, soft.servo_rate, bias_rate * _unhurried(state))
        if indices.form == GENERAL_JOINT:
            for first in range(0, 0 if state.is_depenetrating else AXES, TWIST):
                friction = block.axes[first].friction + block.axes[first + 1].friction + block.axes[first + 2].friction
                if bits(friction * block.pose.is_swept > 0.0):
                    _solve_friction(block, first, a, b, state.substep)
            _solve_locks(block, AXES, a, b, soft)
            for i in range(AXES):
                axis = block.axes[i]
                is_driven = axis.stiffness + axis.damping + axis.motor_force > 0.0
                is_limited = (axis.lower > -HUGE) | (axis.upper < HUGE)
                if state.is_depenetrating:
                    if bits((axis.locked <= 0.0) & is_limited):
                        _keep_within_limits(block, i, a, b)
                elif bits((axis.locked <= 0.0) & (is_driven | is_limited) & (block.pose.break_force > 0.0)):
                    _solve_free_axis(block, i, block.axis_impulses[i], a, b, soft)
        else:
            _solve_locks(block, TWIST, a, b, soft)
        store_velocities(state, indices, a, b)


@kernel
def solve_joints_biased(state: State, begin: int, end: int, worker: int) -> None:
    """Before positions move: each joint's error is a `soft_constraint`."""
    _solve(state, begin, end, True)


@kernel
def relax_joints(state: State, begin: int, end: int, worker: int) -> None:
    """After positions move: solve rigidly, with no bias."""
    _solve(state, begin, end, False)
