"""Filling joint blocks, and saving their forces for the next step."""

from __future__ import annotations

from math import pi

from ...graph.chunks import offset_in_chunk
from ...graph.joints import solved_end
from ...graph.systems import system_of
from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import bits, gather, part, scatter
from ...runtime.maths import HUGE, length, maximum, minimum, reciprocal, rotate, splat, sqrt, where
from ...runtime.records import WIDTH
from ...runtime.vectors import IDENTITY, ZERO, Quat, Vec
from ...state import AXES, GENERAL_JOINT, NONE, TWIST, Joint, JointBlock, JointPose, State
from ..jams import JOINT_STRENGTH, max_jam_impulse
from .breaking import is_breakable
from .jacobians import excess, total_impulse
from .jamming import time_jam

MAX_SOLVER_LAG = 4.0  # the most error that a load explains, over the stretch of a converged spring


@inline
def _end(state: State, joint: Joint, side: int) -> tuple[Vec, Quat]:
    body = state.bodies[joint.bodies[side]]
    return (ZERO, IDENTITY) if joint.grounded[side] else (body.center, body.rotation)


@inline
def pose_joint(state: State, joint: Joint, pose: JointPose) -> None:
    """In float64, so that the gap is exact however far the joint is from the origin."""
    (center_a, rotation_a), (center_b, rotation_b) = _end(state, joint, 0), _end(state, joint, 1)
    arm_a, arm_b = rotate(rotation_a, joint.anchor_a), rotate(rotation_b, joint.anchor_b)
    pose.arm_a = ZERO if joint.grounded[0] else arm_a + offset_in_chunk(state, joint.bodies[0])
    pose.arm_b = ZERO if joint.grounded[1] else arm_b + offset_in_chunk(state, joint.bodies[1])
    pose.gap = (center_b - center_a) + (arm_b - arm_a)
    pose.frame_a, pose.frame_b = rotation_a * joint.frame_a, rotation_b * joint.frame_b
    pose.break_force, pose.break_torque = joint.break_force, joint.break_torque
    size = min(state.bodies[joint.bodies[0]].size, state.bodies[joint.bodies[1]].size)
    pose.length = max(size, length(pose.arm_a) + length(pose.arm_b) + joint.is_radial * length(pose.gap))
    pose.winch_speed = joint.winch_speed * (joint.winch_step == state.step)
    pose.is_radial, pose.has_cone, pose.angles = joint.is_radial, joint.has_cone, joint.angles


@kernel
def prepare_joints(state: State, begin: int, end: int, worker: int) -> None:
    """Gather each joint's pose, inverse masses and axes. The warm start is the last step's force × h."""
    poses, h = part(state.joint_poses, WIDTH * worker, WIDTH), state.substep
    for index in range(begin, end):
        block, indices = state.joint_blocks[index], state.joint_layout.indices[index]
        for lane in range(WIDTH):
            joint = state.joints[indices.constraint[lane]]
            pose_joint(state, joint, poses[lane])
            poses[lane].is_swept = indices.constraint[lane] > 0 and system_of(state, solved_end(state, joint)) == NONE
        block.pose, block.load = gather(poses, 0), gather(state.joint_loads, indices.constraint)
        block.inverse_mass_a = gather(state.inverse_masses, indices.a)
        block.inverse_mass_b = gather(state.inverse_masses, indices.b)
        a, b = gather(state.body_forces, indices.a), gather(state.body_forces, indices.b)
        extent = maximum(maximum(a.island_extent, b.island_extent), block.pose.length)
        last = maximum(length(block.load.force), length(block.load.torque) / extent)
        block.max_impulse = max_jam_impulse(state, a, b, JOINT_STRENGTH, last)
        block.max_angular_impulse = block.max_impulse * extent
        if bits(is_breakable(block)) and not state.any_breakable:
            state.any_breakable = True
        if indices.form == GENERAL_JOINT:
            block.frame, block.transmitted, block.transmitted_angular = block.pose.frame_a, splat(ZERO), splat(ZERO)
            for i in range(AXES):
                rows = len(state.joint_axes) - i
                block.axes[i] = gather(part(state.joint_axes, i, rows), indices.first_row)
                force, parts = gather(part(state.axis_forces, i, rows), indices.first_row), block.axis_impulses[i]
                parts.hold, parts.spring, parts.motor = force.hold * h, force.spring * h, force.motor * h
                parts.friction, axis, lever = force.friction * h, block.axes[i], splat(1.0) if i < TWIST else extent
                share = block.load.stall_share
                stall = max_jam_impulse(state, a, b, 1.0, abs(force.motor) * reciprocal(lever * share)) * share / h
                axis.motor_force = where(
                    share > 0.0, minimum(axis.motor_force, (stall + block.load.rotor_force) * lever), 0.0
                )
                block.rows[i].impulse = parts.hold + parts.spring + parts.motor
        else:
            impulse = block.load.force * h
            block.rows[0].impulse, block.rows[1].impulse, block.rows[2].impulse = impulse.x, impulse.y, impulse.z


@inline
def omega_h(state: State, block: JointBlock) -> float:
    """Of the spring that closes each joint."""
    stiffness = maximum(block.inverse_mass_a.joint_stiffness, block.inverse_mass_b.joint_stiffness)
    return stiffness * (2.0 * pi * state.tuning.joint_frequency)


@inline
def _error(block: JointBlock, form: int, first: int, compliance: float) -> float:
    """How far their load has pulled three axes outside their limits. An open joint that is closing has no load."""
    squares = splat(0.0)
    for i in range(first, first + TWIST if form == GENERAL_JOINT else TWIST):
        explained = MAX_SOLVER_LAG * compliance * abs(block.rows[i].impulse) * block.rows[i].inverse_mass
        error = minimum(abs(excess(block, AXES if form == GENERAL_JOINT else TWIST, i)), explained)
        squares += error * error
    return sqrt(squares)


@kernel
def store_joints(state: State, begin: int, end: int, worker: int) -> None:
    """Keep each impulse / h as a force for the next warm start, and the errors that choose the substeps."""
    per_second = 1.0 / state.substep
    for index in range(begin, end):
        block, indices = state.joint_blocks[index], state.joint_layout.indices[index]
        load, compliance = block.load, state.substep * reciprocal(omega_h(state, block) * omega_h(state, block))
        force, torque = total_impulse(block, AXES if indices.form == GENERAL_JOINT else TWIST)
        is_finite = length(force) + length(torque) < HUGE  # an overflow must not outlive the step
        load.force = where(is_finite, force * per_second, ZERO)
        load.torque = where(is_finite, torque * per_second, ZERO)
        gap, bend = _error(block, indices.form, 0, compliance), _error(block, indices.form, TWIST, compliance)
        load.gap, load.bend = where(is_finite, gap / block.pose.length, 0.0), where(is_finite, bend, 0.0)
        load.age += 1.0
        time_jam(state, block, indices)
        scatter(state.joint_loads, indices.constraint, load, 1)
        if bits(load.is_broken > 0.0):
            state.any_joint_broke = True
        for i in range(AXES if indices.form == GENERAL_JOINT else 0):
            parts = block.axis_impulses[i]
            parts.hold = where(is_finite, (block.rows[i].impulse - parts.spring - parts.motor) * per_second, splat(0.0))
            parts.spring = where(is_finite, parts.spring * per_second, 0.0)
            parts.motor = where(is_finite, parts.motor * per_second, 0.0)
            parts.friction = where(is_finite, parts.friction * per_second, 0.0)
            scatter(part(state.axis_forces, i, len(state.axis_forces) - i), indices.first_row, parts, AXES)
