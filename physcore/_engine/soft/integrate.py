"""Moving particles, eight at a time."""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.lanes import gather, scatter
from ..runtime.maths import dot, greatest_lane, length_squared, splat, where
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO
from ..state import Soft, SolverParticle, State
from .rows import owner_of


@inline
def _drift(state: State, soft: Soft, block: int, mote: SolverParticle) -> None:
    """Through the substep before this one."""
    mote.shift += mote.velocity * (state.substep if state.soft.substep else 0.0)
    state.soft.speeds[block] = greatest_lane(length_squared(mote.velocity - soft.linear_velocity))


@inline
def _kick(state: State, block: int, mote: SolverParticle) -> None:
    """With the warm start, which is what the constraints did in the last substep."""
    own, urge = state.soft.particle_blocks[block], state.soft.particle_blocks[block].forces
    carry = splat(ZERO) if state.is_fresh_start else mote.velocity - own.free_velocity
    slowed = mote.velocity * urge.decay - urge.normal * (dot(urge.normal, mote.velocity) * urge.across)
    own.free_velocity = where(mote.inverse_mass > 0.0, slowed + urge.kick + own.bent, mote.velocity)
    mote.velocity = own.free_velocity + carry


@inline
def _sample(state: State, block: int, mote: SolverParticle) -> None:
    row = gather(state.soft.samples, WIDTH * block)
    row.place, row.velocity = state.soft.particle_blocks[block].start + mote.shift, mote.velocity
    scatter(state.soft.samples, WIDTH * block, row, 0)


@kernel
def drift(state: State, begin: int, end: int, worker: int) -> None:
    """And get ready for the hinges."""
    soft = owner_of(state, WIDTH * begin)
    for block in range(begin, end):
        mote = gather(state.soft.solver_particles, WIDTH * block)
        _drift(state, soft, block, mote)
        _sample(state, block, mote)
        scatter(state.soft.solver_particles, WIDTH * block, mote, 0)
    for index in range(WIDTH * begin, WIDTH * end):
        state.soft.bends[index].value = ZERO


@kernel
def kick(state: State, begin: int, end: int, worker: int) -> None:
    """Once the hinges have their forces."""
    for block in range(begin, end):
        mote, force = gather(state.soft.solver_particles, WIDTH * block), gather(state.soft.bends, WIDTH * block).value
        state.soft.particle_blocks[block].bent = force * (mote.inverse_mass * state.substep)
        _kick(state, block, mote)
        scatter(state.soft.solver_particles, WIDTH * block, mote, 0)


@kernel
def drift_and_kick(state: State, begin: int, end: int, worker: int) -> None:
    soft = owner_of(state, WIDTH * begin)
    for block in range(begin, end):
        mote = gather(state.soft.solver_particles, WIDTH * block)
        _drift(state, soft, block, mote)
        _kick(state, block, mote)
        scatter(state.soft.solver_particles, WIDTH * block, mote, 0)


@kernel
def sample(state: State, begin: int, end: int, worker: int) -> None:
    for block in range(begin, end):
        _sample(state, block, gather(state.soft.solver_particles, WIDTH * block))
