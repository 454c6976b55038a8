"""Filling contact blocks from manifolds, and saving their forces for the next step."""

from __future__ import annotations

from math import pi

from ...constants import SIMILAR_MASS_RATIO, bounce_speed, max_push_speed
from ...graph.chunks import anchor_on_piece, point_on_chunks
from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import bits, gather, part, scatter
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
from ..constraints import soft_constraint
from ..depenetration import find_start_overlap
from ..jams import max_jam_impulse
from .balance import is_balancing
from .blocks import FOR_ALL, block_of, prefetch_block, prefetch_manifolds, prefetch_results
from .jacobians import friction_impulse, normal_speed, sag
from .masses import set_friction_masses, set_normal_mass
from .midpoint import carry_friction, turn_to_middle

FRICTION_FADE = 2.0  # slops above the lowest point, at which a point's weight in the friction centre reaches 0
IMPACT_LEAK = 2.0  # over √(mass ratio): the impulse scale of a contact under impact
MIN_IMPACT_PUSH = 0.1  # of the fastest push
MIN_RECOVERY_DEPTH = 0.2  # slops
MAX_HIDDEN_DEPTH = 0.7  # of `max_overlap`
FLAT_LANDING_TIME = 0.25  # substeps between two points' arrivals


@inline
def point_at_start(
    state: State, indices: BlockIndices, i: int, manifold: Manifold, axes: Mat
) -> tuple[Vec, Vec, float]:
    """A recycled point's anchors in world axes, and its separation, after the bodies' drift since it was found."""
    old = gather(part(state.points, i, len(state.points) - i), indices.first_row)
    turning = swing(manifold.turn, old.anchor_b)
    moved = manifold.drift + turning
    on_a, on_b = axes * (old.anchor_a + moved), axes * (old.anchor_b + turning)
    return point_on_chunks(state, indices.constraint, on_a, on_b, old.separation + dot(manifold.normal, moved))


@inline
def _prepare_points(
    state: State, block: ContactBlock, indices: BlockIndices, manifold: Manifold, force: ContactForce
) -> Vec:
    """Returns the turn that both bodies share in half the pass."""
    axes = matrix(manifold.frame)
    block.normal, block.normal_speed = axes * manifold.normal, manifold.normal_speed
    for i in range(indices.form):
        point = block.points[i]
        point.anchor_a, point.anchor_b, point.separation = point_at_start(state, indices, i, manifold, axes)
        point.impulse = force.normal[i] * state.substep
    shared = turn_to_middle(state, block, indices, manifold.size)
    for i in range(indices.form):
        set_normal_mass(block, block.points[i])
    return shared


@inline
def _prepare_concave(state: State, block: ContactBlock, indices: BlockIndices) -> None:
    """A point that other parts make needless gets no effective mass, and so no impulse."""
    concave = gather(state.concave_anchors, indices.constraint)
    for i in range(indices.form):
        block.points[i].effective_mass *= 1.0 - concave.muted[i]
    if bits(concave.turns_a + concave.turns_b > 0.0) and not state.any_concave:
        state.any_concave = True


@inline
def _slow_recovery(state: State, block: ContactBlock, indices: BlockIndices, size: float) -> None:
    """Just after a rise in level, hide most of any depth beyond twice the load's sag.

    A pile would otherwise find its springs many times as stiff, and leap. A depth that nears `max_overlap` is felt.
    """
    if not bits(block.depth > block.slop * MIN_RECOVERY_DEPTH):
        return
    felt = maximum(gather(state.body_forces, indices.a).recovery, gather(state.body_forces, indices.b).recovery)
    share = where((block.depth > block.slop * MIN_RECOVERY_DEPTH) & (block.start_overlap <= 0.0), 1.0 - felt, 0.0)
    for i in range(indices.form):
        point = block.points[i]
        depth = minimum(-point.separation, size * min(MAX_HIDDEN_DEPTH * state.tuning.max_overlap, 1.0))
        point.separation += share * maximum(depth - 2.0 * sag(block, point), 0.0)


@inline
def _place_friction(block: ContactBlock, count: int) -> None:
    """One patch of friction, in the middle of the points that touch."""
    lowest = splat(HUGE)
    for i in range(count):
        lowest = minimum(lowest, maximum(block.points[i].separation, 0.0))
    center_a, center_b, total, fade = splat(ZERO), splat(ZERO), splat(0.0), reciprocal(FRICTION_FADE * block.slop)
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
    """Effective masses and warm starts for sliding (2 x 2), twisting and rolling."""
    u = block.tangent = perpendicular(block.normal)
    v = cross(block.normal, u)
    set_friction_masses(block)
    block.impulse_u, block.impulse_v = dot(force.friction, u) * h, dot(force.friction, v) * h
    block.twist = force.twist * h
    surface = rotate(manifold.frame, manifold.surface_velocity)
    block.surface_u, block.surface_v = dot(surface, u), dot(surface, v)
    block.rolling, block.rolling_impulse = manifold.rolling, where(manifold.rolling > 0.0, force.rolling * h, ZERO)
    block.rolling_mass = reciprocal(largest_row(block.angular_a) + largest_row(block.angular_b))


@inline
def _predict_landing(state: State, block: ContactBlock, indices: BlockIndices, is_alone: bool) -> None:
    """One pass over several points would turn a flat landing into a spin, so it is treated as a bounce of zero.

    Not so if the body lands on several faces: the first would tip it into the next, and an impact cannot be undone.
    """
    block.is_landing = 0.0
    if indices.form > 1:
        a, b = gather(state.velocities, indices.a), gather(state.velocities, indices.b)
        first = second = splat(HUGE)
        for i in range(indices.form):
            point = block.points[i]
            approach = -normal_speed(block, point, a, b)
            is_hard = (approach > block.bounce_speed) & (point.impulse <= 0.0)
            time = where(is_hard, maximum(point.separation, 0.0) / approach, HUGE)
            first, second = minimum(first, time), minimum(second, maximum(first, time))
        is_flat = (first < 2.0 * state.timestep) & (second - first < FLAT_LANDING_TIME * state.substep)
        block.is_landing = where(is_flat & is_alone, 1.0, 0.0)
        if bits(block.is_landing > 0.0) and not state.any_landing:
            state.any_landing = True


@inline
def _soften_rebound(state: State, block: ContactBlock, indices: BlockIndices, mass_ratio: float) -> None:
    """A heavy body that is stopped through a light one winds the impulses up like a spring, and would rebound.

    They oscillate at about 1 / √(mass ratio) rad a substep. An impulse scale of that order damps it, and a gentle push
    undoes the overlap without throwing the body back out.
    """
    is_mixed, level_0 = mass_ratio > SIMILAR_MASS_RATIO, 2.0 * state.tuning.substeps * state.substep
    share = maximum(where(is_mixed, splat(level_0 / state.whole_step), level_0 / state.timestep), MIN_IMPACT_PUSH)
    block.gentle_push_speed = block.max_push_speed * minimum(share, 1.0)
    block.gentle_impulse_scale, block.impact_threshold = block.impulse_scale, block.bounce_speed
    if bits(share < 1.0):
        leaks = (share < 1.0) & (mass_ratio > (0.0 if indices.form > 2 else SIMILAR_MASS_RATIO))
        leak = clamp(IMPACT_LEAK / sqrt(mass_ratio), block.impulse_scale, 0.5)
        block.gentle_impulse_scale = where(leaks, leak, block.impulse_scale)
        had_impact = gather(state.contact_results, indices.constraint).speed > block.bounce_speed
        threshold = where(mass_ratio > 0.0, where(had_impact, -1.0, block.impact_threshold), HUGE)
        block.impact_threshold = where(share < 1.0, threshold, block.impact_threshold)


@inline
def _bound_drive(state: State, block: ContactBlock, indices: BlockIndices) -> None:
    """A kinematic body passes into what it cannot move, rather than shoot it out."""
    a, b = gather(state.body_forces, indices.a), gather(state.body_forces, indices.b)
    most = minimum(max_jam_impulse(state, a, b, 1.0, splat(0.0)), block.max_impulse)
    block.max_impulse = where(a.is_drive + b.is_drive > 0.0, most, block.max_impulse)


@kernel
def prepare_contacts(state: State, begin: int, end: int, worker: int) -> None:
    """Anchors, effective masses and softness for the whole step. The warm start is the last step's force × h."""
    h, tuning = state.substep, state.tuning
    for index in range(begin, end):
        prefetch_manifolds(state, min(index + 1, end - 1))
        prefetch_block(state, min(index + 1, end - 1), FOR_ALL)
        block, indices = block_of(state, index)
        manifold, force = gather(state.manifolds, indices.constraint), gather(state.forces, indices.constraint)
        a, b = gather(state.inverse_masses, indices.a), gather(state.inverse_masses, indices.b)
        block.linear_a, block.angular_a, block.linear_b, block.angular_b = a.linear, a.angular, b.linear, b.angular

        stiffness = maximum(manifold.stiffness, 1.0)
        omega_h = stiffness * (2.0 * pi * tuning.contact_frequency)
        block.bias_rate, block.impulse_scale = soft_constraint(omega_h, tuning.contact_damping / stiffness, h)
        block.max_push_speed = max_push_speed(state, manifold.size, manifold.acceleration_magnitude)
        block.slop = manifold.size * tuning.slop
        block.max_impulse = tuning.max_impulse * h / state.whole_step
        if state.any_drive:
            _bound_drive(state, block, indices)
        block.friction, block.restitution, block.is_swept = manifold.friction, manifold.restitution, splat(1.0)
        block.bounce_speed = bounce_speed(state, manifold.size, manifold.acceleration_magnitude)
        _soften_rebound(state, block, indices, maximum(a.mass_ratio, b.mass_ratio))
        if bits(manifold.restitution > 0.0) and not state.any_restitution:
            state.any_restitution = True

        shared = _prepare_points(state, block, indices, manifold, force)
        if state.compound_count or state.dynamic_mesh_count:
            _prepare_concave(state, block, indices)
        was_depenetrated = a.was_depenetrated + b.was_depenetrated > 0.0
        find_start_overlap(state, block, indices.form, force.start_overlap, was_depenetrated)
        _slow_recovery(state, block, indices, manifold.size)
        block.is_balancing, is_foot_a, is_foot_b = 0.0, a.has_one_foot > 0.0, b.has_one_foot > 0.0
        if indices.form > 1 and bits(is_foot_a | is_foot_b):
            block.is_balancing = where(is_balancing(block, indices.form, is_foot_a, is_foot_b), 1.0, 0.0)
        _place_friction(block, indices.form)
        _prepare_friction(block, manifold, force, h)
        carry_friction(state, block, indices, shared)
        block.impulse = block.speed = splat(0.0)
        _predict_landing(state, block, indices, maximum(a.landings, b.landings) < 2.0)


@kernel
def store_contacts(state: State, begin: int, end: int, worker: int) -> None:
    """Keep each impulse / h as a force for the next warm start, and the results that events and substeps read."""
    per_second = 1.0 / state.substep
    for index in range(begin, end):
        prefetch_results(state, min(index + 1, end - 1))
        block, indices = block_of(state, index)
        force = gather(state.forces, indices.constraint)
        friction = friction_impulse(block) * per_second
        is_finite = length(friction) + abs(block.twist) < HUGE  # an overflow must not outlive the step
        load = mass = splat(0.0)
        for i in range(indices.form):
            force.normal[i] = where(is_finite, block.points[i].impulse * per_second, 0.0)
            load, mass = load + force.normal[i], mass + block.points[i].effective_mass
        force.friction, force.twist = where(is_finite, friction, ZERO), where(is_finite, block.twist * per_second, 0.0)
        force.rolling = where(is_finite, block.rolling_impulse * per_second, ZERO)
        force.start_overlap = block.start_overlap
        scatter(state.forces, indices.constraint, force, 1)
        result = gather(state.contact_results, indices.constraint)
        result.anchor_a = anchor_on_piece(state, indices.constraint, block.center_a)
        result.impulse = result.impulse + block.impulse if state.tick else block.impulse
        result.speed, result.depth, result.gap = block.speed, block.depth, block.gap
        result.strain = load * reciprocal(mass * block.slop) * state.tuning.slop
        scatter(state.contact_results, indices.constraint, result, 1)
