"""The first contact of a body as thin as a card, which was placed on a surface that is no thicker.

It may lie in that surface or have sagged through it, and there is no contact yet to say which side it is on. So it is
collided from a slop higher up, and belongs on the side that holds it.
"""

from __future__ import annotations

from ..runtime.jit import inline, routine
from ..runtime.maths import dot, unit, unrotate
from ..runtime.records import Span
from ..state import DYNAMIC, NONE, Collider, ManifoldCandidate, Pair, State
from .dispatch import find_manifolds
from .manifolds import was_just_placed


@inline
def is_thin_and_placed(state: State, a: Collider, b: Collider, pair: Pair) -> bool:
    if pair.manifold != NONE or (a.role == DYNAMIC) == (b.role == DYNAMIC):
        return False
    card = state.shapes[a.shape if a.role == DYNAMIC else b.shape]
    return was_just_placed(state, pair) and card.inner_radius < state.tuning.slop * min(a.size, b.size)


@routine
def find_from_above(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> Span[ManifoldCandidate]:
    """Collide with B a slop back along its fall relative to A, then take that lift off the separations."""
    fall = (b.travel - b.coast) - (a.travel - a.coast)
    lift, result = unit(fall) * (-state.tuning.slop * min(a.size, b.size)), state.collide_results[worker]
    spares = result.spare_colliders
    spares[0] = b
    spares[0].position += lift
    candidates = find_manifolds(state, a, spares[0], pair, worker)
    for i in range(len(candidates)):
        for k in range(candidates[i].count):
            candidates[i].points[k].separation -= dot(candidates[i].normal, unrotate(result.frame, lift))
    pair.recycle_limit = 0.0  # the cached pose is the lifted one
    return candidates
