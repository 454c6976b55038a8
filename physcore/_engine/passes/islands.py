"""The solver's own errors in a pass: energy that an island gained, and joints that it pulled open.

Soft constraints give back some of what they took, so a body may regain what it lost of late.
"""

from __future__ import annotations

from ..constants import bounce_speed
from ..graph.chunks import leader_of, solved_body
from ..graph.islands import is_solved
from ..graph.systems import system_of
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import bits, lane_of, lowest_bit
from ..runtime.maths import dot, imaginary, length, length_squared, swing, unrotate
from ..runtime.vectors import ZERO, Quat, Vec
from ..solver.joints.jacobians import opening
from ..state import AXES, GENERAL_JOINT, KINEMATIC, NONE, TWIST, Body, DeltaPose, JointBlock, PassEnd, State
from ..substeps.joints import swing_mobility
from .tolerance import growth_error

MAX_GAIN = 0.005  # of an island's kinetic energy
JOINT_SHARE = 0.15  # of `max_overlap`, by which a system's joint may open, over its length
UNSTABLE_WHIP = 1.2  # (ωh)² from one of a link's two joints
LOSS_TIME = 0.15  # s, over which a loss is forgotten


@inline
def _kinetic(body: Body, linear: Vec, angular: Vec, rotation: Quat) -> float:
    """In J/kg."""
    spin = unrotate(rotation, angular)
    return 0.5 * (length_squared(linear) + dot(spin, body.unit_inertia * spin))


@inline
def note_gain(state: State, index: int, row: PassEnd) -> None:
    """A dynamic body's kinetic energy from nowhere, and what the integrator and being pushed out may explain."""
    node, body = state.body_nodes[index], solved_body(state, index)
    row.gain = row.allowed_gain = 0.0
    if leader_of(state, index) != index or not node.constraints:
        return
    velocity, delta, g = state.velocities[node.slot], state.delta_poses[node.slot], length(body.acceleration)
    before = _kinetic(body, body.linear_velocity, body.angular_velocity, body.rotation)
    fall = dot(body.acceleration, delta.offset)
    work = fall + (dot(body.force, delta.offset) + 2.0 * dot(body.torque, imaginary(delta.turn))) / body.mass
    gain = _kinetic(body, velocity.linear, velocity.angular, delta.turn * body.rotation) - before - work
    gain -= node.lost_energy / (1.0 + state.timestep / LOSS_TIME)
    h = state.whole_step / (state.tuning.substeps << node.substep_level)
    lag = (g + length(body.force) / body.mass) * length(velocity.linear) + length(body.torque) / body.mass * length(
        velocity.angular
    )
    lift = min(max(-fall, 0.0), g * state.tuning.max_overlap * node.size)
    allowed = (MAX_GAIN - 2.0 * state.timestep * min(body.linear_drag, 0.0)) * before
    allowed += h * lag + lift + 0.5 * bounce_speed(state, node.size, g) ** 2
    row.gain, row.allowed_gain, node.lost_energy = (
        gain * body.mass,
        allowed * body.mass,
        -gain if -1e30 < gain < 0.0 else 0.0,
    )


@inline
def _excuse(state: State, a: int, b: int, does_work: bool) -> None:
    """The island of a constraint that may do work."""
    own, other = (a, b) if is_solved(state.body_nodes[a]) else (b, a)
    body = state.bodies[other]
    is_moving = (
        body.role == KINEMATIC and length_squared(body.linear_velocity) + length_squared(body.angular_velocity) > 0.0
    )
    if does_work or is_moving:
        state.island_stats[state.body_nodes[own].island].solver_error = 0.0


@inline
def _excuse_driven(state: State) -> None:
    """Kinematic bodies, conveyors, bumpers, motors, springs and soft bodies do work, and depenetration lifts."""
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        manifold = state.manifolds[entry.manifold]
        is_moving = manifold.normal_speed != 0.0 or length_squared(manifold.surface_velocity) > 0.0
        is_moving |= manifold.restitution > 1.0
        is_depenetrated = state.forces[entry.manifold].start_overlap > 0.0
        _excuse(state, entry.body_a, entry.body_b, is_moving or is_depenetrated)
    for i in range(state.awake_joint_count):
        index = state.awake_joints[i]
        power = 1.0 * (state.joints[index].winch_step == state.step)
        for k in range(AXES * index, AXES * (index + 1)):
            axis = state.joint_axes[k]
            power += axis.stiffness + axis.motor_force + abs(axis.rest_speed)
        _excuse(state, state.joints[index].bodies[0], state.joints[index].bodies[1], power > 0.0)
    for i in range(state.soft.island_link_count):
        _excuse(state, state.soft.island_links[i].body, state.soft.island_links[i].body, True)


@inline
def _measure_gains(state: State) -> bool:
    """Returns whether any island has gained too much.

    More substeps would stiffen soft contacts, and so give their overlaps more energy still. An island that has such
    contacts is therefore only retried while shorter passes can share out the substeps that it has.
    """
    for i in range(state.awake_count):
        index = state.awake[i]
        stats, row = state.island_stats[state.awake_islands[i]], state.pass_ends[index]
        if state.awake_islands[i] == index:
            stats.gain = stats.allowed_gain = stats.solver_error = 0.0
        if is_solved(state.body_nodes[index]):
            stats.gain, stats.allowed_gain = stats.gain + row.gain, stats.allowed_gain + row.allowed_gain
    has_gained = False
    for i in range(state.awake_count):
        stats = state.island_stats[state.awake_islands[i]]
        can_retry = stats.system_mass > 0.0 or stats.substep_level > state.pass_level
        if state.awake_islands[i] == state.awake[i] and can_retry and stats.gain > stats.allowed_gain > 0.0:
            stats.solver_error, has_gained = min(stats.gain / stats.allowed_gain, 1e30), True
    return has_gained


@inline
def _whip(state: State, block: JointBlock, count: int, body: int) -> float:
    """(ωh)² of the swing that one lane's last impulse would give its bodies, if it went on."""
    h = state.whole_step / (state.tuning.substeps << state.body_nodes[body].substep_level)
    impulse = length(Vec(block.rows[0].impulse, block.rows[1].impulse, block.rows[2].impulse))
    if count > TWIST and block.axes[3].locked * block.axes[4].locked * block.axes[5].locked > 0.0:
        return 0.0
    on_a = swing_mobility(block.pose.arm_a, block.inverse_mass_a.angular)
    return impulse * h * max(on_a, swing_mobility(block.pose.arm_b, block.inverse_mass_b.angular))


@inline
def _final_opening(block: JointBlock, count: int, at_a: DeltaPose, at_b: DeltaPose) -> float:
    """Its rows are from before the last substep, so one that cannot slide is measured anew."""
    if count > TWIST and block.axes[0].locked * block.axes[1].locked * block.axes[2].locked <= 0.0:
        return opening(block, count)
    gap = block.pose.gap + at_b.offset - at_a.offset
    gap += swing(at_b.turn, block.pose.arm_b) - swing(at_a.turn, block.pose.arm_a)
    return length(gap - (Vec(block.axes[0].lower, block.axes[1].lower, block.axes[2].lower) if count > TWIST else ZERO))


@inline
def _system_joint_error(state: State, block: JointBlock, count: int, body: int, after: float) -> float:
    """Of one lane, over what is allowed. A new load must not make it unstable either."""
    limit = JOINT_SHARE * state.tuning.max_overlap * block.pose.length
    error = 0.0 if block.load.compliance > 0.0 else growth_error(limit, block.opening, after)
    return max(error, _whip(state, block, count, body) / UNSTABLE_WHIP)


@inline
def _measure_joints(state: State) -> None:
    """A pass may open a net's by `max_overlap` of its length. One that gives way in a jam may open freely."""
    for index in range(state.joint_layout.block_count):
        block, indices = state.joint_blocks[index], state.joint_layout.indices[index]
        count = AXES if indices.form == GENERAL_JOINT else TWIST
        is_open = opening(block, count) - block.opening > block.pose.length * state.tuning.max_overlap
        opened, whole = bits(is_open & (block.load.compliance <= 0.0)), bits(block.load.is_broken <= 0.0)
        lanes = whole if state.system_count else whole & opened
        while lanes:
            lane, lanes = lowest_bit(lanes), lanes & lanes - 1
            body, joint = state.slot_bodies[max(indices.a[lane], indices.b[lane])], lane_of(block, lane)
            if body == NONE:
                continue
            is_in_system = system_of(state, body) != NONE
            after = _final_opening(joint, count, state.delta_poses[indices.a[lane]], state.delta_poses[indices.b[lane]])
            if _system_joint_error(state, joint, count, body, after) > 1.0 if is_in_system else opened >> lane & 1 != 0:
                stats = state.island_stats[state.body_nodes[body].island]
                stats.solver_error = max(stats.solver_error, 2.0)


@kernel
def measure_islands(state: State) -> None:
    """Set each `solver_error`, which is 0 if it is within what is allowed."""
    if _measure_gains(state):
        _excuse_driven(state)
    _measure_joints(state)
    for i in range(state.awake_count):
        if state.awake_islands[i] == state.awake[i]:
            stats = state.island_stats[state.awake[i]]
            stats.solver_error = max(stats.solver_error, stats.sliding_error * (stats.sliding_error > 1.0))
            state.any_too_deep |= stats.solver_error > 0.0
