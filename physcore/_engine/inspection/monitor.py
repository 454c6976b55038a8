"""Monitoring each step for what a report lists. It visits only what is awake."""

from __future__ import annotations

from math import inf

from ..graph.islands import is_pair_solved, is_solved
from ..graph.joints import solved_end
from ..runtime.decorators import inline, kernel
from ..runtime.maths import clamp, dot, highest, length, length_squared, lowest, unit, unrotate
from ..runtime.vectors import ZERO, Vec
from ..solver.joints.prepare import pose_joint
from ..state import AXES, DYNAMIC, KINEMATIC, NONE, REMOVED, ActivePair, State
from ..state.inspection import Extreme, MonitorState
from .energy import balance_energy

JAM_TIME = 0.2  # s
JAM_DEPTH = 0.1  # sizes


@inline
def _keep(
    extreme: Extreme, is_worse: bool, value: float, share: float, time: float, a: int, b: int, joint: int
) -> None:
    if is_worse:
        extreme.value, extreme.share, extreme.time = value, share, time
        extreme.bodies[0], extreme.bodies[1], extreme.joint = min(a, b), max(a, b), joint


@inline
def _size(state: State, index: int) -> float:
    return state.body_nodes[index].size if state.body_nodes[index].role == DYNAMIC else inf


@inline
def _may_do_work(state: State, monitor: MonitorState, index: int) -> bool:
    body = state.bodies[index]
    has_speed = length_squared(body.linear_velocity) + length_squared(body.angular_velocity) > 0.0
    return (body.role == KINEMATIC and has_speed) or monitor.accounts[index].edited == state.step


@inline
def _note_constraint(state: State, monitor: MonitorState, a: int, b: int, does_work: bool, is_grounded: bool) -> None:
    """Note what a contact or a joint does for the island that it is in."""
    own, other = (a, b) if state.body_nodes[a].role == DYNAMIC else (b, a)
    island = monitor.accounts[state.body_nodes[own].island]
    if is_grounded or state.body_nodes[other].role != DYNAMIC:
        island.anchored = state.step
        does_work = does_work or _may_do_work(state, monitor, other)
    if does_work:
        island.driven = state.step


@inline
def _read_depth(state: State, monitor: MonitorState, entry: ActivePair) -> None:
    """As the step began."""
    index, a, b, began = entry.manifold, entry.body_a, entry.body_b, state.step_began
    size, a, b = min(_size(state, a), _size(state, b)), state.serials[a], state.serials[b]
    while index != NONE:
        depth = state.contact_results[index].depth
        share = depth / size
        _keep(monitor.deepest, depth > monitor.deepest.value, depth, share, began, a, b, NONE)
        _keep(monitor.deepest_share, share > monitor.deepest_share.share, depth, share, began, a, b, NONE)
        index = state.manifold_nodes[index].next


@inline
def _read_contact(state: State, monitor: MonitorState, entry: ActivePair) -> None:
    index, a, b, is_conveyed = entry.manifold, entry.body_a, entry.body_b, False
    if not state.body_nodes[a if state.body_nodes[a].role == DYNAMIC else b].pass_level:
        _read_depth(state, monitor, entry)
    while monitor.any_conveyor and index != NONE:
        manifold = state.manifolds[index]
        is_conveyed = is_conveyed or length_squared(manifold.surface_velocity) > 0.0 or manifold.restitution > 1.0
        index = state.manifold_nodes[index].next
    _note_constraint(state, monitor, a, b, is_conveyed, False)


@inline
def _read_joint(state: State, monitor: MonitorState, index: int) -> None:
    joint, pose = state.joints[index], monitor.pose
    pose_joint(state, joint, pose)
    span = length(pose.gap) - 0.5 * state.whole_step * pose.winch_speed
    offset = Vec(span, 0.0, 0.0) if joint.is_radial else unrotate(pose.frame_a, pose.gap)
    x, y, z = state.joint_axes[AXES * index], state.joint_axes[AXES * index + 1], state.joint_axes[AXES * index + 2]
    allowed = Vec(
        clamp(offset.x, x.lower, x.upper), clamp(offset.y, y.lower, y.upper), clamp(offset.z, z.lower, z.upper)
    )
    gap, a, b = length(offset - allowed) * (not joint.broken), joint.bodies[0], joint.bodies[1]
    share, one, other = gap / min(_size(state, a), _size(state, b)), state.serials[a], state.serials[b]
    _keep(monitor.widest, gap > monitor.widest.value, gap, share, state.time, one, other, joint.serial)
    _keep(monitor.widest_share, share > monitor.widest_share.share, gap, share, state.time, one, other, joint.serial)
    is_powered = pose.winch_speed != 0.0
    for i in range(AXES * index, AXES * (index + 1)):
        is_powered = is_powered or state.joint_axes[i].stiffness + state.joint_axes[i].motor_force > 0.0
    is_hung = joint.transmission != 0 and state.transmissions[joint.transmission].is_rope
    _note_constraint(state, monitor, a, b, is_powered, joint.grounded[0] or joint.grounded[1] or is_hung)


@inline
def _widen_scene(state: State, monitor: MonitorState, begin: int, end: int) -> None:
    for index in range(begin, end):
        collider = state.colliders[index]
        if collider.role != REMOVED:
            monitor.low, monitor.high = lowest(monitor.low, collider.low), highest(monitor.high, collider.high)


@inline
def _watch_falling(state: State, monitor: MonitorState, index: int) -> None:
    """It is lost once all of it is below the whole scene with nothing to hold it, unless it comes back or dies."""
    body, account, down = state.bodies[index], monitor.accounts[index], unit(state.gravity)
    bottom = dot(monitor.high, highest(down, ZERO)) + dot(monitor.low, lowest(down, ZERO))
    is_below = dot(body.center, down) - body.radius > bottom and body.death_time == inf
    if not is_below or monitor.accounts[state.body_nodes[index].island].anchored == state.step:
        account.has_fallen = False
    elif not account.has_fallen and dot(body.acceleration, down) > 0.0 and dot(body.linear_velocity, down) > 0.0:
        account.has_fallen, account.fell_at = True, state.time


@inline
def _watch_starving(state: State, monitor: MonitorState) -> None:
    """An island that lacks substeps is named once, by its body with the greatest error ratio."""
    for sweep in range(2):
        for i in range(state.awake_count):
            index = state.awake[i]
            node, account, load = state.body_nodes[index], monitor.accounts[index], state.stack_loads[index]
            if not (is_solved(node) and state.island_stats[node.island].is_starved):
                continue
            island = monitor.accounts[node.island]
            if sweep == 0:
                ratio = max(node.weight_error_ratio, load.error_ratio, load.impact_error_ratio)
                if index == node.island or ratio > island.error_ratio:
                    island.worst_body, island.error_ratio = index, ratio
                island.known = state.step if account.was_starved else island.known
            elif not account.was_starved:
                account.was_starved, account.starved_at = True, state.time
                if index == island.worst_body and island.known != state.step:
                    account.starved_substeps = state.tuning.substeps << node.substep_level


@inline
def _watch_passes(state: State, monitor: MonitorState) -> None:
    """A cluster that lacks passes is named by its body with the greatest error."""
    for i in range(state.awake_count):
        account = monitor.accounts[state.awake[i]]
        if state.pass_nodes[state.awake[i]].unmet_step == state.step and not account.was_unmet:
            account.was_unmet, account.unmet_at = True, state.time


@inline
def _note_jam(state: State, monitor: MonitorState, index: int, joint: int, other: int) -> None:
    """An island's is named once, by its first joint or body to have been in one for `JAM_TIME`."""
    account, island = monitor.accounts[index], monitor.accounts[state.body_nodes[index].island]
    if island.jammed != state.step:
        account.names_jam, account.jam_joint, account.jam_body = True, joint, other
        account.jammed_at, island.jammed = state.time - JAM_TIME, state.step
    account.was_jammed = True


@inline
def _watch_crushing(state: State, monitor: MonitorState, entry: ActivePair) -> None:
    is_a = state.body_nodes[entry.body_a].role == DYNAMIC
    own, other = (entry.body_a, entry.body_b) if is_a else (entry.body_b, entry.body_a)
    account, is_deep = (
        monitor.accounts[own],
        state.contact_results[entry.manifold].depth > JAM_DEPTH * _size(state, own),
    )
    if is_deep and state.body_nodes[other].role == KINEMATIC and account.jam_step != state.step:
        account.jam_steps = account.jam_steps + 1 if account.jam_step == state.step - 1 else 1
        account.jam_step = state.step
        if account.jam_steps * state.whole_step >= JAM_TIME:
            _note_jam(state, monitor, own, NONE, state.serials[other])


@inline
def _watch_jams(state: State, monitor: MonitorState) -> None:
    for i in range(state.awake_count):
        if is_solved(state.body_nodes[state.awake[i]]) and monitor.accounts[state.awake[i]].was_jammed:
            monitor.accounts[state.body_nodes[state.awake[i]].island].jammed = state.step
    for i in range(state.awake_joint_count):
        joint = state.joints[state.awake_joints[i]]
        if state.joint_loads[state.awake_joints[i]].jam_time >= JAM_TIME:
            _note_jam(state, monitor, solved_end(state, joint), joint.serial, NONE)
    for i in range(state.active_count):
        entry = state.active[i]
        if entry.manifold != NONE and is_pair_solved(state.body_nodes[entry.body_a], state.body_nodes[entry.body_b]):
            _watch_crushing(state, monitor, entry)


@kernel
def monitor_first_pass(state: State, monitor: MonitorState) -> None:
    """Read the depths of the clusters that take the step in passes, before a later one replaces them."""
    for i in range(state.touch_count):
        _read_depth(state, monitor, state.active[state.touches[i]])


@kernel
def monitor_step(state: State, monitor: MonitorState) -> None:
    """Update the deepest overlap, the widest joint gap, fallen bodies, jams, starved islands and the energy balance."""
    _widen_scene(state, monitor, monitor.known_colliders, state.collider_count)
    monitor.known_colliders = state.collider_count
    for i in range(state.active_count):
        entry = state.active[i]
        if entry.manifold != NONE and is_pair_solved(state.body_nodes[entry.body_a], state.body_nodes[entry.body_b]):
            _read_contact(state, monitor, entry)
    for i in range(state.awake_joint_count):
        _read_joint(state, monitor, state.awake_joints[i])
    for i in range(state.soft.island_link_count):  # a soft body may hold it up, and give back work
        _note_constraint(state, monitor, state.soft.island_links[i].body, state.soft.island_links[i].body, True, True)
    any_mover = False
    for i in range(state.awake_count):
        body = state.bodies[state.awake[i]]
        if body.role == DYNAMIC:
            _watch_falling(state, monitor, state.awake[i])
        else:
            any_mover = True
            _widen_scene(state, monitor, body.first_collider, body.first_collider + body.collider_count)
    if any_mover or state.awake_joint_count:
        _watch_jams(state, monitor)
    if state.starved_count.value:
        _watch_starving(state, monitor)
    if state.unmet_step == state.step:
        _watch_passes(state, monitor)
    balance_energy(state, monitor, any_mover)
