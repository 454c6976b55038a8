"""A joint breaks when its load, averaged over `break_time`, passes its strength."""

from __future__ import annotations

from math import inf

from ...runtime.decorators import inline, kernel
from ...runtime.elementary import expm1
from ...runtime.intrinsics import bits, gather
from ...runtime.maths import HUGE, clamp, length, maximum, minimum, reciprocal, splat, where
from ...state import AXES, GENERAL_JOINT, TWIST, JointBlock, State, Velocity
from ..constraints import store_velocities
from .jacobians import apply_all, speed, total_impulse

OVERLOAD = 1.02  # of its strength: the most that a system lets a joint bear. Within 1% of that, it is taken to.


@inline
def _memory(state: State) -> float:
    """The share of the mean load that outlasts a substep."""
    return 1.0 + expm1(-state.substep / state.tuning.break_time)


@inline
def is_breakable(block: JointBlock) -> bool:
    return (minimum(block.pose.break_force, block.pose.break_torque) < HUGE) & (block.pose.break_force > 0.0)


@inline
def bearable_impulse(state: State, block: JointBlock, is_angular: bool) -> float:
    """For one lane, in this substep."""
    strength = block.pose.break_torque if is_angular else block.pose.break_force
    memory, mean = _memory(state), block.load.mean_torque if is_angular else block.load.mean_force
    if not length(mean) <= strength < HUGE:  # one that has been weakened breaks under the load that it had
        return inf
    return (OVERLOAD * strength - memory * length(mean)) * state.substep / (1.0 - memory)


@inline
def _work(block: JointBlock, count: int, a: Velocity, b: Velocity) -> float:
    """λ · J v"""
    work = splat(0.0)
    for i in range(count):
        work += block.rows[i].impulse * speed(block.rows[i], a, b)
    return work


@inline
def _take_back(block: JointBlock, count: int, a: Velocity, b: Velocity, excess: float, free_work: float) -> None:
    """That share of its impulse, but only until its bodies part as they would have without it.

    The rest came through other constraints. Given to a light body between heavy loads, it would shoot that out.
    """
    work = _work(block, count, a, b)
    apply_all(block, count, a, b, -excess)
    kept = 1.0 - clamp((work - free_work) * reciprocal(work - _work(block, count, a, b)), 0.0, 1.0)
    apply_all(block, count, a, b, excess * kept)
    for i in range(count):
        block.rows[i].impulse *= 1.0 - excess * (1.0 - kept)


@inline
def _test_breaking(state: State, index: int, count: int) -> None:
    """A joint that breaks passes on only the impulse that it could bear."""
    block, indices, h, memory = (
        state.joint_blocks[index],
        state.joint_layout.indices[index],
        state.substep,
        _memory(state),
    )
    load, pose = block.load, block.pose
    linear, angular = total_impulse(block, count)
    old_force, old_torque = load.mean_force * memory, load.mean_torque * memory
    force, torque = old_force + linear * ((1.0 - memory) / h), old_torque + angular * ((1.0 - memory) / h)
    by_force = (pose.break_force - length(old_force)) / (length(force) - length(old_force))
    by_torque = (pose.break_torque - length(old_torque)) / (length(torque) - length(old_torque))
    share = minimum(
        where(length(force) > pose.break_force, maximum(by_force, 0.0), 2.0),
        where(length(torque) > pose.break_torque, maximum(by_torque, 0.0), 2.0),
    )
    is_intact = load.is_broken <= 0.0
    load.mean_force = where(is_intact, force, load.mean_force)
    load.mean_torque = where(is_intact, torque, load.mean_torque)
    breaks = is_intact & (share < 2.0)
    if bits(breaks):
        a, b = gather(state.velocities, indices.a), gather(state.velocities, indices.b)
        free_a, free_b = gather(state.free_velocities, indices.a), gather(state.free_velocities, indices.b)
        _take_back(block, count, a, b, where(breaks, 1.0 - share, 0.0), _work(block, count, free_a, free_b))
        store_velocities(state, indices, a, b)
        for i in range(count):
            block.axis_impulses[i].friction *= where(breaks, 0.0, 1.0)
        load.is_broken = where(breaks, 1.0, load.is_broken)


@kernel
def break_overloaded(state: State, begin: int, end: int, worker: int) -> None:
    """At the end of a substep."""
    for index in range(begin, end):
        if bits(is_breakable(state.joint_blocks[index])):
            _test_breaking(state, index, AXES if state.joint_layout.indices[index].form == GENERAL_JOINT else TWIST)
