"""A soft body as one collider sees it in a substep, and the contacts that are offered there."""

from __future__ import annotations

from typing import NamedTuple

from ...bodies.chunks import solved_body
from ...runtime.access import part
from ...runtime.jit import inline, routine
from ...runtime.maths import (
    Pose,
    clamp,
    cross,
    dot,
    largest_row,
    length_squared,
    matrix,
    reciprocal,
    rotate,
    transposed,
    unit,
)
from ...runtime.records import WIDTH, Span
from ...runtime.vectors import ZERO, Vec
from ...state import MAX_FACE_CONTACTS, UNPINNED, SoftContact, SoftPair, State

SLOP = 0.1  # of half the thickness
ALIKE = 0.95  # cosine between the normals of two contacts that may stand for each other
NEAR = 0.3  # and the distance between them, in sizes of the face or of a smaller collider
FREEST = 0.3  # the least share of a contact that must be able to give way


class View(NamedTuple):
    pose: Pose  # of the collider
    center: Vec  # that its body turns about
    radius: float
    slop: float
    reach: float  # a gap that may close before the next search
    horizon: float  # s until then
    near: float  # between weights


class Face(NamedTuple):
    number: int
    particles: tuple[int, int, int]
    normal: Vec  # in the collider's frame
    owns: int
    first: int  # of its contacts, among the partner's


@inline
def center_of(state: State, slot: int, body: int) -> Vec:
    """What a slot's shift turns about, as the step began."""
    return solved_body(state, state.slot_bodies[slot]).center if slot else state.bodies[body].center


@inline
def view_of(state: State, partner: SoftPair) -> View:
    soft, collider, shift = (
        state.soft.bodies[partner.soft],
        state.colliders[partner.collider],
        state.delta_poses[partner.slot],
    )
    body, pivot, h = state.bodies[collider.body], center_of(state, partner.slot, collider.body), state.substep
    arm = body.center - pivot + rotate(body.rotation, collider.offset)
    pose = Pose(matrix(shift.turn * body.rotation * collider.turn), pivot + shift.offset + rotate(shift.turn, arm))
    horizon = clamp(partner.skin * reciprocal(partner.closing), h, state.timestep - h * state.soft.substep)
    reach, near = partner.skin + 2.0 * h * soft.haste, NEAR * min(collider.radius / soft.spacing, 1.0)
    return View(pose, pivot + shift.offset, soft.radius, SLOP * soft.radius, reach, horizon, near)


@inline
def _position(state: State, index: int) -> Vec:
    return state.soft.particles[index].position + state.soft.solver_particles[index].shift


@inline
def corners_of(state: State, partner: SoftPair, number: int) -> tuple[int, int, int]:
    faces, lane = state.soft.faces[state.soft.bodies[partner.soft].faces.first + number // WIDTH], number % WIDTH
    return faces.a[lane], faces.b[lane], faces.c[lane]


@inline
def face_of(state: State, partner: SoftPair, view: View, number: int) -> Face:
    a, b, c = corners_of(state, partner, number)
    owns = state.soft.faces[state.soft.bodies[partner.soft].faces.first + number // WIDTH].owns[number % WIDTH]
    normal = unit(cross(_position(state, b) - _position(state, a), _position(state, c) - _position(state, a)))
    return Face(number, (a, b, c), transposed(view.pose.axes) * normal, owns, partner.contacts.count)


@inline
def seen(state: State, partner: SoftPair, view: View, index: int) -> tuple[Vec, Vec]:
    """A particle's place in the collider's frame, and its path there until the next search."""
    mote, velocity, back = (
        state.soft.solver_particles[index],
        state.velocities[partner.slot],
        transposed(view.pose.axes),
    )
    position = _position(state, index)
    drift = (
        mote.velocity
        - velocity.linear
        - cross(velocity.angular if partner.shows_spin else ZERO, position - view.center)
    )
    return back * (position - view.pose.origin), back * drift * view.horizon


@inline
def _can_give_way(state: State, partner: SoftPair, face: Face, weights: Vec) -> bool:
    """A pin and a contact that cannot both hold would wind each other up."""
    body, free = state.colliders[partner.collider].body, 0.0
    for corner in range(3):
        holder = state.soft.particles[face.particles[corner]].holder
        free += weights[corner] * (holder == UNPINNED or (partner.yields and holder != body))
    return free >= FREEST


@inline
def _weight_of(contact: SoftContact, particle: int) -> float:
    weight = 0.0
    for i in range(contact.count):
        weight += contact.weights[i] * (contact.particles[i] == particle)
    return weight


@inline
def _weights_of(contact: SoftContact, face: Face) -> Vec:
    a, b, c = face.particles
    return Vec(_weight_of(contact, a), _weight_of(contact, b), _weight_of(contact, c))


@inline
def _place_for(offered: Span[SoftContact], view: View, face: Face, feature: int, weights: Vec, normal: Vec) -> int:
    """That of a contact that it competes with, or else a new one."""
    widest = 0
    for i in range(len(offered)):
        rival = offered[i]
        is_alike = rival.feature == feature and dot(rival.normal, normal) > ALIKE
        if is_alike and length_squared(_weights_of(rival, face) - weights) < view.near**2:
            return i
        widest = i if rival.slack > offered[widest].slack else widest
    return len(offered) if len(offered) < MAX_FACE_CONTACTS else widest


@routine
def offer(
    state: State,
    partner: SoftPair,
    view: View,
    face: Face,
    feature: int,
    weights: Vec,
    point: Vec,
    normal: Vec,
    gap: float,
    flow: Vec,
) -> None:
    """A contact at a `point` of the collider. Vectors are in its frame, and `flow` is the surface's own speed."""
    if not _can_give_way(state, partner, face, weights):
        return
    room, normal = (
        part(state.soft.contacts, partner.contacts.first + face.first, MAX_FACE_CONTACTS),
        view.pose.axes * normal,
    )
    count = partner.contacts.count - face.first
    place = _place_for(part(room, 0, count), view, face, feature, weights, normal)
    contact = room[place]
    if place < count and contact.slack <= gap:
        return
    partner.contacts.count += place == count
    contact.count, contact.face, contact.feature, contact.slack = 0, face.number, feature, gap
    contact.normal, contact.arm = normal, view.pose.axes * point + view.pose.origin - view.center
    contact.flow, contact.impulse, contact.friction = view.pose.axes * flow, 0.0, ZERO
    for corner in range(3):
        if weights[corner] > 0.0:
            contact.particles[contact.count], contact.weights[contact.count] = face.particles[corner], weights[corner]
            contact.count += 1


@inline
def shift_of(state: State, contact: SoftContact) -> Vec:
    shift = ZERO
    for i in range(contact.count):
        shift += state.soft.solver_particles[contact.particles[i]].shift * contact.weights[i]
    return shift


@inline
def prepare(state: State, partner: SoftPair, contact: SoftContact) -> None:
    mobility, collider, own = state.inverse_masses[partner.slot], state.colliders[partner.collider], 0.0
    for i in range(contact.count):
        own += state.soft.solver_particles[contact.particles[i]].inverse_mass * contact.weights[i] ** 2
    normal, linear, lever = contact.normal, mobility.linear, cross(contact.arm, contact.normal)
    contact.effective_mass = reciprocal(own + dot(normal, linear * normal) + dot(lever, mobility.angular * lever))
    turning = length_squared(contact.arm) * largest_row(mobility.angular)
    contact.slide_mass = reciprocal(own + max(linear.x, linear.y, linear.z) + turning)
    contact.gap, contact.swell = contact.slack - dot(normal, shift_of(state, contact)), dot(normal, contact.flow)
    contact.flow += rotate(state.bodies[collider.body].rotation, collider.surface_velocity)
