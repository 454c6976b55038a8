"""Restitution, as collisions between two bodies at a time.

A contact that will close within the substep is resolved at its time of impact. Sweeps repeat until none is left, so an
impact travels through touching bodies, and no single collision can add energy. Collisions see the velocities from
before the warm start, which is only a guess and must not be reflected.
"""

from __future__ import annotations

from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import bits, fetch_add, gather, scatter
from ...runtime.maths import TINY, dot, maximum, minimum, reciprocal, splat, turned, where
from ...runtime.records import Span
from ...state import NONE, ContactBlock, DeltaPose, State, Velocity
from ..constraints import inverse_inertia_at
from .blocks import block_of
from .jacobians import apply_normal, normal_speed, separation
from .solve import solve_friction

IMPACT_ITERATIONS = 16  # among one manifold's points, so that a flat landing stays flat
FRICTION_ITERATIONS = 4


@inline
def _time_of_impact(
    block: ContactBlock, count: int, a: Velocity, b: Velocity, at_a: DeltaPose, at_b: DeltaPose, least: float, h: float
) -> float:
    """Seconds into the substep, or h if the contact does not bounce in it."""
    time = splat(h)
    for i in range(count):  # under a load, speeds as large as its impulses give are the solver's own noise
        least += block.points[i].impulse * reciprocal(block.points[i].effective_mass)
    for i in range(count):
        approach = -normal_speed(block, block.points[i], a, b)
        gap = maximum(separation(block, block.points[i], at_a, at_b), 0.0)
        time = where(approach > least, minimum(time, gap / approach), time)
    return time


@inline
def _apply_friction(block: ContactBlock, count: int, a: Velocity, b: Velocity, total: float, limit: float) -> float:
    """Friction may drive the points in again, so they push on until neither does. Returns the whole normal impulse."""
    u, v = solve_friction(block, a, b, splat(0.0), splat(0.0), block.friction * total, 0.0, 1.0)
    for _ in range(FRICTION_ITERATIONS):
        for i in range(count):
            point = block.points[i]
            stopping = minimum(-point.effective_mass * normal_speed(block, point, a, b), limit - total)
            impulse = where(point.scratch_impulse > 0.0, maximum(stopping, 0.0), 0.0)
            apply_normal(block, point, a, b, impulse)
            total += impulse
        u, v = solve_friction(block, a, b, u, v, block.friction * total, 0.0, 1.0)
    return total


@inline
def _apply_impact(
    block: ContactBlock,
    count: int,
    a: Velocity,
    b: Velocity,
    at_a: DeltaPose,
    at_b: DeltaPose,
    time: float,
    extra: float,
    limit: float,
    hit: bool,
) -> None:
    """Poisson's hypothesis: find the impulses that stop the touching points, then apply 1 + e times them."""
    for i in range(count):
        point = block.points[i]
        point.approach_speed, point.scratch_impulse = -normal_speed(block, point, a, b), splat(0.0)
    for _ in range(IMPACT_ITERATIONS if count > 1 else 1):
        for i in range(count):
            point = block.points[i]
            touches = hit & (separation(block, point, at_a, at_b) - point.approach_speed * time <= block.slop)
            stopping = point.scratch_impulse - point.effective_mass * normal_speed(block, point, a, b)
            impulse = where(touches, maximum(stopping, 0.0), 0.0)
            apply_normal(block, point, a, b, impulse - point.scratch_impulse)
            point.scratch_impulse = impulse

    work = stored = total = splat(0.0)
    for i in range(count):
        point = block.points[i]
        work += point.scratch_impulse * point.approach_speed
        stored += point.scratch_impulse * (point.approach_speed + normal_speed(block, point, a, b))
        total += point.scratch_impulse
        block.speed = maximum(block.speed, where(point.scratch_impulse > 0.0, point.approach_speed, 0.0))
    work = maximum(work + total * where(block.restitution > 0.0, extra, 0.0), 0.0)
    scale = (1.0 + block.restitution) * work * reciprocal(stored)  # 1 + e once converged; safe for energy if not
    scale = minimum(scale, maximum(limit, 0.0) / (total + TINY))
    for i in range(count):
        apply_normal(block, block.points[i], a, b, block.points[i].scratch_impulse * (scale - 1.0))
    block.impulse += _apply_friction(block, count, a, b, total * scale, limit)


@inline
def _commit(state: State, slots: Span[int], after: Velocity, time: float, hit: bool) -> None:
    """The body keeps its old velocity until `time`, and the impulse stays out of the next warm start."""
    before, warmed = gather(state.free_velocities, slots), gather(state.velocities, slots)
    delta = gather(state.delta_poses, slots)
    delta.offset = where(hit, delta.offset - (after.linear - before.linear) * time, delta.offset)
    delta.angle = where(hit, delta.angle - (after.angular - before.angular) * time, delta.angle)
    delta.turn = where(hit, turned(turned(delta.turn, before.angular * time), after.angular * -time), delta.turn)
    warmed.linear = where(hit, after.linear + (warmed.linear - before.linear), warmed.linear)
    warmed.angular = where(hit, after.angular + (warmed.angular - before.angular), warmed.angular)
    before.linear, before.angular = where(hit, after.linear, before.linear), where(hit, after.angular, before.angular)
    scatter(state.free_velocities, slots, before, state.first_dynamic_slot)
    scatter(state.velocities, slots, warmed, state.first_dynamic_slot)
    scatter(state.delta_poses, slots, delta, state.first_dynamic_slot)


@kernel
def apply_restitution(state: State, begin: int, end: int, worker: int) -> None:
    """One sweep of impacts, counted in `bounce_count`. A flat landing or a CCD impact takes part even with e = 0."""
    sweep, bounced = state.restitution_sweep, 0
    for index in range(begin, end):
        block, indices = block_of(state, index)
        limit = state.tuning.max_impulse * indices.form
        landing = splat(1.0) if sweep == NONE else block.is_landing if sweep == 0 else splat(0.0)
        takes_part = (block.restitution + landing > 0.0) & (block.impulse < limit)
        if not bits(takes_part):
            continue
        a, b = gather(state.free_velocities, indices.a), gather(state.free_velocities, indices.b)
        delta_a, delta_b = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b)
        threshold = splat(0.0) if sweep == NONE else block.bounce_speed
        time = _time_of_impact(block, indices.form, a, b, delta_a, delta_b, threshold, state.substep)
        hit = takes_part & (time < state.substep)
        if bits(hit):
            # A velocity holds for the middle of the substep, and the impact comes earlier or later in the fall.
            fall = gather(state.body_forces, indices.a).linear_delta - gather(state.body_forces, indices.b).linear_delta
            extra = dot(fall, block.normal) * (time / state.substep - 0.5)
            frozen_a, frozen_b = block.angular_a, block.angular_b
            turn_a, turn_b = turned(delta_a.turn, a.angular * time), turned(delta_b.turn, b.angular * time)
            block.angular_a = inverse_inertia_at(gather(state.inverse_masses, indices.a), turn_a)
            block.angular_b = inverse_inertia_at(gather(state.inverse_masses, indices.b), turn_b)
            _apply_impact(block, indices.form, a, b, delta_a, delta_b, time, extra, limit - block.impulse, hit)
            block.angular_a, block.angular_b = frozen_a, frozen_b
            _commit(state, indices.a, a, time, hit)
            _commit(state, indices.b, b, time, hit)
            block.is_landing = where(hit, 0.0, block.is_landing)  # from here on the contact is an ordinary one
            bounced += 1
    if bounced:
        fetch_add(state.bounce_count, bounced)
