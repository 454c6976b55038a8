"""Finding *stiff impacts*: a heavy body is driving into a light one, or several faces are landing together.

A small island that has one is solved directly, as a whole. In a larger one that is done for the *force chain*: the
heavy body, and the few through which its blow is passing.
"""

from __future__ import annotations

from math import inf

from ..constants import SIMILAR_MASS_RATIO, bounce_speed
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import part
from ..runtime.maths import cross, length, rotate
from ..state import MAX_POINTS, NONE, ActivePair, BodyNode, State
from .chunks import leader_of
from .islands import is_solved

MAX_STRUCK_BODIES, MAX_CHAIN_BODIES = 12, 24  # of an island and a chain; more bodies swallow an impact by friction
HEAVY_IMPACT_SPEED = 0.1  # of the least that bounces
CHAIN_MASS_RATIO, CHAIN_LEVEL = 36.0, 3  # sweeps do as well for a lesser ratio, or until passes are this short


@inline
def _most_approach(state: State, entry: ActivePair) -> float:
    """In m/s. A recycled manifold keeps the approach that it was found with, even once its bodies have stopped."""
    a, b = state.colliders[state.pairs[entry.pair].colliders[0]], state.colliders[state.pairs[entry.pair].colliders[1]]
    return length(a.coast - b.coast) / state.timestep


@inline
def _is_heavy_impact(state: State, entry: ActivePair, mass_ratio: float) -> bool:
    a, b = state.body_nodes[leader_of(state, entry.body_a)], state.body_nodes[leader_of(state, entry.body_b)]
    if not (is_solved(a) and is_solved(b) and max(a.mass, b.mass) > mass_ratio * min(a.mass, b.mass)):
        return False
    light, index, approach = a if a.mass < b.mass else b, entry.manifold, 0.0
    while index != NONE:
        load = state.contact_loads[index]
        approach = max(approach, load.approach_b if a.mass < b.mass else load.approach_a)
        index = state.manifold_nodes[index].next
    approach = min(approach, _most_approach(state, entry))
    return approach > HEAVY_IMPACT_SPEED * bounce_speed(state, light.size, light.acceleration_magnitude)


@inline
def comes_down_flat(state: State, entry: ActivePair, index: int) -> bool:
    """Whether three points are within the margin of a manifold's lowest, and approach faster than they tilt."""
    manifold, load, pair = state.manifolds[index], state.contact_loads[index], state.pairs[entry.pair]
    points, least, near = part(state.points, MAX_POINTS * index, state.manifold_nodes[index].points), inf, 0
    for k in range(len(points)):
        least = min(least, points[k].separation)
    for k in range(len(points)):
        near += points[k].separation < least + state.tuning.margin * manifold.size
    a, b = state.colliders[pair.colliders[0]], state.colliders[pair.colliders[1]]
    tilt = length(cross(b.spin - a.spin, rotate(manifold.frame, manifold.normal))) * min(a.radius, b.radius)
    return near > 2 and tilt < (load.approach_a + load.approach_b) * state.timestep


@inline
def _count_landings(state: State, entry: ActivePair) -> int:
    """Its faces that bear no load, and approach fast enough to bounce."""
    index, count = entry.manifold, 0
    node = state.body_nodes[entry.body_a if is_solved(state.body_nodes[entry.body_a]) else entry.body_b]
    while index != NONE:
        load = state.contact_loads[index]
        if state.manifold_nodes[index].points > 2 and state.contact_results[index].strain == 0.0:
            approach = min(load.approach_a + load.approach_b, _most_approach(state, entry))
            is_hard = approach > bounce_speed(state, node.size, node.acceleration_magnitude)
            count += is_hard and comes_down_flat(state, entry, index)
        index = state.manifold_nodes[index].next
    return count


@kernel
def find_stiff_impacts(state: State) -> int:
    """Flag the islands that have one, and return how many flags that is. It leaves no systems."""
    state.system_count = count = 0
    for i in range(state.awake_count):
        if state.awake_islands[i] == state.awake[i]:
            stats = state.island_stats[state.awake[i]]
            stats.has_stiff_impact, stats.has_chain, stats.landings = False, False, 0
    for i in range(state.touch_count):
        entry, stats = state.active[state.touches[i]], state.island_stats[state.touch_islands[i]]
        if stats.bodies <= MAX_STRUCK_BODIES and not stats.has_stiff_impact:
            stats.landings += _count_landings(state, entry)
            stats.has_stiff_impact = stats.landings > 1 or _is_heavy_impact(state, entry, SIMILAR_MASS_RATIO)
            count += stats.has_stiff_impact
        if state.pass_level >= CHAIN_LEVEL and not stats.has_chain:
            stats.has_chain = _is_heavy_impact(state, entry, CHAIN_MASS_RATIO)
            count += stats.has_chain
    return count


@inline
def _root(state: State, index: int) -> int:
    while state.system_plans[index].chain != index:
        index = state.system_plans[index].chain
    return index


@inline
def _may_be_chained(state: State, node: BodyNode) -> bool:
    """Assemblies are found only while a joint is awake."""
    return is_solved(node) and not (state.awake_joint_count and state.system_plans[node.assembly].assembly_joints)


@inline
def _passes_blow(state: State, entry: ActivePair) -> bool:
    """Whether it stopped an impact in the last pass."""
    index = entry.manifold
    while index != NONE:
        manifold = state.manifolds[index]
        if state.contact_results[index].speed > bounce_speed(state, manifold.size, manifold.acceleration_magnitude):
            return True
        index = state.manifold_nodes[index].next
    return False


@inline
def find_chains(state: State) -> None:
    """By union-find, from each heavy impact along the contacts that pass a blow on."""
    for i in range(state.awake_count):
        plan = state.system_plans[state.awake[i]]
        plan.chain, plan.chain_bodies, plan.is_struck = state.awake[i], 1, False
    for i in range(state.touch_count if state.pass_level >= CHAIN_LEVEL else 0):
        if not state.island_stats[state.touch_islands[i]].has_chain:
            continue
        entry = state.active[state.touches[i]]
        a, b = leader_of(state, entry.body_a), leader_of(state, entry.body_b)
        if not (_may_be_chained(state, state.body_nodes[a]) and _may_be_chained(state, state.body_nodes[b])):
            continue
        a, b, is_struck = _root(state, a), _root(state, b), _is_heavy_impact(state, entry, CHAIN_MASS_RATIO)
        first, second = state.system_plans[min(a, b)], state.system_plans[max(a, b)]
        if a != b and (is_struck or _passes_blow(state, entry)):
            second.chain, first.chain_bodies = first.chain, first.chain_bodies + second.chain_bodies
            first.is_struck |= second.is_struck
        first.is_struck |= is_struck


@inline
def chain_of(state: State, a: int, b: int) -> int:
    """The lowest body of the force chain that a contact lies within, or NONE. An end that cannot yield is NONE."""
    root = _root(state, max(a, b))
    is_within = min(a, b) == NONE or _root(state, min(a, b)) == root
    plan = state.system_plans[root]
    return root if is_within and plan.is_struck and plan.chain_bodies <= MAX_CHAIN_BODIES else NONE
