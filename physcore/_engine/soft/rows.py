"""Reaching a soft body's rows, and running jobs over them."""

from __future__ import annotations

from ..runtime.decorators import inline
from ..runtime.intrinsics import call, gather, lane_of, part, scatter_front
from ..runtime.jobs import ALONE
from ..runtime.records import WIDTH, Span
from ..runtime.vectors import Vec
from ..state import BvhNode, Particle, RowRange, Soft, SoftContact, SoftPair, State

GRAIN = 24  # the fewest blocks that are worth a thread


@inline
def end_of(rows: RowRange) -> int:
    return rows.first + rows.count


@inline
def substep_of(state: State, soft: Soft) -> float:
    return state.whole_step / (state.tuning.substeps << soft.substep_level)


@inline
def owner_of(state: State, particle: int) -> Soft:
    return state.soft.bodies[state.soft.particles[particle].soft]


@inline
def particles_of(state: State, soft: Soft) -> Span[Particle]:
    return part(state.soft.particles, WIDTH * soft.blocks.first, WIDTH * soft.blocks.count)


@inline
def nodes_of(state: State, soft: Soft) -> Span[BvhNode]:
    return part(state.soft.nodes, soft.nodes.first, soft.nodes.count)


@inline
def body_pins_of(state: State, soft: Soft) -> Span[int]:
    """Its pinned particles, or none if no pin is on a body."""
    return part(state.soft.pins, soft.pins.first, soft.pins.count if soft.has_body_pins else 0)


@inline
def contacts_in(state: State, rows: RowRange) -> Span[SoftContact]:
    return part(state.soft.contacts, rows.first, rows.count)


@inline
def add_forces(state: State, particles: Span[int], force: Vec) -> None:
    """To the sums on the eight particles of a block of constraints."""
    total = gather(state.soft.force_sums, particles)
    total.value += force
    scatter_front(state.soft.force_sums, particles, total, WIDTH)


@inline
def kick_particle(state: State, index: int, delta_v: Vec) -> None:
    """Change its velocity in a way that the warm start does not carry on."""
    state.soft.solver_particles[index].velocity += delta_v
    lane_of(state.soft.particle_blocks[index // WIDTH], index % WIDTH).free_velocity += delta_v


@inline
def key_of(pair: SoftPair) -> int:
    return pair.soft << 32 | pair.collider


@inline
def is_large(soft: Soft) -> bool:
    """The sweeps of a smaller body stay on one thread."""
    return soft.depth > 0


@inline
def run(state: State, job: int, begin: int, end: int, grain: int) -> None:
    call(state.stages.run_job, state.stages.board, job, state, begin, end, grain)


@inline
def run_for(state: State, soft: Soft, job: int, begin: int, end: int) -> None:
    """One range for each thread, so that its particles stay in its cache. A small body stays on one thread."""
    run(state, job, begin, end, max((end - begin) // state.soft.workers, GRAIN) if is_large(soft) else ALONE)
