"""Turning contacts' levers with the concave bodies that they act on.

A light link between heavy ones swings about its contacts several times in a step. With levers that stay as they
were when the step began, each swing is wider than the last.
"""

from __future__ import annotations

from ...runtime.jit import inline, kernel
from ...runtime.lanes import bits, gather
from ...runtime.maths import imaginary, length, matrix, swing, turned, where
from ...runtime.vectors import Quat, Vec
from ...state import FRESH_START, DeltaPose, State, Velocity
from .blocks import block_of
from .prepare import point_at_start
from .solve import separation

WIDEST_SWING = 0.25  # sine of half the turn; a body that turns more is rolling, and other points take over


@inline
def _turn_ahead(state: State, shift: DeltaPose, velocity: Velocity) -> Quat:
    """In the middle of the substeps to come. A lever that lags would feed a swing."""
    return turned(shift.turn, velocity.angular * (0.5 * FRESH_START * state.substep))


@inline
def _swung(anchor: Vec, to_centre: Vec, turn: Quat) -> Vec:
    return where(length(imaginary(turn)) < WIDEST_SWING, anchor + swing(turn, anchor + to_centre), anchor)


@kernel
def rotate_anchors(state: State, begin: int, end: int, worker: int) -> None:
    for index in range(begin, end):
        block, seats = block_of(state, index)
        pivot = gather(state.concave_anchors, seats.constraint)
        if not bits(pivot.turns_a + pivot.turns_b > 0.0):
            continue
        a, b = gather(state.delta_poses, seats.a), gather(state.delta_poses, seats.b)
        turn_a = _turn_ahead(state, a, gather(state.velocities, seats.a))
        turn_b = _turn_ahead(state, b, gather(state.velocities, seats.b))
        manifold = gather(state.manifolds, seats.constraint)
        for i in range(seats.form):
            point, (on_a, on_b, _) = block.points[i], point_at_start(state, seats, i, manifold, matrix(manifold.frame))
            on_a = where(pivot.turns_a > 0.0, _swung(on_a, block.normal * -pivot.radius_a, turn_a), point.anchor_a)
            on_b = where(pivot.turns_b > 0.0, _swung(on_b, block.normal * pivot.radius_b, turn_b), point.anchor_b)
            block.center_a += (on_a - point.anchor_a) / seats.form
            block.center_b += (on_b - point.anchor_b) / seats.form
            gap = separation(block, point, a, b)
            point.anchor_a, point.anchor_b = on_a, on_b
            point.separation += gap - separation(block, point, a, b)
