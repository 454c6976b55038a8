"""Which side of a surface a mesh belongs on. Triangles have no inside, so last step's contacts must say."""

from __future__ import annotations

from typing import NamedTuple

from ...runtime.jit import inline
from ...runtime.maths import dot
from ...runtime.records import Span
from ...runtime.vectors import Vec
from ...state import MAX_POINTS, NONE, Manifold, ManifoldNode, Pair, State

ALIKE = 0.7  # cosine
DEEPEST = 0.5  # sizes


class History(NamedTuple):
    manifolds: Span[Manifold]
    manifold_nodes: Span[ManifoldNode]
    first: int
    dent: float  # their deepest overlap


@inline
def history_of(state: State, pair: Pair) -> History:
    index, dent = pair.manifold, 0.0
    while index != NONE:
        dent = max(dent, state.forces[index].start_overlap if state.manifold_nodes[index].points else 0.0)
        for k in range(state.manifold_nodes[index].points):
            dent = max(dent, -state.points[MAX_POINTS * index + k].separation)
        index = state.manifold_nodes[index].next
    deepest = 0.0 if pair.manifold == NONE else DEEPEST * state.manifolds[pair.manifold].size
    return History(state.manifolds, state.manifold_nodes, pair.manifold, min(dent, deepest))


@inline
def recall(history: History, normal: Vec) -> tuple[bool, bool]:
    """Whether some contact pushed this way, and whether some pushed the other way."""
    index, agrees, opposes = history.first, False, False
    while index != NONE:
        cosine = dot(normal, history.manifolds[index].normal) if history.manifold_nodes[index].points else 0.0
        agrees, opposes = agrees or cosine > ALIKE, opposes or cosine < -ALIKE
        index = history.manifold_nodes[index].next
    return agrees, opposes
