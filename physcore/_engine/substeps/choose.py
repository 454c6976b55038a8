"""How many substeps each island needs.

Level k takes n × 2^k substeps, where n is `Tuning.substeps`. A soft constraint's ω grows with them and its error falls
as 1 / ω², so each level has a quarter of the error of the one below. Each rule gives an *error ratio* E: the error that
it expects at level 0, over the error that it allows. Level k meets E ≤ 4^k.

What is allowed is a multiple of τ, `Tuning.sag`, in sizes. An island takes its greatest E at once, and lets it decay
slowly. Nothing here looks outside the island.

The rules for stacks are in `stacks.py`, and that for arches in `arches.py`.
"""

from __future__ import annotations

from math import inf

from ..constants import SIMILAR_MASS_RATIO, base_stiffness, bounce_speed, mass_ratio_error
from ..graph.chunks import is_glued, leader_of
from ..graph.islands import Islands, is_among, is_solved, manifold_ahead
from ..graph.systems import system_of
from ..narrowphase.contact_loads import LEVEL_FACE_COSINE
from ..runtime.access import prefetch
from ..runtime.atomics import fetch_add
from ..runtime.jit import inline, kernel
from ..runtime.maths import cross, dot, inverse, length, rotate, sqrt, unit
from ..state import (
    AXES,
    DYNAMIC,
    GENERAL_JOINT,
    MAX_POINTS,
    NONE,
    ROUND,
    SUBSTEP_LEVELS,
    TWIST,
    ActivePair,
    BodyNode,
    IslandStats,
    State,
    System,
)
from .arches import add_side_contact, arch_error_ratio, note_fit
from .stacks import add_support, carry_loads, clear_load

HALF_LIFE = 0.1  # s, of an error ratio whose cause has passed
SAG_FILTER_TIME = 1.0  # s, over which a pile's sag is averaged, so that its landing does not count
MEAN_SAG = 12.0  # τ allowed in the mean of a pile's contacts
SQUEEZE_SAG = 4.0  # τ allowed in the worst contact under a heavier body
IMPACT_DEPTH = 24.0  # τ allowed in a heavier body's impact
MAX_IMPACT_FACTOR = 32.0  # the most that it asks, over what the same body asks at rest
JOINTED_TRAVEL = 50.0  # τ allowed in a substep's travel, when a jointed body hits
MAX_JOINTED_ERROR_RATIO = 256.0
FLAT_IMPACT_LEVEL = 3  # over that of the pass, and one less for a draft
LANDING_ERROR_RATIO = 16.0  # where several faces of a body hit the ground
FLAT_SPEED = 3.0  # times the least that bounces; a settling pile is full of slower landings
FLAT_TURNING = 0.2  # of the approach: the most that spin may move a surface
ROCKING_SPEED = 0.2  # of the least that bounces
REST_OVERLAP = 0.4  # of `max_overlap`, allowed under a steady load
MAX_SAG_FACTOR = 4.0  # the most that a load explains of a depth, over its manifold's mean sag
SETTLING_SPEED = 1.0  # sizes a second
SIDE_LOAD = 0.5  # of a body's own weight: a side contact that bears this much wedges it in
WORST_JOINT_FACTOR = 8.0  # the error allowed in one joint, over that in their mean
NET_ERROR = 8.0  # τ allowed in the mean of a net's joints
TIP_DROOP = 2.0  # τ allowed at the tip of a welded structure
PLUMB = 0.5  # sizes from the vertical through a centre of mass
MAX_ROLL = 0.3  # rad a substep; from about 0.5, a rolling pencil's wobble grows
STIFFENING_RATE, MAX_NEW_LEVELS = 1.5, 2.0  # levels in √(size / g); the most that are held back
MAX_WHIP = 1.2  # rad a substep; from 2 it grows
MAX_GUESS_WORK = 16384  # joints × substeps: what a guess that no measurement backs may cost


@inline
def _max_error_ratio(level: int) -> float:
    return float(1 << 2 * level)


@inline
def level_for(state: State, ratio: float) -> int:
    """The lowest level that meets an error ratio, or else the highest that the settings allow."""
    level, tuning = 0, state.tuning
    while ratio > 1 << 2 * level and level + 1 < SUBSTEP_LEVELS and tuning.substeps << level + 1 <= tuning.max_substeps:
        level += 1
    return level


@inline
def max_level(state: State) -> int:
    """The highest that `max_substeps` allows."""
    return level_for(state, inf)


@inline
def needed_level(state: State, node: BodyNode) -> int:
    """The level that the rules last chose for a body. Short passes may have given it a higher one."""
    return level_for(state, node.held_error_ratio)


@inline
def _note_system(state: State, stats: IslandStats, index: int) -> None:
    stats.is_system = index != NONE and state.systems[index].is_whole
    stats.system_mass = state.systems[index].mass if stats.is_system and state.systems[index].has_joints else 0.0


@inline
def _softness(stats: IslandStats, node: BodyNode) -> float:
    """Of a body's constraints, over the usual. Those of a jointed system are as stiff as its whole mass makes them."""
    return node.mass / max(stats.system_mass, node.mass)


@inline
def _add_bodies(state: State, begin: int, islands: Islands) -> None:
    """Clear the islands' sums, and find their ranges of mass. `find_islands` has counted their bodies."""
    for i in range(begin, state.awake_count):
        if not is_among(state.awake_islands[i], islands):
            continue
        index = state.awake[i]
        node = state.body_nodes[index]
        stats = state.island_stats[node.island]
        if node.island == index:  # an island's lowest body comes first
            stats.heaviest = stats.lightest = node.mass
            stats.error_ratio = stats.held_error_ratio = stats.root_sag_sum = stats.mean_error_ratio = 0.0
            stats.gap = stats.worst_gap = stats.angular_error = stats.reach = 0.0
            stats.rest_error_ratio, stats.fastest, stats.has_flat_impact = 0.0, 0.0, False
            stats.contacts = stats.joints = stats.new_welds = 0
            _note_system(state, stats, system_of(state, index))
        stats.heaviest, stats.lightest = max(stats.heaviest, node.mass), min(stats.lightest, node.mass)
        stats.held_error_ratio, stats.mean_error_ratio = (
            stats.held_error_ratio + node.held_error_ratio,
            stats.mean_error_ratio + node.mean_error_ratio,
        )
        if node.role == DYNAMIC:
            stats.fastest = max(stats.fastest, length(state.bodies[index].linear_velocity) / node.size)
        clear_load(state.stack_loads[index], node)
        node.constraints = 0


@inline
def _is_landing(state: State, manifold: int, node: BodyNode) -> bool:
    """Whether a level face approaches fast enough to bounce."""
    contact = state.contact_loads[manifold]
    is_hard = contact.approach_a + contact.approach_b > bounce_speed(state, node.size, node.acceleration_magnitude)
    return is_hard and abs(contact.level) > LEVEL_FACE_COSINE and state.manifold_nodes[manifold].points > 2


@inline
def _was_impact(state: State, manifold: int, node: BodyNode) -> bool:
    """A short pass may end in the midst of an impact, whose force is no steady load."""
    return state.contact_results[manifold].speed > bounce_speed(state, node.size, node.acceleration_magnitude)


@inline
def _lands_flat(state: State, entry: ActivePair, manifold: int, size: float) -> bool:
    """Whether its points will all touch hard and at about once, and neither body tumbles."""
    a, b, contact = state.bodies[entry.body_a], state.bodies[entry.body_b], state.contact_loads[manifold]
    turning = (length(a.angular_velocity) + length(b.angular_velocity)) * min(a.radius, b.radius)
    least, most = inf, -inf
    for k in range(state.manifold_nodes[manifold].points):
        gap = state.points[MAX_POINTS * manifold + k].separation
        least, most = min(least, gap), max(most, gap)
    approach = contact.approach_a + contact.approach_b
    is_hard = approach > FLAT_SPEED * bounce_speed(state, size, state.manifolds[manifold].acceleration_magnitude)
    return is_hard and most - least < state.tuning.margin * size and turning < FLAT_TURNING * approach


@inline
def _is_rocking(state: State, index: int, contact: int) -> bool:
    """Whether a body that stands on a face is about to change edges. The old one lets go up to a substep early."""
    node, manifold = state.body_nodes[index], state.manifolds[contact]
    tilting = length(cross(state.bodies[index].angular_velocity, rotate(manifold.frame, manifold.normal)))
    return tilting * node.size > ROCKING_SPEED * bounce_speed(state, node.size, node.acceleration_magnitude)


@inline
def _flat_impact_level(state: State) -> int:
    return FLAT_IMPACT_LEVEL - (state.tuning.sag > state.tuning.normal_sag)


@inline
def _add_holder(state: State, entry: ActivePair, index: int, holder: BodyNode) -> None:
    load = state.stack_loads[index]
    load.holders += 1
    if holder.role != DYNAMIC and abs(state.contact_loads[entry.manifold].level) > LEVEL_FACE_COSINE:
        body = state.bodies[index]
        arm = state.bodies[entry.body_a].center + state.contact_results[entry.manifold].anchor_a - body.center
        load.plumb_holders += length(cross(arm, unit(body.acceleration))) < PLUMB * body.size


@inline
def _add_contacts(state: State, entry: ActivePair) -> None:
    """The rules for one pair, of a light body m and a heavy one M. Squeeze and heavy impact need unlike masses.

    Rest: E = the last depth, scaled back to level 0, / (REST_OVERLAP × `max_overlap`).
    Squeeze: E = the last step's sag / (SQUEEZE_SAG τ), up to what the island's heaviest body could cause.
    Heavy impact: E = (v h / (IMPACT_DEPTH τ size))² M / m, since stopping M through m takes √(M / m) substeps.
    Jointed impact: E = (v h / (JOINTED_TRAVEL τ size))², since the impulse must travel through the joints.
    Flat impact: a fixed level, where a level face hits a dynamic body.
    """
    body_a, body_b, tuning = leader_of(state, entry.body_a), leader_of(state, entry.body_b), state.tuning
    a, b = state.body_nodes[body_a], state.body_nodes[body_b]
    a_is_lighter = a.role == DYNAMIC and (b.role != DYNAMIC or a.mass < b.mass)
    light, heavy = (a, b) if a_is_lighter else (b, a)
    stats, load = state.island_stats[light.island], state.stack_loads[body_a if a_is_lighter else body_b]
    is_mixed, index = stats.heaviest > SIMILAR_MASS_RATIO * stats.lightest, entry.manifold
    holds_a = holds_b = False
    size = min(light.size, heavy.size) if heavy.role == DYNAMIC else light.size
    while index != NONE:
        contact, sag = state.contact_loads[index], state.contact_results[index].strain / base_stiffness(state)
        sag *= _softness(stats, light)
        light.constraints += 1
        if heavy.role == DYNAMIC:  # any other may be shared with another thread's islands
            heavy.constraints += 1
        if sag > 0.0:
            stats.root_sag_sum, stats.contacts = stats.root_sag_sum + sqrt(sag), stats.contacts + 1
            depth = state.contact_results[index].depth / size * _max_error_ratio(light.substep_level)
            rest = min(depth, MAX_SAG_FACTOR * sag) / (REST_OVERLAP * tuning.max_overlap)
            stats.rest_error_ratio = max(stats.rest_error_ratio, rest)
        if is_mixed and not (light.pass_level and _was_impact(state, index, light)):
            squeeze = min(sag / (SQUEEZE_SAG * tuning.sag), mass_ratio_error(light, stats.heaviest))
            stats.error_ratio = max(stats.error_ratio, squeeze)
        # A higher level snaps stretched joints shut, and in the next pass that would count as a harder impact.
        if is_mixed and heavy.role == DYNAMIC and not (stats.is_system or (state.pass_level and heavy.joint_count)):
            travel = (contact.approach_b if a_is_lighter else contact.approach_a) * state.whole_step / tuning.substeps
            impact = (travel / (IMPACT_DEPTH * tuning.sag * light.size)) ** 2 * heavy.mass / light.mass
            impact = min(impact, MAX_IMPACT_FACTOR * mass_ratio_error(light, heavy.mass))
            load.impact_error_ratio = max(load.impact_error_ratio, impact)
        if contact.hit_time < inf and a.joint_count + b.joint_count:
            jointed = (
                contact.closing_rate * (1 << state.pass_level) / (tuning.substeps * JOINTED_TRAVEL * tuning.sag)
            ) ** 2
            stats.error_ratio = max(stats.error_ratio, min(jointed, MAX_JOINTED_ERROR_RATIO))
        is_flat = _is_landing(state, index, light)
        if is_flat and heavy.role != DYNAMIC:
            load.landings += sag == 0.0
            stats.error_ratio = max(stats.error_ratio, LANDING_ERROR_RATIO * (load.landings > 1))
        elif is_flat and _lands_flat(state, entry, index, size):
            stats.error_ratio = max(stats.error_ratio, _max_error_ratio(_flat_impact_level(state)))
            stats.has_flat_impact = True
        is_face = state.manifold_nodes[index].points > 2
        if is_face and sag > 0.0 and heavy.role != DYNAMIC:
            load.is_rocking |= _is_rocking(state, body_a if a_is_lighter else body_b, index)
        if contact.breadth == 0.0:
            is_face &= abs(contact.level) <= LEVEL_FACE_COSINE
            is_loaded = sag > SIDE_LOAD * tuning.sag * light.weight_error_ratio
            add_side_contact(load, sag, is_face, is_loaded)
            if heavy.role == DYNAMIC:
                add_side_contact(state.stack_loads[body_b if a_is_lighter else body_a], sag, is_face, is_loaded)
        add_support(state, body_a, body_b, index, is_mixed)
        holds_a |= sag > 0.0 and contact.level < LEVEL_FACE_COSINE
        holds_b |= sag > 0.0 and contact.level > -LEVEL_FACE_COSINE
        index = state.manifold_nodes[index].next
    if holds_a and a.role == DYNAMIC:
        _add_holder(state, entry, body_a, b)
    if holds_b and b.role == DYNAMIC:
        _add_holder(state, entry, body_b, a)


@inline
def _add_whip(state: State, index: int, side: int, system: System) -> None:
    """A force F at an arm r swings a body with ω² = F r / I. A new joint is taken to bear its system's weight."""
    joint, load, body = state.joints[index], state.joint_loads[index], state.bodies[state.joints[index].bodies[side]]
    node, locks = state.body_nodes[joint.bodies[side]], 0.0
    for i in range(TWIST, AXES):
        locks += state.joint_axes[AXES * index + i].locked
    if locks < AXES - TWIST and not is_glued(node):
        force = length(load.force) if load.age else system.mass * node.acceleration_magnitude
        arm, mobility = joint.anchor_b if side else joint.anchor_a, inverse(body.unit_inertia)
        across = 0.5 * (mobility.xx + mobility.yy + mobility.zz - dot(unit(arm), mobility * unit(arm)))
        state.stack_loads[joint.bodies[side]].whip += force * length(arm) * across / body.mass


@inline
def _add_joint(state: State, index: int, islands: Islands) -> None:
    """Add the errors that a net's joint had in the last step, scaled back to level 0."""
    joint, load = state.joints[index], state.joint_loads[index]
    body = joint.bodies[0 if state.body_nodes[joint.bodies[0]].role == DYNAMIC else 1]
    island, scale = state.body_nodes[body].island, _max_error_ratio(needed_level(state, state.body_nodes[body]))
    if not is_among(island, islands):
        return
    stats = state.island_stats[island]
    system = system_of(state, body)
    for side in range(2):
        if not joint.grounded[side] and state.body_nodes[joint.bodies[side]].role == DYNAMIC:
            state.body_nodes[leader_of(state, joint.bodies[side])].constraints += 1
            if system != NONE:
                _add_whip(state, index, side, state.systems[system])
    if system != NONE:
        return
    gap = max(load.gap, load.bend) * scale
    stats.joints, stats.gap, stats.worst_gap = stats.joints + 1, stats.gap + gap, max(stats.worst_gap, gap)
    if joint.form == GENERAL_JOINT:  # a bend moves all that lies beyond it
        assembly = state.body_nodes[body].assembly
        reach = length(state.bodies[body].center - state.bodies[assembly].center) / state.bodies[body].radius
        stats.angular_error = max(stats.angular_error, load.bend * scale)
        stats.reach = max(stats.reach, min(reach, 2.0 * (state.body_nodes[assembly].assembly_size - 2)))
        stats.new_welds += load.age == 0.0 and joint.is_weld


@inline
def _add_soft_link(state: State, index: int, islands: Islands) -> None:
    """A soft body takes its island's substeps, so the island takes its E."""
    link = state.soft.island_links[index]
    node = state.body_nodes[leader_of(state, link.body)]
    if is_among(node.island, islands):
        stats = state.island_stats[node.island]
        stats.error_ratio, node.constraints = max(stats.error_ratio, link.error_ratio), node.constraints + 1


@inline
def _body_error_ratio(state: State, index: int, node: BodyNode, stats: IslandStats) -> float:
    """0 in free flight, else that of its weight, its stack or its roll. Only two constraints can squeeze or stretch it.

    Roll: E = (ω h / MAX_ROLL)², for a round shape.
    Rocking: the level of a flat impact, for a body that stands alone on the ground.
    Whip: E = (ω h / MAX_WHIP)², for a body that a system's joints pull on.
    """
    if node.constraints == 0:
        return 0.0
    load, h = state.stack_loads[index], state.whole_step / state.tuning.substeps
    ratio = max(load.error_ratio, arch_error_ratio(state, node, load)) * _softness(stats, node)
    ratio = max(ratio, node.weight_error_ratio, load.whip * (h / MAX_WHIP) ** 2)
    if load.is_rocking and node.constraints == 1:
        ratio = max(ratio, _max_error_ratio(_flat_impact_level(state)))
    if state.round_count and state.colliders[state.bodies[index].first_collider].shape_kind == ROUND:
        roll = length(state.bodies[index].angular_velocity) * h
        ratio = max(ratio, min((roll / MAX_ROLL) ** 2, _max_error_ratio(max_level(state))))
    if node.constraints > 1 and not stats.is_system:
        ratio = max(ratio, load.impact_error_ratio, mass_ratio_error(node, stats.heaviest) if node.joint_count else 0.0)
    return ratio


@inline
def _choose_level(state: State, stats: IslandStats) -> None:
    """Add the rules for a whole island, and take the level that meets the greatest E.

    Pile: E = (mean √sag)² / (MEAN_SAG τ), low-pass filtered.
    Rest: that of its deepest contact, once all its bodies have slowed.
    The rest are for nets, whose joints are in no system.
    Joint error: E = max(mean, worst / WORST_JOINT_FACTOR) / (NET_ERROR τ).
    Droop: E = ½ angular error × reach / (TIP_DROOP τ).
    New welds, which have no measured error yet: E = their number⁴, as a cantilever's droop grows with its length⁴.
    """
    tuning = state.tuning
    pile = (stats.root_sag_sum / max(stats.contacts, 1)) ** 2 / (MEAN_SAG * tuning.sag)
    # Means over its bodies, so that a pile does not take on the past of every pebble that lands on it.
    stats.held_error_ratio, stats.mean_error_ratio = (
        stats.held_error_ratio / stats.bodies,
        stats.mean_error_ratio / stats.bodies,
    )
    filter_time = SAG_FILTER_TIME if pile > stats.mean_error_ratio else HALF_LIFE
    stats.mean_error_ratio += (pile - stats.mean_error_ratio) / (1.0 + filter_time / state.timestep)
    ratio = max(stats.error_ratio, stats.mean_error_ratio, stats.rest_error_ratio * (stats.fastest < SETTLING_SPEED))
    if stats.joints:
        guess = min(float(stats.new_welds) ** 4, (MAX_GUESS_WORK / (stats.joints * tuning.substeps)) ** 2)
        droop = stats.angular_error * 0.5 * stats.reach / (TIP_DROOP * tuning.sag)
        gap = max(stats.gap / stats.joints, stats.worst_gap / WORST_JOINT_FACTOR)
        ratio = max(ratio, guess, droop, gap / (NET_ERROR * tuning.sag))

    decayed = stats.held_error_ratio / (1.0 + 0.693 * state.timestep / HALF_LIFE) if ratio > 0.0 else 0.0  # ln 2
    level = level_for(state, max(ratio, decayed))
    met, needed = _max_error_ratio(level), _max_error_ratio(level_for(state, ratio))
    stats.is_starved = ratio > met
    if stats.is_starved:
        fetch_add(state.starved_count, 1)
    least = min(state.pass_level + _flat_impact_level(state) * stats.has_flat_impact, max_level(state))
    stats.substep_level = max(level, least)
    stats.held_error_ratio = max(needed, min(decayed, met))  # so a level is kept for two half-lives


@inline
def _note_rise(state: State, node: BodyNode, load: StackLoad, level: int) -> None:
    """Contacts that bear a load take up a higher level's stiffness by degrees."""
    taken_up = (1.0 + STIFFENING_RATE * sqrt(node.acceleration_magnitude / node.size)) * state.timestep
    rise = level - node.substep_level if load.holders else 0
    node.new_levels = min(max(node.new_levels + rise - taken_up, 0.0), MAX_NEW_LEVELS)


@kernel
def choose_substeps(state: State, begin: int, end: int, worker: int) -> None:
    """Set the substep level of the islands whose lowest bodies are in that range of the awake list."""
    islands = state.awake[begin], state.awake[end - 1]
    _add_bodies(state, begin, islands)
    for i in range(state.touch_count):
        if is_among(state.touch_islands[i], islands):
            ahead = manifold_ahead(state, i, state.touch_count)
            prefetch(state.contact_loads, ahead)
            prefetch(state.contact_results, ahead)
            _add_contacts(state, state.active[state.touches[i]])
    for i in range(state.awake_joint_count):
        _add_joint(state, state.awake_joints[i], islands)
    for i in range(state.soft.island_link_count):
        _add_soft_link(state, i, islands)
    carry_loads(state, begin, islands)
    for i in range(begin, state.awake_count):
        if is_among(state.awake_islands[i], islands):
            node = state.body_nodes[state.awake[i]]
            stats = state.island_stats[node.island]
            note_fit(state, node, state.stack_loads[state.awake[i]])
            stats.error_ratio = max(stats.error_ratio, _body_error_ratio(state, state.awake[i], node, stats))
    for i in range(begin, state.awake_count):
        index = state.awake[i]
        node, stats = state.body_nodes[index], state.island_stats[state.awake_islands[i]]
        if is_among(state.awake_islands[i], islands) and is_solved(node):
            if node.island == index:
                _choose_level(state, stats)
            node.held_error_ratio, node.mean_error_ratio = stats.held_error_ratio, stats.mean_error_ratio
            _note_rise(state, node, state.stack_loads[index], stats.substep_level)
            if node.substep_level != stats.substep_level:
                node.substep_level, state.layout_stale = stats.substep_level, True
