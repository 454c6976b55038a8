"""Deciding in each substep whose contacts must be found again, and colouring the partners that have any."""

from __future__ import annotations

from ..broadphase.bounds import visible_spin
from ..colours import EVERY_COLOUR
from ..runtime.atomics import call
from ..runtime.jit import inline, kernel
from ..runtime.lanes import highest_bit, lowest_bit
from ..runtime.maths import clamp, cross, length, rotate, sqrt
from ..runtime.records import Span
from ..state import COLOURS, MESH, OVERFLOW, Partner, Soft, SoftContact, State
from .contacts import gap_of, moved_since
from .offers import center_of
from .rows import contacts_in, end_of

CAUTION = 2.0  # times the travel in the rest of the step, which a skin allows for if it may
THINNEST_SKIN = 0.1  # of the widest


@inline
def _closing_speed(state: State, soft: Soft, partner: Partner, fastest: float) -> float:
    collider, velocity = state.colliders[partner.collider], state.velocities[partner.slot]
    if not partner.slot:
        return fastest + length(soft.linear_velocity)
    body, turn = state.bodies[collider.body], state.shifts[partner.slot].turn
    arm = rotate(turn, collider.position - center_of(state, partner.slot, collider.body))
    whirl = length(visible_spin(collider, turn * body.rotation, velocity.angular)) * collider.radius
    return (
        fastest + length(velocity.linear + cross(velocity.angular, arm) - soft.linear_velocity) + whirl + partner.swell
    )


@inline
def list_due(state: State, soft: Soft, count: int) -> int:
    """Add the partners that may have come farther than their contacts foresaw, and return the new count."""
    world, fastest = state.soft, 0.0
    for block in range(soft.blocks.first, end_of(soft.blocks) if soft.partners.count else 0):
        fastest = max(fastest, world.speeds[block])
    soft.haste = 0.0
    for index in range(soft.partners.first, end_of(soft.partners)):
        partner = world.partners[index]
        partner.closing = _closing_speed(state, soft, partner, sqrt(fastest))
        soft.haste, partner.travel = max(soft.haste, partner.closing), partner.travel + partner.closing * state.substep
        partner.is_new = not partner.is_full and (world.substep == 0 or partner.travel > partner.skin)
        if partner.is_new:
            foreseen = CAUTION * partner.closing * (state.timestep - world.substep * state.substep)
            partner.skin = clamp(foreseen, THINNEST_SKIN * partner.widest_skin, partner.widest_skin)
            world.due[count], partner.travel = index, partner.closing * state.substep
            count += 1
    return count


@inline
def note_gaps(state: State, partner: Partner, time: float) -> None:
    """Before its contacts are retired."""
    contacts, moved = contacts_in(state, partner.contacts), moved_since(state, partner, time)
    for i in range(len(contacts)):
        if contacts[i].impulse > 0.0 or contacts[i].slack < partner.travel:
            contacts[i].slack = gap_of(state, contacts[i], moved)


@kernel
def find_soft_contacts(state: State, begin: int, end: int, worker: int) -> None:
    for i in range(begin, end):
        partner, time = state.soft.partners[state.soft.due[i]], state.soft.substep * state.substep
        contacts, shift = partner.contacts, state.shifts[partner.slot]
        if state.soft.substep:
            note_gaps(state, partner, time)
            partner.old = contacts
        contacts.first, contacts.count = partner.first + partner.room * (contacts.first == partner.first), 0
        partner.found_at, partner.offset, partner.turn = time, shift.offset, shift.turn
        is_mesh = state.colliders[partner.collider].shape_kind == MESH
        call(state.stages.find_on_triangles if is_mesh else state.stages.find_on_solid, state, partner, worker)


@inline
def _mark(marks: Span[int], contacts: Span[SoftContact], keep: int, add: int) -> int:
    """Returns the colours that their particles had."""
    taken = 0
    for i in range(len(contacts)):
        for k in range(contacts[i].count):
            particle = contacts[i].particles[k]
            taken, marks[particle] = taken | marks[particle], marks[particle] & keep | add
    return taken


@inline
def _mark_partner(state: State, partner: Partner, keep: int, add: int) -> int:
    world = state.soft
    taken = _mark(world.marks, contacts_in(state, partner.contacts), keep, add)
    if partner.is_new and world.substep:
        taken |= _mark(world.marks, contacts_in(state, partner.old), keep, add)
    if partner.yields:
        taken |= world.slot_marks[partner.slot]
        world.slot_marks[partner.slot] = world.slot_marks[partner.slot] & keep | add
    return taken


@inline
def _has_work(state: State, partner: Partner) -> bool:
    return partner.contacts.count > 0 or (partner.is_new and state.soft.substep > 0 and partner.old.count > 0)


@inline
def colour_partners(state: State, soft: Soft) -> None:
    """What cannot yield comes last, so that nothing is pushed through it."""
    world, starts, soft.colours = state.soft, soft.colour_starts, 0
    for colour in range(COLOURS + 1):
        starts[colour] = 0
    for index in range(soft.partners.first, end_of(soft.partners)):
        partner = world.partners[index]
        if _has_work(state, partner):
            free = EVERY_COLOUR & ~_mark_partner(state, partner, -1, 0)
            partner.colour = OVERFLOW if not free else lowest_bit(free) if partner.yields else highest_bit(free)
            _mark_partner(state, partner, -1, 1 << partner.colour)
            soft.colours |= (1 << partner.colour) & EVERY_COLOUR
            starts[partner.colour] += 1
    total = soft.partners.first
    for colour in range(COLOURS + 1):
        total += starts[colour]
        starts[colour] = total
    for index in range(end_of(soft.partners) - 1, soft.partners.first - 1, -1):
        partner = world.partners[index]
        if _has_work(state, partner):
            _mark_partner(state, partner, 0, 0)
            starts[partner.colour] -= 1
            world.partner_order[starts[partner.colour]] = index
