"""Solving a partner's contacts. They share its body, so they go in turn.

Only velocities are warm-started. An overlap is undone by moving the two apart, which gives neither any speed.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.jit import inline, kernel
from ..runtime.maths import conjugate, cross, dot, imaginary, shortened
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import InverseMass, SoftContact, SoftPair, State
from .collision.candidates import SLOP, shift_of
from .rows import contacts_in

EASING = 0.2  # of an overlap, in a substep
DEEPEST = 0.8  # of half the thickness: anything more in what cannot yield is undone at once


class Moved(NamedTuple):
    """A partner since its contacts were found."""

    offset: Vec
    turn: Vec
    time: float


@inline
def moved_since(state: State, partner: SoftPair, time: float) -> Moved:
    shift = state.delta_poses[partner.slot]
    turn = shift.turn * conjugate(partner.turn)
    return Moved(
        shift.offset - partner.offset, imaginary(turn) * (2.0 if turn.w >= 0.0 else -2.0), time - partner.found_at
    )


@inline
def gap_of(state: State, contact: SoftContact, moved: Moved) -> float:
    apart = shift_of(state, contact) - moved.offset - cross(moved.turn, contact.arm)
    return contact.gap + dot(contact.normal, apart) - contact.swell * moved.time


@inline
def _push_particles(state: State, contact: SoftContact, impulse: Vec) -> None:
    for i in range(contact.count):
        mote = state.soft.solver_particles[contact.particles[i]]
        mote.velocity += impulse * (mote.inverse_mass * contact.weights[i])


@inline
def _apply_all(state: State, partner: SoftPair, contacts: Span[SoftContact], sign: float) -> None:
    total = moment = ZERO
    for i in range(len(contacts)):
        contact = contacts[i]
        if contact.impulse > 0.0:
            impulse = (contact.normal * contact.impulse + contact.friction) * sign
            _push_particles(state, contact, impulse)
            total, moment = total + impulse, moment + cross(contact.arm, impulse)
            for k in range(0 if partner.yields else contact.count):
                state.soft.solver_particles[contact.particles[k]].backed = 1.0
    if partner.yields:
        velocity, mobility = state.velocities[partner.slot], state.inverse_masses[partner.slot]
        velocity.linear -= mobility.linear * total
        velocity.angular -= mobility.angular * moment


@kernel
def warm_soft_contacts(state: State, begin: int, end: int, worker: int) -> None:
    """Between fresh starts the old contacts' impulses are carried, so new ones must take their place."""
    for place in range(begin, end):
        partner = state.soft.pairs[state.soft.pair_order[place]]
        if partner.is_new and not state.is_fresh_start:
            _apply_all(state, partner, contacts_in(state, partner.old), -1.0)
        if partner.is_new or state.is_fresh_start:
            _apply_all(state, partner, contacts_in(state, partner.contacts), 1.0)


@inline
def _ease(state: State, contact: SoftContact, mobility: InverseMass, depth: float) -> Vec:
    """Returns how far the rigid body moves."""
    push = contact.normal * (depth * contact.effective_mass)
    for i in range(contact.count):
        mote = state.soft.solver_particles[contact.particles[i]]
        mote.shift += push * (mote.inverse_mass * contact.weights[i])
    return -mobility.linear * push


@inline
def _press(state: State, partner: SoftPair) -> None:
    soft, contacts, h = state.soft.bodies[partner.soft], contacts_in(state, partner.contacts), state.substep
    velocity, mobility = state.velocities[partner.slot], state.inverse_masses[partner.slot]
    moved, eased, linear, angular = (
        moved_since(state, partner, h * state.soft.substep),
        ZERO,
        velocity.linear,
        velocity.angular,
    )
    within = partner.travel + 2.0 * h * soft.haste + SLOP * soft.radius
    farthest, deepest = state.tuning.push_rate * soft.size * h, inf if partner.yields else DEEPEST * soft.radius
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.slack > within and contact.impulse == 0.0:
            continue
        gap, normal, relative = gap_of(state, contact, moved), contact.normal, -linear - cross(angular, contact.arm)
        allowed = 2.0 * SLOP * soft.radius
        for i in range(contact.count):
            mote = state.soft.solver_particles[contact.particles[i]]
            relative += mote.velocity * contact.weights[i]
            if partner.yields and mote.backed > 0.0:  # crushed flat, it has nowhere to go
                allowed = 2.0 * (1.0 + SLOP) * soft.radius
        if gap < -allowed:
            eased += _ease(state, contact, mobility, min(max(EASING * (-gap - allowed), -gap - deepest), farthest))
        parting = dot(normal, relative) - contact.swell + max(gap, 0.0) / h
        if parting >= 0.0 and contact.impulse == 0.0:
            continue
        load, slip = max(contact.impulse - contact.effective_mass * parting, 0.0), relative - contact.flow
        friction = contact.friction - (slip - normal * dot(normal, slip)) * contact.slide_mass
        friction = shortened(friction, partner.friction * load)
        impulse = normal * (load - contact.impulse) + friction - contact.friction
        contact.impulse, contact.friction = load, friction
        _push_particles(state, contact, impulse)
        linear, angular = linear - mobility.linear * impulse, angular - mobility.angular * cross(contact.arm, impulse)
    if partner.yields:
        velocity.linear, velocity.angular = linear, angular
        state.delta_poses[partner.slot].offset += eased


@kernel
def press(state: State, begin: int, end: int, worker: int) -> None:
    for place in range(begin, end):
        _press(state, state.soft.pairs[state.soft.pair_order[place]])
