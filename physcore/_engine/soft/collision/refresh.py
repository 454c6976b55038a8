"""Deciding in each substep whose contacts must be found again, and the order in which to solve them."""

from __future__ import annotations

from ...bodies.motion import visible_spin
from ...runtime.access import part
from ...runtime.atomics import call
from ...runtime.jit import inline, kernel
from ...runtime.maths import clamp, cross, length, rotate, sqrt
from ...state import MESH, Soft, SoftPair, State
from ..contacts import gap_of, moved_since
from ..regions import NOWHERE, WHOLE, around, starts_of
from ..rows import contacts_in, end_of
from .candidates import center_of

CAUTION = 2.0  # times the travel in the rest of the step, which a skin allows for if it may
THINNEST_SKIN = 0.1  # of the widest


@inline
def _closing_speed(state: State, soft: Soft, partner: SoftPair, fastest: float) -> float:
    collider, velocity = state.colliders[partner.collider], state.velocities[partner.slot]
    if not partner.slot:
        return fastest + length(soft.linear_velocity)
    body, turn = state.bodies[collider.body], state.delta_poses[partner.slot].turn
    arm = rotate(turn, collider.position - center_of(state, partner.slot, collider.body))
    whirl = length(visible_spin(collider, turn * body.rotation, velocity.angular)) * collider.radius
    return (
        fastest + length(velocity.linear + cross(velocity.angular, arm) - soft.linear_velocity) + whirl + partner.swell
    )


@inline
def list_due(state: State, soft: Soft) -> int:
    """List the partners that may have come farther than their contacts foresaw, and return how many."""
    world, fastest, count = state.soft, 0.0, 0
    for block in range(soft.blocks.first, end_of(soft.blocks) if soft.pairs.count else 0):
        fastest = max(fastest, world.speeds[block])
    soft.haste = 0.0
    for index in range(soft.pairs.first, end_of(soft.pairs)):
        partner = world.pairs[index]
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
def note_gaps(state: State, partner: SoftPair, time: float) -> None:
    """Before its contacts are retired."""
    contacts, moved = contacts_in(state, partner.contacts), moved_since(state, partner, time)
    for i in range(len(contacts)):
        if contacts[i].impulse > 0.0 or contacts[i].slack < partner.travel:
            contacts[i].slack = gap_of(state, contacts[i], moved)


@inline
def _home_of(state: State, partner: SoftPair) -> int:
    contacts, particles = contacts_in(state, partner.contacts), state.soft.particles
    if not len(contacts):
        return NOWHERE
    low = high = contacts[0].particles[0]
    for i in range(len(contacts)):
        for k in range(contacts[i].count):
            low, high = min(low, contacts[i].particles[k]), max(high, contacts[i].particles[k])
    first_patch = 1 << state.soft.bodies[partner.soft].depth
    return around(first_patch + particles[low].patch, first_patch + particles[high].patch)


@kernel
def find_soft_contacts(state: State, begin: int, end: int, worker: int) -> None:
    for i in range(begin, end):
        partner, time = state.soft.pairs[state.soft.due[i]], state.soft.substep * state.substep
        contacts, shift = partner.contacts, state.delta_poses[partner.slot]
        if state.soft.substep:
            note_gaps(state, partner, time)
            partner.old = contacts
        contacts.first, contacts.count = partner.first + partner.room * (contacts.first == partner.first), 0
        partner.found_at, partner.offset, partner.turn = time, shift.offset, shift.turn
        is_mesh = state.colliders[partner.collider].shape_kind == MESH
        call(state.stages.find_on_triangles if is_mesh else state.stages.find_on_solid, state, partner, worker)
        home = _home_of(state, partner)
        partner.home, partner.region = home, around(home, partner.home if state.soft.substep else NOWHERE)


@inline
def _region_of(state: State, partner: SoftPair) -> int:
    """What cannot yield comes last, so that nothing is pushed through it."""
    return state.soft.slot_regions[partner.slot] if partner.yields else WHOLE


@inline
def order_partners(state: State, soft: Soft) -> None:
    """Sort those that have any contacts by region."""
    world, starts = state.soft, starts_of(state, soft, soft.pair_regions)
    partners = part(world.pairs, soft.pairs.first, soft.pairs.count)
    for region in range(len(starts)):
        starts[region] = 0
    for i in range(len(partners)):
        world.slot_regions[partners[i].slot] = NOWHERE
    for i in range(len(partners)):
        world.slot_regions[partners[i].slot] = around(world.slot_regions[partners[i].slot], partners[i].region)
    for i in range(len(partners)):
        starts[_region_of(state, partners[i])] += partners[i].region != NOWHERE
    starts[0] = soft.pairs.first
    for region in range(1, len(starts)):
        starts[region] += starts[region - 1]
    for yields in (False, True):
        for i in range(len(partners) - 1, -1, -1):
            if partners[i].region != NOWHERE and partners[i].yields == yields:
                region = _region_of(state, partners[i])
                starts[region] -= 1
                world.pair_order[starts[region]] = soft.pairs.first + i
