"""Every tolerance, as a function of the size of the bodies involved and of their weight per kilogram."""

from __future__ import annotations

from math import pi

from .runtime.jit import inline
from .runtime.maths import maximum, minimum, sqrt
from .state import RUNGS, State


@inline
def contact_margin(state: State, size: float, weight: float) -> float:
    """Includes a step's fall, which a resting body is predicted to make and does not."""
    return state.tuning.margin * size + minimum(weight * state.timestep * state.timestep, 0.5 * size)


@inline
def push_limit(state: State, size: float, weight: float) -> float:
    return maximum(size * state.tuning.push_rate, sqrt(size * weight))


@inline
def bounce_speed(state: State, size: float, weight: float) -> float:
    weightless = size * (state.tuning.sleep_distance / state.tuning.sleep_time)
    return maximum(sqrt(size * weight * (2.0 * state.tuning.bounce_height)), weightless)


@inline
def base_rung(state: State, size: float, weight: float) -> int:
    """The lowest rung whose contacts carry a body's own weight: it sags by g / omega^2."""
    tuning = state.tuning
    omega = 2.0 * pi * tuning.contact_frequency * tuning.substeps / state.timestep
    sag, rung = weight / (omega * omega), 0
    while sag > tuning.sag * size and rung + 1 < RUNGS and tuning.substeps << (rung + 1) <= tuning.max_substeps:
        sag *= 0.25
        rung += 1
    return rung
