"""Gas pressure and target volume: one XPBD constraint on all of a closed body's particles."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import gather, scatter_front
from ..runtime.maths import clamp, cross, dot, lane_sum, length_squared, reciprocal
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO
from ..state import Soft, State
from .rows import end_of

MAX_STIFFNESS = 0.5  # k w h², with w = Σ |∇V|² / m
VOLUME_TOLERANCE = 0.005  # of a target volume
MIN_VOLUME = 0.01  # of the volume at rest; a gas presses no harder than it does there
FILL_RATE = 2.0  # volumes at rest a second, towards a new target


@inline
def is_inflated(soft: Soft) -> bool:
    return soft.pressure + soft.target_volume > 0.0


@inline
def target_at(soft: Soft, time: float) -> float:
    """The volume to keep, so many seconds into the step."""
    max_change = FILL_RATE * soft.rest_volume * time
    return soft.ramped_volume + clamp(soft.target_volume - soft.ramped_volume, -max_change, max_change)


@kernel
def find_volume_gradients(state: State, begin: int, end: int, worker: int) -> None:
    """∇V = Σ a × b / 6 at each particle, over the edges (a, b) of its one-ring."""
    world = state.soft
    for index in range(WIDTH * begin, WIDTH * end):
        ring, gradient = world.particles[index].ring, ZERO
        for i in range(ring.first, end_of(ring)):
            edge = world.ring_edges[i]
            gradient += cross(world.samples[edge.one].position, world.samples[edge.other].position)
        world.volume_gradients[index].value = gradient / 6.0


@inline
def _apply_gas_impulse(state: State, soft: Soft, is_carried: bool) -> None:
    """Δv = λ ∇V / m. If the velocities carry the last one, this replaces it."""
    for block in range(soft.blocks.first, end_of(soft.blocks)):
        particle, own = gather(state.soft.solver_particles, WIDTH * block), state.soft.particle_blocks[block]
        delta_v = gather(state.soft.volume_gradients, WIDTH * block).value * (particle.inverse_mass * soft.gas_impulse)
        particle.velocity += delta_v - own.gas_delta_v if is_carried else delta_v
        own.gas_delta_v = delta_v
        scatter_front(state.soft.solver_particles, WIDTH * block, particle, 0)


@inline
def _solve(state: State, soft: Soft) -> None:
    """λ += (p h − λ − c dV/dt) / (1 + c w), with c = k h (h + damping_time).

    A gas follows Boyle's law, p = p₀ V₀ / V, so k = p / V. A target volume is a spring that is as stiff as is stable.
    """
    volume, rate, inverse_mass, h = 0.0, 0.0, 0.0, state.substep
    for block in range(soft.blocks.first, end_of(soft.blocks)):
        particle = gather(state.soft.solver_particles, WIDTH * block)
        gradient = gather(state.soft.volume_gradients, WIDTH * block).value
        volume += lane_sum(dot(gradient, state.soft.particle_blocks[block].start + particle.displacement)) / 3.0
        rate += lane_sum(dot(gradient, particle.velocity))
        inverse_mass += lane_sum(length_squared(gradient) * particle.inverse_mass)
    stable = MAX_STIFFNESS * reciprocal(inverse_mass) / (h * h)
    if soft.target_volume > 0.0:
        target = target_at(soft, h * state.soft.substep)
        stiffness, pressure = stable, stable * (target - volume)
        rate -= (target_at(soft, h * (state.soft.substep + 1)) - target) / h
        error = abs(soft.gas_impulse) * reciprocal(h * stable * target * VOLUME_TOLERANCE)
    else:
        volume = max(volume, MIN_VOLUME * soft.rest_volume)
        pressure = soft.pressure * soft.rest_volume / volume
        stiffness, error = min(pressure / volume, stable), pressure / volume * reciprocal(stable)
    soft.volume_error, damping = max(soft.volume_error, error), stiffness * h * (h + soft.damping_time)
    soft.gas_impulse += (pressure * h - soft.gas_impulse - damping * rate) / (1.0 + damping * inverse_mass)


@kernel
def solve_volume(state: State, index: int, is_warm_start: int) -> None:
    """Warm-start or solve the volume constraint of one soft body."""
    if not is_warm_start:
        _solve(state, state.soft.bodies[index])
    _apply_gas_impulse(state, state.soft.bodies[index], not is_warm_start)
