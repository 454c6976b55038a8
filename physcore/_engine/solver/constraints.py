"""What contacts and joints share."""

from __future__ import annotations

from ..runtime.decorators import formula, inline
from ..runtime.intrinsics import scatter
from ..runtime.maths import rotate_tensor, where
from ..runtime.vectors import Quat, Sym
from ..state import BlockIndices, InverseMass, State, Velocity


@formula
def soft_constraint(omega_h: float, zeta: float, h: float) -> tuple[float, float]:
    """The bias rate, in 1/s, and the impulse scale of a spring of frequency ω and damping ratio ζ (Catto, Solver2D).

    Implicit Euler on an error C, with stiffness m ω² and damping 2 m ζ ω, and with a = 2ζ + ωh, gives

        λ + Δλ = -m ωh a (v + Δλ / m + C ω / a)
        Δλ = -m (1 - impulse_scale) (v + bias_rate C) - impulse_scale λ

    where bias_rate = ω / a and impulse_scale = 1 / (1 + ωh a). ωh is fixed, so more substeps stiffen the spring.
    """
    a = 2.0 * zeta + omega_h
    return omega_h / (a * h), 1.0 / (1.0 + omega_h * a)


@inline
def inverse_inertia_at(inverse_mass: InverseMass, turn: Quat) -> Sym:
    """R I⁻¹ Rᵀ, for a body that has turned by R since the step began."""
    return where(inverse_mass.rotates > 0.0, rotate_tensor(turn, inverse_mass.angular), inverse_mass.angular)


@inline
def store_velocities(state: State, indices: BlockIndices, a: Velocity, b: Velocity) -> None:
    """Only those of dynamic bodies: other lanes and threads share the rest."""
    scatter(state.velocities, indices.a, a, state.first_dynamic_slot)
    scatter(state.velocities, indices.b, b, state.first_dynamic_slot)
