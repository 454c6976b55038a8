"""Contacts with rigid bodies, by projected Gauss-Seidel. A pair's contacts share its body, so they go in turn.

Only velocities are warm-started. An overlap is undone by a position correction, which gives neither side any speed.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.decorators import inline, kernel
from ..runtime.maths import (
    conjugate,
    cross,
    dot,
    imaginary,
    shortened,
)
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import InverseMass, SoftContact, SoftPair, State
from .collision.candidates import SLOP, displacement_of
from .rows import contacts_in

DEPENETRATION_RATE = 0.2  # the fraction of an overlap that one substep removes
MAX_PUSH = 0.002  # of a dynamic collider's size, in a substep; much more could take a face past its core
MAX_OVERLAP = 0.8  # of half the thickness; any more in a collider that is not dynamic is removed at once


class PairMotion(NamedTuple):
    """How a pair's rigid body has moved since its contacts were found."""

    offset: Vec
    turn: Vec  # a rotation vector, to first order
    time: float


@inline
def motion_since(state: State, pair: SoftPair, time: float) -> PairMotion:
    delta = state.delta_poses[pair.slot]
    turn = delta.turn * conjugate(pair.turn)
    angle = imaginary(turn) * (2.0 if turn.w >= 0.0 else -2.0)
    return PairMotion(delta.offset - pair.offset, angle, time - pair.found_at)


@inline
def separation_of(state: State, contact: SoftContact, motion: PairMotion) -> float:
    """A contact's separation now, in m, from the motion of both sides and with its normal fixed."""
    apart = displacement_of(state, contact) - motion.offset - cross(motion.turn, contact.arm)
    return contact.base_separation + dot(contact.normal, apart) - contact.deform_speed * motion.time


@inline
def _apply_to_particles(state: State, contact: SoftContact, impulse: Vec) -> None:
    for i in range(contact.count):
        particle = state.soft.solver_particles[contact.particles[i]]
        particle.velocity += impulse * (particle.inverse_mass * contact.weights[i])


@inline
def _note_support(state: State, pair: SoftPair, contact: SoftContact, particle: int) -> None:
    velocity, support = state.velocities[pair.slot], state.soft.supports[particle]
    support.speed = dot(contact.normal, velocity.linear + cross(velocity.angular, contact.arm)) + contact.deform_speed
    support.normal, state.soft.solver_particles[particle].layer = contact.normal, 1.0


@inline
def _apply_all(state: State, pair: SoftPair, contacts: Span[SoftContact], sign: float) -> None:
    """Apply the contacts' accumulated impulses to both sides, or with a `sign` of −1 take them back."""
    total = torque = ZERO
    for i in range(len(contacts)):
        contact = contacts[i]
        if contact.impulse > 0.0:
            impulse = (contact.normal * contact.impulse + contact.friction_impulse) * sign
            _apply_to_particles(state, contact, impulse)
            total, torque = total + impulse, torque + cross(contact.arm, impulse)
            for k in range(0 if pair.is_dynamic else contact.count):
                _note_support(state, pair, contact, contact.particles[k])
    if pair.is_dynamic:
        velocity, inverse_mass = state.velocities[pair.slot], state.inverse_masses[pair.slot]
        velocity.linear -= inverse_mass.linear * total
        velocity.angular -= inverse_mass.angular * torque


@kernel
def warm_start_soft_contacts(state: State, begin: int, end: int, worker: int) -> None:
    """Apply the accumulated impulses. Between fresh starts they are carried, so new contacts only replace the old."""
    for place in range(begin, end):
        pair = state.soft.pairs[state.soft.pair_order[place]]
        if pair.is_new and not state.is_full_warm_start:
            _apply_all(state, pair, contacts_in(state, pair.old), -1.0)
        if pair.is_new or state.is_full_warm_start:
            _apply_all(state, pair, contacts_in(state, pair.contacts), 1.0)


@inline
def _depenetrate(state: State, contact: SoftContact, inverse_mass: InverseMass, depth: float) -> Vec:
    """Move the particles out by their share of `depth`. Returns the rigid body's share, as a translation."""
    push = contact.normal * (depth * contact.effective_mass)
    for i in range(contact.count):
        particle = state.soft.solver_particles[contact.particles[i]]
        particle.displacement += push * (particle.inverse_mass * contact.weights[i])
    return -inverse_mass.linear * push


@inline
def _solve_pair(state: State, pair: SoftPair) -> None:
    """λ ← max(λ − m (vₙ + max(s, 0) / h), 0), so a speculative contact with separation s may close at s / h.

    Coulomb friction follows, with its impulse clamped to a disc of radius μ λ.
    """
    soft, contacts, h = state.soft.bodies[pair.soft], contacts_in(state, pair.contacts), state.substep
    velocity, inverse_mass = state.velocities[pair.slot], state.inverse_masses[pair.slot]
    motion, pushed = motion_since(state, pair, h * state.soft.substep), ZERO
    linear, angular, total = velocity.linear, velocity.angular, 0.0
    within = pair.travel + 2.0 * h * soft.max_closing_speed + SLOP * soft.radius
    max_push = state.tuning.push_rate * soft.size * h
    if pair.is_dynamic:
        max_push = min(max_push, MAX_PUSH * state.colliders[pair.collider].size)
    is_on_layers = False
    for index in range(len(contacts) if pair.is_dynamic and state.soft.groups[soft.group].count else 0):
        is_on_layers |= state.soft.solver_particles[contacts[index].particles[0]].layer > 1.0
    max_overlap = inf if pair.is_dynamic else MAX_OVERLAP * soft.radius
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.separation > within and contact.impulse == 0.0:
            continue
        gap, normal = separation_of(state, contact, motion), contact.normal
        relative = -linear - cross(angular, contact.arm)
        allowed = 2.0 * SLOP * soft.radius
        for i in range(contact.count):
            particle = state.soft.solver_particles[contact.particles[i]]
            relative += particle.velocity * contact.weights[i]
            if is_on_layers or (pair.is_dynamic and particle.layer > 0.0):  # crushed flat, it has nowhere to go
                allowed = 2.0 * (1.0 + SLOP) * soft.radius
        if gap < -allowed:
            depth = min(max(DEPENETRATION_RATE * (-gap - allowed), -gap - max_overlap), max_push)
            pushed += _depenetrate(state, contact, inverse_mass, depth)
        normal_speed = dot(normal, relative) - contact.deform_speed + max(gap, 0.0) / h
        if normal_speed >= 0.0 and contact.impulse == 0.0:
            continue
        normal_impulse = max(contact.impulse - contact.effective_mass * normal_speed, 0.0)
        slip = relative - contact.surface_velocity
        friction = contact.friction_impulse - (slip - normal * dot(normal, slip)) * contact.tangent_mass
        friction = shortened(friction, pair.friction * normal_impulse)
        impulse = normal * (normal_impulse - contact.impulse) + friction - contact.friction_impulse
        contact.impulse, contact.friction_impulse, total = normal_impulse, friction, total + normal_impulse
        _apply_to_particles(state, contact, impulse)
        linear -= inverse_mass.linear * impulse
        angular -= inverse_mass.angular * cross(contact.arm, impulse)
    pair.impulse += total
    if pair.is_dynamic:
        velocity.linear, velocity.angular = linear, angular
        state.delta_poses[pair.slot].offset += pushed


@kernel
def solve_soft_contacts(state: State, begin: int, end: int, worker: int) -> None:
    """One sweep over a range of `pair_order`."""
    for place in range(begin, end):
        _solve_pair(state, state.soft.pairs[state.soft.pair_order[place]])
