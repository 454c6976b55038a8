"""Constraints of one colour share no dynamic body, so lanes and threads can solve them at once.

A colour depends only on the two bodies' other constraints, and is kept until the constraint ends.
"""

from __future__ import annotations

from ..runtime.jit import inline
from ..runtime.lanes import highest_bit, lowest_bit
from ..state import DYNAMIC, NONE, OVERFLOW, Joint, State

EVERY_COLOUR = (1 << OVERFLOW) - 1


@inline
def leader_of(state: State, index: int) -> int:
    """The body itself, or the piece that has the colours, the slot and the loads of its whole chunk."""
    return index - state.members[index].lead


@inline
def take_colour(state: State, a: int, b: int) -> int:
    """Constraints on a body that cannot yield take the last colours: solved last, they resist being pushed through."""
    a_yields, b_yields = state.members[a].role == DYNAMIC, state.members[b].role == DYNAMIC
    a, b = leader_of(state, a), leader_of(state, b)
    free = EVERY_COLOUR & ~(state.bodies[a].colours | state.bodies[b].colours)
    if free == 0:
        return OVERFLOW
    colour = lowest_bit(free) if a_yields and b_yields else highest_bit(free)
    if a_yields:
        state.bodies[a].colours |= 1 << colour
    if b_yields:
        state.bodies[b].colours |= 1 << colour
    return colour


@inline
def release_colour(state: State, a: int, b: int, colour: int) -> None:
    state.bodies[leader_of(state, a)].colours &= ~(1 << colour)
    state.bodies[leader_of(state, b)].colours &= ~(1 << colour)


@inline
def uncolour_joint(state: State, joint: Joint) -> None:
    if joint.colour != NONE:
        release_colour(state, joint.bodies[0], joint.bodies[1], joint.colour)
        joint.colour = NONE
