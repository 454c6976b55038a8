"""The pair search: moved colliders query the BVHs for new neighbours.

A pair exists exactly while its fat AABBs overlap, so it is new if the old ones did not: no set of pairs is needed.
"""

from __future__ import annotations

from ..bvh.tree import next_overlap, overlap, start_traversal
from ..graph.pairs import pair_key, queue_arrival
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import part
from ..runtime.records import Span
from ..state import DYNAMIC, KINEMATIC, NONE, STACKS, STATIC, TREE_STACK, WAITING, Bvh, Collider, Soft, State


@inline
def share_layers(a: Collider | Soft, b: Collider | Soft) -> bool:
    return a.layers & b.mask != 0 and b.layers & a.mask != 0


@inline
def _is_carried_into(piece: Collider, other: Collider) -> bool:
    return piece.is_anchored and piece.role == KINEMATIC and other.role == STATIC


@inline
def _should_collide(a: Collider, b: Collider) -> bool:
    """One must be dynamic, or be made so by a hit: a waiting body, or a piece of an anchored chunk."""
    is_held = max(a.role, b.role) == WAITING or a.is_anchored != b.is_anchored
    may_release = (min(a.role, b.role) == KINEMATIC and is_held) or _is_carried_into(a, b) or _is_carried_into(b, a)
    return a.body != b.body and (a.role == DYNAMIC or b.role == DYNAMIC or may_release) and share_layers(a, b)


@inline
def report_overlap(state: State, index: int, found: int) -> None:
    """Announce the pair of a moved collider and one that it overlaps, if the pair is new."""
    this, other = state.colliders[index], state.colliders[found]
    is_known = overlap(this.old_low, this.old_high, other.old_low, other.old_high)
    is_theirs = other.moved & (found < index)  # the other one reports it
    if not (is_known | is_theirs) and _should_collide(this, other):
        queue_arrival(state, pair_key(index, found), NONE)


@inline
def _query_tree(state: State, tree: Bvh, index: int, stack: Span[int]) -> None:
    low, high, top = state.colliders[index].low, state.colliders[index].high, start_traversal(stack, tree.node_count)
    while True:
        found, top = next_overlap(tree.nodes, low, high, stack, top)
        if found == NONE:
            return
        report_overlap(state, index, found)


@kernel
def search_trees(state: State, begin: int, end: int, worker: int) -> None:
    """Find the new pairs of a range of the moved colliders. Only dynamic and glued ones query the static BVH."""
    stack = part(state.stacks, STACKS * worker * TREE_STACK, TREE_STACK)
    for i in range(begin, end):
        index = state.moved[i]
        _query_tree(state, state.moving_tree, index, stack)
        if state.colliders[index].role == DYNAMIC or state.colliders[index].is_anchored:
            _query_tree(state, state.static_tree, index, stack)
