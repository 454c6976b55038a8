"""Each body's doubly linked lists of pairs and of joints. An edge is one end of either: 2 * row + side."""

from __future__ import annotations

from ..runtime.decorators import inline
from ..runtime.maths import dot, swing
from ..runtime.records import Span
from ..state import MAX_POINTS, NONE, Joint, Pair, State


@inline
def link_edge(rows: Span[Pair] | Span[Joint], index: int, side: int, first: int) -> int:
    """Put an edge at the front of the list that begins at `first`, and return the list's new first edge."""
    rows[index].next_edge[side], rows[index].previous_edge[side] = first, NONE
    if first != NONE:
        rows[first >> 1].previous_edge[first & 1] = 2 * index + side
    return 2 * index + side


@inline
def unlink_edge(rows: Span[Pair] | Span[Joint], index: int, side: int, first: int) -> int:
    """Take an edge out of the list that begins at `first`, and return the list's new first edge."""
    following, previous = rows[index].next_edge[side], rows[index].previous_edge[side]
    if following != NONE:
        rows[following >> 1].previous_edge[following & 1] = previous
    if previous == NONE:
        return following
    rows[previous >> 1].next_edge[previous & 1] = following
    return first


@inline
def first_manifold(state: State, edge: int) -> tuple[int, int]:
    """From an edge of a body's list of pairs on, the first that has a manifold, and that. NONE twice at the end."""
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        if pair.manifold != NONE:
            return edge, pair.manifold
        edge = pair.next_edge[edge & 1]
    return NONE, NONE


@inline
def next_manifold(state: State, edge: int, index: int) -> tuple[int, int]:
    following = state.manifold_nodes[index].next
    return (edge, following) if following != NONE else first_manifold(state, state.pairs[edge >> 1].next_edge[edge & 1])


@inline
def point_gap(state: State, index: int, k: int) -> float:
    """The separation of a manifold's point as the pass begins, in m: as it was found, and the drift since."""
    manifold, point = state.manifolds[index], state.points[MAX_POINTS * index + k]
    return point.separation + dot(manifold.normal, manifold.drift + swing(manifold.turn, point.anchor_b))
