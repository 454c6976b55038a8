"""Undoing overlap that bodies were placed with, by position alone, so that it adds no speed.

A manifold has a *start overlap* that the velocity solver does not see. Before the substeps, the same blocks are solved
for displacements, which stand in the velocity table, and the start overlap shrinks by what they achieve.
"""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import bits, gather
from ..runtime.maths import TINY, clamp, length, length_squared, maximum, minimum, splat, turned, where
from ..runtime.records import WIDTH
from ..runtime.vectors import IDENTITY, ZERO
from ..state import NONE, ContactBlock, State
from .constraints import store_velocities
from .contacts.blocks import block_of
from .contacts.jacobians import apply_normal, normal_speed, sag, separation

MIN_START_OVERLAP = 0.02  # slops; the soft constraint takes care of less, and of what is within twice its sag
MANIFOLD_ITERATIONS = 4  # one would tilt a face towards its last point, and in a tall stack the tilts add up
DEPENETRATION_SPEED = 0.5  # of the fastest push


@inline
def find_start_overlap(state: State, block: ContactBlock, count: int, overlap: float, was_depenetrated: bool) -> None:
    """Depenetration rotates bodies into new overlaps. Half a slop beyond twice the sag is start overlap too."""
    depth, least = splat(0.0), MIN_START_OVERLAP * block.slop
    for i in range(count):
        point = block.points[i]
        unexplained = -point.separation - 2.0 * sag(block, point) - 0.5 * block.slop
        overlap = where(was_depenetrated, maximum(overlap, unexplained), overlap)
        least = maximum(least, 2.0 * sag(block, point))
        depth, point.scratch_impulse = maximum(depth, -point.separation), splat(0.0)
    overlap = minimum(overlap, depth)
    block.depth, block.start_overlap = depth, where(overlap > least, overlap, 0.0)
    if bits(block.start_overlap > 0.0) and not state.any_overlapped:
        state.any_overlapped = True


@kernel
def begin_depenetration(state: State, begin: int, end: int, worker: int) -> None:
    """Clear the velocity table, to hold displacements. `free_velocities` has the velocities."""
    for slot in range(WIDTH * begin, WIDTH * end):
        state.velocities[slot].linear = state.velocities[slot].angular = ZERO


@kernel
def depenetrate(state: State, begin: int, end: int, worker: int) -> None:
    """One projected Gauss-Seidel sweep on displacements: open each overlap by its share, and let no gap overclose."""
    for index in range(begin, end):
        block, indices = block_of(state, index)
        a, b = gather(state.velocities, indices.a), gather(state.velocities, indices.b)
        most = minimum(block.start_overlap, block.max_push_speed * (DEPENETRATION_SPEED * state.timestep))
        share = most / maximum(block.depth, most + TINY)  # of each point's depth, so that faces keep their angle
        for i in range(indices.form * (MANIFOLD_ITERATIONS if indices.form > 1 else 1)):
            point = block.points[i % indices.form]
            wanted = -point.separation * where(point.separation < 0.0, share, 1.0)
            error = wanted + block.normal_speed - normal_speed(block, point, a, b)
            total = maximum(point.scratch_impulse + point.effective_mass * error, 0.0)
            apply_normal(block, point, a, b, total - point.scratch_impulse)
            point.scratch_impulse = total
        store_velocities(state, indices, a, b)


@kernel
def end_depenetration(state: State, begin: int, end: int, worker: int) -> None:
    """Move the displacements to the delta poses, and bring the velocities back."""
    for slot in range(WIDTH * begin, WIDTH * end):
        moved, delta = state.velocities[slot], state.delta_poses[slot]
        if length_squared(moved.linear) + length_squared(moved.angular) > 0.0:
            delta.offset, delta.turn, delta.angle = moved.linear, turned(IDENTITY, moved.angular), moved.angular
            delta.pushed_offset, delta.pushed_angle = length(moved.linear), length(moved.angular)
        state.velocities[slot] = state.free_velocities[slot]


@kernel
def note_depenetration(state: State, begin: int, end: int, worker: int) -> None:
    """A body that was moved counts as placed, since it may have been pushed into a new neighbour."""
    for slot in range(WIDTH * begin, WIDTH * end):
        delta, index = state.delta_poses[slot], state.slot_bodies[slot]
        if index != NONE and delta.pushed_offset + delta.pushed_angle > 0.0:
            state.body_nodes[index].placed_until = state.step + 1


@kernel
def allow_start_overlap(state: State, begin: int, end: int, worker: int) -> None:
    """Hide from the velocity solver the start overlap that is left, by adding it to the separations."""
    for index in range(begin, end):
        block, indices = block_of(state, index)
        delta_a, delta_b, depth = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b), splat(0.0)
        for i in range(indices.form):
            depth = maximum(depth, -separation(block, block.points[i], delta_a, delta_b))
        block.start_overlap = clamp(block.start_overlap + (depth - block.depth), 0.0, depth)
        for i in range(indices.form):
            point = block.points[i]
            point.separation += clamp(-separation(block, point, delta_a, delta_b), 0.0, block.start_overlap)
