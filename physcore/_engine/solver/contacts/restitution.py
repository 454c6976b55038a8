"""Restitution, as collisions between two bodies at a time.

A contact that will close within the substep is struck at the moment it does. Sweeps repeat until none is left,
so an impact travels through touching bodies, and no single collision can add energy. Collisions see the velocities
from before the warm start, which is only a guess and must not be reflected.
"""

from __future__ import annotations

from ...runtime.atomics import fetch_add
from ...runtime.jit import inline, kernel
from ...runtime.lanes import bits, gather, scatter
from ...runtime.maths import TINY, dot, maximum, minimum, reciprocal, splat, turned, where
from ...runtime.records import Span
from ...state import NONE, ContactBlock, DeltaPose, State, Velocity
from ..integrate import mobility_now
from .blocks import block_of
from .solve import apply_normal, normal_speed, separation, slide

ITERATIONS = 16  # among one manifold's points, so that a flat landing stays flat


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
def _strike(
    block: ContactBlock,
    count: int,
    a: Velocity,
    b: Velocity,
    at_a: DeltaPose,
    at_b: DeltaPose,
    time: float,
    extra: float,
    most: float,
    hit: bool,
) -> None:
    """Poisson's impact: find the impulses that stop the touching points, then give a share of them again."""
    for i in range(count):
        point = block.points[i]
        point.approach, point.blow = -normal_speed(block, point, a, b), splat(0.0)
    for _ in range(ITERATIONS if count > 1 else 1):
        for i in range(count):
            point = block.points[i]
            touches = hit & (separation(block, point, at_a, at_b) - point.approach * time <= block.slop)
            blow = where(
                touches, maximum(point.blow - point.effective_mass * normal_speed(block, point, a, b), 0.0), 0.0
            )
            apply_normal(block, point, a, b, blow - point.blow)
            point.blow = blow

    work = stored = total = splat(0.0)
    for i in range(count):
        point = block.points[i]
        work += point.blow * point.approach
        stored += point.blow * (point.approach + normal_speed(block, point, a, b))
        total += point.blow
        block.speed = maximum(block.speed, where(point.blow > 0.0, point.approach, 0.0))
    work = maximum(work + total * where(block.restitution > 0.0, extra, 0.0), 0.0)
    scale = (1.0 + block.restitution) * work * reciprocal(stored)  # 1 + e once converged; safe for energy if not
    scale = minimum(scale, maximum(most, 0.0) / (total + TINY))
    for i in range(count):
        apply_normal(block, block.points[i], a, b, block.points[i].blow * (scale - 1.0))
    slide(block, a, b, splat(0.0), splat(0.0), block.friction * total * scale)
    block.impulse += total * scale


@inline
def _commit(state: State, slots: Span[int], after: Velocity, time: float, hit: bool) -> None:
    """The body keeps its old velocity until `time`, and the blow stays out of the next warm start."""
    before, warmed = gather(state.free_velocities, slots), gather(state.velocities, slots)
    shift = gather(state.delta_poses, slots)
    shift.offset = where(hit, shift.offset - (after.linear - before.linear) * time, shift.offset)
    shift.turn = where(hit, turned(turned(shift.turn, before.angular * time), after.angular * -time), shift.turn)
    warmed.linear = where(hit, after.linear + (warmed.linear - before.linear), warmed.linear)
    warmed.angular = where(hit, after.angular + (warmed.angular - before.angular), warmed.angular)
    before.linear, before.angular = where(hit, after.linear, before.linear), where(hit, after.angular, before.angular)
    scatter(state.free_velocities, slots, before, state.first_dynamic_slot)
    scatter(state.velocities, slots, warmed, state.first_dynamic_slot)
    scatter(state.delta_poses, slots, shift, state.first_dynamic_slot)


@kernel
def apply_restitution(state: State, begin: int, end: int, worker: int) -> None:
    bounced = 0
    for index in range(begin, end):
        block, seats = block_of(state, index)
        most = state.tuning.max_impulse * seats.form
        landing = splat(1.0) if state.bounce_sweep == NONE else block.lands if state.bounce_sweep == 0 else splat(0.0)
        takes_part = (block.restitution + landing > 0.0) & (block.impulse < most)
        if not bits(takes_part):
            continue
        a, b = gather(state.free_velocities, seats.a), gather(state.free_velocities, seats.b)
        shift_a, shift_b = gather(state.delta_poses, seats.a), gather(state.delta_poses, seats.b)
        least = splat(0.0) if state.bounce_sweep == NONE else block.bounce_speed
        time = _time_of_impact(block, seats.form, a, b, shift_a, shift_b, least, state.substep)
        hit = takes_part & (time < state.substep)
        if bits(hit):
            # A velocity holds for the middle of the substep, and the impact comes earlier or later in the fall.
            kick = gather(state.body_forces, seats.a).linear_kick - gather(state.body_forces, seats.b).linear_kick
            extra = dot(kick, block.normal) * (time / state.substep - 0.5)
            frozen_a, frozen_b = block.angular_a, block.angular_b
            block.angular_a = mobility_now(
                gather(state.inverse_masses, seats.a), turned(shift_a.turn, a.angular * time)
            )
            block.angular_b = mobility_now(
                gather(state.inverse_masses, seats.b), turned(shift_b.turn, b.angular * time)
            )
            _strike(block, seats.form, a, b, shift_a, shift_b, time, extra, most - block.impulse, hit)
            block.angular_a, block.angular_b = frozen_a, frozen_b
            _commit(state, seats.a, a, time, hit)
            _commit(state, seats.b, b, time, hit)
            block.lands = where(hit, 0.0, block.lands)  # from here on the contact is an ordinary one
            bounced += 1
    if bounced:
        fetch_add(state.bounce_count, bounced)
