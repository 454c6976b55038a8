"""Taking the strays' hits in order of time. Ties go to the lower body, so distant hits never affect each other."""

from __future__ import annotations

from math import inf

from ..bodies.paths import flight_bounds
from ..bvh.tree import move_leaf, refit, rounded_out
from ..runtime.atomics import call
from ..runtime.jit import inline, kernel, routine
from ..runtime.maths import highest, lowest
from ..state import DYNAMIC, NONE, State
from .resolve import strike
from .search import MAX_BOUNCES

EVENTS_PER_HIT = 4  # at most


@inline
def _earlier(state: State, one: int, other: int) -> int:
    """Of two entries in the tournament. An entry is a body plus one, or 0 for none; `one` is the lower."""
    if one == 0 or other == 0:
        return one + other
    return other if state.ccd_sweeps[other - 1].hit_time < state.ccd_sweeps[one - 1].hit_time else one


@inline
def _enter(state: State, index: int) -> None:
    """The queue is a tournament over the bodies, with the winner at 1."""
    queue = state.hit_queue
    place = len(queue) // 2 + index
    queue[place] = index + 1 if state.ccd_sweeps[index].hit_time < inf else 0
    while place > 1:
        place >>= 1
        queue[place] = _earlier(state, queue[2 * place], queue[2 * place + 1])


@routine
def _set_leaves(state: State, index: int, widened: bool) -> None:
    """While hits are taken, a stray's leaves also hold its new path, so that other strays find it."""
    body = state.bodies[index]
    flight_low, flight_high = flight_bounds(state, index)
    for collider in range(body.first_collider, body.first_collider + body.collider_count):
        low, high = state.colliders[collider].low, state.colliders[collider].high
        if widened:
            low, high = rounded_out(lowest(low, flight_low), highest(high, flight_high))
        move_leaf(state.moving_tree, state.colliders[collider].leaf, low, high)
        state.moving_tree.wear -= 1


@kernel
def refit_ccd_bodies(state: State, widened: int) -> None:
    for i in range(state.ccd_count.value):
        _set_leaves(state, state.ccd_bodies[i], widened != 0)
    refit(state.moving_tree, state.node_queue)


@kernel
def queue_hits(state: State) -> None:
    for i in range(state.ccd_count.value):
        if state.ccd_sweeps[state.ccd_bodies[i]].hit_time < inf:
            _enter(state, state.ccd_bodies[i])


@inline
def _search_again(state: State, index: int, time: float) -> None:
    flight = state.ccd_sweeps[index]
    flight.since, flight.hit_time = max(flight.since, time), inf
    if flight.impacts < MAX_BOUNCES:
        call(state.stages.find_ccd_hits, state, flight.place, flight.place + 1, 0)
    _enter(state, index)


@kernel
def resolve_hits(state: State, most_events: int) -> int:
    """Returns 1 if it stopped for want of room for events."""
    while state.hit_queue[1]:
        if state.event_count.value + EVENTS_PER_HIT > most_events:
            return 1
        index = state.hit_queue[1] - 1
        flight = state.ccd_sweeps[index]
        other, time = state.colliders[flight.other].body, flight.hit_time
        if state.ccd_sweeps[other].stamp == state.step and state.ccd_sweeps[other].impacts != flight.other_impacts:
            other = NONE  # it has changed course since the hit was foreseen
        else:
            strike(state, flight)
            other = other if state.bodies[other].role == DYNAMIC else NONE
            _set_leaves(state, index, True)
            if other != NONE:
                _set_leaves(state, other, True)
            refit(state.moving_tree, state.node_queue)
        for side in range(1 + (other != NONE)):
            _search_again(state, other if side else index, time)
    return 0
