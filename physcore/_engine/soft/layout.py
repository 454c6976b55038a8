"""Getting soft bodies and their partners ready to be solved, once the rigid bodies have their rungs and slots."""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..state import DYNAMIC, NONE, SUBSTEP_LEVELS, SoftPair, State
from ..substeps.choose import rung_for
from .rows import key_of

MORE_ROOM = 4  # times, for a partner whose contacts did not fit


@inline
def _recall(state: State, partner: SoftPair) -> None:
    """What it kept from the last step."""
    kept, key, low, high = state.soft.kept_pairs, key_of(partner), 0, state.soft.kept_pair_count
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if kept[middle].key < key else (low, middle)
    partner.old.count = 0
    if low < state.soft.kept_pair_count and kept[low].key == key:
        partner.old, partner.room = kept[low].contacts, max(partner.room, kept[low].room)


@kernel
def seat_softs(state: State) -> int:
    """Returns the rows that their contacts need."""
    world, first = state.soft, 0
    for rung in range(SUBSTEP_LEVELS):
        state.substep_groups[rung].softs = 0
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        soft.substep_level = (
            rung_for(state, soft.demand) if soft.leader == NONE else state.body_nodes[soft.leader].substep_level
        )
        soft.is_starved = soft.demand > 1 << 2 * soft.substep_level
        state.substep_groups[soft.substep_level].softs += 1
    for index in range(world.pair_count):
        partner = world.pairs[index]
        _recall(state, partner)
        member = state.body_nodes[state.colliders[partner.collider].body]
        partner.room *= MORE_ROOM if partner.is_full else 1
        partner.slot, partner.yields, partner.is_full = member.slot, member.role == DYNAMIC, False
        partner.first, partner.contacts.first, partner.contacts.count = first, NONE, 0
        first += 2 * partner.room
    world.full_count.value = 0
    return first
