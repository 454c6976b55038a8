"""Finding the *systems*: constraints that sweeps would be slow to converge on, and that are few enough to factor.

Each assembly is one, with its contacts on the ground, unless it is a net. So are the bodies of a stiff impact, which
`impacts.py` finds.
"""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline, kernel, routine
from ..runtime.maths import length
from ..state import (
    AXES,
    CONTACTS,
    DYNAMIC,
    GENERAL_JOINT,
    JOINTS,
    KINEMATIC,
    MAX_ENDS,
    NONE,
    TRANSMISSIONS,
    TWIST,
    BodyNode,
    State,
    System,
    SystemLink,
)
from .chunks import leader_of, solved_body
from .elimination import order_system
from .impacts import chain_of, find_chains
from .islands import is_solved
from .joints import transmission_end

MAX_LOOPS = 128  # of an assembly
FRICTION_ROWS = 6  # of a manifold: sliding, twisting and rolling
TRANSMISSION_ROWS = 4  # its own, two stops and friction
ROWS_PER_AXIS = 4  # a spring, a motor and two limits


@inline
def system_of(state: State, index: int) -> int:
    """That of an awake body, or NONE."""
    return state.system_plans[leader_of(state, index)].system if state.system_count else NONE


@inline
def is_in_jointed_system(state: State, index: int) -> bool:
    return system_of(state, index) != NONE and state.systems[system_of(state, index)].has_joints


@inline
def is_still_ground(node: BodyNode) -> bool:
    """Whether an assembly's contacts with it are in its system. One that moves could pinch it with any force."""
    return node.role != DYNAMIC and node.role != KINEMATIC


@inline
def is_in_net(state: State, index: int) -> bool:
    """Whether it has joints that only the sweeps solve."""
    node = state.body_nodes[index]
    return node.joint_count > 0 and is_solved(node) and system_of(state, index) == NONE


@inline
def _end(state: State, index: int) -> int:
    return leader_of(state, index) if is_solved(state.body_nodes[index]) else NONE


@inline
def _assembly(state: State, index: int) -> int:
    """The lowest body of a body's assembly, or NONE if that cannot be a system."""
    lowest = state.body_nodes[index].assembly
    joints = state.system_plans[lowest].assembly_joints
    return lowest if 0 < joints <= state.body_nodes[lowest].assembly_size + MAX_LOOPS else NONE


@routine
def _add_link(state: State, owner: int, family: int, constraint: int, a: int, b: int) -> SystemLink:
    link, plan = state.system_links[state.system_link_count], state.system_plans[owner]
    link.constraint, link.family, link.ends[0], link.ends[1], link.next = constraint, family, a, b, plan.first_link
    plan.first_link, link.end_count = state.system_link_count, 2
    state.system_link_count += 1
    return link


@inline
def _list_joints(state: State) -> None:
    for i in range(state.awake_joint_count):
        owner = _assembly(state, state.solved_ends[i])
        if owner == NONE:
            continue
        joint = state.joints[state.awake_joints[i]]
        a = NONE if joint.grounded[0] else _end(state, joint.bodies[0])
        b = NONE if joint.grounded[1] else _end(state, joint.bodies[1])
        link = _add_link(state, owner, JOINTS, state.awake_joints[i], a, b)
        if joint.transmission:
            link.family, link.constraint, link.end_count = TRANSMISSIONS, joint.transmission, MAX_ENDS
            for end in range(MAX_ENDS):
                body = transmission_end(state, state.transmissions[joint.transmission], end)
                link.ends[end] = NONE if body == NONE else _end(state, body)


@inline
def _list_contacts(state: State) -> None:
    for i in range(state.touch_count):
        island, stats = state.system_plans[state.touch_islands[i]], state.island_stats[state.touch_islands[i]]
        if not (island.island_joints or stats.has_stiff_impact or stats.has_chain):
            continue
        entry = state.active[state.touches[i]]
        a, b, index = _end(state, entry.body_a), _end(state, entry.body_b), entry.manifold
        owner = state.touch_islands[i] if stats.has_stiff_impact and not island.island_joints else NONE
        if island.island_joints and is_still_ground(state.body_nodes[entry.body_a if a == NONE else entry.body_b]):
            owner = _assembly(state, max(a, b))
        if owner == NONE and stats.has_chain:
            owner = chain_of(state, a, b)
        while index != NONE:
            island.island_constraints += 1
            if owner != NONE:
                _add_link(state, owner, CONTACTS, index, a, b)
            index = state.manifold_nodes[index].next


@inline
def _row_count(state: State, link: SystemLink) -> int:
    """At most."""
    if link.family == CONTACTS:
        return state.manifold_nodes[link.constraint].points + FRICTION_ROWS
    if link.family == TRANSMISSIONS:
        return TRANSMISSION_ROWS
    if state.joints[link.constraint].form != GENERAL_JOINT:
        return TWIST
    count = 0
    for i in range(AXES * link.constraint, AXES * (link.constraint + 1)):
        count += (1 if state.joint_axes[i].locked > 0.0 else ROWS_PER_AXIS) + (state.joint_axes[i].friction > 0.0)
    return count


@inline
def _list_bodies(state: State, system: System) -> tuple[int, int]:
    """Claim the bodies of its links. Returns the first, and the number of links."""
    first, links, index = NONE, 0, system.first_link
    while index != NONE:
        link = state.system_links[index]
        for side in range(link.end_count):
            if link.ends[side] != NONE and state.system_plans[link.ends[side]].system == NONE:
                plan = state.system_plans[link.ends[side]]
                plan.system, plan.next_body, plan.degree, first = state.system_count, first, 0, link.ends[side]
                plan.node = plan.first_neighbour = plan.next_ready = NONE
                system.node_count += 1
        links, index = links + 1, link.next
    return first, links


@inline
def _measure(state: State, system: System) -> None:
    origin = solved_body(state, state.system_nodes[system.first_node].body).center
    system.mass, system.extent, system.lightest, system.size = 0.0, 0.0, inf, inf
    for i in range(system.first_node, system.first_node + system.node_count):
        index = state.system_nodes[i].body
        body = solved_body(state, index)
        system.mass, system.lightest = system.mass + body.mass, min(system.lightest, body.mass)
        system.extent = max(system.extent, length(body.center - origin) + body.radius)
        system.size = min(system.size, state.body_nodes[index].size)


@inline
def _number_links(state: State, system: System) -> None:
    index, system.first_row = system.first_link, state.system_row_count
    while index != NONE:
        link = state.system_links[index]
        for side in range(link.end_count):
            link.ends[side] = NONE if link.ends[side] == NONE else state.system_plans[link.ends[side]].node
        state.system_row_count += _row_count(state, link)
        index = link.next


@inline
def _add_system(state: State, owner: int) -> None:
    """Of the links that a body has been given, unless that is not worth it."""
    system, plan = state.systems[state.system_count], state.system_plans[owner]
    island, couplings = state.system_plans[state.body_nodes[owner].island], state.coupling_count
    system.first_link, plan.first_link = plan.first_link, NONE
    system.first_node, system.node_count = state.system_node_count, 0
    body, links = _list_bodies(state, system)
    system.has_joints, system.is_whole = plan.assembly_joints > 0, links == island.island_constraints
    if (links > 1 or system.has_joints) and order_system(state, system, body):
        system.is_redundant = island.island_joints > system.node_count
        _measure(state, system)
        _number_links(state, system)
        state.system_count += 1
        return
    state.system_node_count, state.coupling_count = system.first_node, couplings
    while body != NONE:
        state.system_plans[body].system, body = NONE, state.system_plans[body].next_body


@kernel
def plan_systems(state: State) -> None:
    """After `find_stiff_impacts`. `system_row_count` then says what capacity solving them needs."""
    state.system_node_count = state.system_link_count = state.system_row_count = state.coupling_count = 0
    for i in range(state.awake_count):
        plan = state.system_plans[state.awake[i]]
        plan.system = plan.first_link = NONE
        plan.assembly_joints = plan.island_joints = plan.island_constraints = 0
    for i in range(state.awake_joint_count):
        node = state.body_nodes[state.solved_ends[i]]
        state.system_plans[node.assembly].assembly_joints += 1
        state.system_plans[node.island].island_joints += 1
        state.system_plans[node.island].island_constraints += 1
    for i in range(state.soft.island_link_count):
        if is_solved(state.body_nodes[state.soft.island_links[i].body]):
            state.system_plans[state.body_nodes[state.soft.island_links[i].body].island].island_constraints += 1
    find_chains(state)
    _list_contacts(state)
    _list_joints(state)
    for i in range(state.awake_count):
        if state.system_plans[state.awake[i]].first_link != NONE:
            _add_system(state, state.awake[i])
