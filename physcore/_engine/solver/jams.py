"""Jams: where no motion satisfies every constraint, their forces would grow until something was shot out.

Only a kinematic body, a motor with no limit, or joints that contradict each other can do that. So those are bounded, by
far more than the island could otherwise need: a multiple of all its forces, and in a blow all its momentum.
Drives have the lower bound, so a motor stalls before a joint gives way.
"""

from __future__ import annotations

from math import inf

from ..graph.chunks import is_glued
from ..graph.islands import is_solved
from ..graph.joints import solved_end
from ..runtime.jit import inline, kernel
from ..runtime.maths import HUGE, length, maximum, where
from ..state import AXES, KINEMATIC, NONE, TURNING, TWIST, BodyForces, IslandStats, State

DRIVE_FORCE = 100.0  # times the island's forces, which allows for levers
JOINT_STRENGTH = 10.0  # times that of a drive
WHIRL = 0.3  # of m v² / radius
SETTLED_JAM = 0.03  # s, after which that is left out, or the shaking of a jam would raise its own bound
IMPACT_MOMENTUM = 2.0  # times the island's, which one substep may always pass on
SERVO_TIME = 0.05  # s in which a servo with no speed is taken to want to arrive
MAX_LEVERAGE = 1e6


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
def _add_body(state: State, index: int) -> None:
    """Glue may take any force to break. Each may be driven by its size a second, so that joints close in space too."""
    body, node = state.bodies[index], state.body_nodes[index]
    stats = state.island_stats[node.island]
    if node.island == index:
        stats.force = stats.momentum = stats.mass = stats.extent = stats.drive_speed = 0.0
        stats.leverage = 1.0
    applied = body.mass * node.acceleration_magnitude + length(body.force) + length(body.torque) / body.size
    speed = _speed(state, index)
    whirl = 0.0 if _is_jammed(state, index) else WHIRL * body.mass * speed**2 / body.radius
    drag = body.mass * speed * (body.linear_drag + body.angular_drag)
    stats.force += inf if is_glued(node) else DRIVE_FORCE * (applied + drag) + whirl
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
def _add_joint(state: State, index: int) -> None:
    joint = state.joints[index]
    own = solved_end(state, joint)
    stats, size = state.island_stats[state.body_nodes[own].island], state.bodies[own].size
    stats.force += DRIVE_FORCE * (_finite(joint.break_force) + _finite(joint.break_torque) / size)
    _add_drive(state, stats, joint.bodies[0] + joint.bodies[1] - own, own)
    for i in range(AXES * (joint.form != 0)):
        axis, forces = state.joint_axes[AXES * index + i], state.axis_forces[AXES * index + i]
        force = _finite(axis.motor_force) + axis.friction + abs(forces.spring)
        stats.force += DRIVE_FORCE * (force if i < TWIST else force / size)
        speed = abs(axis.motor_speed) if abs(axis.motor_speed) < HUGE else (1.0 if i >= TWIST else size) / SERVO_TIME
        if axis.motor_force >= HUGE:
            stats.drive_speed = max(stats.drive_speed, speed if i < TWIST else speed * stats.extent)


@inline
def _add_transmission(state: State, index: int) -> None:
    transmission = state.transmissions[index]
    own = solved_end(state, state.joints[transmission.joint])
    stats, ratio = state.island_stats[state.body_nodes[own].island], 1.0
    for i in range(2):
        side = transmission.sides[i]
        per_metre = abs(side.factor) / (stats.extent if side.motion == TURNING else 1.0)
        ratio = per_metre / ratio if ratio > 0.0 else 1.0
    stats.leverage = min(stats.leverage * max(ratio, 1.0 / ratio), MAX_LEVERAGE)
    stats.force += DRIVE_FORCE * transmission.friction / min(state.bodies[own].size, 1.0)


@kernel
def bound_jams(state: State) -> None:
    """Sum each island's forces and momentum, if anything could jam."""
    state.any_drive = False
    for i in range(state.awake_count):
        state.any_drive |= state.body_nodes[state.awake[i]].role == KINEMATIC
    if not (state.any_drive or state.awake_joint_count):
        return
    for i in range(state.awake_count):
        if is_solved(state.body_nodes[state.awake[i]]):
            _add_body(state, state.awake[i])
    for i in range(state.touch_count * state.any_drive):
        entry, stats = state.active[state.touches[i]], state.island_stats[state.touch_islands[i]]
        _add_drive(state, stats, entry.body_a, entry.body_b)
        _add_drive(state, stats, entry.body_b, entry.body_a)
    for i in range(state.awake_joint_count):
        _add_joint(state, state.awake_joints[i])
    for i in range(state.awake_transmission_count):
        _add_transmission(state, state.awake_transmissions[i])
    for i in range(state.soft.island_link_count):
        state.island_stats[state.body_nodes[state.soft.island_links[i].body].island].force = inf


@inline
def load_bounds(state: State, index: int, forces: BodyForces) -> None:
    forces.is_drive = index != NONE and state.body_nodes[index].role == KINEMATIC
    forces.island_force = forces.island_momentum = forces.island_extent = 0.0
    if (state.any_drive or state.awake_joint_count) and index != NONE and is_solved(state.body_nodes[index]):
        stats = state.island_stats[state.body_nodes[index].island]
        driven = stats.mass * stats.drive_speed
        forces.island_force = (stats.force + driven * state.tuning.substeps / state.whole_step) * stats.leverage
        forces.island_momentum, forces.island_extent = (stats.momentum + driven) * stats.leverage, stats.extent


@inline
def max_jam_impulse(state: State, a: BodyForces, b: BodyForces, strength: float, last_force: float) -> float:
    """In a substep, at that many times a drive's force. A blow may pass that, but not go on from the last pass."""
    force = maximum(a.island_force, b.island_force) * strength
    impact = maximum(a.island_momentum, b.island_momentum) * IMPACT_MOMENTUM
    return maximum(force * state.substep, where(last_force < 0.5 * force, impact, 0.0))
