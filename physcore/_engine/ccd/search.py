"""Finding the first thing that a stray hits."""

from __future__ import annotations

from math import inf

from ..bodies.motion import whirl
from ..bodies.paths import flight_bounds, kink_of, stand_in
from ..broadphase.search import share_layers
from ..bvh.tree import next_hit, start_search
from ..graph.chunks import last_crack
from ..graph.joints import are_kept_apart
from ..graph.pairs import goes_first
from ..narrowphase.dispatch import closing, find_afresh
from ..runtime.access import part
from ..runtime.jit import inline, kernel, routine
from ..runtime.maths import TINY, clamp, dot, length, length_squared
from ..state import DYNAMIC, NONE, STACKS, STATIC, TREE_STACK, CcdSweep, Collider, State

MAX_STRIKES = 32  # on one body in a step; after that it stops at the next body, and looks only for walls
MAX_BOUNCES = 256  # and after these, for nothing
LEG_TURN, MAX_LEGS = 0.4, 128  # rad, and legs in a step
DEEP = 0.1  # sizes; a shallower hit is left to the next step's contacts
CREEP = 0.1  # of that: a slower approach is no hit, however deep they already are


@inline
def stand_ins(state: State, one: int, other: int, begin: float, end: float, worker: int) -> tuple[Collider, Collider]:
    spares, in_order = (
        state.collide_results[worker].spare_colliders,
        goes_first(state.colliders[one], state.colliders[other]),
    )
    for side in range(2):
        spares[side] = state.colliders[one if in_order == (side == 0) else other]
        stand_in(state, spares[side], begin, end)
    return spares[0], spares[1]


@routine
def first_hit(state: State, a: Collider, b: Collider, worker: int) -> tuple[float, int]:
    """The share of their paths at which they hit, or infinity, and which of the worker's patches it is."""
    deep, offset, travel = DEEP * min(a.size, b.size), b.position - a.position, b.travel - a.travel
    nearest = offset + travel * clamp(-dot(offset, travel) / (length_squared(travel) + TINY), 0.0, 1.0)
    move = length(travel) + length(a.spin) * a.radius + length(b.spin) * b.radius
    if length(nearest) > a.radius + b.radius or (move < CREEP * deep and not state.bodies[a.body].deforms):
        return inf, NONE
    deep += 0.5 * (length_squared(a.spin) * a.radius + length_squared(b.spin) * b.radius)  # a corner's path curves away
    patches, earliest, which = find_afresh(state, a, b, worker), inf, NONE
    for i in range(len(patches)):
        for k in range(patches[i].count):
            point = patches[i].points[k]
            gap, closes = (
                max(point.separation, 0.0),
                closing(a, b, state.collide_results[worker].frame, patches[i], point),
            )
            if closes - point.separation > deep and closes > max(gap, CREEP * deep) and gap / closes < earliest:
                earliest, which = gap / closes, i
    return earliest, which


@inline
def _spin(state: State, index: int) -> float:
    body = state.bodies[state.colliders[index].body]
    return 0.0 if body.role == STATIC else whirl(state, body, body.angular_velocity) * state.timestep


@inline
def _try(state: State, flight: CcdSweep, own: int, other: int, worker: int) -> None:
    """Leg by leg: the other may turn later than this one, and a leg holds only so much spin."""
    body, begin = state.colliders[other].body, flight.since
    spin = _spin(state, own) + _spin(state, other)
    while begin < 1.0 and begin <= flight.hit_time:
        end = min(begin + max(LEG_TURN / (spin + TINY), 1.0 / MAX_LEGS), 1.0)
        end = min(end, kink_of(state, body)) if kink_of(state, body) > begin else end
        a, b = stand_ins(state, own, other, begin, end, worker)
        time = begin + (end - begin) * first_hit(state, a, b, worker)[0]
        if time < flight.hit_time or (time == flight.hit_time < inf and other < flight.other):
            flight.hit_time, flight.leg_begin, flight.leg_end = time, begin, end
            flight.own, flight.other = own, other
            flight.other_impacts = state.ccd_sweeps[body].impacts if state.ccd_sweeps[body].stamp == state.step else 0
        begin = end


@kernel
def find_ccd_hits(state: State, begin: int, end: int, worker: int) -> None:
    stack = part(state.stacks, STACKS * worker * TREE_STACK, TREE_STACK)
    for i in range(begin, end):
        index = state.ccd_bodies[i]
        body, flight = state.bodies[index], state.ccd_sweeps[index]
        flight.hit_time = inf
        low, high = flight_bounds(state, index)
        for which in range(2):
            tree = state.static_tree if which else state.moving_tree
            other, top = next_hit(tree.nodes, low, high, stack, start_search(stack, tree.node_count))
            while other != NONE:
                found = state.colliders[other]
                for own in range(body.first_collider, body.first_collider + body.collider_count):
                    may_meet = found.body != index and share_layers(state.colliders[own], found)
                    may_meet &= flight.impacts < MAX_STRIKES or found.role != DYNAMIC
                    may_meet &= last_crack(state, index, found.body) != state.step  # they are crumbling
                    if may_meet and not are_kept_apart(state, index, found.body):
                        _try(state, flight, own, other, worker)
                other, top = next_hit(tree.nodes, low, high, stack, top)
