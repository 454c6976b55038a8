"""Giving each body a slot and each constraint a lane: by rung, then by colour, in blocks of one form."""

from __future__ import annotations

from ..graph.coloring import leader_of
from ..runtime.jit import inline, kernel
from ..runtime.records import WIDTH
from ..state import (
    AXES,
    COLOURS,
    CONTACTS,
    DYNAMIC,
    JOINTS,
    KINEMATIC,
    MAX_POINTS,
    NONE,
    OVERFLOW,
    RUNGS,
    Seating,
    State,
)
from .contacts.blocks import place_blocks

FORMS = MAX_POINTS  # at most, in a family


@inline
def _whole_blocks(count: int) -> int:
    return -(-count // WIDTH)


@inline
def _assign_slots(state: State) -> None:
    kinematic = 1
    for rung in range(RUNGS):
        state.rungs[rung].bodies = 0
    for i in range(state.awake_count):
        member = state.members[state.awake[i]]
        if member.lead:
            member.slot = 0
        elif member.role == DYNAMIC:
            member.slot = state.rungs[member.rung].bodies
            state.rungs[member.rung].bodies += 1
        elif member.role == KINEMATIC:
            member.slot = kinematic
            kinematic += 1
    slots = state.first_dynamic_slot = WIDTH * _whole_blocks(kinematic)
    for rung in range(RUNGS):
        state.rungs[rung].first_slot = slots
        slots += WIDTH * _whole_blocks(state.rungs[rung].bodies)
        state.rungs[rung].end_slot = slots
    for slot in range(slots):
        state.slot_bodies[slot] = NONE
    for i in range(state.awake_count):
        member = state.members[state.awake[i]]
        if member.role == DYNAMIC and not member.lead:
            member.slot += state.rungs[member.rung].first_slot
        if member.slot:
            state.slot_bodies[member.slot] = state.awake[i]
    for i in range(state.awake_count if state.bond_count else 0):
        state.members[state.awake[i]].slot = state.members[leader_of(state, state.awake[i])].slot


@inline
def _batch(state: State, a: int, b: int, colour: int) -> int:
    return COLOURS * state.members[a if state.members[a].role == DYNAMIC else b].rung + colour


@inline
def _clear_counts(state: State, seating: Seating) -> None:
    for rung in range(RUNGS):
        for kind in range(COLOURS * FORMS if state.rungs[rung].bodies else 0):
            seating.open_seats[COLOURS * FORMS * rung + kind] = 0


@inline
def _size_batches(state: State, seating: Seating, family: int) -> None:
    """Turn the counts in `open_seats` into each colour's run of blocks."""
    blocks = 0
    for rung in range(RUNGS):
        batches = state.rungs[rung].batches[family]
        starts, batches.colours = batches.starts, 0
        for colour in range(COLOURS):
            batch = COLOURS * rung + colour
            starts[colour] = seating.next_blocks[batch] = blocks
            for kind in range(FORMS * batch, FORMS * (batch + (state.rungs[rung].bodies > 0))):
                blocks += seating.open_seats[kind] if colour == OVERFLOW else _whole_blocks(seating.open_seats[kind])
                seating.open_seats[kind] = 0
            batches.colours |= (blocks > starts[colour] and colour != OVERFLOW) << colour
        starts[COLOURS] = blocks
    seating.block_count = blocks


@kernel
def count_blocks(state: State) -> None:
    """Assign the slots and size the batches. Each `block_count` then says how much room seating needs."""
    _assign_slots(state)
    contacts, joints, manifolds, points = state.contact_seating, state.joint_seating, 0, 0
    _clear_counts(state, contacts)
    _clear_counts(state, joints)
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        index = entry.manifold
        while index != NONE:
            link = state.links[index]
            contacts.open_seats[
                FORMS * _batch(state, entry.body_a, entry.body_b, link.colour) + link.points % FORMS
            ] += 1
            manifolds, points, index = manifolds + 1, points + link.points, link.next
    for i in range(state.awake_joint_count):
        joint = state.joints[state.awake_joints[i]]
        joints.open_seats[FORMS * _batch(state, joint.bodies[0], joint.bodies[1], joint.colour) + joint.form] += 1
    _size_batches(state, contacts, CONTACTS)
    _size_batches(state, joints, JOINTS)
    state.manifold_count, state.point_count = manifolds, points


@inline
def _seat(seating: Seating, batch: int, form: int, index: int, rows: int, slot_a: int, slot_b: int) -> None:
    """Blocks open in order of the bodies, so a worker's share of every colour has much the same ones."""
    kind = FORMS * batch + form % FORMS
    place = seating.open_seats[kind]
    if place % WIDTH == 0 or batch % COLOURS == OVERFLOW:
        place = WIDTH * seating.next_blocks[batch]
        seating.next_blocks[batch] += 1
        seats = seating.seats[place // WIDTH]
        seats.form = form
        for lane in range(WIDTH):
            seats.constraint[lane] = seats.first_row[lane] = seats.a[lane] = seats.b[lane] = 0
    seats, lane = seating.seats[place // WIDTH], place % WIDTH
    seats.constraint[lane], seats.first_row[lane], seats.a[lane], seats.b[lane] = index, rows * index, slot_a, slot_b
    seating.open_seats[kind] = place + 1


@kernel
def seat_constraints(state: State) -> None:
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        a, b, index = entry.body_a, entry.body_b, entry.manifold
        while index != NONE:
            link, slot_a, slot_b = state.links[index], state.members[a].slot, state.members[b].slot
            _seat(
                state.contact_seating, _batch(state, a, b, link.colour), link.points, index, MAX_POINTS, slot_a, slot_b
            )
            index = link.next
    for i in range(state.awake_joint_count):
        joint = state.joints[state.awake_joints[i]]
        a, b = joint.bodies[0], joint.bodies[1]
        slot_a = 0 if joint.grounded[0] else state.members[a].slot
        slot_b = 0 if joint.grounded[1] else state.members[b].slot
        _seat(
            state.joint_seating,
            _batch(state, a, b, joint.colour),
            joint.form,
            state.awake_joints[i],
            AXES,
            slot_a,
            slot_b,
        )
    place_blocks(state)
    state.layout_stale = False
