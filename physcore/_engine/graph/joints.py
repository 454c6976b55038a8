"""Joints in the constraint graph: each body's list of them, those that are awake, and those that break."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..state import DYNAMIC, JOINT_BREAK, NONE, RETUNED, WOKEN, Joint, State, Transmission
from .adjacency import link_edge, unlink_edge
from .chunks import share_a_chunk
from .coloring import assign_color, uncolor_joint
from .events import report
from .islands import is_solved
from .waking import add_edit, wake_by


@inline
def is_collision_disabled(state: State, a: int, b: int) -> bool:
    """Whether glue or a joint turns off collisions between two bodies."""
    if share_a_chunk(state, a, b):
        return True
    if state.body_nodes[b].joint_count < state.body_nodes[a].joint_count:
        a, b = b, a
    edge = state.body_nodes[a].first_joint
    while edge != NONE:
        joint = state.joints[edge >> 1]
        if joint.bodies[1 - (edge & 1)] == b and not joint.collides:
            return True
        edge = joint.next_edge[edge & 1]
    return False


@inline
def solved_end(state: State, joint: Joint) -> int:
    """The first dynamic body of an awake joint."""
    return joint.bodies[0] if is_solved(state.body_nodes[joint.bodies[0]]) else joint.bodies[1]


@inline
def transmission_end(state: State, transmission: Transmission, end: int) -> int:
    """One of its four bodies, or NONE for one that it takes to be fixed: the world, or one outside its assembly."""
    joint = transmission.sides[end >> 1].joint
    node, own = state.body_nodes[joint.bodies[end & 1]], solved_end(state, state.joints[transmission.joint])
    is_outside = node.role == DYNAMIC and (
        node.asleep or node.is_parked or node.assembly != state.body_nodes[own].assembly
    )
    return NONE if joint.grounded[end & 1] or is_outside else joint.bodies[end & 1]


@inline
def _attach(state: State, index: int) -> None:
    joint = state.joints[index]
    for side in range(2):
        node = state.body_nodes[joint.bodies[side]]
        node.first_joint = link_edge(state.joints, index, side, node.first_joint)
        node.joint_count += 1
    joint.color, state.limbs[index].is_placed = NONE, state.limbs[index].is_used


@inline
def _detach(state: State, index: int) -> None:
    joint = state.joints[index]
    uncolor_joint(state, joint)
    for side in range(2):
        node = state.body_nodes[joint.bodies[side]]
        node.first_joint = unlink_edge(state.joints, index, side, node.first_joint)
        node.joint_count -= 1


@inline
def update_joint(state: State, index: int) -> None:
    """Attach or detach a joint to match its flags, and wake its bodies."""
    joint = state.joints[index]
    is_wanted = joint.enabled and not joint.broken
    for side in range(2):
        add_edit(state, joint.bodies[side], WOKEN if is_wanted == joint.attached else RETUNED)
    if is_wanted != joint.attached:
        if is_wanted:
            _attach(state, index)
        else:
            _detach(state, index)
        joint.attached, state.touches_stale = is_wanted, True
    joint.edited, state.layout_stale = False, True


@kernel
def apply_joint_edits(state: State) -> None:
    """Bring the graph up to date with the joints that the user has added or changed."""
    for i in range(state.edited_joint_count):
        update_joint(state, state.edited_joints[i])
    state.edited_joint_count = 0


@kernel
def wake_joined(state: State, begin: int) -> None:
    """Wake or release whatever is joined to an awake body, from `begin` on."""
    for i in range(begin, state.awake_count):
        edge = state.body_nodes[state.awake[i]].first_joint
        while edge != NONE:
            joint = state.joints[edge >> 1]
            if joint.constrains:
                wake_by(state, joint.bodies[1 - (edge & 1)], state.awake[i])
            edge = joint.next_edge[edge & 1]
    state.any_kinematic_joint = False


@inline
def _is_engaged(state: State, joint: Joint) -> bool:
    """A gear acts only while both of its joints hold."""
    if not joint.transmission:
        return joint.constrains
    sides = state.transmissions[joint.transmission].sides
    return state.joints[sides[0].source].attached and state.joints[sides[1].source].attached


@kernel
def list_joints(state: State) -> None:
    """List and color the joints to solve, each through its first dynamic body. The awake list must be sorted."""
    state.awake_joint_count = state.awake_transmission_count = 0
    for i in range(state.awake_count):
        node = state.body_nodes[state.awake[i]]
        edge = node.first_joint if is_solved(node) else NONE
        while edge != NONE:
            joint = state.joints[edge >> 1]
            a, b = joint.bodies[0], joint.bodies[1]
            is_first = edge & 1 == (state.body_nodes[a].role != DYNAMIC)
            if is_first and not _is_engaged(state, joint):
                state.joint_loads[edge >> 1].age = 0.0
            elif is_first and (a == b or not share_a_chunk(state, a, b)):
                if joint.color == NONE:
                    joint.color = assign_color(state, a, b)
                state.awake_joints[state.awake_joint_count] = edge >> 1
                state.solved_ends[state.awake_joint_count] = state.awake[i]
                state.awake_joint_count += 1
                if joint.transmission:
                    state.awake_transmissions[state.awake_transmission_count] = joint.transmission
                    state.awake_transmission_count += 1
            edge = joint.next_edge[edge & 1]


@kernel
def break_joints(state: State) -> None:
    """Report and detach the joints that the solver found overloaded."""
    for i in range(state.awake_joint_count):
        index = state.awake_joints[i]
        load = state.joint_loads[index]
        if load.is_broken > 0.0:
            event = report(state, JOINT_BREAK, state.joints[index].serial, 0)
            event.point, event.normal, state.joints[index].broken = load.mean_force, load.mean_torque, True
            update_joint(state, index)
    state.any_joint_broke = False
