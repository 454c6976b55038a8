"""Which particles lie on a collider that cannot yield, through other layers of cloth."""

from __future__ import annotations

from ...runtime.decorators import inline, kernel
from ...runtime.maths import dot
from ...state import SelfContact, State
from ..shocks import SUPPORT_COSINE
from .contacts import contacts_of

MIN_SUPPORT = 0.7  # of a contact's weights on one side
MIN_WEIGHT = 0.25  # of a particle on the other, which that then supports
MAX_SWEEPS = 16


@inline
def _pass_on(state: State, contact: SelfContact, side: float) -> bool:
    """From the primitive whose weights have the sign of `side`. Returns whether any particle is newly supported."""
    world, supported, source, is_new = state.soft, 0.0, 0, False
    for i in range(4):
        index, weight = contact.particles[i], contact.weights[i] * side
        is_under = dot(contact.normal, world.supports[index].normal) * side < -SUPPORT_COSINE
        if weight > 0.0 and world.solver_particles[index].layer > 0.0 and is_under:
            supported, source = supported + weight, index
    for i in range(4 if supported > MIN_SUPPORT else 0):
        particle = world.solver_particles[contact.particles[i]]
        if contact.weights[i] * side < -MIN_WEIGHT and particle.layer <= 0.0:
            world.supports[contact.particles[i]] = world.supports[source]
            particle.layer, is_new = 2.0, True
    return is_new


@kernel
def spread_support(state: State, first: int) -> None:
    """Through a group's contacts that push."""
    contacts = contacts_of(state, state.soft.groups[first])
    for _ in range(MAX_SWEEPS):
        is_spreading = False
        for i in range(len(contacts)):
            if contacts[i].impulse > 0.0:
                is_spreading |= _pass_on(state, contacts[i], 1.0) | _pass_on(state, contacts[i], -1.0)
        if not is_spreading:
            return
