"""Making one manifold of those on which a body is about to land.

Impacts are resolved a manifold at a time. A table on four feet, or a box on four tiles, would be spun by whichever came
first. So the first takes the points that span their whole footprint, and the others sit the pass out.
"""

from __future__ import annotations

from math import inf

from ..constants import bounce_speed
from ..graph.adjacency import first_manifold
from ..graph.impacts import MAX_STRUCK_BODIES
from ..runtime.decorators import inline, kernel, routine
from ..runtime.maths import dot, length_squared, rotate, unrotate
from ..runtime.vectors import ZERO, Vec
from ..state import DISABLED_SEPARATION, DYNAMIC, MAX_POINTS, NONE, STATIC, ManifoldCandidate, State
from .compounds import FOOTPRINT_COSINE
from .manifolds import disable_manifold, is_loaded
from .reduction import LOADS_GIVEN, Criteria, add_point, reduce_candidate

Contact = tuple[int, int]  # the landing body's edge of a pair, and a manifold of that pair


@inline
def _least_gap(state: State, index: int) -> float:
    least = inf
    for k in range(state.manifold_nodes[index].points):
        least = min(least, state.points[MAX_POINTS * index + k].separation)
    return least


@inline
def _is_landing(state: State, index: int) -> bool:
    """A pair's first and only manifold, fresh and unloaded, that closes fast enough to bounce on a still surface."""
    manifold, load = state.manifolds[index], state.contact_loads[index]
    if state.manifold_nodes[index].next != NONE:
        return False
    is_hard = load.approach_a + load.approach_b > bounce_speed(state, manifold.size, manifold.acceleration_magnitude)
    if not is_hard or is_loaded(state.forces[index]) or _least_gap(state, index) >= 0.5 * DISABLED_SEPARATION:
        return False
    return length_squared(manifold.drift) + length_squared(manifold.surface_velocity) == 0.0


@inline
def _up(state: State, contact: Contact) -> Vec:
    manifold = state.manifolds[contact[1]]
    return rotate(manifold.frame, manifold.normal) * (1.0 if contact[0] & 1 else -1.0)


@inline
def _lands_with(state: State, contact: Contact, first: Contact) -> bool:
    """On the same body or on static ones, with the same normal and material, and from about the same height."""
    one, other = state.manifolds[contact[1]], state.manifolds[first[1]]
    floor = state.pairs[contact[0] >> 1].bodies[1 - (contact[0] & 1)]
    first_floor = state.pairs[first[0] >> 1].bodies[1 - (first[0] & 1)]
    are_static = state.body_nodes[floor].role == STATIC and state.body_nodes[first_floor].role == STATIC
    is_alike = one.friction == other.friction and one.restitution == other.restitution
    if not ((floor == first_floor or are_static) and is_alike and _is_landing(state, contact[1])):
        return False
    is_level = abs(_least_gap(state, contact[1]) - _least_gap(state, first[1])) < state.tuning.margin * other.size
    return is_level and dot(_up(state, contact), _up(state, first)) > FOOTPRINT_COSINE


@inline
def _add_points(state: State, contact: Contact, footprint: ManifoldCandidate, up: Vec, criteria: Criteria) -> None:
    """From the landing body's centre of mass, in world axes."""
    (edge, index), point = contact, state.collide_results[0].spare_point
    for k in range(state.manifold_nodes[index].points):
        old = state.points[MAX_POINTS * index + k]
        point.position = point.arm = rotate(state.manifolds[index].frame, old.anchor_b if edge & 1 else old.anchor_a)
        point.separation, point.load, point.is_tip = old.separation, 0.0, True
        point.feature = MAX_POINTS * index + k
        add_point(footprint, point, up, criteria)


@inline
def _take_points(state: State, contact: Contact, footprint: ManifoldCandidate) -> None:
    edge, index = contact
    across = state.points[MAX_POINTS * index].anchor_b - state.points[MAX_POINTS * index].anchor_a
    for k in range(footprint.count):
        point = state.points[MAX_POINTS * index + k]
        anchor = unrotate(state.manifolds[index].frame, footprint.points[k].arm) + ZERO
        point.anchor_a, point.anchor_b = (anchor - across, anchor) if edge & 1 else (anchor, anchor + across)
        point.separation, point.feature = footprint.points[k].separation, NONE
    state.layout_stale |= state.manifold_nodes[index].points != footprint.count
    state.manifold_nodes[index].points, state.pairs[edge >> 1].recycle_limit = footprint.count, 0.0


@routine
def _merge(state: State, body: int, first: Contact) -> None:
    """Unless the footprint is too rough for four points."""
    footprint, up, begin = state.candidates[0], _up(state, first), state.landing_count
    slop, end = state.tuning.slop * state.manifolds[first[1]].size, state.landing_count
    ends = state.pairs[first[0] >> 1].colliders
    spin = state.colliders[ends[first[0] & 1]].spin - state.colliders[ends[1 - (first[0] & 1)]].spin
    criteria, footprint.count = Criteria(slop, inf, inf, spin, ZERO, state, LOADS_GIVEN), 0
    _add_points(state, first, footprint, up, criteria)
    edge, index = first_manifold(state, state.bodies[body].first_edge)
    while index != NONE:
        if index != first[1] and _lands_with(state, (edge, index), first):
            _add_points(state, (edge, index), footprint, up, criteria)
            landing, end = state.landings[end], end + 1
            landing.pair, landing.manifold, landing.merged = edge >> 1, index, first[1]
        edge, index = first_manifold(state, state.pairs[edge >> 1].next_edge[edge & 1])
    if end == begin:
        return
    reduce_candidate(footprint, criteria)
    if footprint.count > MAX_POINTS:
        return
    _take_points(state, first, footprint)
    for i in range(begin, end):
        landing = state.landings[i]
        load, landing.share = state.contact_loads[landing.manifold], 1.0 / (end + 1 - i)
        load.hit_time, load.approach_a, load.approach_b = inf, 0.0, 0.0
        state.pairs[landing.pair].recycle_limit = 0.0
        disable_manifold(state, landing.manifold)
    state.landing_count = end


@kernel
def merge_landings(state: State) -> None:
    """In small islands, and not for glued pieces, whose bonds are loaded contact by contact."""
    state.landing_count = 0
    for i in range(state.touch_count):
        if state.island_stats[state.touch_islands[i]].bodies <= MAX_STRUCK_BODIES:
            entry = state.active[state.touches[i]]
            a, b = state.body_nodes[entry.body_a], state.body_nodes[entry.body_b]
            if a.chunk + b.chunk == 0 and _is_landing(state, entry.manifold):
                side = 1 if b.role == DYNAMIC else 0
                _merge(state, entry.body_b if side else entry.body_a, (2 * entry.pair + side, entry.manifold))


@inline
def share_landings(state: State) -> None:
    """Give each manifold that sat out an equal share of the impulse, for its events."""
    for i in range(state.landing_count):
        landing = state.landings[i]
        own, merged = state.contact_results[landing.manifold], state.contact_results[landing.merged]
        impulse = merged.impulse * landing.share
        own.impulse, merged.impulse = own.impulse + impulse, merged.impulse - impulse
        own.speed, own.gap = merged.speed, merged.gap
    state.landing_count = 0
