"""Giving each body a slot and each manifold a lane: by rung, then by colour, in blocks with equal point counts."""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.records import WIDTH
from ..state import COLOURS, DYNAMIC, KINEMATIC, MAX_POINTS, NONE, OVERFLOW, RUNGS, ActivePair, State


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
        if member.kind == DYNAMIC:
            member.slot = state.rungs[member.rung].bodies
            state.rungs[member.rung].bodies += 1
        elif member.kind == KINEMATIC:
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
        if member.kind == DYNAMIC:
            member.slot += state.rungs[member.rung].first_slot
        if member.slot:
            state.slot_bodies[member.slot] = state.awake[i]


@inline
def _first_batch(state: State, entry: ActivePair) -> int:
    """Where the colours of the pair's rung begin, or NONE if it is not solved."""
    a, b = state.members[entry.body_a], state.members[entry.body_b]
    if entry.manifold == NONE or a.asleep or b.asleep:
        return NONE
    return COLOURS * (a.rung if a.kind == DYNAMIC else b.rung)


@kernel
def count_blocks(state: State) -> None:
    """Assign the slots and size the batches. `block_count` then says how much room `seat_manifolds` needs."""
    _assign_slots(state)
    counts = state.open_seats
    for rung in range(RUNGS):
        for kind in range(COLOURS * MAX_POINTS if state.rungs[rung].bodies else 0):
            counts[COLOURS * MAX_POINTS * rung + kind] = 0
    for i in range(state.active_count):
        batch, index = _first_batch(state, state.active[i]), state.active[i].manifold
        while batch != NONE and index != NONE:
            link = state.links[index]
            counts[(batch + link.colour) * MAX_POINTS + link.points - 1] += 1
            index = link.next

    blocks = state.manifold_count = state.point_count = 0
    for rung in range(RUNGS):
        starts = state.rungs[rung].colour_starts
        for colour in range(COLOURS):
            batch = COLOURS * rung + colour
            starts[colour] = state.next_blocks[batch] = blocks
            for points in range(MAX_POINTS if state.rungs[rung].bodies else 0):
                count = counts[batch * MAX_POINTS + points]
                blocks += count if colour == OVERFLOW else _whole_blocks(count)
                state.manifold_count += count
                state.point_count += count * (points + 1)
                counts[batch * MAX_POINTS + points] = 0
        starts[COLOURS] = blocks
    state.block_count = blocks


@inline
def _seat(state: State, entry: ActivePair, index: int, batch: int) -> None:
    """Blocks open in order of key, so a worker's share of every colour has much the same bodies."""
    link = state.links[index]
    kind = (batch + link.colour) * MAX_POINTS + link.points - 1
    place = state.open_seats[kind]
    if place % WIDTH == 0 or link.colour == OVERFLOW:
        place = WIDTH * state.next_blocks[batch + link.colour]
        state.next_blocks[batch + link.colour] += 1
        seats = state.seats[place // WIDTH]
        seats.points = link.points
        for lane in range(WIDTH):
            seats.manifold[lane] = seats.first_point[lane] = seats.a[lane] = seats.b[lane] = 0
    seats, lane = state.seats[place // WIDTH], place % WIDTH
    seats.manifold[lane], seats.first_point[lane] = index, MAX_POINTS * index
    seats.a[lane], seats.b[lane] = state.members[entry.body_a].slot, state.members[entry.body_b].slot
    state.open_seats[kind] = place + 1


@kernel
def seat_manifolds(state: State) -> None:
    for i in range(state.active_count):
        entry = state.active[i]
        batch, index = _first_batch(state, entry), entry.manifold
        while batch != NONE and index != NONE:
            _seat(state, entry, index, batch)
            index = state.links[index].next
    state.layout_stale = False
