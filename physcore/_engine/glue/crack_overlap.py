"""Overlap allowed between pieces at a crack, in place of the little that crumbles away there.

With a perfect fit, freed pieces jam in their sockets, stop any impact, and burst what is round them. So some overlap is
allowed for a moment, and each retry of a step doubles it where bonds have just failed. Later steps depenetrate it.
"""

from __future__ import annotations

from ..graph.chunks import last_crack
from ..runtime.decorators import inline
from ..runtime.maths import HUGE
from ..state import MESH, NONE, ActivePair, State

CRACK_OVERLAP = 0.02  # sizes
CRACK_TIME = 0.4  # s over which that fades; less than it takes to fall asleep
MAX_CRACK_OVERLAP, MAX_MESH_CRACK_OVERLAP = 0.64, 0.16  # sizes; meshes find the way out of a deep overlap poorly


@inline
def crack_overlap(state: State, entry: ActivePair, retries: int) -> float:
    """The overlap that a pair's contacts ignore, in sizes."""
    step = last_crack(state, entry.body_a, entry.body_b)
    if step != state.step:
        return CRACK_OVERLAP * max(1.0 - (state.step - step) * state.whole_step / CRACK_TIME, 0.0) if step else 0.0
    colliders = state.pairs[entry.pair].colliders
    has_mesh = MESH in (state.colliders[colliders[0]].shape_kind, state.colliders[colliders[1]].shape_kind)
    doublings = min(max(retries - 1, 0), 62)
    return min(CRACK_OVERLAP * (1 << doublings), MAX_MESH_CRACK_OVERLAP if has_mesh else MAX_CRACK_OVERLAP)


@inline
def allow_crack_overlap(state: State, entry: ActivePair) -> None:
    """Turn the overlap at a new crack into start overlap, which is removed without adding speed."""
    if last_crack(state, entry.body_a, entry.body_b) == state.step:
        index = entry.manifold
        state.body_nodes[entry.body_a].placed_until = state.body_nodes[entry.body_b].placed_until = state.step + 1
        while index != NONE:
            state.forces[index].start_overlap, index = HUGE, state.manifold_nodes[index].next
