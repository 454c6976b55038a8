"""The loads that soft bodies put on rigid ones, for the glue between those."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.maths import cross
from ..runtime.vectors import ZERO, Vec
from ..state import State
from .collision.candidates import center_of
from .rows import body_pins_of, contacts_in, end_of, substep_of


@inline
def _add_force(state: State, body: int, point: Vec, force: Vec) -> None:
    row = state.soft.rigid_bodies[body]
    row.force += force
    row.torque += cross(point - state.bodies[body].center, force)


@kernel
def sum_rigid_loads(state: State) -> None:
    """From the contacts of the last substep, and the pins of the last step."""
    world = state.soft
    for body in range(state.body_count):
        world.rigid_bodies[body].force = world.rigid_bodies[body].torque = ZERO
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        h, pins = substep_of(state, soft), body_pins_of(state, soft)
        for i in range(len(pins)):
            particle = world.particles[pins[i]]
            if particle.holder >= 0:
                _add_force(state, particle.holder, particle.position, -particle.pin_force)
        for index in range(soft.pairs.first, end_of(soft.pairs)):
            pair = world.pairs[index]
            body, contacts = state.colliders[pair.collider].body, contacts_in(state, pair.contacts)
            for i in range(len(contacts)):
                impulse = contacts[i].normal * contacts[i].impulse + contacts[i].friction_impulse
                _add_force(state, body, center_of(state, pair.slot, body) + contacts[i].arm, impulse / -h)
