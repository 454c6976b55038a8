"""Bringing a block's masses and warm start up to date, after its anchors have moved within the step."""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.intrinsics import gather, scatter
from ...runtime.maths import cross, where
from ...runtime.records import Span
from ...runtime.vectors import Sym, Vec
from ...state import BlockIndices, ContactBlock, State
from ..constraints import inverse_inertia_at
from .jacobians import friction_impulse
from .masses import set_friction_masses, set_normal_mass


@inline
def spin_changes(block: ContactBlock, count: int) -> tuple[Vec, Vec]:
    """The changes of spin that the accumulated impulses give A and B."""
    friction, couple = friction_impulse(block), block.normal * block.twist + block.rolling_impulse
    on_a, on_b = cross(block.center_a, friction) + couple, cross(block.center_b, friction) + couple
    for i in range(count):
        point = block.points[i]
        on_a += cross(point.anchor_a, block.normal) * point.impulse
        on_b += cross(point.anchor_b, block.normal) * point.impulse
    return -(block.angular_a * on_a), block.angular_b * on_b


@inline
def _correct_warm_start(state: State, slots: Span[int], change: Vec, is_stale: bool) -> None:
    """The next warm start is velocity - free velocity, and must be what the impulses give now."""
    free = gather(state.free_velocities, slots)
    free.angular = where(is_stale, free.angular - change, free.angular)
    scatter(state.free_velocities, slots, free, state.first_dynamic_slot)


@inline
def _inverse_inertia(state: State, slots: Span[int]) -> Sym:
    return inverse_inertia_at(gather(state.inverse_masses, slots), gather(state.delta_poses, slots).turn)


@inline
def relinearize(
    state: State, block: ContactBlock, indices: BlockIndices, before: tuple[Vec, Vec], turns_a: bool, turns_b: bool
) -> None:
    """For the lanes in which either body has turned. `before` is the `spin_changes` of the old anchors."""
    is_stale = turns_a | turns_b
    block.angular_a = where(turns_a, _inverse_inertia(state, indices.a), block.angular_a)
    block.angular_b = where(turns_b, _inverse_inertia(state, indices.b), block.angular_b)
    for i in range(indices.form):
        point = block.points[i]
        mass = point.effective_mass
        set_normal_mass(block, point)
        point.effective_mass = where(is_stale & (mass > 0.0), point.effective_mass, mass)
    kept = block.tangent_mass_uu, block.tangent_mass_uv, block.tangent_mass_vv, block.slide_mass, block.twist_mass
    set_friction_masses(block)
    block.tangent_mass_uu = where(is_stale, block.tangent_mass_uu, kept[0])
    block.tangent_mass_uv = where(is_stale, block.tangent_mass_uv, kept[1])
    block.tangent_mass_vv = where(is_stale, block.tangent_mass_vv, kept[2])
    block.slide_mass = where(is_stale, block.slide_mass, kept[3])
    block.twist_mass = where(is_stale, block.twist_mass, kept[4])
    after_a, after_b = spin_changes(block, indices.form)
    _correct_warm_start(state, indices.a, after_a - before[0], turns_a)
    _correct_warm_start(state, indices.b, after_b - before[1], turns_b)
