"""Undoing overlap that bodies were placed with, by position alone.

A manifold has an allowance of overlap that the velocity solver does not see. Before the substeps, the same blocks
are solved for displacements, which stand in the velocity table, and the allowance shrinks by what they achieve.
"""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.lanes import bits, gather, scatter
from ..runtime.maths import clamp, length_squared, maximum, minimum, reciprocal, splat, turned, where
from ..runtime.records import WIDTH
from ..runtime.vectors import IDENTITY, ZERO
from ..state import NONE, ContactBlock, State
from .contacts.blocks import block_of
from .contacts.solve import apply_normal, normal_speed, separation

NEGLIGIBLE = 0.02  # slops; the contact's spring takes care of less
PACE = 0.5  # of the fastest push


@inline
def find_overlap(state: State, block: ContactBlock, count: int, start_overlap: float, was_depenetrated: bool) -> None:
    """Easing turns bodies and so makes new overlaps. Whatever the contact's load does not explain is one."""
    depth = splat(0.0)
    for i in range(count):
        point = block.points[i]
        sag = (
            point.impulse
            * block.impulse_scale
            * reciprocal((1.0 - block.impulse_scale) * block.bias_rate * point.effective_mass)
        )
        start_overlap = where(was_depenetrated, maximum(start_overlap, -point.separation - 2.0 * sag), start_overlap)
        depth, point.blow = maximum(depth, -point.separation), splat(0.0)
    start_overlap = minimum(start_overlap, depth)
    block.depth, block.start_overlap = depth, where(start_overlap > NEGLIGIBLE * block.slop, start_overlap, 0.0)
    if bits(block.start_overlap > 0.0) and not state.any_overlapped:
        state.any_overlapped = True


@kernel
def begin_depenetration(state: State, begin: int, end: int, worker: int) -> None:
    for slot in range(WIDTH * begin, WIDTH * end):
        state.velocities[slot].linear = state.velocities[slot].angular = ZERO


@kernel
def depenetrate(state: State, begin: int, end: int, worker: int) -> None:
    for index in range(begin, end):
        block, seats = block_of(state, index)
        a, b = gather(state.velocities, seats.a), gather(state.velocities, seats.b)
        most = minimum(block.start_overlap, block.push_limit * (PACE * state.timestep))
        share = most / maximum(block.depth, most + 1e-30)  # of each point's depth, so that faces keep their angle
        for i in range(seats.form):
            point = block.points[i]
            wanted = -point.separation * where(point.separation < 0.0, share, 1.0)
            total = maximum(
                point.blow + point.effective_mass * (wanted + block.swell - normal_speed(block, point, a, b)), 0.0
            )
            apply_normal(block, point, a, b, total - point.blow)
            point.blow = total
        scatter(state.velocities, seats.a, a, state.first_dynamic_slot)
        scatter(state.velocities, seats.b, b, state.first_dynamic_slot)


@kernel
def end_depenetration(state: State, begin: int, end: int, worker: int) -> None:
    for slot in range(WIDTH * begin, WIDTH * end):
        moved, shift, index = state.velocities[slot], state.delta_poses[slot], state.slot_bodies[slot]
        if index != NONE and length_squared(moved.linear) + length_squared(moved.angular) > 0.0:
            shift.offset, shift.turn = moved.linear, turned(IDENTITY, moved.angular)
            state.body_nodes[index].placed_until = state.step + 1  # it may have been eased into a new neighbour
        state.velocities[slot] = state.free_velocities[slot]


@kernel
def allow_start_overlap(state: State, begin: int, end: int, worker: int) -> None:
    for index in range(begin, end):
        block, seats = block_of(state, index)
        shift_a, shift_b, depth = gather(state.delta_poses, seats.a), gather(state.delta_poses, seats.b), splat(0.0)
        for i in range(seats.form):
            depth = maximum(depth, -separation(block, block.points[i], shift_a, shift_b))
        block.start_overlap = clamp(block.start_overlap + (depth - block.depth), 0.0, depth)
        for i in range(seats.form):
            point = block.points[i]
            point.separation += clamp(-separation(block, point, shift_a, shift_b), 0.0, block.start_overlap)
