"""Finding the first thing that a stray hits."""

from __future__ import annotations

from math import inf

from ..broadphase.search import share_layers
from ..broadphase.tree import next_hit, start_search
from ..joints.graph import are_kept_apart
from ..narrowphase.finding import closing, find_afresh
from ..pairs import goes_first
from ..runtime.access import part
from ..runtime.jit import inline, kernel, routine
from ..runtime.maths import TINY, clamp, dot, length, length_squared
from ..state import NONE, TREE_STACK, Collider, Flight, State
from .flights import flight_bounds, kink_of, stand_in

DEEP = 0.1  # sizes; a shallower hit is left to the next step's contacts


@inline
def stand_ins(state: State, one: int, other: int, begin: float, end: float, worker: int) -> tuple[Collider, Collider]:
    spares, in_order = state.findings[worker].spare_colliders, goes_first(state.colliders[one], state.colliders[other])
    for side in range(2):
        spares[side] = state.colliders[one if in_order == (side == 0) else other]
        stand_in(state, spares[side], begin, end)
    return spares[0], spares[1]


@routine
def first_hit(state: State, a: Collider, b: Collider, worker: int) -> tuple[float, int]:
    """The share of their paths at which they hit, or infinity, and which of the worker's patches it is."""
    deep, offset, travel = DEEP * min(a.size, b.size), b.position - a.position, b.travel - a.travel
    nearest = offset + travel * clamp(-dot(offset, travel) / (length_squared(travel) + TINY), 0.0, 1.0)
    if (
        length(nearest) > a.radius + b.radius
        or length(travel) + length(a.spin) * a.radius + length(b.spin) * b.radius < deep
    ):
        return inf, NONE
    patches, earliest, which = find_afresh(state, a, b, worker), inf, NONE
    for i in range(len(patches)):
        for k in range(patches[i].count):
            point = patches[i].points[k]
            gap, closes = max(point.separation, 0.0), closing(a, b, state.findings[worker].frame, patches[i], point)
            if closes - gap > deep and gap / closes < earliest:
                earliest, which = gap / closes, i
    return earliest, which


@inline
def _try(state: State, flight: Flight, own: int, other: int, worker: int) -> None:
    """The other's path has two legs if it turns later."""
    body = state.colliders[other].body
    begin, end = flight.since, max(kink_of(state, body), flight.since)
    while begin < min(flight.hit_time, 1.0) or begin == flight.hit_time:
        if end > begin:
            a, b = stand_ins(state, own, other, begin, end, worker)
            time = begin + (end - begin) * first_hit(state, a, b, worker)[0]
            if time < flight.hit_time or (time == flight.hit_time < inf and other < flight.other):
                flight.hit_time, flight.own, flight.other, flight.leg_begin, flight.leg_end = (
                    time,
                    own,
                    other,
                    begin,
                    end,
                )
                flight.other_strikes = state.flights[body].strikes if state.flights[body].stamp == state.step else 0
        if end == 1.0:
            break
        begin, end = end, 1.0


@kernel
def search_strays(state: State, begin: int, end: int, worker: int) -> None:
    stack = part(state.stacks, (2 * worker + 1) * TREE_STACK, TREE_STACK)
    for i in range(begin, end):
        index = state.strays[i]
        body, flight = state.bodies[index], state.flights[index]
        flight.hit_time = inf
        low, high = flight_bounds(state, index)
        for which in range(2):
            tree = state.static_tree if which else state.moving_tree
            other, top = next_hit(tree.nodes, low, high, stack, start_search(stack, tree.node_count))
            while other != NONE:
                found = state.colliders[other]
                for own in range(body.first_collider, body.first_collider + body.collider_count):
                    may_meet = found.body != index and share_layers(state.colliders[own], found)
                    if may_meet and not are_kept_apart(state, index, found.body):
                        _try(state, flight, own, other, worker)
                other, top = next_hit(tree.nodes, low, high, stack, top)
