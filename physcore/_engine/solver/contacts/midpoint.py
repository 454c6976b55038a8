"""Taking a loaded contact where it will be in the middle of the pass, which makes it second order in the turn.

A lever that lagged would brake a block that rocks on its edge, and a normal that lagged a rope on its pulley.
"""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.intrinsics import bits, gather
from ...runtime.maths import (
    HUGE,
    cross,
    dot,
    largest_row,
    length,
    maximum,
    minimum,
    reciprocal,
    shortened,
    splat,
    unit,
    where,
)
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Sym, Vec
from ...state import BlockIndices, ContactBlock, State

MIN_TURN, MAX_TURN = 1e-3, 0.15  # rad, in half a pass
MIN_FACET = 0.8  # sizes; on smaller ones a body rolls, and with levers that turned it could rock for ever


@inline
def _half_turn(state: State, slots: Span[int], is_loaded: bool) -> Vec:
    turn = gather(state.velocities, slots).angular * (0.5 * state.timestep)
    return where(is_loaded & (length(turn) > MIN_TURN), shortened(turn, MAX_TURN), ZERO)


@inline
def _is_pivoted(state: State, slots: Span[int], inverse_inertia: Sym) -> bool:
    """Whether its points turn with it. A round body's stay under it, and a slender one's turn in each substep."""
    is_plain = gather(state.delta_poses, slots).rolls + gather(state.body_forces, slots).slenderness <= 0.0
    return is_plain & (largest_row(inverse_inertia) > 0.0)


@inline
def _turned(v: Vec, turn: Vec) -> Vec:
    """To second order."""
    swing = cross(turn, v)
    return v + swing + cross(turn, swing) * 0.5


@inline
def _facet(block: ContactBlock, count: int, load: float) -> float:
    """From the centre of pressure to the nearest point without a load, in m."""
    middle, nearest = splat(ZERO), splat(HUGE)
    for i in range(count):
        middle += block.points[i].anchor_b * (block.points[i].impulse * reciprocal(load))
    for i in range(count):
        point = block.points[i]
        nearest = where(point.impulse > 0.0, nearest, minimum(nearest, length(point.anchor_b - middle)))
    return nearest


@inline
def turn_to_middle(state: State, block: ContactBlock, indices: BlockIndices, size: float) -> Vec:
    """The normal turns as far as both bodies turn alike. Returns that turn."""
    load = splat(0.0)
    for i in range(indices.form):
        load += block.points[i].impulse
    a, b = _half_turn(state, indices.a, load > 0.0), _half_turn(state, indices.b, load > 0.0)
    if not bits(length(a) + length(b) > 0.0):
        return splat(ZERO)
    has_edge = _facet(block, indices.form, load) > MIN_FACET * size
    shared = (a + b) * maximum(0.5 - length(a - b) * reciprocal(length(a + b)), 0.0)
    a = where(has_edge & _is_pivoted(state, indices.a, block.angular_a), a, shared)
    b = where(has_edge & _is_pivoted(state, indices.b, block.angular_b), b, shared)
    block.normal = where(length(shared) > 0.0, unit(_turned(block.normal, shared)), block.normal)
    for i in range(indices.form):
        point = block.points[i]
        point.anchor_a, point.anchor_b = _turned(point.anchor_a, a), _turned(point.anchor_b, b)
    return shared


@inline
def carry_friction(state: State, block: ContactBlock, indices: BlockIndices, shared: Vec) -> None:
    """The friction centre goes on turning through the pass.

    Otherwise a rider on a turntable would need a whole pass's centripetal impulse in its first substep, and slip.
    """
    block.carried_u = block.carried_v = splat(0.0)
    if bits(length(shared) > 0.0):
        a, b, spin = (
            gather(state.velocities, indices.a),
            gather(state.velocities, indices.b),
            shared * (2.0 / state.timestep),
        )
        rate = cross(b.angular, cross(spin, block.center_b)) - cross(a.angular, cross(spin, block.center_a))
        block.carried_u, block.carried_v = dot(rate, block.tangent), dot(rate, cross(block.normal, block.tangent))
