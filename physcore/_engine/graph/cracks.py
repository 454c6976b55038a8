"""Overlap allowed between pieces at a crack, in place of the little that crumbles away there.

With a perfect fit, freed pieces jam in their sockets, stop any impact, and burst what is round them. So some overlap is
allowed for a moment. Each retry of a step doubles it between blocks that are crumbling. Later steps depenetrate it.
"""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline
from ..runtime.maths import HUGE
from ..state import MESH, NONE, STATIC, ActivePair, State
from .chunks import last_crack

CRACK_OVERLAP, SLIDING_CRACK_OVERLAP = 0.02, 0.04  # sizes
CRACK_TIME = 0.4  # s over which that fades; less than it takes to fall asleep
MAX_SLIDE = 1.0  # sizes in a pass
MAX_CRACK_OVERLAP, MAX_MESH_CRACK_OVERLAP = 0.64, 0.16  # sizes; meshes find the way out of a deep overlap poorly


@inline
def _both_slide_out(state: State, a: int, b: int) -> bool:
    return state.body_nodes[a].slides_out and state.body_nodes[b].slides_out


@inline
def is_crumbling(state: State, a: int, b: int) -> bool:
    """Whether they are blocks that interlock, at a crack of this step."""
    return last_crack(state, a, b) == state.step and not _both_slide_out(state, a, b)


@inline
def fading_overlap(state: State, a: int, b: int) -> float:
    """In sizes."""
    step = last_crack(state, a, b)
    left = max(1.0 - (state.step - step) * state.whole_step / CRACK_TIME, 0.0) if step else 0.0
    return left * (SLIDING_CRACK_OVERLAP if _both_slide_out(state, a, b) else CRACK_OVERLAP)


@inline
def _is_easing_out(state: State, index: int) -> bool:
    node = state.body_nodes[index]
    return node.placed_until > state.step and not node.slides_out and fading_overlap(state, index, index) > 0.0


@inline
def may_crush(state: State, a: int, b: int) -> bool:
    """Whether they are crumbling, or one is a block that is still being eased out. Ground is never crushed."""
    if STATIC in (state.bodies[a].kind, state.bodies[b].kind):
        return False
    return is_crumbling(state, a, b) or _is_easing_out(state, a) or _is_easing_out(state, b)


@inline
def _has_slid_free(state: State, index: int) -> bool:
    return state.body_nodes[index].slides_out and last_crack(state, index, index) == state.step


@inline
def sliding_error(state: State, entry: ActivePair) -> float:
    """How far a blow would drive a piece that has just come free, over how far its contacts hold good.

    They are planes, which would seem to jam it in a socket that it could leave, and break what is round it.
    """
    load = state.contact_loads[entry.manifold]
    if load.hit_time == inf or not (_has_slid_free(state, entry.body_a) or _has_slid_free(state, entry.body_b)):
        return 0.0
    return load.closing_rate / MAX_SLIDE


@inline
def crack_overlap(state: State, entry: ActivePair, retries: int) -> float:
    """The overlap that a pair's contacts ignore, in sizes."""
    if not is_crumbling(state, entry.body_a, entry.body_b):
        return fading_overlap(state, entry.body_a, entry.body_b)
    colliders = state.pairs[entry.pair].colliders
    has_mesh = MESH in (state.colliders[colliders[0]].shape_kind, state.colliders[colliders[1]].shape_kind)
    doublings = min(max(retries - 1, 0), 62)
    return min(CRACK_OVERLAP * (1 << doublings), MAX_MESH_CRACK_OVERLAP if has_mesh else MAX_CRACK_OVERLAP)


@inline
def allow_crack_overlap(state: State, entry: ActivePair) -> None:
    """Turn the overlap of crumbling blocks into start overlap, which is removed without adding speed."""
    if is_crumbling(state, entry.body_a, entry.body_b):
        index = entry.manifold
        state.body_nodes[entry.body_a].placed_until = state.body_nodes[entry.body_b].placed_until = state.step + 1
        while index != NONE:
            state.forces[index].start_overlap, index = HUGE, state.manifold_nodes[index].next
