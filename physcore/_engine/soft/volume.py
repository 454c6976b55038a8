"""Gas pressure and target volume: one XPBD constraint on each connected part of a closed body."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import lane_of, part
from ..runtime.maths import clamp, cross, dot, length_squared, reciprocal
from ..runtime.records import WIDTH, Span
from ..runtime.vectors import ZERO
from ..state import Chamber, Soft, State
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
def chambers_of(state: State, soft: Soft) -> Span[Chamber]:
    return part(state.soft.chambers, soft.chambers.first, soft.chambers.count)


@inline
def _apply_gas_impulses(state: State, soft: Soft, is_carried: bool) -> None:
    """Δv = λ ∇V / m. If the velocities carry the last one, this replaces it."""
    world = state.soft
    for index in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
        particle, own = world.solver_particles[index], lane_of(world.particle_blocks[index // WIDTH], index % WIDTH)
        impulse = world.chambers[world.particles[index].chamber].impulse
        delta_v = world.volume_gradients[index].value * (particle.inverse_mass * impulse)
        particle.velocity += delta_v - own.gas_delta_v if is_carried else delta_v
        own.gas_delta_v = delta_v


@inline
def _measure_chambers(state: State, soft: Soft) -> None:
    world, chambers = state.soft, chambers_of(state, soft)
    for i in range(len(chambers)):
        chambers[i].volume = chambers[i].rate = chambers[i].inverse_mass = 0.0
    for index in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
        particle, gradient = world.solver_particles[index], world.volume_gradients[index].value
        chamber = world.chambers[world.particles[index].chamber]
        chamber.volume += dot(gradient, world.samples[index].position) / 3.0
        chamber.rate += dot(gradient, particle.velocity)
        chamber.inverse_mass += length_squared(gradient) * particle.inverse_mass


@inline
def _solve(state: State, soft: Soft, chamber: Chamber) -> None:
    """λ += (p h − λ − c dV/dt) / (1 + c w), with c = k h (h + damping_time).

    A gas follows Boyle's law, p = p₀ V₀ / V, so k = p / V. A target volume is a spring that is as stiff as is stable.
    """
    volume, rate, h = chamber.volume, chamber.rate, state.substep
    stable = MAX_STIFFNESS * reciprocal(chamber.inverse_mass) / (h * h)
    if soft.target_volume > 0.0:
        target = chamber.share * target_at(soft, h * state.soft.substep)
        stiffness, pressure = stable, stable * (target - volume)
        rate -= (chamber.share * target_at(soft, h * (state.soft.substep + 1)) - target) / h
        error = abs(chamber.impulse) * reciprocal(h * stable * target * VOLUME_TOLERANCE)
    else:
        rest_volume = chamber.share * soft.rest_volume
        volume = max(volume, MIN_VOLUME * rest_volume)
        pressure = soft.pressure * rest_volume / volume
        stiffness, error = min(pressure / volume, stable), pressure / volume * reciprocal(stable)
    soft.volume_error, damping = max(soft.volume_error, error), stiffness * h * (h + soft.damping_time)
    chamber.impulse += (pressure * h - chamber.impulse - damping * rate) / (1.0 + damping * chamber.inverse_mass)


@kernel
def solve_volume(state: State, index: int, is_warm_start: int) -> None:
    """Warm-start or solve the volume constraints of one soft body."""
    soft = state.soft.bodies[index]
    if not is_warm_start:
        _measure_chambers(state, soft)
        for i in range(soft.chambers.first, end_of(soft.chambers)):
            if state.soft.chambers[i].share > 0.0:
                _solve(state, soft, state.soft.chambers[i])
    _apply_gas_impulses(state, soft, not is_warm_start)
