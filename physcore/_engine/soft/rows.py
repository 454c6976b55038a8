"""Finding a soft body's rows."""

from __future__ import annotations

from ..runtime.access import part
from ..runtime.atomics import call
from ..runtime.jit import inline
from ..runtime.jobs import ALONE
from ..runtime.records import WIDTH, Span
from ..state import BvhNode, Particle, RowRange, Soft, SoftContact, SoftPair, State

GRAIN = 24  # blocks


@inline
def end_of(stretch: RowRange) -> int:
    return stretch.first + stretch.count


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
def contacts_in(state: State, stretch: RowRange) -> Span[SoftContact]:
    return part(state.soft.contacts, stretch.first, stretch.count)


@inline
def key_of(partner: SoftPair) -> int:
    return partner.soft << 32 | partner.collider


@inline
def is_large(soft: Soft) -> bool:
    """The sweeps of a smaller body stay on one thread."""
    return soft.depth > 0


@inline
def run(state: State, job: int, begin: int, end: int, grain: int) -> None:
    call(state.stages.run_job, state.stages.board, job, state, begin, end, grain)


@inline
def run_for(state: State, soft: Soft, job: int, begin: int, end: int) -> None:
    """One chunk for each thread, so that its particles stay in its cache. Small bodies are shared out whole."""
    run(state, job, begin, end, max((end - begin) // state.soft.workers, GRAIN) if is_large(soft) else ALONE)
