"""Semi-implicit Euler for particles, eight at a time. A substep begins by moving them through the one before."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import gather, scatter
from ..runtime.maths import dot, greatest_lane, length_squared, splat, where
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO
from ..state import Soft, SolverParticle, State
from .rows import owner_of


@inline
def _integrate_positions(state: State, soft: Soft, block: int, particle: SolverParticle) -> None:
    """x += v h. It also notes the block's greatest speed, which decides when contacts are found again."""
    particle.displacement += particle.velocity * (state.substep if state.soft.substep else 0.0)
    state.soft.squared_speeds[block] = greatest_lane(length_squared(particle.velocity - soft.linear_velocity))


@inline
def _integrate_velocities(state: State, block: int, particle: SolverParticle) -> None:
    """Apply forces, drag and the hinges. The warm start adds what the constraints did in the last substep."""
    own, forces, v = state.soft.particle_blocks[block], state.soft.particle_blocks[block].forces, particle.velocity
    warm_start = splat(ZERO) if state.is_full_warm_start else v - own.free_velocity
    slowed = v * forces.decay - forces.normal * (dot(forces.normal, v) * forces.normal_loss)
    own.free_velocity = where(particle.inverse_mass > 0.0, slowed + forces.delta_v + own.hinge_delta_v, v)
    particle.velocity = own.free_velocity + warm_start


@inline
def _sample(state: State, block: int, particle: SolverParticle) -> None:
    row = gather(state.soft.samples, WIDTH * block)
    row.position, row.velocity = state.soft.particle_blocks[block].start + particle.displacement, particle.velocity
    scatter(state.soft.samples, WIDTH * block, row, 0)


@kernel
def move_particles(state: State, begin: int, end: int, worker: int) -> None:
    """Integrate positions in a substep that solves the hinges, sample them, and clear the hinges' forces."""
    soft = owner_of(state, WIDTH * begin)
    for block in range(begin, end):
        particle = gather(state.soft.solver_particles, WIDTH * block)
        _integrate_positions(state, soft, block, particle)
        _sample(state, block, particle)
        scatter(state.soft.solver_particles, WIDTH * block, particle, 0)
    for index in range(WIDTH * begin, WIDTH * end):
        state.soft.force_sums[index].value = ZERO


@kernel
def accelerate_particles(state: State, begin: int, end: int, worker: int) -> None:
    """Integrate velocities, once the hinges have their new forces."""
    for block in range(begin, end):
        particle = gather(state.soft.solver_particles, WIDTH * block)
        force = gather(state.soft.force_sums, WIDTH * block).value
        state.soft.particle_blocks[block].hinge_delta_v = force * (particle.inverse_mass * state.substep)
        _integrate_velocities(state, block, particle)
        scatter(state.soft.solver_particles, WIDTH * block, particle, 0)


@kernel
def integrate_particles(state: State, begin: int, end: int, worker: int) -> None:
    """Integrate positions and then velocities in one pass, in a substep that holds the hinges' forces."""
    soft = owner_of(state, WIDTH * begin)
    for block in range(begin, end):
        particle = gather(state.soft.solver_particles, WIDTH * block)
        _integrate_positions(state, soft, block, particle)
        _integrate_velocities(state, block, particle)
        scatter(state.soft.solver_particles, WIDTH * block, particle, 0)


@kernel
def sample_particles(state: State, begin: int, end: int, worker: int) -> None:
    """Bring the samples up to date, for the volume or the BVH."""
    for block in range(begin, end):
        _sample(state, block, gather(state.soft.solver_particles, WIDTH * block))
