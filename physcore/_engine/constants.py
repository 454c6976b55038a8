"""Every tolerance, as a function of the size of the bodies involved and of their weight per kilogram."""

from __future__ import annotations

from math import pi

from .runtime.jit import inline
from .runtime.maths import maximum, minimum, sqrt
from .state import BodyNode, State

MIXED = 6.0  # masses within this ratio count as alike
WEIGHTLESS = 0.2  # the least demand that a body's own mass is taken to make


@inline
def speculative_distance(state: State, size: float, weight: float) -> float:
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
def base_stiffness(state: State) -> float:
    """omega^2 of a contact on the lowest rung. A body sags by g / omega^2 under its own weight."""
    return (2.0 * pi * state.tuning.contact_frequency * state.tuning.substeps / state.timestep) ** 2


@inline
def ratio_demand(member: BodyNode, load: float) -> float:
    """For a body to bear a mass. Even without gravity, Gauss-Seidel needs the root of their ratio in sweeps."""
    return max(member.sag, WEIGHTLESS) * load / member.mass if load > MIXED * member.mass else 0.0
