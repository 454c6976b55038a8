"""How many substeps each island needs.

Springs stiffen in step with the substeps, so each rung has a quarter of the error of the one below. A *demand* is
an error expected on the lowest rung, over the tolerance: rung r meets demands up to 4^r. An island takes its
greatest demand at once, and lets it fade slowly. Nothing here looks outside the island.
"""

from __future__ import annotations

from math import inf

from ..bodies.motion import acceleration
from ..constants import MIXED, base_stiffness, bounce_speed, ratio_demand
from ..graph.chunks import leader_of
from ..graph.islands import Islands, is_among, is_solved
from ..narrowphase.contact_loads import LEVEL
from ..runtime.access import prefetch
from ..runtime.atomics import fetch_add
from ..runtime.jit import inline, kernel
from ..runtime.maths import clamp, length, sqrt
from ..state import (
    DYNAMIC,
    GENERAL_JOINT,
    LOOKAHEAD,
    NONE,
    SUBSTEP_LEVELS,
    ActivePair,
    BodyNode,
    IslandLink,
    IslandStats,
    Joint,
    JointLoad,
    State,
)
from .stacks import FEW_BODIES, add_support, carry_loads, clear_load

HALF_LIFE = 0.1  # s, of a demand that has passed
PATIENCE = 1.0  # s, over which a pile's sag is averaged, so that its landing does not count
# Multiples of the tolerance.
TYPICAL_SAG = 12.0  # of a pile's contacts
SQUEEZE = 4.0  # of the worst contact under a heavier body
DENT = 24.0  # by a heavier body's impact
JOLT, HARDEST_JOLT = 50.0, 256.0  # of travel in a substep by a jointed body that hits, and the most that it demands
WORST_GAP = 8.0  # of joints against their length, over that of their mean
LOOSEST, FEW_JOINTS = 8.0, 40  # the mean gap of a few joints may be one tolerance, that of a large net this many
DROOP = 2.0  # of a glued structure, against its reach
HARDEST_BLOW = 32.0  # times the demand of the same body at rest
SLAM, MANY = (
    16.0,
    200,
)  # the demand of a flat landing on a body, or on several faces of the ground, in an island of fewer bodies than that
BRACING = 0.5  # of a body's own sag: a contact that bears this much holds it in place
FIRST_GUESS_WORK = 16384  # joints x substeps: what a guess that no measurement backs may cost


@inline
def _weigh_islands(state: State, begin: int, islands: Islands) -> None:
    for i in range(begin, state.awake_count):
        if not is_among(state.awake_islands[i], islands):
            continue
        index = state.awake[i]
        member = state.body_nodes[index]
        effort = state.island_stats[member.island]
        if member.island == index:  # an island's lowest body comes first
            effort.heaviest = effort.lightest = member.mass
            effort.demand = effort.held = effort.strain = effort.typical = 0.0
            effort.gap = effort.worst_gap = effort.bend = effort.reach = 0.0
            effort.bodies = effort.contacts = effort.joints = effort.new_welds = 0
        effort.heaviest, effort.lightest = max(effort.heaviest, member.mass), min(effort.lightest, member.mass)
        effort.held, effort.typical = effort.held + member.held, effort.typical + member.typical
        effort.bodies += 1
        clear_load(state.stack_loads[index], member)
        member.constraints = 0


@inline
def _is_landing(state: State, manifold: int, member: BodyNode) -> bool:
    bearing = state.contact_loads[manifold]
    is_hard = bearing.thrust_a + bearing.thrust_b > bounce_speed(state, member.size, member.acceleration_magnitude)
    return is_hard and abs(bearing.level) > LEVEL and state.manifold_nodes[manifold].points > 2


@inline
def _read_contacts(state: State, entry: ActivePair) -> None:
    body_a, body_b = leader_of(state, entry.body_a), leader_of(state, entry.body_b)
    a, b = state.body_nodes[body_a], state.body_nodes[body_b]
    a_is_lighter = a.role == DYNAMIC and (b.role != DYNAMIC or a.mass < b.mass)
    light, heavy = (a, b) if a_is_lighter else (b, a)
    effort, index = state.island_stats[light.island], entry.manifold
    is_mixed = effort.heaviest > MIXED * effort.lightest
    while index != NONE:
        bearing, strain = state.contact_loads[index], state.contact_results[index].strain / base_stiffness(state)
        light.constraints += 1
        if heavy.role == DYNAMIC:  # any other may be shared with another thread's islands
            heavy.constraints += 1
        if strain > 0.0:
            effort.strain, effort.contacts = effort.strain + sqrt(strain), effort.contacts + 1
        if is_mixed:
            effort.demand = max(
                effort.demand, min(strain / (SQUEEZE * state.tuning.sag), ratio_demand(light, effort.heaviest))
            )
        if is_mixed and heavy.role == DYNAMIC:
            # Stopping a heavy body through a light one takes about the root of their ratio in substeps.
            travel = (bearing.thrust_b if a_is_lighter else bearing.thrust_a) * state.timestep / state.tuning.substeps
            dent = (travel / (DENT * state.tuning.sag * light.size)) ** 2 * heavy.mass / light.mass
            load = state.stack_loads[body_a if a_is_lighter else body_b]
            load.blow = max(load.blow, min(dent, HARDEST_BLOW * ratio_demand(light, heavy.mass)))
        if bearing.hit_time < inf and a.joint_count + b.joint_count:  # the blow must travel through joints
            jolt = (bearing.haste / (state.tuning.substeps * JOLT * state.tuning.sag)) ** 2
            effort.demand = max(effort.demand, min(jolt, HARDEST_JOLT))
        if (
            bearing.hit_time < inf
            and heavy.role == DYNAMIC
            and state.manifold_nodes[index].points > 2
            and effort.bodies < MANY
        ):
            effort.demand = max(effort.demand, SLAM)
        if strain == 0.0 and heavy.role != DYNAMIC and _is_landing(state, index, light):
            load = state.stack_loads[body_a if a_is_lighter else body_b]
            load.landings += 1
            if load.landings > 1 and effort.bodies < MANY:
                effort.demand = max(effort.demand, SLAM)
        if bearing.breadth == 0.0 and strain > BRACING * state.tuning.sag * light.sag:
            state.stack_loads[body_a if a_is_lighter else body_b].braces += 1
            if heavy.role == DYNAMIC:
                state.stack_loads[body_b if a_is_lighter else body_a].braces += 1
        add_support(state, body_a, body_b, index, is_mixed)
        index = state.manifold_nodes[index].next


@inline
def _read_joint(state: State, joint: Joint, load: JointLoad, islands: Islands) -> None:
    body = joint.bodies[0 if state.body_nodes[joint.bodies[0]].role == DYNAMIC else 1]
    island, capacity = state.body_nodes[body].island, float(1 << 2 * state.body_nodes[body].substep_level)
    if not is_among(island, islands):
        return
    effort = state.island_stats[island]
    for side in range(2):
        if not joint.grounded[side] and state.body_nodes[joint.bodies[side]].role == DYNAMIC:
            state.body_nodes[joint.bodies[side]].constraints += 1
    gap = max(load.gap, load.bend) * capacity
    effort.joints, effort.gap, effort.worst_gap = effort.joints + 1, effort.gap + gap, max(effort.worst_gap, gap)
    if joint.form == GENERAL_JOINT:  # a bend moves all that lies beyond it
        assembly = state.body_nodes[body].assembly
        reach = length(state.bodies[body].center - state.bodies[assembly].center) / state.bodies[body].radius
        effort.bend = max(effort.bend, load.bend * capacity)
        effort.reach = max(effort.reach, min(reach, 2.0 * (state.body_nodes[assembly].assembly_size - 2)))
        effort.new_welds += load.age == 0.0 and joint.is_weld


@inline
def _read_tie(state: State, tie: IslandLink, islands: Islands) -> None:
    member = state.body_nodes[leader_of(state, tie.body)]
    if is_among(member.island, islands):
        state.island_stats[member.island].demand = max(state.island_stats[member.island].demand, tie.demand)
        member.constraints += 1


@inline
def _own_demand(state: State, index: int, member: BodyNode, effort: IslandStats) -> float:
    """A body needs nothing while it flies. Only one that is held from two sides can be squeezed or stretched."""
    if member.constraints == 0:
        return 0.0
    load = state.stack_loads[index]
    demand = max(member.sag, load.demand)
    if member.constraints > 1:
        demand = max(demand, load.blow, ratio_demand(member, effort.heaviest) if member.joint_count else 0.0)
    return demand


@inline
def rung_for(state: State, demand: float) -> int:
    """The lowest that meets it, or else the highest that the settings allow."""
    rung, tuning = 0, state.tuning
    while demand > 1 << 2 * rung and rung + 1 < SUBSTEP_LEVELS and tuning.substeps << rung + 1 <= tuning.max_substeps:
        rung += 1
    return rung


@inline
def _settle(state: State, effort: IslandStats) -> None:
    tuning, demand = state.tuning, effort.demand
    typical = (effort.strain / max(effort.contacts, 1)) ** 2 / (TYPICAL_SAG * tuning.sag)
    # Means over its bodies, so that a pile does not take on the past of every pebble that lands on it.
    effort.held, effort.typical = effort.held / effort.bodies, effort.typical / effort.bodies
    patience = PATIENCE * clamp(effort.bodies / FEW_BODIES, 0.1, 1.0)
    effort.typical += (typical - effort.typical) / (1.0 + patience / state.timestep)
    demand = max(demand, effort.typical)
    if effort.joints:
        affordable = (FIRST_GUESS_WORK / (effort.joints * tuning.substeps)) ** 2
        guess = min(float(effort.new_welds) ** 4, affordable)  # a beam of n blocks droops as n^4
        droop = effort.bend * 0.5 * effort.reach / (DROOP * tuning.sag)
        gap = max(effort.gap / effort.joints, effort.worst_gap / WORST_GAP)
        demand = max(demand, guess, droop, gap / (tuning.sag * clamp(sqrt(effort.joints / FEW_JOINTS), 1.0, LOOSEST)))

    fading = effort.held / (1.0 + 0.693 * state.timestep / HALF_LIFE) if demand > 0.0 else 0.0
    rung = rung_for(state, max(demand, fading))
    capacity, needed = float(1 << 2 * rung), float(1 << 2 * rung_for(state, demand))
    effort.is_starved = demand > capacity
    if effort.is_starved:
        fetch_add(state.starved_count, 1)
    effort.substep_level, effort.held = rung, max(needed, min(fading, capacity))  # so a rung is kept for two half-lives


@inline
def _change_rung(state: State, index: int, rung: int) -> None:
    """A velocity is that of half a substep ago, so in free flight a new substep must not pass for a push."""
    body, member, substep = state.bodies[index], state.body_nodes[index], state.timestep / state.tuning.substeps
    if body.is_flying:
        body.linear_velocity += acceleration(state, body) * (
            0.5 * (substep / (1 << member.substep_level) - substep / (1 << rung))
        )
    member.substep_level, state.layout_stale = rung, True


@kernel
def choose_substeps(state: State, begin: int, end: int, worker: int) -> None:
    """For the islands whose lowest bodies are in that stretch of the awake list."""
    islands = state.awake[begin], state.awake[end - 1]
    _weigh_islands(state, begin, islands)
    for i in range(state.touch_count):
        if is_among(state.touch_islands[i], islands):
            coming = state.active[state.touches[min(i + LOOKAHEAD, state.touch_count - 1)]].manifold
            prefetch(state.contact_loads, coming)
            prefetch(state.contact_results, coming)
            _read_contacts(state, state.active[state.touches[i]])
    for i in range(state.awake_joint_count):
        index = state.awake_joints[i]
        _read_joint(state, state.joints[index], state.joint_loads[index], islands)
    for i in range(state.soft.island_link_count):
        _read_tie(state, state.soft.island_links[i], islands)
    carry_loads(state, begin, islands)
    for i in range(begin, state.awake_count):
        if is_among(state.awake_islands[i], islands):
            member = state.body_nodes[state.awake[i]]
            effort = state.island_stats[member.island]
            effort.demand = max(effort.demand, _own_demand(state, state.awake[i], member, effort))
    for i in range(begin, state.awake_count):
        index = state.awake[i]
        member, effort = state.body_nodes[index], state.island_stats[state.awake_islands[i]]
        if is_among(state.awake_islands[i], islands) and is_solved(member):
            if member.island == index:
                _settle(state, effort)
            member.held, member.typical = effort.held, effort.typical
            if member.substep_level != effort.substep_level:
                _change_rung(state, index, effort.substep_level)
