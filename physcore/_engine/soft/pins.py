"""Pins on dynamic bodies. Any other pin makes its particle immovable, and needs no solving."""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.maths import cross, inverse, rotate, turned
from ..runtime.vectors import Sym, Vec
from ..state import DYNAMIC, InverseMass, Particle, SolverParticle, State
from .collision.candidates import center_of
from .rows import end_of

SWEEPS, MOST_SWEEPS = 2.0, 64  # more for each time that the pinned particles outweigh their holders


@inline
def _response(mobility: InverseMass, arm: Vec, impulse: Vec) -> Vec:
    return mobility.linear * impulse + cross(mobility.angular * cross(arm, impulse), arm)


@inline
def _mass_at(mobility: InverseMass, arm: Vec, own: float) -> Sym:
    x, y = _response(mobility, arm, Vec(1.0, 0.0, 0.0)), _response(mobility, arm, Vec(0.0, 1.0, 0.0))
    z = _response(mobility, arm, Vec(0.0, 0.0, 1.0))
    return inverse(Sym(x.x + own, y.y + own, z.z + own, x.y, x.z, y.z))


@inline
def _hold(state: State, particle: Particle, mote: SolverParticle, is_warm_start: int) -> float:
    """Returns the particle's mass over its holder's."""
    body, slot = state.bodies[particle.holder], state.body_nodes[particle.holder].slot
    velocity, mobility, shift = state.velocities[slot], state.inverse_masses[slot], state.delta_poses[slot]
    pivot, impulse = center_of(state, slot, particle.holder), particle.pin_impulse
    arm = rotate(shift.turn, body.center - pivot + rotate(body.rotation, particle.anchor))
    if not is_warm_start:
        velocity.angular -= mobility.angular * cross(arm - particle.pin_arm, impulse)  # its lever has turned
        mass = _mass_at(mobility, arm, mote.inverse_mass)
        pull = mass * (pivot - particle.position + shift.offset + arm - mote.shift)  # it gives neither any speed
        mote.shift += pull * mote.inverse_mass
        shift.offset -= mobility.linear * pull
        shift.turn = turned(shift.turn, -(mobility.angular * cross(arm, pull)))
        impulse = mass * (velocity.linear + cross(velocity.angular, arm) - mote.velocity)
        particle.pin_impulse += impulse
    particle.pin_arm = arm
    mote.velocity += impulse * mote.inverse_mass
    velocity.linear -= mobility.linear * impulse
    velocity.angular -= mobility.angular * cross(arm, impulse)
    return max(mobility.linear.x, mobility.linear.y, mobility.linear.z) / mote.inverse_mass


@kernel
def hold_pins(state: State, index: int, is_warm_start: int) -> None:
    world = state.soft
    for sweep in range(1 if is_warm_start else MOST_SWEEPS):
        burden = 0.0
        for pin in range(world.bodies[index].pins.first, end_of(world.bodies[index].pins)):
            particle = world.particles[world.pins[pin]]
            if particle.holder >= 0 and state.bodies[particle.holder].role == DYNAMIC:
                burden += _hold(state, particle, world.solver_particles[world.pins[pin]], is_warm_start)
        if sweep + 1 > SWEEPS * burden:
            return
