"""Keeping the static and the moving BVH in step with the colliders' fat AABBs."""

from __future__ import annotations

from ..bvh.build import rebuild
from ..bvh.tree import child_at, insert_leaf, move_leaf, refit
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import part
from ..runtime.records import WIDTH
from ..state import MOVING_TREE, NONE, STATIC_TREE, Bvh, State

REBUILD_WEAR = 8  # edits for each leaf before a rebuild, which keeps its cost constant per edit
INSERTION_WEAR = 8  # edits that an insertion counts as


@inline
def _insert(state: State, tree: Bvh, index: int) -> bool:
    collider = state.colliders[index]
    collider.leaf, displaced = insert_leaf(tree, index, collider.low, collider.high)
    if displaced != NONE:
        state.colliders[displaced].leaf = collider.leaf - 1
    return collider.leaf != NONE


@inline
def _rebuild(state: State, tree: Bvh, count: int) -> None:
    """From the tree's own leaves and `count` new ones, which are already in `state.leaves`."""
    for slot in range(WIDTH * tree.node_count):
        child = child_at(tree, slot)
        if child < 0:
            state.leaves[count].item = ~child
            count += 1
    for i in range(count):
        collider = state.colliders[state.leaves[i].item]
        state.leaves[i].low, state.leaves[i].high = collider.low, collider.high
    rebuild(tree, part(state.leaves, 0, count))
    for slot in range(WIDTH * tree.node_count):
        child = child_at(tree, slot)
        if child < 0:
            state.colliders[~child].leaf = slot


@inline
def _update(state: State, tree: Bvh, which: int) -> None:
    """Move, insert and refit; or rebuild, if the tree is worn or full."""
    new = 0
    for i in range(state.moved_count):
        collider = state.colliders[state.moved[i]]
        if collider.tree == which and collider.leaf == NONE:
            state.leaves[new].item = state.moved[i]
            new += 1
        elif collider.tree == which:
            move_leaf(tree, collider.leaf, collider.low, collider.high)
    tree.wear += INSERTION_WEAR * new
    is_worn = tree.wear > REBUILD_WEAR * tree.leaf_count
    while new and not is_worn and _insert(state, tree, state.leaves[new - 1].item):
        new -= 1
    if new or is_worn:
        _rebuild(state, tree, new)
    else:
        refit(tree, state.node_queue)


@kernel
def update_trees(state: State, begin: int) -> None:
    """List the colliders that moved, among the awake bodies from `begin` on, and move their leaves."""
    state.moved_count = 0
    for i in range(begin, state.awake_count):
        body = state.bodies[state.awake[i]]
        for index in range(body.first_collider, body.first_collider + body.collider_count):
            if state.colliders[index].moved:
                state.moved[state.moved_count] = index
                state.moved_count += 1
    for which in range(STATIC_TREE, MOVING_TREE + 1):
        _update(state, state.static_tree if which == STATIC_TREE else state.moving_tree, which)
