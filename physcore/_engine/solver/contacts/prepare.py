"""Filling contact blocks from manifolds, and saving their forces for the next step."""

from __future__ import annotations

from math import pi

from ...constants import MIXED, bounce_speed, push_limit
from ...graph.chunks import anchor_on_piece, point_on_chunks
from ...runtime.access import part
from ...runtime.jit import inline, kernel
from ...runtime.lanes import bits, gather, scatter
from ...runtime.maths import (
    HUGE,
    clamp,
    cross,
    dot,
    largest_row,
    length,
    matrix,
    maximum,
    minimum,
    perpendicular,
    reciprocal,
    rotate,
    splat,
    sqrt,
    swing,
    where,
)
from ...runtime.vectors import ZERO, Mat, Vec
from ...state import BlockIndices, ContactBlock, ContactForce, Manifold, State
from ..depenetration import find_overlap
from .blocks import FOR_ALL, block_of, fetch_block, fetch_manifolds, fetch_results
from .solve import normal_speed

HOVER = 2.0  # slops above the lowest point at which one no longer pulls the friction centre towards itself
LEAK = 2.0  # over the root of the mass ratio: the share of a struck contact's impulse lost in a substep
GENTLEST = 0.1  # of the fastest push
TOGETHER = 0.25  # substeps between two points' arrivals


@inline
def _coupling(block: ContactBlock, anchor_a: Vec, anchor_b: Vec, one: Vec, other: Vec) -> float:
    """The relative speed along `other` that a unit impulse along `one` gives."""
    turning_a = dot(cross(anchor_a, other), block.angular_a * cross(anchor_a, one))
    turning_b = dot(cross(anchor_b, other), block.angular_b * cross(anchor_b, one))
    return dot(other, (block.linear_a + block.linear_b) * one) + turning_a + turning_b


@inline
def point_at_start(state: State, seats: BlockIndices, i: int, manifold: Manifold, axes: Mat) -> tuple[Vec, Vec, float]:
    """A point's anchors in world axes, and its separation."""
    old = gather(part(state.points, i, len(state.points) - i), seats.first_row)
    turning = swing(manifold.turn, old.anchor_b)
    moved = manifold.drift + turning
    on_a, on_b = axes * (old.anchor_a + moved), axes * (old.anchor_b + turning)
    return point_on_chunks(state, seats.constraint, on_a, on_b, old.separation + dot(manifold.normal, moved))


@inline
def _prepare_points(
    state: State, block: ContactBlock, seats: BlockIndices, manifold: Manifold, force: ContactForce
) -> None:
    axes = matrix(manifold.frame)
    block.normal, block.swell = axes * manifold.normal, manifold.swell
    for i in range(seats.form):
        point = block.points[i]
        point.anchor_a, point.anchor_b, point.separation = point_at_start(state, seats, i, manifold, axes)
        point.effective_mass = reciprocal(_coupling(block, point.anchor_a, point.anchor_b, block.normal, block.normal))
        point.impulse = force.normal[i] * state.substep


@inline
def _prepare_concave(state: State, block: ContactBlock, seats: BlockIndices) -> None:
    pivot = gather(state.concave_anchors, seats.constraint)
    for i in range(seats.form):
        block.points[i].effective_mass *= 1.0 - pivot.muted[i]
    if bits(pivot.turns_a + pivot.turns_b > 0.0) and not state.any_concave:
        state.any_concave = True


@inline
def _place_friction(block: ContactBlock, count: int) -> None:
    """One patch of friction, in the middle of the points that touch."""
    lowest = splat(HUGE)
    for i in range(count):
        lowest = minimum(lowest, maximum(block.points[i].separation, 0.0))
    center_a, center_b, total, fade = splat(ZERO), splat(ZERO), splat(0.0), reciprocal(HOVER * block.slop)
    for i in range(count):
        point = block.points[i]
        weight = clamp(1.0 - (point.separation - lowest) * fade, 0.0, 1.0)
        center_a += point.anchor_a * weight
        center_b += point.anchor_b * weight
        total += weight
    block.center_a, block.center_b = center_a / total, center_b / total
    for i in range(count):
        block.points[i].lever = length(block.points[i].anchor_b - block.center_b)


@inline
def _prepare_friction(block: ContactBlock, manifold: Manifold, force: ContactForce, h: float) -> None:
    n, u = block.normal, perpendicular(block.normal)
    v, a, b = cross(n, u), block.center_a, block.center_b
    uu, uv, vv = _coupling(block, a, b, u, u), _coupling(block, a, b, u, v), _coupling(block, a, b, v, v)
    scale = reciprocal(uu + vv)
    uu, uv, vv = uu * scale + 1e-4, uv * scale, vv * scale + 1e-4  # invertible even with a locked axis
    mass = scale / (uu * vv - uv * uv)
    block.tangent, block.slide_uu, block.slide_uv, block.slide_vv = u, vv * mass, -uv * mass, uu * mass
    block.slide_mass = 2.0 * scale / (uu + vv + sqrt((uu - vv) * (uu - vv) + 4.0 * uv * uv))
    block.slide_u, block.slide_v = dot(force.friction, u) * h, dot(force.friction, v) * h
    block.twist_mass, block.twist = reciprocal(dot(n, block.angular_a * n + block.angular_b * n)), force.twist * h

    surface = rotate(manifold.frame, manifold.surface_velocity)
    block.surface_u, block.surface_v = dot(surface, u), dot(surface, v)
    block.rolling, block.roll = manifold.rolling, where(manifold.rolling > 0.0, force.rolling * h, ZERO)
    block.roll_mass = reciprocal(largest_row(block.angular_a) + largest_row(block.angular_b))


@inline
def _foresee_landing(state: State, block: ContactBlock, seats: BlockIndices, is_alone: bool) -> None:
    """One pass over several points would turn a flat landing into a spin, so it is treated as a bounce of zero.

    Not so if the body lands on several faces: the first would tip it into the next, and a blow cannot be taken back.
    """
    block.lands = 0.0
    if seats.form > 1:
        a, b = gather(state.velocities, seats.a), gather(state.velocities, seats.b)
        first = second = splat(HUGE)
        for i in range(seats.form):
            point = block.points[i]
            approach = -normal_speed(block, point, a, b)
            is_hard = (approach > block.bounce_speed) & (point.impulse <= 0.0)
            time = where(is_hard, maximum(point.separation, 0.0) / approach, HUGE)
            first, second = minimum(first, time), minimum(second, maximum(first, time))
        is_flat = (first < 2.0 * state.timestep) & (second - first < TOGETHER * state.substep)
        block.lands = where(is_flat & is_alone, 1.0, 0.0)
        if bits(block.lands > 0.0) and not state.any_landing:
            state.any_landing = True


@inline
def _soften_rebound(state: State, block: ContactBlock, seats: BlockIndices, burden: float) -> None:
    """A heavy body that is stopped through a light one winds the impulses up like a spring, and would rebound.

    They swing at about one over the root of the mass ratio a substep. Letting them leak as fast damps that,
    and a gentle push undoes the dent without throwing the body back out.
    """
    share = max(2.0 * state.tuning.substeps * state.substep / state.timestep, GENTLEST)
    block.gentle_limit, block.gentle_impulse_scale = block.push_limit * min(share, 1.0), block.impulse_scale
    block.hard_speed = block.bounce_speed
    if share < 1.0:
        leaks = burden > (0.0 if seats.form > 2 else MIXED)
        block.gentle_impulse_scale = where(
            leaks, clamp(LEAK / sqrt(burden), block.impulse_scale, 0.5), block.impulse_scale
        )
        was_struck = gather(state.contact_results, seats.constraint).speed > block.bounce_speed
        block.hard_speed = where(burden > 0.0, where(was_struck, -1.0, block.hard_speed), HUGE)


@kernel
def prepare_contacts(state: State, begin: int, end: int, worker: int) -> None:
    h, tuning = state.substep, state.tuning
    for index in range(begin, end):
        fetch_manifolds(state, min(index + 1, end - 1))
        fetch_block(state, min(index + 1, end - 1), FOR_ALL)
        block, seats = block_of(state, index)
        manifold, force = gather(state.manifolds, seats.constraint), gather(state.forces, seats.constraint)
        a, b = gather(state.inverse_masses, seats.a), gather(state.inverse_masses, seats.b)
        block.linear_a, block.angular_a, block.linear_b, block.angular_b = a.linear, a.angular, b.linear, b.angular

        stiffness = maximum(manifold.stiffness, 1.0)
        phase = stiffness * (2.0 * pi * tuning.contact_frequency)  # omega h
        damped = 2.0 * tuning.contact_damping / stiffness + phase
        block.bias_rate, block.impulse_scale = phase / (damped * h), 1.0 / (1.0 + phase * damped)
        block.push_limit, block.slop = (
            push_limit(state, manifold.size, manifold.acceleration_magnitude),
            manifold.size * tuning.slop,
        )
        block.most_impulse = tuning.max_impulse * h / state.timestep
        block.friction, block.restitution = manifold.friction, manifold.restitution
        block.bounce_speed = bounce_speed(state, manifold.size, manifold.acceleration_magnitude)
        _soften_rebound(state, block, seats, maximum(a.burden, b.burden))
        if bits(manifold.restitution > 0.0) and not state.any_bouncy:
            state.any_bouncy = True

        _prepare_points(state, block, seats, manifold, force)
        if state.compound_count or state.dynamic_mesh_count:
            _prepare_concave(state, block, seats)
        find_overlap(state, block, seats.form, force.start_overlap, a.was_depenetrated + b.was_depenetrated > 0.0)
        _place_friction(block, seats.form)
        _prepare_friction(block, manifold, force, h)
        block.impulse = block.speed = splat(0.0)
        _foresee_landing(state, block, seats, maximum(a.landings, b.landings) < 2.0)


@kernel
def store_contacts(state: State, begin: int, end: int, worker: int) -> None:
    per_second = 1.0 / state.substep
    for index in range(begin, end):
        fetch_results(state, min(index + 1, end - 1))
        block, seats = block_of(state, index)
        force = gather(state.forces, seats.constraint)
        friction = (block.tangent * block.slide_u + cross(block.normal, block.tangent) * block.slide_v) * per_second
        is_sound = length(friction) + abs(block.twist) < HUGE  # an overflow must not outlive the step
        load = mass = splat(0.0)
        for i in range(seats.form):
            force.normal[i] = where(is_sound, block.points[i].impulse * per_second, 0.0)
            load, mass = load + force.normal[i], mass + block.points[i].effective_mass
        force.friction, force.twist = where(is_sound, friction, ZERO), where(is_sound, block.twist * per_second, 0.0)
        force.rolling, force.start_overlap = where(is_sound, block.roll * per_second, ZERO), block.start_overlap
        scatter(state.forces, seats.constraint, force, 1)
        outcome = gather(state.contact_results, seats.constraint)
        outcome.anchor_a, outcome.impulse = anchor_on_piece(state, seats.constraint, block.center_a), block.impulse
        outcome.speed, outcome.depth, outcome.gap = block.speed, block.depth, block.gap
        outcome.strain = load * reciprocal(mass * block.slop) * state.tuning.slop
        scatter(state.contact_results, seats.constraint, outcome, 1)
