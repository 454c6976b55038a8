"""Catching up with what the user has changed since the last step."""

from __future__ import annotations

from math import inf

from .broadphase.tree import FAR, remove_leaf
from .pairs import destroy_pair, drop_inactive
from .runtime.jit import inline, kernel
from .runtime.vectors import ONES
from .state import (
    DYNAMIC,
    MOVING_TREE,
    NO_TREE,
    NONE,
    PLACED,
    REMOVED,
    RETUNED,
    STATIC,
    STATIC_TREE,
    WOKEN,
    Body,
    State,
)
from .waking import wake


@inline
def _disturb_pairs(state: State, body: Body) -> None:
    """Wake what the body touches, and forget its contacts if it was placed, or else their materials."""
    edge = body.first_edge
    while edge != NONE:
        index, side = edge >> 1, edge & 1
        pair = state.pairs[index]
        edge, other = pair.next_edge[side], pair.bodies[1 - side]
        if pair.manifold != NONE and state.members[other].kind == DYNAMIC and state.bodies[other].edits == 0:
            state.bodies[other].edits = WOKEN
            state.edited[state.edited_count] = other
            state.edited_count += 1
        pair.leeway = 0.0
        if body.edits & PLACED:
            destroy_pair(state, index)


@inline
def _reset_colliders(state: State, body: Body) -> None:
    """With empty bounds a collider counts as moved, and every neighbour as new."""
    tree = NO_TREE if body.kind == REMOVED else STATIC_TREE if body.kind == STATIC else MOVING_TREE
    for index in range(body.first_collider, body.first_collider + body.collider_count):
        collider = state.colliders[index]
        if collider.tree != tree and collider.leaf != NONE:
            remove_leaf(state.static_tree if collider.tree == STATIC_TREE else state.moving_tree, collider.leaf)
            collider.leaf = NONE
        collider.tree, collider.is_dynamic = tree, body.kind == DYNAMIC
        collider.low = collider.old_low = ONES * FAR
        collider.high = collider.old_high = ONES * -FAR


@kernel
def apply_edits(state: State) -> None:
    pairs_before = state.free_pair_count
    for i in range(state.edited_count):
        index = state.edited[i]
        body = state.bodies[index]
        if body.edits & (PLACED | RETUNED):
            _disturb_pairs(state, body)
        if body.edits & PLACED:
            _reset_colliders(state, body)
            state.members[index].kind, state.members[index].slot = body.kind, 0
            body.moving = state.touches_stale = True
    if state.free_pair_count != pairs_before:
        drop_inactive(state)
    for i in range(state.edited_count):
        body = state.bodies[state.edited[i]]
        wake(state, state.edited[i])
        body.edits, body.path = 0, inf
    state.edited_count = 0
