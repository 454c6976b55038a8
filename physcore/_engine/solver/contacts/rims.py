"""Moving a round body's contacts along its rim, before every substep.

A solid of revolution is touched in the plane of its axis and the normal. As the axis swings round, so does that
plane. With anchors that stood still for a step, a rolling coin would run on the corners of a polygon.

As for joints, the scheme is symplectic, so that rolling does not run down: speeds are those of the anchors in the
middle of the substep, and impulses act at the anchors at its start.
"""

from __future__ import annotations

from typing import NamedTuple

from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import bits, gather, scatter
from ...runtime.maths import (
    cross,
    dot,
    inverse,
    length,
    length_squared,
    rotate,
    scaled,
    splat,
    turned,
    unit,
    where,
)
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Sym, Vec
from ...state import State
from .blocks import block_of
from .jacobians import separation
from .relinearize import relinearize, spin_changes
from .slender import MAX_ENERGY_ERROR

MIN_TILT_SINE = 0.03  # between the axis and the normal; with less, the cap lies flat and the plane is undefined
MIN_PLANE_COSINE = 0.9  # between the plane's places in two substeps


class Roll(NamedTuple):
    """Where a body's anchors are, and where they must go."""

    old_axis: Vec
    axis: Vec
    old_tangent: Vec  # of the rim, where it is touched
    tangent: Vec
    is_rolling: bool


@inline
def _roll(state: State, slots: Span[int], normal: Vec, is_loaded: bool, has_begun: bool) -> Roll:
    forces, delta = gather(state.body_forces, slots), gather(state.delta_poses, slots)
    spin = gather(state.velocities, slots).angular * state.substep
    last_spin = where(has_begun, spin, ZERO)
    old_axis = rotate(turned(delta.turn, last_spin * -0.5), forces.axis)
    axis = rotate(turned(delta.turn, spin * 0.5), forces.axis)
    old_tangent, tangent = unit(cross(old_axis, normal)), unit(cross(axis, normal))
    is_defined = (length(cross(axis, normal)) > MIN_TILT_SINE) & (dot(old_tangent, tangent) > MIN_PLANE_COSINE)
    is_slow = forces.slenderness * length_squared(axis - old_axis) < MAX_ENERGY_ERROR  # the anchors lead the inertia
    is_rolling = is_defined & is_slow & is_loaded & (forces.precesses > 0.0)
    return Roll(old_axis, axis, old_tangent, tangent, is_rolling)


@inline
def _rolled(anchor: Vec, roll: Roll) -> Vec:
    """With the same coordinates in the new plane as in the old."""
    along, across = dot(anchor, roll.old_axis), dot(anchor, roll.old_tangent)
    out = dot(anchor, cross(roll.old_axis, roll.old_tangent))
    moved = roll.axis * along + roll.tangent * across + cross(roll.axis, roll.tangent) * out
    return where(roll.is_rolling, moved, anchor)


@inline
def _correct_spin(state: State, slots: Span[int], inverse_inertia: Sym, kick: Vec, lead: Vec, is_rolling: bool) -> None:
    """The warm start will change the spin by `kick`, of which `lead` is only from the anchors being ahead.

    The gyroscopic term, -I⁻¹ (ω × I ω), is found before the kick. Its derivative moves it to the middle.
    """
    velocity, free = gather(state.velocities, slots), gather(state.free_velocities, slots)
    s = scaled(inverse_inertia, 1.0 / (inverse_inertia.xx + inverse_inertia.yy + inverse_inertia.zz))  # for float32
    inertia, spin = inverse(s), velocity.angular
    gyroscopic = s * (cross(kick, inertia * spin) + cross(spin, inertia * kick))
    change = lead + gyroscopic * (0.5 * state.substep)
    velocity.angular = where(is_rolling, velocity.angular - change, velocity.angular)
    free.angular = where(is_rolling, free.angular - change, free.angular)
    scatter(state.velocities, slots, velocity, state.first_dynamic_slot)
    scatter(state.free_velocities, slots, free, state.first_dynamic_slot)


@kernel
def roll_rims(state: State, begin: int, end: int, worker: int) -> None:
    """Update the anchors, separations and inertias of the contacts that bear a steady load."""
    for index in range(begin, end):
        block, indices = block_of(state, index)
        n, load, has_begun = block.normal, splat(0.0), block.impulse > 0.0
        for i in range(indices.form):
            load += block.points[i].impulse
        load = where(block.speed < block.bounce_speed, load, 0.0)  # an impact's impulse will not come again
        precesses = gather(state.body_forces, indices.a).precesses + gather(state.body_forces, indices.b).precesses
        if not bits(load * precesses > 0.0):
            continue
        a, b = _roll(state, indices.a, n, load > 0.0, has_begun), _roll(state, indices.b, n, load > 0.0, has_begun)
        at_a, at_b = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b)
        before = spin_changes(block, indices.form)
        for i in range(indices.form):
            point = block.points[i]
            gap = separation(block, point, at_a, at_b)
            point.anchor_a, point.anchor_b = _rolled(point.anchor_a, a), _rolled(point.anchor_b, b)
            point.separation += gap - separation(block, point, at_a, at_b)
        block.center_a, block.center_b = _rolled(block.center_a, a), _rolled(block.center_b, b)
        (kick_a, kick_b), ahead = spin_changes(block, indices.form), where(has_begun, 0.5, 1.0)
        _correct_spin(state, indices.a, block.angular_a, kick_a, (kick_a - before[0]) * ahead, a.is_rolling)
        _correct_spin(state, indices.b, block.angular_b, kick_b, (kick_b - before[1]) * ahead, b.is_rolling)
        relinearize(state, block, indices, before, a.is_rolling, b.is_rolling)
