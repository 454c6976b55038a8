"""Turning a slender body's contacts with it, after every substep.

A stick is thousands of times easier to spin about its axis than across it. If its inertia stayed as it was when the
step began, an impulse would spin it about an axis that it has since left, and multiply its energy.
"""

from __future__ import annotations

from ...runtime.jit import inline, kernel
from ...runtime.lanes import bits, gather, scatter
from ...runtime.maths import cross, dot, length_squared, rotate, unit, where
from ...runtime.records import Span
from ...runtime.vectors import Sym, Vec
from ...state import ContactBlock, DeltaPose, State
from ..constraints import inverse_inertia_at
from .blocks import block_of
from .masses import set_friction_masses, set_normal_mass
from .solve import friction_impulse, separation

MAX_ENERGY_ERROR = 0.01  # slenderness × θ², for an axis that is stale by an angle θ


@inline
def _axes(state: State, slots: Span[int], delta: DeltaPose, inverse_inertia: Sym) -> tuple[Vec, Vec, bool]:
    """The long axis as the block has it and as it is, and whether they differ enough to matter."""
    forces = gather(state.body_forces, slots)
    new = rotate(delta.turn, forces.long_axis)
    old = unit(inverse_inertia * unit(inverse_inertia * new))  # power iteration
    return old, new, forces.slenderness * length_squared(new - old) > MAX_ENERGY_ERROR


@inline
def _moments(block: ContactBlock, count: int) -> tuple[Vec, Vec]:
    """The changes of spin that the accumulated impulses give A and B."""
    friction, couple = friction_impulse(block), block.normal * block.twist + block.rolling_impulse
    on_a, on_b = cross(block.center_a, friction) + couple, cross(block.center_b, friction) + couple
    for i in range(count):
        point = block.points[i]
        on_a += cross(point.anchor_a, block.normal) * point.impulse
        on_b += cross(point.anchor_b, block.normal) * point.impulse
    return -(block.angular_a * on_a), block.angular_b * on_b


@inline
def _swung(anchor: Vec, axes: tuple[Vec, Vec, bool]) -> Vec:
    """Only the part along the axis turns: a stick that rolls is still touched underneath."""
    old, new, is_stale = axes
    return where(is_stale, anchor + (new - old) * dot(old, anchor), anchor)


@inline
def _correct_warm_start(state: State, slots: Span[int], change: Vec, is_stale: bool) -> None:
    """The next warm start is velocity - free velocity, and must be what the impulses give now."""
    free = gather(state.free_velocities, slots)
    free.angular = where(is_stale, free.angular - change, free.angular)
    scatter(state.free_velocities, slots, free, state.first_dynamic_slot)


@kernel
def turn_slender(state: State, begin: int, end: int, worker: int) -> None:
    """Update inverse inertias, anchors and effective masses, leaving each point's present separation as it is."""
    for index in range(begin, end):
        block, indices = block_of(state, index)
        a, b = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b)
        axes_a, axes_b = _axes(state, indices.a, a, block.angular_a), _axes(state, indices.b, b, block.angular_b)
        is_stale = axes_a[2] | axes_b[2]
        if not bits(is_stale):
            continue
        before_a, before_b = _moments(block, indices.form)
        inertia_a = inverse_inertia_at(gather(state.inverse_masses, indices.a), a.turn)
        inertia_b = inverse_inertia_at(gather(state.inverse_masses, indices.b), b.turn)
        block.angular_a = where(axes_a[2], inertia_a, block.angular_a)
        block.angular_b = where(axes_b[2], inertia_b, block.angular_b)
        for i in range(indices.form):
            point = block.points[i]
            gap, mass = separation(block, point, a, b), point.effective_mass
            point.anchor_a, point.anchor_b = _swung(point.anchor_a, axes_a), _swung(point.anchor_b, axes_b)
            point.separation += gap - separation(block, point, a, b)
            set_normal_mass(block, point)
            point.effective_mass = where(is_stale & (mass > 0.0), point.effective_mass, mass)
        block.center_a, block.center_b = _swung(block.center_a, axes_a), _swung(block.center_b, axes_b)
        kept = block.tangent_mass_uu, block.tangent_mass_uv, block.tangent_mass_vv, block.slide_mass, block.twist_mass
        set_friction_masses(block)
        block.tangent_mass_uu = where(is_stale, block.tangent_mass_uu, kept[0])
        block.tangent_mass_uv = where(is_stale, block.tangent_mass_uv, kept[1])
        block.tangent_mass_vv = where(is_stale, block.tangent_mass_vv, kept[2])
        block.slide_mass = where(is_stale, block.slide_mass, kept[3])
        block.twist_mass = where(is_stale, block.twist_mass, kept[4])
        after_a, after_b = _moments(block, indices.form)
        _correct_warm_start(state, indices.a, after_a - before_a, axes_a[2])
        _correct_warm_start(state, indices.b, after_b - before_b, axes_b[2])
