"""A soft body in one collider's frame, and choosing among the contacts that each face finds there."""

from __future__ import annotations

from typing import NamedTuple

from ...graph.chunks import solved_body
from ...runtime.decorators import inline, routine
from ...runtime.intrinsics import part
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
from ...state import MAX_FACE_CONTACTS, MESH, UNPINNED, SoftContact, SoftPair, State

SLOP = 0.1  # of half the thickness
MERGE_COSINE = 0.95  # between the normals of two contacts that may stand for each other
MERGE_DEPTH = 0.3  # of half the thickness
MERGE_DISTANCE = 0.3  # between them, in sizes of the face or of a smaller collider
MIN_FREE_WEIGHT = 0.3  # of a contact's weights, the least that must be on particles that can move


class ColliderFrame(NamedTuple):
    """A pair's collider in this substep, and the tolerances of the search for its contacts."""

    pose: Pose  # of the collider
    center: Vec  # that its body turns about
    radius: float  # half the soft body's thickness
    slop: float
    speculative_distance: float  # a gap that may close before the next search
    horizon: float  # s until then
    merge_cosine: float  # between normals
    merge_distance: float  # between barycentric weights


class Face(NamedTuple):
    number: int
    particles: tuple[int, int, int]
    normal: Vec  # in the collider's frame
    owns: int
    first: int  # of its contacts, among the pair's


@inline
def center_of(state: State, slot: int, body: int) -> Vec:
    """What a slot's `DeltaPose` turns about, as the step began."""
    return solved_body(state, state.slot_bodies[slot]).center if slot else state.bodies[body].center


@inline
def collider_frame(state: State, pair: SoftPair) -> ColliderFrame:
    soft, collider, delta = state.soft.bodies[pair.soft], state.colliders[pair.collider], state.delta_poses[pair.slot]
    body, pivot, h = state.bodies[collider.body], center_of(state, pair.slot, collider.body), state.substep
    center, arm = pivot + delta.offset, body.center - pivot + rotate(body.rotation, collider.offset)
    pose = Pose(matrix(delta.turn * body.rotation * collider.turn), center + rotate(delta.turn, arm))
    horizon = clamp(pair.margin * reciprocal(pair.closing_speed), h, state.timestep - h * state.soft.substep)
    speculative = pair.margin + 2.0 * h * soft.max_closing_speed
    cosine = MERGE_COSINE
    if collider.shape_kind == MESH:  # two planes of a valley must not part by much before the next search
        cosine = max(cosine, 1.0 - 0.5 * (MERGE_DEPTH * soft.radius / speculative) ** 2)
    merge_distance = MERGE_DISTANCE * min(collider.radius / soft.spacing, 1.0)
    return ColliderFrame(pose, center, soft.radius, SLOP * soft.radius, speculative, horizon, cosine, merge_distance)


@inline
def position_of(state: State, index: int) -> Vec:
    return state.soft.particles[index].position + state.soft.solver_particles[index].displacement


@inline
def corners_of(state: State, pair: SoftPair, number: int) -> tuple[int, int, int]:
    faces, lane = state.soft.faces[state.soft.bodies[pair.soft].faces.first + number // WIDTH], number % WIDTH
    return faces.a[lane], faces.b[lane], faces.c[lane]


@inline
def face_of(state: State, pair: SoftPair, frame: ColliderFrame, number: int) -> Face:
    a, b, c = corners_of(state, pair, number)
    owns = state.soft.faces[state.soft.bodies[pair.soft].faces.first + number // WIDTH].owns[number % WIDTH]
    normal = unit(cross(position_of(state, b) - position_of(state, a), position_of(state, c) - position_of(state, a)))
    return Face(number, (a, b, c), transposed(frame.pose.axes) * normal, owns, pair.contacts.count)


@inline
def to_collider_frame(state: State, pair: SoftPair, frame: ColliderFrame, index: int) -> tuple[Vec, Vec]:
    """A particle's position in the collider's frame, and its path there until the next search."""
    particle, velocity = state.soft.solver_particles[index], state.velocities[pair.slot]
    to_local = transposed(frame.pose.axes)
    position, spin = position_of(state, index), velocity.angular if pair.spin_moves_surface else ZERO
    relative = particle.velocity - velocity.linear - cross(spin, position - frame.center)
    return to_local * (position - frame.pose.origin), to_local * relative * frame.horizon


@inline
def _can_move(state: State, pair: SoftPair, face: Face, weights: Vec) -> bool:
    """A pin and a contact that cannot both hold would wind up each other's impulses."""
    body, free = state.colliders[pair.collider].body, 0.0
    for corner in range(3):
        holder = state.soft.particles[face.particles[corner]].holder
        free += weights[corner] * (holder == UNPINNED or (pair.is_dynamic and holder != body))
    return free >= MIN_FREE_WEIGHT


@inline
def _weight_of(contact: SoftContact, particle: int) -> float:
    weight = 0.0
    for i in range(contact.count):
        weight += contact.weights[i] * (contact.particles[i] == particle)
    return weight


@inline
def weights_of(contact: SoftContact, face: Face) -> Vec:
    a, b, c = face.particles
    return Vec(_weight_of(contact, a), _weight_of(contact, b), _weight_of(contact, c))


@inline
def _index_for(
    found: Span[SoftContact], frame: ColliderFrame, face: Face, feature: int, weights: Vec, normal: Vec
) -> int:
    """That of a contact that it duplicates, or a new one, or in a full face the one that is farthest apart."""
    widest = 0
    for i in range(len(found)):
        other = found[i]
        is_alike = other.feature == feature and dot(other.normal, normal) > frame.merge_cosine
        if is_alike and length_squared(weights_of(other, face) - weights) < frame.merge_distance**2:
            return i
        widest = i if other.separation > found[widest].separation else widest
    return len(found) if len(found) < MAX_FACE_CONTACTS else widest


@routine
def add_contact(
    state: State,
    pair: SoftPair,
    frame: ColliderFrame,
    face: Face,
    feature: int,
    weights: Vec,
    point: Vec,
    normal: Vec,
    gap: float,
    surface_velocity: Vec,
) -> None:
    """Add one at a `point` of the collider, unless a deeper one stands for it. Vectors are in the collider's frame."""
    if not _can_move(state, pair, face, weights):
        return
    rows = part(state.soft.contacts, pair.contacts.first + face.first, MAX_FACE_CONTACTS)
    normal = frame.pose.axes * normal
    count = pair.contacts.count - face.first
    place = _index_for(part(rows, 0, count), frame, face, feature, weights, normal)
    contact = rows[place]
    if place < count and contact.separation <= gap:
        return
    pair.contacts.count += place == count
    contact.count, contact.face, contact.feature, contact.separation = 0, face.number, feature, gap
    contact.normal, contact.arm = normal, frame.pose.axes * point + frame.pose.origin - frame.center
    contact.surface_velocity, contact.impulse, contact.friction_impulse = frame.pose.axes * surface_velocity, 0.0, ZERO
    for corner in range(3):
        if weights[corner] > 0.0:
            contact.particles[contact.count], contact.weights[contact.count] = face.particles[corner], weights[corner]
            contact.count += 1


@inline
def displacement_of(state: State, contact: SoftContact) -> Vec:
    total = ZERO
    for i in range(contact.count):
        total += state.soft.solver_particles[contact.particles[i]].displacement * contact.weights[i]
    return total


@inline
def prepare_contact(state: State, pair: SoftPair, contact: SoftContact) -> None:
    """The effective mass is 1 / (Σ weight² / m + nᵀ M⁻¹ n + (r × n)ᵀ I⁻¹ (r × n)).

    The tangent mass is a lower bound over all directions, so friction needs no basis and never overshoots.
    """
    inverse_mass, collider, own = state.inverse_masses[pair.slot], state.colliders[pair.collider], 0.0
    for i in range(contact.count):
        own += state.soft.solver_particles[contact.particles[i]].inverse_mass * contact.weights[i] ** 2
    normal, linear, lever = contact.normal, inverse_mass.linear, cross(contact.arm, contact.normal)
    contact.effective_mass = reciprocal(own + dot(normal, linear * normal) + dot(lever, inverse_mass.angular * lever))
    turning = length_squared(contact.arm) * largest_row(inverse_mass.angular)
    contact.tangent_mass = reciprocal(own + max(linear.x, linear.y, linear.z) + turning)
    contact.base_separation = contact.separation - dot(normal, displacement_of(state, contact))
    contact.deform_speed = dot(normal, contact.surface_velocity)
    contact.surface_velocity += rotate(state.bodies[collider.body].rotation, collider.surface_velocity)
