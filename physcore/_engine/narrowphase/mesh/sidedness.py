"""Which side of a surface a mesh belongs on. Triangles have no inside, so last step's contacts must say."""

from __future__ import annotations

from typing import NamedTuple

from ...runtime.decorators import inline
from ...runtime.maths import HUGE, conjugate, dot, swing, unrotate
from ...runtime.records import Span
from ...runtime.vectors import Vec
from ...state import DISABLED_SEPARATION, MAX_POINTS, NONE, ContactPoint, Manifold, ManifoldNode, Pair, State
from ..toi import PairQuery, Sweep

SAME_SIDE_COSINE = 0.7  # between a normal and an old one that push the same way
MAX_OVERLAP = 0.5  # sizes
ENABLED = 0.5 * DISABLED_SEPARATION  # m; a contact that was disabled tells nothing


class LastContacts(NamedTuple):
    manifolds: Span[Manifold]
    manifold_nodes: Span[ManifoldNode]
    points: Span[ContactPoint]
    first: int
    overlap: float  # m, the deepest


@inline
def last_contacts(state: State, pair: Pair) -> LastContacts:
    index, overlap = pair.manifold, 0.0
    while index != NONE:
        allowed = state.forces[index].start_overlap  # any, until a pass with it has been stored
        overlap = max(overlap, allowed if state.manifold_nodes[index].points and allowed < 0.5 * HUGE else 0.0)
        for k in range(state.manifold_nodes[index].points):
            overlap = max(overlap, -state.points[MAX_POINTS * index + k].separation)
        index = state.manifold_nodes[index].next
    deepest = 0.0 if pair.manifold == NONE else MAX_OVERLAP * state.manifolds[pair.manifold].size
    return LastContacts(state.manifolds, state.manifold_nodes, state.points, pair.manifold, min(overlap, deepest))


@inline
def sag_since(last: LastContacts, pair: Pair, query: PairQuery, now: Sweep) -> float:
    """The deepest overlap that those points have now, in m, if they moved with the bodies."""
    index, sag = last.first, 0.0
    turn, arm = now.turn * conjugate(pair.turn), unrotate(now.frame, query.b.arm)
    while index != NONE:
        for k in range(last.manifold_nodes[index].points):
            point = last.points[MAX_POINTS * index + k]
            moved = now.pose.origin - pair.origin + swing(turn, point.anchor_b - arm)
            sag = max(sag, -point.separation - dot(last.manifolds[index].normal, moved))
        index = last.manifold_nodes[index].next
    return sag


@inline
def compare_normal(last: LastContacts, normal: Vec) -> tuple[bool, bool]:
    """Whether some contact pushed this way, and whether some pushed the other way."""
    index, agrees, opposes = last.first, False, False
    while index != NONE:
        is_contact = last.manifold_nodes[index].points and last.points[MAX_POINTS * index].separation < ENABLED
        cosine = dot(normal, last.manifolds[index].normal) if is_contact else 0.0
        agrees, opposes = agrees or cosine > SAME_SIDE_COSINE, opposes or cosine < -SAME_SIDE_COSINE
        index = last.manifold_nodes[index].next
    return agrees, opposes
