"""Pins on dynamic bodies. Any other pin makes its particle immovable, and needs no solving."""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.maths import cross, inverse, rotate
from ..runtime.vectors import Sym, Vec
from ..state import DYNAMIC, Mobility, State
from .offers import center_of
from .rows import end_of


@inline
def _response(mobility: Mobility, arm: Vec, impulse: Vec) -> Vec:
    return mobility.linear * impulse + cross(mobility.angular * cross(arm, impulse), arm)


@inline
def _mass_at(mobility: Mobility, arm: Vec, own: float) -> Sym:
    x, y = _response(mobility, arm, Vec(1.0, 0.0, 0.0)), _response(mobility, arm, Vec(0.0, 1.0, 0.0))
    z = _response(mobility, arm, Vec(0.0, 0.0, 1.0))
    return inverse(Sym(x.x + own, y.y + own, z.z + own, x.y, x.z, y.z))


@kernel
def hold_pins(state: State, index: int, is_warm_start: int) -> None:
    world = state.soft
    for pin in range(world.bodies[index].pins.first, end_of(world.bodies[index].pins)):
        particle, mote = world.particles[world.pins[pin]], world.motes[world.pins[pin]]
        if particle.holder < 0 or state.bodies[particle.holder].role != DYNAMIC:
            continue
        body, slot = state.bodies[particle.holder], state.members[particle.holder].slot
        velocity, mobility, shift = state.velocities[slot], state.mobilities[slot], state.shifts[slot]
        pivot = center_of(state, slot, particle.holder)
        arm, impulse = (
            rotate(shift.turn, body.center - pivot + rotate(body.rotation, particle.anchor)),
            particle.pin_impulse,
        )
        mote.shift = pivot - particle.position + shift.offset + arm
        if not is_warm_start:
            lag = velocity.linear + cross(velocity.angular, arm) - mote.velocity
            impulse = _mass_at(mobility, arm, mote.mobility) * lag
            particle.pin_impulse += impulse
        mote.velocity += impulse * mote.mobility
        velocity.linear -= mobility.linear * impulse
        velocity.angular -= mobility.angular * cross(arm, impulse)
