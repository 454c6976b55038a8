"""The life of a pair: made when two fat AABBs overlap, active while a body is awake, destroyed when they part."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import fetch_add
from ..state import HULL, MESH, NO_AXIS, NO_CACHED_POSE, NONE, ROUND, UNCHANGED, UNDECIDED, Collider, Pair, State
from .adjacency import link_edge, unlink_edge
from .coloring import release_color
from .events import end_contact, has_siblings

LOW_HALF = (1 << 32) - 1


@inline
def pair_key(one: int, other: int) -> int:
    return min(one, other) << 32 | max(one, other)


@inline
def queue_arrival(state: State, key: int, pair: int) -> None:
    """Queue a pair for the active list. The count runs on past a full table, to say what capacity is needed."""
    place = fetch_add(state.arrival_count, 1)
    if place < len(state.arrival_keys):
        state.arrival_keys[place], state.arrival_pairs[place] = key, pair


@inline
def _precedence(collider: Collider) -> int:
    is_dynamic_mesh = collider.shape_kind == MESH and collider.is_concave
    return HULL if collider.shape_kind == ROUND or is_dynamic_mesh else collider.shape_kind


@inline
def goes_first(a: Collider, b: Collider) -> bool:
    """Which collider is A: a plane, else a mesh that is not dynamic, else anything but a sphere, else the larger."""
    return _precedence(a) > _precedence(b) or (_precedence(a) == _precedence(b) and a.radius >= b.radius)


@inline
def _create(state: State, key: int) -> int:
    a, b = key >> 32, key & LOW_HALF
    if not goes_first(state.colliders[a], state.colliders[b]):
        a, b = b, a
    state.free_pair_count -= 1
    index = state.free_pairs[state.free_pair_count]
    pair = state.pairs[index]
    pair.colliders[0], pair.colliders[1] = a, b
    pair.manifold, pair.axis, pair.recycle_limit, pair.stamp = NONE, NO_AXIS, NO_CACHED_POSE, NONE
    pair.filter, pair.touching = UNDECIDED, False
    for side in range(2):
        pair.bodies[side] = state.colliders[pair.colliders[side]].body
        body = state.bodies[pair.bodies[side]]
        body.first_edge = link_edge(state.pairs, index, side, body.first_edge)
    return index


@inline
def free_manifold(state: State, pair: Pair, manifold: int) -> None:
    if state.manifold_nodes[manifold].color != NONE:
        release_color(state, pair.bodies[0], pair.bodies[1], state.manifold_nodes[manifold].color)
    state.free_manifolds[state.free_manifold_count.value] = manifold
    state.free_manifold_count.value += 1


@routine
def destroy_pair(state: State, index: int) -> None:
    """The caller takes it off the active list."""
    pair = state.pairs[index]
    if pair.touching:
        end_contact(state, pair)
    while pair.manifold != NONE:
        free_manifold(state, pair, pair.manifold)
        pair.manifold = state.manifold_nodes[pair.manifold].next
        state.touches_stale = True
    for side in range(2):
        body = state.bodies[pair.bodies[side]]
        body.first_edge = unlink_edge(state.pairs, index, side, body.first_edge)
    pair.active = False
    state.free_pairs[state.free_pair_count] = index
    state.free_pair_count += 1


@inline
def drop_inactive(state: State) -> None:
    kept = 0
    for i in range(state.active_count):
        if state.pairs[state.active[i].pair].active:
            state.active[kept] = state.active[i]
            kept += 1
    state.active_count = kept


@inline
def _is_listed(state: State, key: int) -> bool:
    """Binary search of the active list."""
    low, count = 0, state.active_count
    while count > 1:
        half = count >> 1
        low += half if state.active[low + half].key <= key else 0
        count -= half
    return count == 1 and state.active[low].key == key


@kernel
def admit_arrivals(state: State) -> None:
    """Create the new pairs, and merge the arrivals into the active list, from the back. `arrival_order` sorts them."""
    keys, pairs, order, count = state.arrival_keys, state.arrival_pairs, state.arrival_order, state.arrival_count.value
    admitted = 0
    for i in range(count):
        this = order[i]
        if i + 1 < count and keys[order[i + 1]] == keys[this]:  # found anew just as it woke
            pairs[order[i + 1]] = max(pairs[order[i + 1]], pairs[this])
        elif pairs[this] != NONE or not _is_listed(state, keys[this]):
            if pairs[this] == NONE:
                pairs[this] = _create(state, keys[this])
            order[admitted] = this
            admitted += 1

    old = state.active_count - 1
    for i in range(admitted - 1, -1, -1):
        key, pair = keys[order[i]], state.pairs[pairs[order[i]]]
        while old >= 0 and state.active[old].key > key:
            state.active[old + i + 1] = state.active[old]
            old -= 1
        entry = state.active[old + i + 1]
        entry.key, entry.pair, entry.manifold, entry.change = key, pairs[order[i]], pair.manifold, UNCHANGED
        entry.body_a, entry.body_b = pair.bodies[0], pair.bodies[1]
        entry.touching, pair.active = pair.touching, True
        entry.may_be_ghost = entry.may_be_tangled = False
        entry.has_siblings = state.compound_count > 0 and has_siblings(state, entry.body_a, entry.body_b)
    state.active_count += admitted
    state.arrival_count.value = 0

    for i in range(state.moved_count):
        collider = state.colliders[state.moved[i]]
        collider.old_low, collider.old_high, collider.moved = collider.low, collider.high, False
    state.moved_count = 0
