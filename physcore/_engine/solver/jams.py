"""Jams: where no motion satisfies every constraint, their forces would grow until something was shot out.

Only a kinematic body, a motor with no limit, or joints that contradict each other can do that. So those are bounded, by
far more than the island could otherwise need: a multiple of all its forces, and in a blow all its momentum.
Drives have the lower bound, so a motor stalls before a joint gives way.
"""

from __future__ import annotations

from math import inf

from ..bodies.motion import applied_force
from ..graph.chunks import is_glued
from ..graph.islands import is_solved
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import prefetch_bytes
from ..runtime.maths import HUGE, length, maximum, where
from ..state import AXES, GENERAL_JOINT, KINEMATIC, LOOKAHEAD, NONE, TWIST, Body, BodyForces, IslandStats, State
from .gear_trains import add_gear, is_geared, output_speed

DRIVE_FORCE = 100.0  # times the island's forces, which allows for levers
JOINT_STRENGTH = 10.0  # times that of a drive
WHIRL = 0.3  # of m v² / radius
SETTLED_JAM = 0.03  # s, after which that is left out, or the shaking of a jam would raise its own bound
IMPACT_MOMENTUM = 2.0  # times the island's, which one substep may always pass on
SERVO_TIME = 0.05  # s in which a servo with no speed is taken to want to arrive
RATING_MARGIN = 4.0  # times the greatest limit of a motor, and of a joint that can break
MAX_MOTOR_FORCE, MAX_BREAK_FORCE = 30.0, 1000.0  # times that of a drive; a greater limit stands for none
BODY_BYTES = Body.fields["path"].offset  # all that is read here
ROTOR_WEIGHTS, ROTOR_RATE = 3.0, 60.0  # how hard a geared motor can move its own body: in weights, and in 1/s


@inline
def _speed(state: State, index: int) -> float:
    """Of its fastest point, at most."""
    body = state.bodies[index]
    return length(body.linear_velocity) + length(body.angular_velocity) * body.radius


@inline
def _is_jammed(state: State, index: int) -> bool:
    edge = state.body_nodes[index].first_joint
    while edge != NONE and state.joint_loads[edge >> 1].jam_time < SETTLED_JAM:
        edge = state.joints[edge >> 1].next_edge[edge & 1]
    return edge != NONE


@inline
def _add_body(state: State, index: int, any_jam: bool) -> None:
    """Glue may take any force to break. Each may be driven by its size a second, so that joints close in space too."""
    body, node = state.bodies[index], state.body_nodes[index]
    stats = state.island_stats[node.island]
    if node.island == index:
        stats.force = stats.momentum = stats.mass = stats.extent = stats.drive_speed = 0.0
        stats.leverage, stats.motor_force, stats.break_force = 1.0, 0.0, 0.0
    speed = _speed(state, index)
    whirl = 0.0 if any_jam and _is_jammed(state, index) else WHIRL * body.mass * speed**2 / body.radius
    drag = body.mass * speed * (abs(body.linear_drag) + body.angular_drag)
    stats.force += inf if is_glued(node) else DRIVE_FORCE * (applied_force(body, node) + drag) + whirl
    stats.mass, stats.momentum = stats.mass + body.mass, stats.momentum + body.mass * speed
    stats.drive_speed = max(stats.drive_speed, node.size)
    stats.extent = max(stats.extent, length(body.center - state.bodies[node.island].center) + body.radius)


@inline
def _add_drive(state: State, stats: IslandStats, index: int, other: int) -> None:
    """A body that may be kinematic, where it touches or is joined to another."""
    if state.body_nodes[index].role == KINEMATIC:
        body = state.bodies[index]
        arm = min(length(state.bodies[other].center - body.center), body.radius) + state.bodies[other].radius
        speed = length(body.linear_velocity) + length(body.angular_velocity) * arm
        stats.drive_speed = max(stats.drive_speed, speed)
        if body.deforms or is_glued(state.body_nodes[index]):
            stats.force = inf


@inline
def _finite(force: float) -> float:
    return force if force < HUGE else 0.0


@inline
def _add_motor(state: State, stats: IslandStats, index: int, i: int, own: int) -> None:
    """One that is geared down needs less force, and would crush its load with all of it."""
    joint, axis, load = state.joints[index], state.joint_axes[AXES * index + i], state.joint_loads[index]
    rotor = joint.bodies[1] if is_geared(state, joint.bodies[1]) else joint.bodies[0]
    body, lever = state.bodies[rotor], 1.0 if i < TWIST else stats.extent
    speed = abs(axis.motor_speed)
    speed = speed if speed < HUGE else (1.0 if i >= TWIST else state.bodies[own].size) / SERVO_TIME
    if is_geared(state, rotor):
        arm, weight = 1.0 if i < TWIST else body.radius, ROTOR_WEIGHTS * state.body_nodes[own].acceleration_magnitude
        load.stall_share = output_speed(state, rotor)
        load.rotor_force = max(load.rotor_force, body.mass * (weight + ROTOR_RATE * speed * arm) * arm / lever)
    stats.leverage = max(stats.leverage, load.stall_share)
    stats.drive_speed = max(stats.drive_speed, speed * lever * load.stall_share)
    stats.motor_force = max(stats.motor_force, _finite(axis.motor_force) / (lever * load.stall_share))


@inline
def _add_joint(state: State, index: int, own: int) -> None:
    joint, load = state.joints[index], state.joint_loads[index]
    can_break = min(joint.break_force, joint.break_torque) < inf
    if not (can_break or state.any_drive or joint.form == GENERAL_JOINT or joint.transmission):
        return
    stats, size = state.island_stats[state.body_nodes[own].island], state.bodies[own].size
    most = MAX_BREAK_FORCE * (stats.force + stats.mass * stats.drive_speed * state.tuning.substeps / state.whole_step)
    for rating in (joint.break_force, joint.break_torque / size):
        stats.break_force = max(stats.break_force, rating if rating < most else 0.0)
    stats.drive_speed = max(stats.drive_speed, abs(joint.winch_speed) * (joint.winch_step == state.step))
    load.stall_share, load.rotor_force = 1.0, 0.0
    _add_drive(state, stats, joint.bodies[0] + joint.bodies[1] - own, own)
    for i in range(AXES * (joint.form == GENERAL_JOINT)):
        axis, forces = state.joint_axes[AXES * index + i], state.axis_forces[AXES * index + i]
        stats.force += DRIVE_FORCE * (axis.friction + abs(forces.spring)) / (1.0 if i < TWIST else size)
        if axis.motor_force > 0.0:
            _add_motor(state, stats, index, i, own)
    if joint.transmission:
        stats.force += DRIVE_FORCE * state.transmissions[joint.transmission].friction / min(size, 1.0)


@kernel
def bound_jams(state: State) -> None:
    """Sum each island's forces and momentum, if anything could jam."""
    state.any_drive = False
    for i in range(state.awake_count):
        state.any_drive |= state.body_nodes[state.awake[i]].role == KINEMATIC
    if not (state.any_drive or state.awake_joint_count):
        return
    any_jam = False
    for i in range(state.awake_joint_count):
        any_jam |= state.joint_loads[state.awake_joints[i]].jam_time >= SETTLED_JAM
    for i in range(state.awake_count):
        prefetch_bytes(state.bodies, state.awake[min(i + LOOKAHEAD, state.awake_count - 1)], 0, BODY_BYTES)
        if is_solved(state.body_nodes[state.awake[i]]):
            _add_body(state, state.awake[i], any_jam)
    for i in range(state.touch_count * state.any_drive):
        entry, stats = state.active[state.touches[i]], state.island_stats[state.touch_islands[i]]
        _add_drive(state, stats, entry.body_a, entry.body_b)
        _add_drive(state, stats, entry.body_b, entry.body_a)
    for i in range(state.awake_transmission_count):
        if not state.transmissions[state.awake_transmissions[i]].is_rope:
            add_gear(state, state.transmissions[state.awake_transmissions[i]])
    for i in range(state.awake_joint_count):
        _add_joint(state, state.awake_joints[i], state.solved_ends[i])
    for i in range(state.awake_joint_count * (state.awake_transmission_count > 0)):
        island = state.body_nodes[state.solved_ends[i]].island
        state.joint_loads[state.awake_joints[i]].stall_share /= state.island_stats[island].leverage
    for i in range(state.soft.island_link_count):
        state.island_stats[state.body_nodes[state.soft.island_links[i].body].island].force = inf


@inline
def load_bounds(state: State, index: int, forces: BodyForces) -> None:
    forces.is_drive = index != NONE and state.body_nodes[index].role == KINEMATIC
    forces.island_force = forces.island_momentum = forces.island_extent = 0.0
    if (state.any_drive or state.awake_joint_count) and index != NONE and is_solved(state.body_nodes[index]):
        stats = state.island_stats[state.body_nodes[index].island]
        driven = stats.mass * stats.drive_speed
        force = stats.force + driven * state.tuning.substeps / state.whole_step
        force += min(RATING_MARGIN * stats.motor_force, MAX_MOTOR_FORCE * force) + RATING_MARGIN * stats.break_force
        forces.island_force = force * stats.leverage
        forces.island_momentum, forces.island_extent = (stats.momentum + driven) * stats.leverage, stats.extent


@inline
def max_jam_impulse(state: State, a: BodyForces, b: BodyForces, strength: float, last_force: float) -> float:
    """In a substep, at that many times a drive's force. A blow may pass that, but not go on from the last pass."""
    force = maximum(a.island_force, b.island_force) * strength
    impact = maximum(a.island_momentum, b.island_momentum) * IMPACT_MOMENTUM
    return maximum(force * state.substep, where(last_force < 0.5 * force, impact, 0.0))
