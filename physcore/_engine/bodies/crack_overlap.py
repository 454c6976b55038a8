"""Overlap between pieces at a crack, in place of the little that crumbles away there.

With a perfect fit, loose pieces jam in their sockets, stop any blow, and burst what is round them. So they always have
some play, and each retry of a step doubles it where bonds have just failed. That is eased out in the steps after.
"""

from __future__ import annotations

from ..graph.chunks import last_crack
from ..runtime.jit import inline
from ..runtime.maths import HUGE
from ..state import MESH, NONE, ActivePair, State

PLAY = 0.02  # sizes
MOST_PLAY, MOST_FOR_MESHES = 0.64, 0.16  # two meshes find the way out of a deep overlap poorly


@inline
def play_of(state: State, entry: ActivePair, retries: int) -> float:
    step = last_crack(state, entry.body_a, entry.body_b)
    if step != state.step:
        return PLAY if step else 0.0
    colliders = state.pairs[entry.pair].colliders
    has_mesh = MESH in (state.colliders[colliders[0]].shape_kind, state.colliders[colliders[1]].shape_kind)
    return min(PLAY * 2.0 ** max(retries - 1, 0), MOST_FOR_MESHES if has_mesh else MOST_PLAY)


@inline
def excuse_crumbling(state: State, entry: ActivePair) -> None:
    if last_crack(state, entry.body_a, entry.body_b) == state.step:
        index = entry.manifold
        state.body_nodes[entry.body_a].placed_until = state.body_nodes[entry.body_b].placed_until = state.step + 1
        while index != NONE:
            state.forces[index].start_overlap, index = HUGE, state.manifold_nodes[index].next
