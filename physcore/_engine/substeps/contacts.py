"""The rules for contacts. E and τ are as in `choose.py`."""

from __future__ import annotations

from math import inf

from ..constants import SIMILAR_MASS_RATIO, base_stiffness, bounce_speed, mass_ratio_error
from ..graph.chunks import has_glue, leader_of
from ..graph.cracks import sliding_error
from ..graph.impacts import comes_down_flat
from ..graph.systems import is_in_jointed_system, is_in_net, is_still_ground, system_of
from ..narrowphase.contact_loads import LEVEL_FACE_COSINE
from ..runtime.decorators import inline
from ..runtime.maths import cross, length, maximum, rotate, sqrt, unit
from ..state import (
    DYNAMIC,
    KINEMATIC,
    MAX_POINTS,
    NONE,
    ActivePair,
    BodyNode,
    IslandStats,
    State,
)
from .arches import add_side_contact
from .levels import bounded, flat_impact_level, max_error_ratio, max_level
from .stacks import add_support
from .wedges import may_be_wedge

SQUEEZE_SAG = 4.0  # τ allowed in the worst contact under a heavier body
IMPACT_DEPTH = 24.0  # τ allowed in a heavier body's impact
MAX_IMPACT_FACTOR = 32.0  # the most that it asks, over what the same body asks at rest
JOINTED_TRAVEL = 50.0  # τ allowed in a substep's travel, when a jointed body hits
MAX_JOINTED_ERROR_RATIO = 256.0
LANDING_ERROR_RATIO = 16.0  # where several faces of a body hit the ground
FLAT_SPEED = 3.0  # times the least that bounces; a settling pile is full of slower landings
FLAT_TURNING = 0.2  # of the approach: the most that spin may move a surface
ROCKING_SPEED = 0.2  # of the least that bounces
REST_OVERLAP = 0.4  # of `max_overlap`, allowed under a steady load
MAX_SAG_FACTOR = 4.0  # the most that a load explains of a depth, over its manifold's mean sag
SIDE_LOAD = 0.5  # of a body's own weight: a side contact that bears this much wedges it in
PLUMB = 0.5  # sizes from the vertical through a centre of mass


@inline
def softness(state: State, index: int) -> float:
    """Of a body's contacts on the ground, over the usual. An assembly's are as stiff as its whole mass makes them."""
    if not is_in_jointed_system(state, index):
        return 1.0
    return state.body_nodes[index].mass / state.systems[system_of(state, index)].mass


@inline
def _is_landing(state: State, entry: ActivePair, manifold: int, node: BodyNode) -> bool:
    """Whether a level face approaches fast enough to bounce."""
    contact = state.contact_loads[manifold]
    if (abs(contact.level) <= LEVEL_FACE_COSINE) | (state.manifold_nodes[manifold].points < 3):
        return False
    is_hard = contact.approach_a + contact.approach_b > bounce_speed(state, node.size, node.acceleration_magnitude)
    return is_hard and comes_down_flat(state, entry, manifold)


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
def _add_holder(state: State, entry: ActivePair, index: int, holder: BodyNode, holds: bool) -> None:
    load = state.stack_loads[index]
    load.holders += holds
    if holder.role != DYNAMIC and holds and abs(state.contact_loads[entry.manifold].level) > LEVEL_FACE_COSINE:
        body = state.bodies[index]
        arm = state.bodies[entry.body_a].center + state.contact_results[entry.manifold].anchor_a - body.center
        load.plumb_holders += length(cross(arm, unit(body.acceleration))) < PLUMB * body.size


@inline
def _add_rest(state: State, stats: IslandStats, index: int, depth: float, sag: float, level: int) -> None:
    """The depth is in sizes, and the sag is that at level 0."""
    rest = min(depth * max_error_ratio(level), MAX_SAG_FACTOR * sag) / (REST_OVERLAP * state.tuning.max_overlap)
    if rest > stats.rest_error_ratio and may_be_wedge(state, stats, index):
        stats.wedge_error_ratio = max(stats.wedge_error_ratio, rest)
    else:
        stats.rest_error_ratio = max(stats.rest_error_ratio, rest)


@inline
def add_contacts(state: State, entry: ActivePair) -> None:
    """The rules for one pair, of a light body m and a heavy one M. Squeeze and heavy impact need unlike masses.

    Rest: E = the last depth, scaled back to level 0, / (REST_OVERLAP × `max_overlap`).
    Squeeze: E = the last step's sag / (SQUEEZE_SAG τ), up to what the island's heaviest body could cause.
    Heavy impact: E = (v h / (IMPACT_DEPTH τ size))² M / m, since stopping M through m takes √(M / m) substeps.
    Impact on a net: E = (v h / (JOINTED_TRAVEL τ size))², since the impulse must travel through the joints.
    Flat impact: a fixed level, where a level face hits a dynamic body.
    """
    body_a, body_b, tuning = leader_of(state, entry.body_a), leader_of(state, entry.body_b), state.tuning
    a, b = state.body_nodes[body_a], state.body_nodes[body_b]
    a_is_lighter = a.role == DYNAMIC and (b.role != DYNAMIC or a.mass < b.mass)
    light, heavy = (a, b) if a_is_lighter else (b, a)
    stats, load = state.island_stats[light.island], state.stack_loads[body_a if a_is_lighter else body_b]
    is_mixed, index = stats.heaviest > SIMILAR_MASS_RATIO * stats.lightest, entry.manifold
    holds_a = holds_b = False
    stats.is_pressed |= heavy.role == KINEMATIC and state.bodies[body_b if a_is_lighter else body_a].kind == KINEMATIC
    if has_glue(state) and tuning.max_overlap < inf and state.pass_level < max_level(state):
        stats.sliding_error = max(stats.sliding_error, sliding_error(state, entry))
    size = min(light.size, heavy.size) if heavy.role == DYNAMIC else light.size
    while index != NONE:
        contact, sag = state.contact_loads[index], state.contact_results[index].strain / base_stiffness(state)
        sag *= softness(state, body_a if a_is_lighter else body_b) if is_still_ground(heavy) else 1.0
        light.constraints += 1
        if heavy.role == DYNAMIC:  # any other may be shared with another thread's islands
            heavy.constraints += 1
        sag = maximum(sag, 0.0)  # half of a pile's are 0, so a branch on that would be mispredicted
        if not light.is_chip:  # a chip is crushed instead
            stats.root_sag_sum, stats.contacts = stats.root_sag_sum + sqrt(sag), stats.contacts + (sag > 0.0)
            stats.level_faces += (sag > 0.0) & (contact.breadth > 0.0) & (heavy.role == DYNAMIC)
            _add_rest(state, stats, index, state.contact_results[index].depth / size, sag, light.substep_level)
        if is_mixed and not (light.pass_level and _was_impact(state, index, light)):
            squeeze = min(sag / (SQUEEZE_SAG * tuning.sag), mass_ratio_error(light, stats.heaviest))
            stats.error_ratio = max(stats.error_ratio, bounded(state, light, squeeze))
        # A higher level snaps stretched joints shut, and in the next pass that would count as a harder impact.
        if is_mixed and heavy.role == DYNAMIC and not (state.pass_level and heavy.joint_count):
            travel = (contact.approach_b if a_is_lighter else contact.approach_a) * state.whole_step / tuning.substeps
            impact = (travel / (IMPACT_DEPTH * tuning.sag * light.size)) ** 2 * heavy.mass / light.mass
            impact = min(impact, MAX_IMPACT_FACTOR * mass_ratio_error(light, heavy.mass))
            load.impact_error_ratio = max(load.impact_error_ratio, impact)
        if contact.hit_time < inf and (is_in_net(state, body_a) or is_in_net(state, body_b)):
            jointed = (
                contact.closing_rate * (1 << state.pass_level) / (tuning.substeps * JOINTED_TRAVEL * tuning.sag)
            ) ** 2
            stats.error_ratio = max(stats.error_ratio, min(jointed, MAX_JOINTED_ERROR_RATIO))
        is_flat = _is_landing(state, entry, index, light)
        if is_flat and heavy.role != DYNAMIC:
            load.landings += sag == 0.0
            stats.landing_error_ratio = max(stats.landing_error_ratio, LANDING_ERROR_RATIO * (load.landings > 1))
        elif is_flat and _lands_flat(state, entry, index, size):
            stats.landing_error_ratio = max(stats.landing_error_ratio, max_error_ratio(flat_impact_level(state)))
            stats.has_flat_impact = True
        is_face = state.manifold_nodes[index].points > 2
        if heavy.role != DYNAMIC and is_face and sag > 0.0:
            load.is_rocking |= _is_rocking(state, body_a if a_is_lighter else body_b, index)
        if contact.breadth == 0.0:
            is_face &= abs(contact.level) <= LEVEL_FACE_COSINE
            is_loaded = sag > SIDE_LOAD * tuning.sag * light.weight_error_ratio
            add_side_contact(load, sag, is_face, is_loaded)
            if heavy.role == DYNAMIC:
                add_side_contact(state.stack_loads[body_b if a_is_lighter else body_a], sag, is_face, is_loaded)
        add_support(state, body_a, body_b, index, is_mixed)
        holds_a |= (sag > 0.0) & (contact.level < LEVEL_FACE_COSINE)
        holds_b |= (sag > 0.0) & (contact.level > -LEVEL_FACE_COSINE)
        index = state.manifold_nodes[index].next
    if a.role == DYNAMIC:
        _add_holder(state, entry, body_a, b, holds_a)
    if b.role == DYNAMIC:
        _add_holder(state, entry, body_b, a, holds_b)
