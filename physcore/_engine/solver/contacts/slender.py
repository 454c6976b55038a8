"""Turning a slender body's contacts with it, after every substep.

A stick is thousands of times easier to spin about its axis than across it. If its inertia stayed as it was when the
step began, an impulse would spin it about an axis that it has since left, and multiply its energy.
"""

from __future__ import annotations

from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import bits, gather
from ...runtime.maths import dot, length_squared, rotate, unit, where
from ...runtime.records import Span
from ...runtime.vectors import Sym, Vec
from ...state import DeltaPose, State
from .blocks import block_of
from .jacobians import separation
from .relinearize import relinearize, spin_changes

MAX_ENERGY_ERROR = 0.01  # slenderness × θ², for an axis that is stale by an angle θ


@inline
def _axes(state: State, slots: Span[int], delta: DeltaPose, inverse_inertia: Sym) -> tuple[Vec, Vec, bool]:
    """The long axis as the block has it and as it is, and whether they differ enough to matter."""
    forces = gather(state.body_forces, slots)
    new = rotate(delta.turn, forces.axis)
    old = unit(inverse_inertia * unit(inverse_inertia * new))  # power iteration
    return old, new, forces.slenderness * length_squared(new - old) > MAX_ENERGY_ERROR


@inline
def _swung(anchor: Vec, axes: tuple[Vec, Vec, bool]) -> Vec:
    """Only the part along the axis turns: a stick that rolls is still touched underneath."""
    old, new, is_stale = axes
    return where(is_stale, anchor + (new - old) * dot(old, anchor), anchor)


@kernel
def turn_slender(state: State, begin: int, end: int, worker: int) -> None:
    """Update the anchors and inertias, leaving each point's present separation as it is."""
    for index in range(begin, end):
        block, indices = block_of(state, index)
        a, b = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b)
        axes_a, axes_b = _axes(state, indices.a, a, block.angular_a), _axes(state, indices.b, b, block.angular_b)
        if not bits(axes_a[2] | axes_b[2]):
            continue
        before = spin_changes(block, indices.form)
        for i in range(indices.form):
            point = block.points[i]
            gap = separation(block, point, a, b)
            point.anchor_a, point.anchor_b = _swung(point.anchor_a, axes_a), _swung(point.anchor_b, axes_b)
            point.separation += gap - separation(block, point, a, b)
        block.center_a, block.center_b = _swung(block.center_a, axes_a), _swung(block.center_b, axes_b)
        relinearize(state, block, indices, before, axes_a[2], axes_b[2])
