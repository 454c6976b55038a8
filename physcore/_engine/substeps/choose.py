"""How many substeps each island needs.

Level k takes n × 2^k substeps, where n is `Tuning.substeps`. A soft constraint's ω grows with them and its error falls
as 1 / ω², so each level has a quarter of the error of the one below. Each rule gives an *error ratio* E: the error that
it expects at level 0, over the error that it allows. Level k meets E ≤ 4^k.

What is allowed is a multiple of τ, `Tuning.sag`, in sizes. An island takes its greatest E at once, and lets it decay
slowly. Nothing here looks outside the island.

The rules for contacts, joints, stacks and arches have a file each.
"""

from __future__ import annotations

from ..bodies.motion import applied_force
from ..constants import mass_ratio_error
from ..graph.chunks import leader_of
from ..graph.islands import Islands, is_among, is_solved, manifold_ahead
from ..graph.systems import is_in_jointed_system, is_in_net, system_of
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import fetch_add, prefetch
from ..runtime.maths import length, sqrt
from ..state import (
    DYNAMIC,
    ROUND,
    BodyNode,
    IslandStats,
    StackLoad,
    State,
)
from .arches import arch_error_ratio, note_fit
from .contacts import add_contacts, softness
from .joints import add_joint, net_error_ratio
from .levels import LARGE_HEAP, bounded, flat_impact_level, level_for, max_error_ratio, max_level
from .stacks import carry_loads, clear_load
from .wedges import free_wedges

HALF_LIFE = 0.1  # s, of an error ratio whose cause has passed
SAG_FILTER_TIME = 1.0  # s, over which a pile's sag is averaged, so that its landing does not count
MEAN_SAG = 12.0  # τ allowed in the mean of a pile's contacts
SETTLING_SPEED = 1.0  # sizes a second
RESTLESS_LEVEL = 1  # the most that a deep contact asks of a large heap that has yet to slow
ORDERLY = 0.4  # of an island's loaded contacts that are level faces between its own bodies
MAX_ROLL = 0.3  # rad a substep; from about 0.5, a rolling pencil's wobble grows
STIFFENING_RATE, MAX_NEW_LEVELS = 1.5, 2.0  # levels in √(size / g); the most that are held back
SYSTEM_MASS_RATIO = 1 / 16  # of a net's E for unlike masses, where only contacts are left to the sweeps
MIN_SOFTNESS = 1 / 16  # however stiff its contacts, a small body's motion is quick
MAX_WHIP = 1.2  # rad a substep; from 2 it grows


@inline
def _system_mass(state: State, index: int) -> float:
    """Of a body's island, if that is one jointed system; otherwise 0."""
    is_whole = is_in_jointed_system(state, index) and state.systems[system_of(state, index)].is_whole
    return state.systems[system_of(state, index)].mass if is_whole else 0.0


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
            stats.contacts = stats.level_faces = stats.joints = stats.new_welds = 0
            stats.sliding_error = stats.wedge_error_ratio = stats.landing_error_ratio = 0.0
            stats.system_mass, stats.weight, stats.is_pressed = _system_mass(state, index), 0.0, False
        stats.heaviest, stats.lightest = max(stats.heaviest, node.mass), min(stats.lightest, node.mass)
        stats.held_error_ratio, stats.mean_error_ratio = (
            stats.held_error_ratio + node.held_error_ratio,
            stats.mean_error_ratio + node.mean_error_ratio,
        )
        if node.role == DYNAMIC:
            body = state.bodies[index]
            stats.fastest = max(stats.fastest, length(body.linear_velocity) / node.size)
            stats.weight += applied_force(body, node)
            stats.is_pressed |= node.joint_count > 0
        clear_load(state.stack_loads[index], node)
        node.constraints = 0


@inline
def _add_soft_link(state: State, index: int, islands: Islands) -> None:
    """A soft body takes its island's substeps, so the island takes its E."""
    link = state.soft.island_links[index]
    node = state.body_nodes[leader_of(state, link.body)]
    if is_among(node.island, islands):
        stats = state.island_stats[node.island]
        stats.error_ratio, node.constraints = max(stats.error_ratio, link.error_ratio), node.constraints + 1
        stats.is_pressed = True


@inline
def _body_error_ratio(state: State, index: int, node: BodyNode, stats: IslandStats) -> float:
    """0 in free flight, else that of its weight, its stack or its roll. Only two constraints can squeeze or stretch it.

    Roll: E = (ω h / MAX_ROLL)², for a round shape or a body of a jointed system.
    Rocking: the level of a flat impact, for a body that stands alone on the ground.
    Whip: E = (ω h / MAX_WHIP)², for a body that a system's joints pull on.
    """
    if node.constraints == 0:
        return 0.0
    load, h = state.stack_loads[index], state.whole_step / state.tuning.substeps
    ratio = max(load.error_ratio, arch_error_ratio(state, node, load)) * softness(state, index)
    weight = node.weight_error_ratio * (max(softness(state, index), MIN_SOFTNESS) if stats.system_mass else 1.0)
    ratio = max(ratio, load.whip * (h / MAX_WHIP) ** 2)
    if load.is_rocking and node.constraints == 1:
        ratio = max(ratio, max_error_ratio(flat_impact_level(state)))
    is_round = state.round_count > 0 and state.colliders[state.bodies[index].first_collider].shape_kind == ROUND
    if is_round or is_in_jointed_system(state, index):
        roll = length(state.bodies[index].angular_velocity) * h
        ratio = max(ratio, min((roll / MAX_ROLL) ** 2, max_error_ratio(max_level(state))))
    if node.constraints > 1 and not stats.system_mass:
        share = 1.0 if is_in_net(state, index) else SYSTEM_MASS_RATIO * (node.joint_count > 0)
        unlike = max(load.impact_error_ratio, share * mass_ratio_error(node, stats.heaviest))
        ratio = max(ratio, bounded(state, node, unlike))
    return max(weight, ratio)


@inline
def _choose_level(state: State, stats: IslandStats) -> None:
    """Add the rules for a whole island, and take the level that meets the greatest E.

    Pile: E = (mean √sag)² / (MEAN_SAG τ), low-pass filtered.
    Rest: that of its deepest contact, once all its bodies have slowed. Until then it only saves retries.
    Landings keep a stack square. A large, jumbled heap always has one by chance, and nothing to keep square.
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
    rest = max(stats.rest_error_ratio, stats.wedge_error_ratio * stats.is_pressed)
    if stats.fastest >= SETTLING_SPEED:
        rest = min(rest, max_error_ratio(RESTLESS_LEVEL)) * (stats.bodies > LARGE_HEAP)
    is_orderly = stats.bodies <= LARGE_HEAP or stats.level_faces >= ORDERLY * stats.contacts
    ratio = max(stats.error_ratio, stats.mean_error_ratio, rest, stats.landing_error_ratio * is_orderly)
    if stats.joints:
        ratio = max(ratio, net_error_ratio(state, stats))

    decayed = stats.held_error_ratio / (1.0 + 0.693 * state.timestep / HALF_LIFE) if ratio > 0.0 else 0.0  # ln 2
    level = level_for(state, max(ratio, decayed))
    met, needed = max_error_ratio(level), max_error_ratio(level_for(state, ratio))
    stats.is_starved = ratio > met
    if stats.is_starved:
        fetch_add(state.starved_count, 1)
    least = min(state.pass_level + flat_impact_level(state) * (stats.has_flat_impact and is_orderly), max_level(state))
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
    for i in range(state.soft.island_link_count):
        _add_soft_link(state, i, islands)
    for i in range(state.touch_count):
        if is_among(state.touch_islands[i], islands):
            ahead = manifold_ahead(state, i, state.touch_count)
            prefetch(state.contact_loads, ahead)
            prefetch(state.contact_results, ahead)
            add_contacts(state, state.active[state.touches[i]])
    for i in range(state.awake_joint_count):
        if is_among(state.body_nodes[state.solved_ends[i]].island, islands):
            add_joint(state, state.awake_joints[i], state.solved_ends[i])
    carry_loads(state, begin, islands)
    for i in range(begin, state.awake_count):
        if is_among(state.awake_islands[i], islands):
            node = state.body_nodes[state.awake[i]]
            stats = state.island_stats[node.island]
            note_fit(state, state.awake[i])
            stats.error_ratio = max(stats.error_ratio, _body_error_ratio(state, state.awake[i], node, stats))
    has_wedge = False
    for i in range(begin, state.awake_count):
        index = state.awake[i]
        node, stats = state.body_nodes[index], state.island_stats[state.awake_islands[i]]
        if is_among(state.awake_islands[i], islands) and is_solved(node):
            if node.island == index:
                _choose_level(state, stats)
                has_wedge |= stats.wedge_error_ratio > 0.0
            node.held_error_ratio, node.mean_error_ratio = stats.held_error_ratio, stats.mean_error_ratio
            _note_rise(state, node, state.stack_loads[index], stats.substep_level)
            if node.substep_level != stats.substep_level:
                node.substep_level, state.layout_stale = stats.substep_level, True
    if has_wedge:
        free_wedges(state, islands)
