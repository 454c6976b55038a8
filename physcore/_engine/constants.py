"""The tolerances that stages share. Each scales with the bodies' size, in m, and their acceleration g, in m/s²."""

from __future__ import annotations

from math import pi

from .runtime.decorators import inline
from .runtime.maths import maximum, minimum, sqrt
from .state import BodyNode, State

SIMILAR_MASS_RATIO = 6.0  # masses within this ratio count as alike
# ω of a contact with a body that cannot yield, over that between dynamic bodies. It keeps ωh under √2, past which any
# motion that Gauss-Seidel corrects slowly would grow.
STATIC_STIFFNESS = 1.7
MIN_WEIGHT_ERROR_RATIO = 0.2  # what a weightless body counts as in `mass_ratio_error`


@inline
def speculative_distance(state: State, size: float, g: float) -> float:
    """The gap, in m, within which contacts are made: margin × size + min(g Δt², size / 2).

    The second term is a step's fall, which a resting body is predicted to make and does not.
    """
    return state.tuning.margin * size + minimum(g * state.timestep * state.timestep, 0.5 * size)


@inline
def max_push_speed(state: State, size: float, g: float) -> float:
    """The fastest that an overlap is pushed out, in m/s: max(push_rate × size, √(g size))."""
    return maximum(size * state.tuning.push_rate, sqrt(size * g))


@inline
def bounce_speed(state: State, size: float, g: float) -> float:
    """The restitution threshold, in m/s: √(2 g × bounce_height × size), and above what counts as still."""
    weightless = size * (state.tuning.sleep_distance / state.tuning.sleep_time)
    return maximum(sqrt(size * g * (2.0 * state.tuning.bounce_height)), weightless)


@inline
def base_stiffness(state: State) -> float:
    """ω² of a contact at substep level 0, in 1/s². A body sags by g / ω² under its own weight.

    Against a body that cannot yield, ω is `STATIC_STIFFNESS` times as high.
    """
    return (2.0 * pi * state.tuning.contact_frequency * state.tuning.substeps / state.whole_step) ** 2


@inline
def mass_ratio_error(node: BodyNode, load: float) -> float:
    """The error ratio of a body of mass m that bears M: that of its own weight × M / m, or 0 if they are alike.

    It has a floor because, even without gravity, Gauss-Seidel needs about √(M / m) sweeps.
    """
    return (
        max(node.weight_error_ratio, MIN_WEIGHT_ERROR_RATIO) * load / node.mass
        if load > SIMILAR_MASS_RATIO * node.mass
        else 0.0
    )
