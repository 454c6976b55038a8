"""Preparing soft bodies and their pairs to be solved, once the rigid bodies have their substep levels and slots."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.records import WIDTH
from ..state import DYNAMIC, NONE, SUBSTEP_LEVELS, SoftPair, State
from ..substeps.levels import level_for
from .rows import key_of
from .self_collision.groups import group_of

CAPACITY_GROWTH = 4  # the factor for a pair whose contacts did not fit


@inline
def _find_kept_contacts(state: State, pair: SoftPair) -> None:
    """Binary search for the pair among those of the last step."""
    kept, key, low, high = state.soft.kept_pairs, key_of(pair), 0, state.soft.kept_pair_count
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if kept[middle].key < key else (low, middle)
    pair.old.count = 0
    if low < state.soft.kept_pair_count and kept[low].key == key:
        pair.old, pair.capacity = kept[low].contacts, max(pair.capacity, kept[low].capacity)


@kernel
def lay_out_soft_bodies(state: State) -> int:
    """Give each body its substep level, and each pair its slot and buffers. Returns the rows of contacts needed."""
    world, first = state.soft, 0
    for level in range(SUBSTEP_LEVELS):
        state.substep_groups[level].softs = 0
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        group = group_of(state, soft)
        if group.leader == NONE:
            soft.substep_level = level_for(state, group.error_ratio)
        else:
            soft.substep_level = state.body_nodes[group.leader].substep_level
        soft.is_starved = soft.error_ratio > 1 << 2 * soft.substep_level
        state.substep_groups[soft.substep_level].softs += 1
    for index in range(world.pair_count):
        pair = world.pairs[index]
        _find_kept_contacts(state, pair)
        body_node = state.body_nodes[state.colliders[pair.collider].body]
        if pair.is_full:
            pair.capacity *= CAPACITY_GROWTH
        pair.slot, pair.is_dynamic, pair.is_full = body_node.slot, body_node.role == DYNAMIC, False
        pair.first, pair.contacts.first, pair.contacts.count, pair.impulse = first, NONE, 0, 0.0
        first += 2 * pair.capacity
    world.full_count.value = 0
    return first


@kernel
def lay_out_groups(state: State) -> int:
    """Give each group its rows of contacts. Returns how many are needed."""
    world, first = state.soft, 0
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        group = group_of(state, soft)
        if soft.group == world.awake[place]:
            group.capacity = 2 * group.needed
        group.capacity += WIDTH * soft.blocks.count * group.collides
    for place in range(world.awake_count):
        if world.bodies[world.awake[place]].group == world.awake[place]:
            group = world.groups[world.awake[place]]
            group.first, first = first, first + group.capacity
    return first
