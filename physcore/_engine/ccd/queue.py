"""Resolving impacts in order of time. Ties go to the lower body, so distant impacts never affect each other."""

from __future__ import annotations

from math import inf

from ..bodies.paths import is_ccd_body, swept_aabb
from ..bvh.tree import move_leaf, refit, rounded_out
from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import call
from ..runtime.maths import highest, lowest
from ..state import DYNAMIC, NONE, State
from .resolve import resolve_impact
from .search import MAX_IMPACTS

EVENTS_PER_HIT = 4  # at most


@inline
def _earlier(state: State, one: int, other: int) -> int:
    """Of two entries in the tournament. An entry is a body plus one, or 0 for none; `one` is the lower."""
    if one == 0 or other == 0:
        return one + other
    return other if state.ccd_sweeps[other - 1].hit_time < state.ccd_sweeps[one - 1].hit_time else one


@inline
def _update_queue(state: State, index: int) -> None:
    """The priority queue is a tournament tree over the bodies, with the winner at 1."""
    queue = state.hit_queue
    place = len(queue) // 2 + index
    queue[place] = index + 1 if state.ccd_sweeps[index].hit_time < inf else 0
    while place > 1:
        place >>= 1
        queue[place] = _earlier(state, queue[2 * place], queue[2 * place + 1])


@routine
def _set_leaves(state: State, index: int, widened: bool) -> None:
    """While impacts are resolved, a CCD body's BVH leaves also hold its new path, so that the others find it."""
    body = state.bodies[index]
    swept_low, swept_high = swept_aabb(state, index)
    for collider in range(body.first_collider, body.first_collider + body.collider_count):
        low, high = state.colliders[collider].low, state.colliders[collider].high
        if widened:
            low, high = rounded_out(lowest(low, swept_low), highest(high, swept_high))
        move_leaf(state.moving_tree, state.colliders[collider].leaf, low, high)
        state.moving_tree.wear -= 1


@kernel
def refit_ccd_bodies(state: State, widened: int) -> None:
    """Widen every CCD body's leaves to its path, or put them back to its colliders' AABBs."""
    for i in range(state.ccd_count.value):
        _set_leaves(state, state.ccd_bodies[i], widened != 0)
    refit(state.moving_tree, state.node_queue)


@kernel
def queue_hits(state: State) -> None:
    """Put each CCD body's first hit in the queue."""
    for i in range(state.ccd_count.value):
        if state.ccd_sweeps[state.ccd_bodies[i]].hit_time < inf:
            _update_queue(state, state.ccd_bodies[i])


@inline
def _search_again(state: State, index: int, time: float) -> None:
    sweep = state.ccd_sweeps[index]
    sweep.search_from, sweep.hit_time = max(sweep.search_from, time), inf
    if sweep.impacts < MAX_IMPACTS:
        call(state.stages.find_ccd_hits, state, sweep.list_index, sweep.list_index + 1, 0)
    _update_queue(state, index)


@kernel
def resolve_hits(state: State) -> int:
    """Resolve the earliest hit and sweep its bodies again, until none is left. Returns 1 if `events` must grow."""
    while state.hit_queue[1]:
        if state.event_count.value + EVENTS_PER_HIT > len(state.events):
            return 1
        index = state.hit_queue[1] - 1
        sweep = state.ccd_sweeps[index]
        other, time = state.colliders[sweep.other].body, sweep.hit_time
        if is_ccd_body(state, other) and state.ccd_sweeps[other].impacts != sweep.other_impacts:
            other = NONE  # it has changed course since the hit was foreseen
        else:
            resolve_impact(state, sweep)
            other = other if state.bodies[other].role == DYNAMIC else NONE
            _set_leaves(state, index, True)
            if other != NONE:
                _set_leaves(state, other, True)
            refit(state.moving_tree, state.node_queue)
        for side in range(1 + (other != NONE)):
            _search_again(state, other if side else index, time)
    return 0
