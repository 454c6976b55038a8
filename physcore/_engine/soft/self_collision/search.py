"""Searching the BVHs for the pairs of primitives that their sweeps may bring near each other.

A block of eight vertices or edges goes down a tree together. The pairs whose AABBs overlap are then tested eight at
once, by the plane that parts each as the interval begins. What that does not clear is looked at in float64.
"""

from __future__ import annotations

from ...bvh.tree import overlap, push_children
from ...geometry.scratch import scratch_of
from ...runtime.decorators import inline, kernel, routine
from ...runtime.intrinsics import address_of, bits, gather, lane_of, lowest_bit
from ...runtime.maths import highest_lane, length, lowest_lane, minimum, unit
from ...runtime.records import WIDTH, Span
from ...runtime.vectors import ONES, ZERO, Vec
from ...state import (
    EDGE_TREE,
    FACE_TREE,
    NONE,
    VERTEX_TREE,
    BvhNode,
    SelfContact,
    Soft,
    State,
    Welds,
)
from ..rows import run
from .closest import PARALLEL, Corners, advanced, blend, edge_edge_weights, separation_along, vertex_face_weights
from .contacts import linearize
from .groups import group_of, may_collide, thickness_between
from .pairs import MIN_DISTANCE, has_collided, rest_distance, swept_corners, weights_at
from .primitives import nodes_in

ALL_LANES = (1 << WIDTH) - 1
NEIGHBOURLY = 0.8  # of their distance at rest: points of one body that stay farther apart make no contact
MAX_SELF_REACH = 0.6  # of the spacing; the nearest primitives of a flat grid are at 0.7
GRAIN = 32  # blocks


@inline
def _reach(state: State, one: int, other: int) -> float:
    """The distance within which a pair is wanted."""
    soft, thickness = state.soft.bodies[one], thickness_between(state, one, other)
    if not state.soft.search.is_predictive:
        return MIN_DISTANCE * thickness
    reach = thickness + group_of(state, soft).padding
    return min(reach, MAX_SELF_REACH * soft.spacing) if one == other else reach


@inline
def _is_known(state: State, contact: SelfContact) -> bool:
    own, index = contact.particles, state.soft.first_contacts[contact.particles[0]]
    while index != NONE:
        known = state.soft.self_contacts[index]
        is_same = known.particles[1] == own[1] and known.particles[2] == own[2] and known.particles[3] == own[3]
        if is_same and known.is_edges == contact.is_edges:
            return True
        index = known.next
    return False


@routine
def _is_new_contact(state: State, contact: SelfContact) -> bool:
    if _is_known(state, contact):
        return False
    starts, paths = swept_corners(state, contact)
    weights = weights_at(starts, contact.is_edges, PARALLEL)
    apart = blend(starts, weights)
    nearest = min(length(apart), separation_along(advanced(starts, paths, 1.0), unit(apart), contact.is_edges))
    if nearest >= NEIGHBOURLY * rest_distance(state, contact, weights):
        return False
    contact.impulse, contact.friction_impulse = 0.0, ZERO
    linearize(state, contact)
    return True


@routine
def _test_waiting(state: State, reach: float, worker: int) -> None:
    """Keep the hits among a worker's waiting pairs. Those that spill take the last row of its share."""
    world, scratch, is_edges = state.soft, state.soft.search_scratch[worker], state.soft.search.kind == EDGE_TREE
    a, b = gather(world.sweeps, scratch.a), gather(world.sweeps, scratch.b)
    c, d = gather(world.sweeps, scratch.c), gather(world.sweeps, scratch.d)
    starts = Corners(a.start, b.start, c.start, d.start)
    ends = advanced(starts, Corners(a.path, b.path, c.path, d.path), 1.0)
    if is_edges:
        normal = unit(blend(starts, edge_edge_weights(starts, PARALLEL)))
    else:
        normal = unit(blend(starts, vertex_face_weights(starts)))
    least = minimum(separation_along(starts, normal, is_edges), separation_along(ends, normal, is_edges))
    lanes, capacity = bits(least < reach) & (1 << scratch.waiting) - 1, len(world.hits) // world.workers
    scratch.waiting = 0
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & lanes - 1
        hit = world.hits[worker * capacity + min(scratch.hit_count, capacity - 1)]
        own, hit.is_edges = hit.particles, is_edges
        own[0], own[1], own[2], own[3] = scratch.a[lane], scratch.b[lane], scratch.c[lane], scratch.d[lane]
        scratch.hit_count += _is_new_contact(state, hit) if world.search.is_predictive else has_collided(state, hit)


@inline
def _lacks(welds: Welds, weld: float) -> bool:
    return minimum(abs(welds.a - weld), minimum(abs(welds.b - weld), abs(welds.c - weld))) > 0.5


@inline
def _test_leaf(state: State, block: int, own: BvhNode, other: int, leaf: BvhNode, reach: float, worker: int) -> None:
    """A block of vertices against one of faces, or two blocks of edges."""
    world, padding, scratch = state.soft, ONES * reach, state.soft.search_scratch[worker]
    low, high = leaf.bounds.low - padding, leaf.bounds.high + padding
    first, second, is_edges = world.primitives[block], world.primitives[other], world.search.kind == EDGE_TREE
    todo = bits(overlap(own.bounds.low, own.bounds.high, lowest_lane(low), highest_lane(high)))
    while todo:
        lane, todo = lowest_bit(todo), todo & todo - 1
        bounds, welds = lane_of(own.bounds, lane), lane_of(first.welds, lane)
        is_apart = _lacks(second.welds, welds.a) & _lacks(second.welds, welds.b)
        lanes = bits(overlap(low, high, bounds.low, bounds.high) & is_apart)
        lanes &= (ALL_LANES if own.dirty >> lane & 1 else leaf.dirty) & ALL_LANES << (lane if other == block else 0)
        while lanes:
            partner, lanes, place = lowest_bit(lanes), lanes & lanes - 1, scratch.waiting
            scratch.a[place], scratch.b[place] = first.a[lane], first.b[lane] if is_edges else second.c[partner]
            scratch.c[place], scratch.d[place], scratch.waiting = second.a[partner], second.b[partner], place + 1
            if scratch.waiting == WIDTH:
                _test_waiting(state, reach, worker)


@inline
def _push_near(own: BvhNode, node: BvhNode, lanes: int, low: Vec, high: Vec, stack: Span[int], top: int) -> int:
    lanes &= bits(overlap(node.bounds.low, node.bounds.high, low, high))
    return push_children(node, lanes if own.dirty else lanes & node.dirty, stack, top)


@inline
def _search_partner(state: State, block: int, own: BvhNode, partner: int, worker: int) -> None:
    """Two edges of one body are tested once: a block climbs its tree, and goes down only the later branches."""
    search, stack = state.soft.search, scratch_of(state, worker).stack
    tree = state.soft.bodies[partner].trees[FACE_TREE if search.kind == VERTEX_TREE else EDGE_TREE]
    nodes, first_leaf = nodes_in(state, tree), tree.node_count - tree.block_count
    reach = _reach(state, search.soft, partner)
    low, high = lowest_lane(own.bounds.low) - ONES * reach, highest_lane(own.bounds.high) + ONES * reach
    stack[0], top = 0, 1
    if search.kind == EDGE_TREE and partner == search.soft:
        stack[0], slot = first_leaf + block - tree.first_block, own.parent
        while slot != NONE:
            top = _push_near(own, nodes[slot // WIDTH], ALL_LANES << 1 + slot % WIDTH, low, high, stack, top)
            slot = nodes[slot // WIDTH].parent
    while top:
        top -= 1
        index = stack[top]
        if index < first_leaf:
            top = _push_near(own, nodes[index], ALL_LANES, low, high, stack, top)
        else:
            _test_leaf(state, block, own, tree.first_block + index - first_leaf, nodes[index], reach, worker)
    if state.soft.search_scratch[worker].waiting:
        _test_waiting(state, reach, worker)


@kernel
def search_primitives(state: State, begin: int, end: int, worker: int) -> None:
    """Blocks of `SelfSearch.soft` against its partners. Each notes where its hits are, so they have a fixed order."""
    world, search = state.soft, state.soft.search
    tree, share, capacity = (
        world.bodies[search.soft].trees[search.kind],
        world.search_scratch[worker],
        len(world.hits) // world.workers,
    )
    for block in range(begin, end):
        own = world.primitive_nodes[tree.first_node + tree.node_count - tree.block_count + block - tree.first_block]
        used = share.hit_count
        for i in range(search.partner_count):
            if search.kind == VERTEX_TREE or world.partners[i] >= search.soft:
                _search_partner(state, block, own, world.partners[i], worker)
        world.hit_ranges[block].first, world.hit_ranges[block].count = worker * capacity + used, share.hit_count - used


@inline
def _bounds_of(state: State, soft: Soft) -> tuple[Vec, Vec]:
    root = state.soft.primitive_nodes[soft.trees[VERTEX_TREE].first_node].bounds
    return lowest_lane(root.low), highest_lane(root.high)


@inline
def _list_partners(state: State, index: int) -> None:
    world, (low, high) = state.soft, _bounds_of(state, state.soft.bodies[index])
    world.search.partner_count, other = 0, world.bodies[index].group
    while other != NONE:
        (other_low, other_high), padding = _bounds_of(state, world.bodies[other]), ONES * _reach(state, index, other)
        if may_collide(state, index, other) and overlap(low - padding, high + padding, other_low, other_high):
            world.partners[world.search.partner_count] = other
            world.search.partner_count += 1
        other = world.bodies[other].next_in_group


@kernel
def search_group(state: State, first: int) -> int:
    """Fill `hits`, and `hit_ranges` for the members' vertices and edges. Returns how many, or 0 if they did not fit."""
    world, index, total, most = state.soft, first, 0, 0
    for worker in range(world.workers):
        world.search_scratch[worker].hit_count = 0
    while index != NONE:
        _list_partners(state, index)
        for kind in (VERTEX_TREE, EDGE_TREE):
            tree, world.search.soft, world.search.kind = world.bodies[index].trees[kind], index, kind
            run(state, address_of(search_primitives), tree.first_block, tree.first_block + tree.block_count, GRAIN)
        index = world.bodies[index].next_in_group
    for worker in range(world.workers):
        total, most = total + world.search_scratch[worker].hit_count, max(most, world.search_scratch[worker].hit_count)
    world.needed_hits = max(world.needed_hits, total + 1)
    if most >= len(world.hits) // world.workers:
        world.full_count.value += 1
        return 0
    return total


@inline
def searching_blocks(soft: Soft) -> tuple[int, int]:
    """The first and the end of those that have `hit_ranges`."""
    return soft.trees[VERTEX_TREE].first_block, soft.trees[FACE_TREE].first_block
