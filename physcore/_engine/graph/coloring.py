"""Greedy graph coloring: constraints of one color share no dynamic body, so lanes and threads solve them at once.

A color depends only on the two bodies' other constraints, and is kept until the constraint ends.
"""

from __future__ import annotations

from ..runtime.decorators import inline
from ..runtime.intrinsics import highest_bit, lowest_bit
from ..state import DYNAMIC, NONE, OVERFLOW, Joint, State
from .chunks import leader_of

ALL_COLORS = (1 << OVERFLOW) - 1


@inline
def assign_color(state: State, a: int, b: int) -> int:
    """The lowest free color, or the highest against a static or kinematic body: what is solved last holds best."""
    a_is_dynamic, b_is_dynamic = state.body_nodes[a].role == DYNAMIC, state.body_nodes[b].role == DYNAMIC
    a, b = leader_of(state, a), leader_of(state, b)
    free = ALL_COLORS & ~(state.bodies[a].colors | state.bodies[b].colors)
    if free == 0:
        return OVERFLOW
    color = lowest_bit(free) if a_is_dynamic and b_is_dynamic else highest_bit(free)
    if a_is_dynamic:
        state.bodies[a].colors |= 1 << color
    if b_is_dynamic:
        state.bodies[b].colors |= 1 << color
    return color


@inline
def release_color(state: State, a: int, b: int, color: int) -> None:
    state.bodies[leader_of(state, a)].colors &= ~(1 << color)
    state.bodies[leader_of(state, b)].colors &= ~(1 << color)


@inline
def uncolor_joint(state: State, joint: Joint) -> None:
    if joint.color != NONE:
        release_color(state, joint.bodies[0], joint.bodies[1], joint.color)
        joint.color = NONE
