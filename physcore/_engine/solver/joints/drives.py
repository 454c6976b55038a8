"""A free axis's spring, motor and winch. `inverse_mass` is the axis's own, while the locked ones hold."""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.maths import HUGE, clamp, maximum, minimum, reciprocal, sqrt, where
from ...state import JointAxis, JointRow, State
from .jacobians import MIN_PIVOT

HALF_IMPLICIT = 0.25  # (ωh)² at which a spring is half implicit; a slower one loses next to no energy
SERVO_BRAKING = 0.5  # the fraction of its force that a position motor plans to stop with
SERVO_GAIN = 0.25  # the fraction of its error that it closes in the longest substep


@inline
def free_inverse_mass(row: JointRow, i: int) -> float:
    return maximum(row.masses[i], MIN_PIVOT * row.inverse_mass)


@inline
def spring_damping(axis: JointAxis, inverse_mass: float, h: float) -> float:
    """h (c + θ h k). θ goes from 0 for a soft spring to 1 for a stiff one."""
    omega_h2 = axis.stiffness * inverse_mass * (h * h)
    return h * (axis.damping + h * axis.stiffness * omega_h2 / (omega_h2 + HALF_IMPLICIT))


@inline
def spring_pull(axis: JointAxis, row: JointRow, h: float) -> float:
    """h (k x - c v*): its impulse, but for the part that follows the axis's speed."""
    return h * axis.stiffness * (row.value - axis.rest) - h * axis.damping * axis.rest_speed


@inline
def spring_impulse(axis: JointAxis, row: JointRow, old: float, rate: float, inverse_mass: float, h: float) -> float:
    """-h (k (x + θ h v) + c (v - v*)), at the new v."""
    damping = spring_damping(axis, inverse_mass, h)
    change = (-spring_pull(axis, row, h) - damping * rate - old) / (1.0 + damping * inverse_mass)
    return clamp(old + change, axis.min_spring_force * h, axis.max_spring_force * h)


@inline
def holds_back(axis: JointAxis) -> bool:
    return (axis.return_rate < HUGE) & (axis.stiffness > 0.0)


@inline
def hold_back(axis: JointAxis, row: JointRow, old: float, rate: float, inverse_mass: float, h: float) -> None:
    """Shift a spring's rest, so that it pulls or brakes towards its `return_rate`, with no more than Hooke's force."""
    stretch = row.value - axis.true_rest
    wanted, most = (
        old - (axis.return_rate * stretch + rate) * reciprocal(inverse_mass),
        axis.stiffness * h * abs(stretch),
    )
    shifted = row.value + clamp(wanted, -most, most) * reciprocal(axis.stiffness * h)
    axis.rest = where(holds_back(axis), shifted, axis.rest)


@inline
def servo_rate(state: State) -> float:
    """In 1/s. If it rose with the substeps, so would the forces that call for them."""
    return SERVO_GAIN * state.tuning.substeps / state.whole_step


@inline
def motor_speed(axis: JointAxis, row: JointRow, inverse_mass: float, h: float, rate: float) -> float:
    """That it aims for. A servo slows as √(2 a distance), and no motor drives past a limit."""
    ahead = axis.motor_target - row.value
    acceleration = minimum(axis.motor_force * inverse_mass, 1e18)
    fastest = minimum(abs(axis.motor_speed), sqrt(2.0 * SERVO_BRAKING * abs(ahead) * acceleration))
    wanted = where(axis.is_servo > 0.0, clamp(ahead * rate, -fastest, fastest), axis.motor_speed)
    below, above = axis.lower - row.value, axis.upper - row.value
    return clamp(wanted, minimum(below, SERVO_GAIN * below) / h, maximum(above, SERVO_GAIN * above) / h)


@inline
def motor_impulse(axis: JointAxis, old: float, shortfall: float, inverse_mass: float, h: float) -> float:
    """That makes up a shortfall of speed, within ± force × h."""
    wanted = old + shortfall * reciprocal(inverse_mass)
    return clamp(wanted, -axis.motor_force * h, axis.motor_force * h)


@inline
def winch_time(state: State) -> float:
    """From the middle of the step, when keys are read, to the start of this substep, in s."""
    return (
        state.time - state.step_began + 0.5 * (state.timestep - state.whole_step - state.substep) + state.since_middle
    )
