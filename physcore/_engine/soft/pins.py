"""Pins on dynamic bodies, as point constraints. Any other pin makes its particle immovable, and needs no solving."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.maths import cross, inverse, rotate, turned
from ..runtime.vectors import Sym, Vec
from ..state import DYNAMIC, InverseMass, Particle, SolverParticle, State
from .collision.candidates import center_of
from .rows import body_pins_of

SWEEPS_PER_MASS_RATIO = 2.0  # extra sweeps for each time that the pinned particles outweigh their holders
MAX_SWEEPS = 64


@inline
def _velocity_change(inverse_mass: InverseMass, arm: Vec, impulse: Vec) -> Vec:
    return inverse_mass.linear * impulse + cross(inverse_mass.angular * cross(arm, impulse), arm)


@inline
def _effective_mass(inverse_mass: InverseMass, arm: Vec, own: float) -> Sym:
    """The 3 × 3 mass of a point constraint: (w + M⁻¹ − [r]× I⁻¹ [r]×)⁻¹, for a particle of inverse mass w."""
    x = _velocity_change(inverse_mass, arm, Vec(1.0, 0.0, 0.0))
    y = _velocity_change(inverse_mass, arm, Vec(0.0, 1.0, 0.0))
    z = _velocity_change(inverse_mass, arm, Vec(0.0, 0.0, 1.0))
    return inverse(Sym(x.x + own, y.y + own, z.z + own, x.y, x.z, y.z))


@inline
def _solve_pin(state: State, particle: Particle, solved: SolverParticle, is_warm_start: int) -> float:
    """Correct positions, which adds no speed, and then velocities. Returns the particle's mass over the body's."""
    body, slot = state.bodies[particle.holder], state.body_nodes[particle.holder].slot
    velocity, inverse_mass, delta = state.velocities[slot], state.inverse_masses[slot], state.delta_poses[slot]
    pivot, impulse = center_of(state, slot, particle.holder), particle.pin_impulse
    arm = rotate(delta.turn, body.center - pivot + rotate(body.rotation, particle.anchor))
    if not is_warm_start:
        velocity.angular -= inverse_mass.angular * cross(arm - particle.pin_arm, impulse)  # the arm has turned
        mass = _effective_mass(inverse_mass, arm, solved.inverse_mass)
        correction = mass * (pivot - particle.position + delta.offset + arm - solved.displacement)
        solved.displacement += correction * solved.inverse_mass
        delta.offset -= inverse_mass.linear * correction
        delta.turn = turned(delta.turn, -(inverse_mass.angular * cross(arm, correction)))
        impulse = mass * (velocity.linear + cross(velocity.angular, arm) - solved.velocity)
        particle.pin_impulse += impulse
    particle.pin_arm = arm
    solved.velocity += impulse * solved.inverse_mass
    velocity.linear -= inverse_mass.linear * impulse
    velocity.angular -= inverse_mass.angular * cross(arm, impulse)
    return max(inverse_mass.linear.x, inverse_mass.linear.y, inverse_mass.linear.z) / solved.inverse_mass


@kernel
def solve_pins(state: State, index: int, is_warm_start: int) -> None:
    """Warm-start a soft body's pins, or solve them by Gauss-Seidel, with more sweeps for lighter holders."""
    world, pins = state.soft, body_pins_of(state, state.soft.bodies[index])
    for sweep in range(1 if is_warm_start else MAX_SWEEPS):
        mass_ratio = 0.0
        for i in range(len(pins)):
            particle = world.particles[pins[i]]
            if particle.holder >= 0 and state.bodies[particle.holder].role == DYNAMIC:
                mass_ratio += _solve_pin(state, particle, world.solver_particles[pins[i]], is_warm_start)
        if sweep + 1 > SWEEPS_PER_MASS_RATIO * mass_ratio:
            return
