"""Preparing soft bodies and their pairs to be solved, once the rigid bodies have their substep levels and slots."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.records import WIDTH
from ..state import DYNAMIC, NONE, SUBSTEP_LEVELS, SoftPair, State
from ..substeps.levels import level_for
from .rows import end_of, key_of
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


@inline
def _end_of_buffers(state: State) -> int:
    """Pairs keep theirs from pass to pass, as the step's events are read from them."""
    end = 0
    for index in range(state.soft.pair_count):
        pair = state.soft.pairs[index]
        end = max(end, 0 if pair.first == NONE else pair.first + 2 * pair.capacity)
    return end


@kernel
def lay_out_soft_bodies(state: State) -> int:
    """Give each body its substep level, and each pair its slot and buffers. Returns the rows of contacts needed."""
    world, end = state.soft, _end_of_buffers(state)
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
        for index in range(soft.pairs.first, end_of(soft.pairs)):
            pair = world.pairs[index]
            body_node, capacity = state.body_nodes[state.colliders[pair.collider].body], pair.capacity
            _find_kept_contacts(state, pair)
            if pair.is_full:
                pair.capacity *= CAPACITY_GROWTH
            if pair.first == NONE or pair.capacity > capacity:
                pair.first, end = end, end + 2 * pair.capacity
            pair.slot, pair.is_dynamic, pair.is_full = body_node.slot, body_node.role == DYNAMIC, False
            pair.contacts.first, pair.contacts.count, pair.impulse = NONE, 0, 0.0
    world.full_count.value = 0
    return end


@kernel
def lay_out_groups(state: State) -> int:
    """The same for the groups' own contacts."""
    world, end = state.soft, 0
    for index in range(world.body_count):
        end = max(end, world.groups[index].first + world.groups[index].capacity)
    for place in range(world.awake_count):
        index = world.awake[place]
        group, least = world.groups[index], 0
        while index != NONE and world.bodies[index].group == world.awake[place] and group.collides:
            least, index = least + WIDTH * world.bodies[index].blocks.count, world.bodies[index].next_in_group
        if least and group.capacity < max(group.needed, least):
            group.first, group.capacity = end, 2 * group.needed + least
            end += group.capacity
    return end
