"""The first look at a body as thin as a card, which was put on a surface that is no thicker.

It may lie in that surface or have sagged through it, and there is no contact yet to say which side it is on. So it is
looked at from a slop higher up, and belongs on the side that holds it.
"""

from __future__ import annotations

from ..runtime.jit import inline, routine
from ..runtime.maths import dot, unit, unrotate
from ..runtime.records import Span
from ..state import DYNAMIC, NONE, Collider, ManifoldCandidate, Pair, State
from .dispatch import find
from .manifolds import is_excused


@inline
def is_laid_down(state: State, a: Collider, b: Collider, pair: Pair) -> bool:
    if pair.manifold != NONE or (a.role == DYNAMIC) == (b.role == DYNAMIC):
        return False
    card = a if a.role == DYNAMIC else b
    return is_excused(state, pair) and state.shapes[card.shape].inner_radius < state.tuning.slop * min(a.size, b.size)


@routine
def find_from_above(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> Span[ManifoldCandidate]:
    fall = (b.travel - b.coast) - (a.travel - a.coast)
    lift, finding = unit(fall) * (-state.tuning.slop * min(a.size, b.size)), state.collide_results[worker]
    spares = finding.spare_colliders
    spares[0] = b
    spares[0].position += lift
    patches = find(state, a, spares[0], pair, worker)
    for i in range(len(patches)):
        for k in range(patches[i].count):
            patches[i].points[k].separation -= dot(patches[i].normal, unrotate(finding.frame, lift))
    pair.recycle_limit = 0.0  # the cached pose is the lifted one
    return patches
