"""Rotating contact anchors with the concave bodies that they act on.

A light link between heavy ones swings about its contacts several times in a step. With anchors that stay as they were
when the step began, each swing is wider than the last.
"""

from __future__ import annotations

from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import bits, gather
from ...runtime.maths import imaginary, length, matrix, swing, turned, where
from ...runtime.vectors import Quat, Vec
from ...state import WARM_START_PERIOD, DeltaPose, State, Velocity
from .blocks import block_of
from .jacobians import separation
from .prepare import point_at_start

MAX_ANCHOR_SWING = 0.25  # sine of half the angle; a body that turns more is rolling, and other points take over


@inline
def _turn_ahead(state: State, delta: DeltaPose, velocity: Velocity) -> Quat:
    """The rotation in the middle of the substeps up to the next call. An anchor that lags would feed a swing."""
    return turned(delta.turn, velocity.angular * (0.5 * WARM_START_PERIOD * state.substep))


@inline
def _swung(anchor: Vec, to_centre: Vec, turn: Quat) -> Vec:
    return where(length(imaginary(turn)) < MAX_ANCHOR_SWING, anchor + swing(turn, anchor + to_centre), anchor)


@kernel
def rotate_anchors(state: State, begin: int, end: int, worker: int) -> None:
    """Update the anchors and the friction centre, leaving each point's present separation as it is."""
    for index in range(begin, end):
        block, indices = block_of(state, index)
        concave = gather(state.concave_anchors, indices.constraint)
        if not bits(concave.turns_a + concave.turns_b > 0.0):
            continue
        a, b = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b)
        turn_a = _turn_ahead(state, a, gather(state.velocities, indices.a))
        turn_b = _turn_ahead(state, b, gather(state.velocities, indices.b))
        manifold = gather(state.manifolds, indices.constraint)
        for i in range(indices.form):
            point = block.points[i]
            on_a, on_b, _ = point_at_start(state, indices, i, manifold, matrix(manifold.frame))
            on_a = where(concave.turns_a > 0.0, _swung(on_a, block.normal * -concave.radius_a, turn_a), point.anchor_a)
            on_b = where(concave.turns_b > 0.0, _swung(on_b, block.normal * concave.radius_b, turn_b), point.anchor_b)
            block.center_a += (on_a - point.anchor_a) / indices.form
            block.center_b += (on_b - point.anchor_b) / indices.form
            gap = separation(block, point, a, b)
            point.anchor_a, point.anchor_b = on_a, on_b
            point.separation += gap - separation(block, point, a, b)
