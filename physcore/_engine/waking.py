"""Bringing a sleeping island, and its pairs, back into the step."""

from __future__ import annotations

from math import inf

from .pairs import announce, pair_key
from .runtime.jit import inline, routine
from .state import NONE, State


@inline
def _enlist(state: State, index: int) -> None:
    body = state.bodies[index]
    body.awake, body.path, body.last_path = True, inf, inf
    state.members[index].asleep = False
    state.awake[state.awake_count] = index
    state.awake_count += 1
    edge = body.first_edge
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        if not pair.active:
            pair.active = True
            announce(state, pair_key(pair.colliders[0], pair.colliders[1]), edge >> 1)
        edge = pair.next_edge[edge & 1]


@routine
def wake(state: State, index: int) -> None:
    while not state.bodies[index].awake:
        in_ring = state.members[index].asleep
        _enlist(state, index)
        state.touches_stale = True
        if in_ring:
            index = state.bodies[index].next_asleep
