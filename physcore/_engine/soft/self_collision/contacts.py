"""Contacts between primitives, by projected Gauss-Seidel, in the way of those with rigid bodies.

Each is linearized about its closest points, and again once those have drifted. So as a vertex slides from face to
face, its impulse passes to the next by degrees.
"""

from __future__ import annotations

from ...narrowphase.manifolds import combine
from ...runtime.decorators import inline, kernel, routine
from ...runtime.intrinsics import part
from ...runtime.maths import cross, dot, length, length_squared, shortened, unit
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Vec
from ...state import SelfContact, SoftGroup, State
from ..collision.candidates import MIN_FREE_WEIGHT, SLOP, position_of
from ..contacts import DEPENETRATION_RATE
from .closest import PARALLEL, Corners, blend
from .pairs import bodies_of, is_touching, set_weights, thickness_of, weights_at

MAX_DRIFT = 0.2  # of its distance: how far a contact's two points may move against each other
RIM_THICKNESS = 0.8  # of the thickness
TOP = Vec(0.013, 0.17, 1.0)  # askew, so that upright sheets have one too
MIN_SINE = 0.01  # between two edges that give a normal
MAX_SKIPPED = 16  # substeps for which a contact that is clear goes unsolved
CLOSING_ALLOWANCE = 2.0  # times its speed: what it is then taken to close at


@inline
def contacts_of(state: State, group: SoftGroup) -> Span[SelfContact]:
    return part(state.soft.self_contacts, group.first, group.count)


@inline
def _motion(state: State, contact: SelfContact) -> tuple[Vec, Vec]:
    """The vector between its two points, and its rate of change."""
    apart, velocity = contact.base, ZERO
    for i in range(4):
        particle = state.soft.solver_particles[contact.particles[i]]
        apart += particle.displacement * contact.weights[i]
        velocity += particle.velocity * contact.weights[i]
    return apart, velocity


@inline
def _apply(state: State, contact: SelfContact, impulse: Vec) -> None:
    for i in range(4):
        particle = state.soft.solver_particles[contact.particles[i]]
        particle.velocity += impulse * (particle.inverse_mass * contact.weights[i])


@inline
def impulse_of(contact: SelfContact) -> Vec:
    return contact.normal * contact.impulse + contact.friction_impulse


@inline
def _stacking_normal(state: State, contact: SelfContact, corners: Corners) -> Vec:
    """For two that touch, and so have no sides: the later of two bodies goes on top. Otherwise it is zero."""
    (one, other), (a, b, c, d) = bodies_of(state, contact), corners
    along, across = b - (a if contact.is_edges else c), d - c
    normal = cross(along, across)
    if one == other or length_squared(normal) < MIN_SINE**2 * length_squared(along) * length_squared(across):
        return ZERO
    return unit(normal) * (1.0 if (dot(normal, TOP) > 0.0) == (one > other) else -1.0)


@routine
def linearize(state: State, contact: SelfContact) -> None:
    """The effective mass is 1 / Σ weight² / m. One that cannot act has none."""
    own, solved = contact.particles, state.soft.solver_particles
    a, b = position_of(state, own[0]), position_of(state, own[1])
    corners = Corners(a, b, position_of(state, own[2]), position_of(state, own[3]))
    weights = weights_at(corners, contact.is_edges, PARALLEL)
    apart, displacement, inverse_mass, free = blend(corners, weights), ZERO, 0.0, 0.0
    set_weights(contact, weights)
    for i in range(4):
        particle, weight = solved[own[i]], contact.weights[i]
        displacement += particle.displacement * weight
        inverse_mass += particle.inverse_mass * weight * weight
        free += abs(weight) * (particle.inverse_mass > 0.0)
    contact.base, contact.normal, contact.distance = apart - displacement, unit(apart), length(apart)
    contact.thickness = thickness_of(state, contact, weights)
    if is_touching(state, contact, length(apart)):
        contact.normal = _stacking_normal(state, contact, corners)
    contact.friction_impulse -= contact.normal * dot(contact.normal, contact.friction_impulse)
    one, other = bodies_of(state, contact)
    contact.friction = combine(
        state.tuning.friction_rule, state.soft.bodies[one].friction, state.soft.bodies[other].friction
    )
    if free < MIN_FREE_WEIGHT or length_squared(contact.normal) < 0.5:
        contact.effective_mass, contact.impulse, contact.friction_impulse = 0.0, 0.0, ZERO
    else:
        contact.effective_mass = 1.0 / inverse_mass


@inline
def relinearize(state: State, contact: SelfContact) -> None:
    """The velocities carry its impulse, so that is taken back and applied anew."""
    is_pushing = contact.impulse > 0.0
    if is_pushing:
        _apply(state, contact, -impulse_of(contact))
    linearize(state, contact)
    if is_pushing:
        _apply(state, contact, impulse_of(contact))


@kernel
def warm_start_self_contacts(state: State, first: int) -> None:
    """Apply a group's accumulated impulses anew, at a fresh start."""
    contacts = contacts_of(state, state.soft.groups[first])
    for i in range(len(contacts)):
        if contacts[i].impulse > 0.0:
            _apply(state, contacts[i], impulse_of(contacts[i]))


@inline
def _depenetrate(state: State, contact: SelfContact, depth: float) -> None:
    push = contact.normal * (depth * contact.effective_mass)
    for i in range(4):
        particle = state.soft.solver_particles[contact.particles[i]]
        particle.displacement += push * (particle.inverse_mass * contact.weights[i])


@inline
def _least_distance(contact: SelfContact) -> float:
    """A rim lets another primitive come nearer, or each edge ahead of one that slides would be a step to climb."""
    weights = contact.weights
    is_on_rim = abs(weights[0] * weights[1] * weights[2] * weights[3]) < 1e-12
    return contact.thickness * (RIM_THICKNESS if is_on_rim else 1.0)


@kernel
def solve_self_contacts(state: State, first: int) -> None:
    """One sweep over a group's contacts: λ ← max(λ − m (vₙ + max(s, 0) / h), 0), and then Coulomb friction."""
    group, now, h = state.soft.groups[first], state.soft.substep, state.substep
    contacts, dues = contacts_of(state, group), part(state.soft.due_substeps, group.first, group.count)
    for index in range(len(contacts)):
        if dues[index] > now and now > group.began:
            continue
        contact, dues[index] = contacts[index], 0
        apart, velocity = _motion(state, contact)
        drift = length_squared(apart - contact.normal * contact.distance)
        if drift > (MAX_DRIFT * contact.distance) ** 2 and dot(apart, contact.normal) >= 0.0:  # or it keeps its side
            relinearize(state, contact)
            apart, velocity = _motion(state, contact)
        normal = contact.normal
        distance, normal_speed, least = dot(normal, apart), dot(normal, velocity), _least_distance(contact)
        if distance < (1.0 - SLOP) * least:
            _depenetrate(state, contact, DEPENETRATION_RATE * ((1.0 - SLOP) * least - distance))
        gap = distance - (contact.thickness if contact.impulse > 0.0 else least)
        closing = -normal_speed - max(gap, 0.0) / h
        if closing <= 0.0 and contact.impulse == 0.0:
            travel = CLOSING_ALLOWANCE * h * length(velocity)
            dues[index] = now + (MAX_SKIPPED if gap > MAX_SKIPPED * travel else int(gap / travel) if gap > 0.0 else 0)
            continue
        normal_impulse = max(contact.impulse + contact.effective_mass * closing, 0.0)
        friction = contact.friction_impulse - (velocity - normal * normal_speed) * contact.effective_mass
        friction = shortened(friction, contact.friction * normal_impulse)
        _apply(state, contact, normal * (normal_impulse - contact.impulse) + friction - contact.friction_impulse)
        contact.impulse, contact.friction_impulse = normal_impulse, friction
