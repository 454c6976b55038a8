"""Bringing a sleeping island, and its pairs, back into the step."""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline, routine
from ..state import NONE, PLACED, WAITING, WAKE, State
from .events import report
from .pairs import pair_key, queue_arrival


@inline
def activate_pairs(state: State, index: int) -> None:
    """Queue a body's pairs for the active list."""
    edge = state.bodies[index].first_edge
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        if not pair.active:
            pair.active = True
            queue_arrival(state, pair_key(pair.colliders[0], pair.colliders[1]), edge >> 1)
        edge = pair.next_edge[edge & 1]


@inline
def _wake_body(state: State, index: int) -> None:
    body = state.bodies[index]
    if state.body_nodes[index].asleep:
        report(state, WAKE, index, 0)
    body.awake, body.path, body.last_path = True, inf, inf
    state.body_nodes[index].asleep = False
    state.awake[state.awake_count] = index
    state.awake_count += 1
    activate_pairs(state, index)


@routine
def wake(state: State, index: int) -> None:
    """Put a body on the awake list and, if it slept, the rest of its island."""
    while not state.bodies[index].awake:
        was_asleep = state.body_nodes[index].asleep
        _wake_body(state, index)
        state.touches_stale = state.any_stray_pair = True
        if was_asleep:
            index = state.bodies[index].next_asleep


@inline
def add_edit(state: State, index: int, edit: int) -> None:
    """Change a body as a user would: it takes effect when edits are next applied."""
    if state.bodies[index].edits == 0:
        state.edited[state.edited_count] = index
        state.edited_count += 1
    state.bodies[index].edits |= edit


@inline
def wake_by(state: State, index: int, other: int) -> None:
    """Wake or release a body because of another that touches it or is joined to it."""
    node = state.body_nodes[index]
    if node.role == WAITING and not state.bodies[other].idle:
        state.bodies[index].waits = 0
        add_edit(state, index, PLACED)
    elif node.asleep and state.bodies[other].moving:
        wake(state, index)
