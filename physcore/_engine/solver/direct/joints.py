"""A joint's rows, as in `joints/solve.py`. The linear ones come first; each three go locks, free axes, friction."""

from __future__ import annotations

from math import inf, pi

from ...runtime.decorators import inline, routine
from ...runtime.intrinsics import lane_of
from ...runtime.maths import HUGE, clamp, sqrt
from ...runtime.records import WIDTH
from ...state import AXES, GENERAL_JOINT, TWIST, JointAxis, JointBlock, State, System, SystemLink, SystemRow
from ..constraints import soft_constraint
from ..joints.breaking import bearable_impulse
from ..joints.drives import free_inverse_mass, motor_speed, servo_rate, spring_damping, spring_pull
from ..joints.jacobians import friction_jacobian, slip, speed
from ..joints.solve import fastest_closing
from .rows import add_row, aim, end_friction, end_group, friction_stiffness, known_velocities, last_speed, row_stiffness

CLOSING = 0.125  # of the sweeps' rate, so that a door on misaligned hinges is about as free as they would leave it
STIFFNESS = 32.0  # system masses; stiffer, redundant joints would turn float32's rounding into loads
MISFIT_SHARE, MAX_MISFIT = 0.1, 0.5  # of the fastest that a joint opens or closes; rad/s or lengths a second


@inline
def _joint_of(state: State, link: SystemLink) -> tuple[JointBlock, int]:
    """Its lane of a block, and its number of axes: none once it has broken."""
    index, lane = divmod(state.joints[link.constraint].lane, WIDTH)
    block = lane_of(state.joint_blocks[index], lane)
    count = AXES if state.joint_layout.indices[index].form == GENERAL_JOINT else TWIST
    return block, 0 if block.load.is_broken > 0.0 else count


@inline
def joint_stiffness(system: System, is_angular: bool) -> float:
    """It grows with the number of bodies, since that many joints may be in series."""
    return row_stiffness(system, STIFFNESS * system.node_count, is_angular)


@inline
def _is_locked(block: JointBlock, count: int, i: int) -> bool:
    return count == TWIST or block.axes[i].locked > 0.0


@inline
def _lock_error(block: JointBlock, count: int, i: int) -> float:
    return block.rows[i].value - (block.axes[i].lower if count == AXES else 0.0)


@inline
def _has_spring(axis: JointAxis) -> bool:
    return axis.stiffness + axis.damping > 0.0


@routine
def _add_axis(state: State, system: System, link: SystemLink, block: JointBlock, i: int) -> SystemRow:
    index, lane = divmod(state.joints[link.constraint].lane, WIDTH)
    indices, known, row = state.joint_layout.indices[index], known_velocities(state, system), block.rows[i]
    rate = speed(row, known[indices.a[lane]], known[indices.b[lane]])
    return add_row(state, system, link, row.linear, row.angular_a, row.angular_b, rate)


@inline
def closing_rate(state: State) -> float:
    """Of an error, in 1/s. Relaxing takes all of the bias back, so a rise in level gives no jolt."""
    rate, _ = soft_constraint(2.0 * pi * state.tuning.joint_frequency, state.tuning.joint_damping, state.substep)
    return 0.0 if state.is_relaxing else CLOSING * rate


@inline
def _closing(state: State, block: JointBlock, i: int, error: float) -> float:
    return clamp(closing_rate(state) * error, -fastest_closing(block, i), fastest_closing(block, i))


@routine
def misfit_of(state: State, link: SystemLink) -> float:
    """Linearized, the rows round a strained loop contradict each other. Stiff ones would make huge loads of that."""
    (block, count), fastest = _joint_of(state, link), 0.0
    index, lane = divmod(state.joints[link.constraint].lane, WIDTH)
    a, b = state.joint_layout.indices[index].a[lane], state.joint_layout.indices[index].b[lane]
    for i in range(count):
        if _is_locked(block, count, i):
            row = block.rows[i]
            rate = abs(last_speed(state, a, b, row.linear, row.angular_a, row.angular_b))
            rate += abs(_closing(state, block, i, _lock_error(block, count, i)))
            fastest = max(fastest, rate / (block.pose.length if i < TWIST else 1.0))
    return min(MISFIT_SHARE * fastest, MAX_MISFIT)


@inline
def _add_locks(state: State, system: System, link: SystemLink, block: JointBlock, count: int, first: int) -> None:
    """They bear no more than breaks the joint, so that of several in a row only the weakest does."""
    locks = 0
    for i in range(first, first + TWIST):
        if _is_locked(block, count, i):
            impulse, locks = block.rows[i].impulse, locks + 1
            bias = _closing(state, block, i, _lock_error(block, count, i))
            aim(_add_axis(state, system, link, block, i), impulse, impulse * state.is_relaxing, bias)
    limit = bearable_impulse(state, block, first == TWIST)
    stiffness = joint_stiffness(system, first == TWIST)
    if system.misfit > 0.0:  # no misfit may break it
        strength = block.pose.break_torque if first == TWIST else block.pose.break_force / block.pose.length
        stiffness = min(stiffness, strength * state.substep / system.misfit)
    end_group(state, system, locks, stiffness / (1.0 + block.load.compliance), -limit, limit)


@inline
def _add_free_axis(state: State, system: System, link: SystemLink, block: JointBlock, i: int) -> None:
    row, axis, parts, h = block.rows[i], block.axes[i], block.axis_impulses[i], state.substep
    stiffness, inverse_mass = joint_stiffness(system, i >= TWIST), free_inverse_mass(row, i)
    if _has_spring(axis):
        damping = max(spring_damping(axis, inverse_mass, h), 1e-30)
        aim(_add_axis(state, system, link, block, i), parts.spring, 0.0, spring_pull(axis, row, h) / damping)
        end_group(state, system, 1, damping, axis.min_spring_force * h, axis.max_spring_force * h)
    if axis.motor_force > 0.0:
        bias = -motor_speed(axis, row, inverse_mass, h, servo_rate(state))
        aim(_add_axis(state, system, link, block, i), parts.motor, parts.motor, bias)
        end_group(state, system, 1, stiffness, -axis.motor_force * h, axis.motor_force * h)
    for side in range(2):
        sign, limit = (-1.0, axis.upper) if side else (1.0, axis.lower)
        if abs(limit) < HUGE:
            error, hold = row.value - limit, sign * max(sign * (row.impulse - parts.spring - parts.motor), 0.0)
            bias = error / h if sign * error > 0.0 else _closing(state, block, i, error)
            aim(_add_axis(state, system, link, block, i), hold, hold * state.is_relaxing, bias)
            end_group(
                state, system, 1, stiffness / (1.0 + block.load.compliance), -inf if side else 0.0, 0.0 if side else inf
            )


@routine
def _add_friction(state: State, system: System, link: SystemLink, block: JointBlock, first: int) -> None:
    index, lane = divmod(state.joints[link.constraint].lane, WIDTH)
    indices, known = state.joint_layout.indices[index], known_velocities(state, system)
    a, b, stiffness = indices.a[lane], indices.b[lane], friction_stiffness(system, first == TWIST)
    count, limit, squares = 0, 0.0, 0.0
    for i in range(first, first + TWIST):
        if block.axes[i].friction > 0.0:
            (along, on_a, on_b), impulse = friction_jacobian(block, i), block.axis_impulses[i].friction
            aim(
                add_row(state, system, link, along, on_a, on_b, slip(block, i, known[a], known[b])),
                impulse,
                impulse,
                0.0,
            )
            squares += (impulse - stiffness * last_speed(state, a, b, along, on_a, on_b)) ** 2
            count, limit = count + 1, block.axes[i].friction * state.substep
    if count:
        end_friction(state, system, count, stiffness, limit, sqrt(squares))


@inline
def add_joint(state: State, system: System, link: SystemLink) -> None:
    block, count = _joint_of(state, link)
    for first in range(0, count, TWIST):
        _add_locks(state, system, link, block, count, first)
        for i in range(first, first + TWIST):
            if not _is_locked(block, count, i):
                _add_free_axis(state, system, link, block, i)
        if count > TWIST:
            _add_friction(state, system, link, block, first)


@inline
def _store_free_axis(state: State, block: JointBlock, i: int, row: int) -> int:
    """From that row on. Returns the next."""
    axis, parts, rows, total = block.axes[i], block.axis_impulses[i], state.system_rows, 0.0
    has_spring, has_motor = _has_spring(axis), axis.motor_force > 0.0
    parts.spring = rows[row].impulse if has_spring else 0.0
    parts.motor = rows[row + has_spring].impulse if has_motor else 0.0
    end = row + has_spring + has_motor + (abs(axis.lower) < HUGE) + (abs(axis.upper) < HUGE)
    for k in range(row, end):
        total += rows[k].impulse
    block.rows[i].impulse = total
    return end


@inline
def store_joint(state: State, link: SystemLink) -> None:
    (block, count), row = _joint_of(state, link), link.first_row
    for first in range(0, count, TWIST):
        for i in range(first, first + TWIST):
            if _is_locked(block, count, i):
                block.rows[i].impulse, row = state.system_rows[row].impulse, row + 1
        for i in range(first, first + TWIST):
            if not _is_locked(block, count, i):
                row = _store_free_axis(state, block, i, row)
        for i in range(first, first + TWIST * (count > TWIST)):
            if block.axes[i].friction > 0.0:
                block.axis_impulses[i].friction, row = state.system_rows[row].impulse, row + 1
