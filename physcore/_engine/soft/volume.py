"""Pressure and kept volume: one constraint on all of a closed body's particles."""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.lanes import gather, scatter_front
from ..runtime.maths import clamp, cross, dot, lane_sum, length_squared, reciprocal
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO
from ..state import Soft, State
from .rows import end_of

STIFFEST = 0.5  # stiffness x mobility x substep²
TOLERANCE = 0.005  # of a kept volume
FLATTEST = 0.01  # of the volume at rest; a gas presses no harder than it does there
FILLING = 2.0  # volumes at rest a second, towards a new one


@inline
def is_inflated(soft: Soft) -> bool:
    return soft.pressure + soft.kept_volume > 0.0


@inline
def goal_at(soft: Soft, time: float) -> float:
    """The volume to keep, so many seconds into the step."""
    most = FILLING * soft.rest_volume * time
    return soft.goal_volume + clamp(soft.kept_volume - soft.goal_volume, -most, most)


@kernel
def find_bulges(state: State, begin: int, end: int, worker: int) -> None:
    world = state.soft
    for index in range(WIDTH * begin, WIDTH * end):
        spokes, bulge = world.particles[index].spokes, ZERO
        for i in range(spokes.first, end_of(spokes)):
            spoke = world.spokes[i]
            bulge += cross(world.samples[spoke.one].place, world.samples[spoke.other].place)
        world.bulges[index].value = bulge / 6.0


@inline
def _push(state: State, soft: Soft, is_carried: bool) -> None:
    """In place of the last push, if the velocities have that in them."""
    for block in range(soft.blocks.first, end_of(soft.blocks)):
        mote, own = gather(state.soft.solver_particles, WIDTH * block), state.soft.particle_blocks[block]
        push = gather(state.soft.bulges, WIDTH * block).value * (mote.inverse_mass * soft.gas_impulse)
        mote.velocity += push - own.swelling if is_carried else push
        own.swelling = push
        scatter_front(state.soft.solver_particles, WIDTH * block, mote, 0)


@inline
def _solve(state: State, soft: Soft) -> None:
    volume, rate, mobility, h = 0.0, 0.0, 0.0, state.substep
    for block in range(soft.blocks.first, end_of(soft.blocks)):
        mote, bulge = gather(state.soft.solver_particles, WIDTH * block), gather(state.soft.bulges, WIDTH * block).value
        volume += lane_sum(dot(bulge, state.soft.particle_blocks[block].start + mote.shift)) / 3.0
        rate += lane_sum(dot(bulge, mote.velocity))
        mobility += lane_sum(length_squared(bulge) * mote.inverse_mass)
    stiffest = STIFFEST * reciprocal(mobility) / (h * h)
    if soft.kept_volume > 0.0:
        goal = goal_at(soft, h * state.soft.substep)
        stiffness, pressure = stiffest, stiffest * (goal - volume)
        rate -= (goal_at(soft, h * (state.soft.substep + 1)) - goal) / h
        soft.volume_error = max(soft.volume_error, abs(soft.gas_impulse) * reciprocal(h * stiffest * goal * TOLERANCE))
    else:
        volume = max(volume, FLATTEST * soft.rest_volume)
        pressure = soft.pressure * soft.rest_volume / volume
        stiffness = min(pressure / volume, stiffest)
        soft.volume_error = max(soft.volume_error, pressure / volume * reciprocal(stiffest))
    damping = stiffness * h * (h + soft.lag)
    soft.gas_impulse += (pressure * h - soft.gas_impulse - damping * rate) / (1.0 + damping * mobility)


@kernel
def inflate(state: State, index: int, is_warm_start: int) -> None:
    if not is_warm_start:
        _solve(state, state.soft.bodies[index])
    _push(state, state.soft.bodies[index], not is_warm_start)
