"""An eight-way BVH: overlap traversal, and the edits that keep it valid between builds.

A slot, WIDTH * node + lane, names one child of a node.
"""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline
from ..runtime.intrinsics import bits, lowest_bit, only_lane
from ..runtime.maths import absolute, all_below, dot, highest, highest_lane, lowest, lowest_lane, where
from ..runtime.records import WIDTH, Span
from ..runtime.vectors import ONES, Vec
from ..state import FAR, MAX_TREE_DEPTH, NONE, Bvh, BvhNode

ROUNDING = 2.0**-22  # relative; twice a float32's
EMPTY = 0  # no node has the root as a child


@inline
def rounded_out(low: Vec, high: Vec) -> tuple[Vec, Vec]:
    """An AABB that still holds this one when stored as float32."""
    return low - absolute(low) * ROUNDING, high + absolute(high) * ROUNDING


@inline
def overlap(low_a: Vec, high_a: Vec, low_b: Vec, high_b: Vec) -> bool:
    return all_below(low_a, high_b) & all_below(low_b, high_a)


@inline
def start_traversal(stack: Span[int], node_count: int) -> int:
    """Returns the height of the stack, which `next_overlap` takes and gives back."""
    stack[0] = 0
    return 1 if node_count else 0


@inline
def push_children(node: BvhNode, hits: int, stack: Span[int], top: int) -> int:
    while hits:
        stack[top] = node.children[lowest_bit(hits)]
        top += stack[top] != EMPTY  # a box that has overflowed overlaps even an empty lane
        hits &= hits - 1
    return top


@inline
def next_overlap(nodes: Span[BvhNode], low: Vec, high: Vec, stack: Span[int], top: int) -> tuple[int, int]:
    """The next item whose AABB overlaps this one, or NONE."""
    while top:
        top -= 1
        if stack[top] < 0:
            return ~stack[top], top
        node = nodes[stack[top]]
        top = push_children(node, bits(overlap(node.bounds.low, node.bounds.high, low, high)), stack, top)
    return NONE, top


@inline
def next_overlap_below(
    nodes: Span[BvhNode], low: Vec, high: Vec, normal: Vec, level: float, stack: Span[int], top: int
) -> tuple[int, int]:
    """The same, among the AABBs that reach into the half-space normal · x <= level."""
    while top:
        top -= 1
        if stack[top] < 0:
            return ~stack[top], top
        node = nodes[stack[top]]
        lowest_corner = dot(lowest(node.bounds.low * normal, node.bounds.high * normal), ONES)
        is_hit = overlap(node.bounds.low, node.bounds.high, low, high) & (lowest_corner <= level)
        top = push_children(node, bits(is_hit), stack, top)
    return NONE, top


@inline
def set_bounds(node: BvhNode, lane: int, low: Vec, high: Vec) -> None:
    node.bounds.low = where(only_lane(lane), low, node.bounds.low)
    node.bounds.high = where(only_lane(lane), high, node.bounds.high)


@inline
def lane_bounds(node: BvhNode, lane: int) -> tuple[Vec, Vec]:
    low = lowest_lane(where(only_lane(lane), node.bounds.low, ONES * FAR))
    return low, highest_lane(where(only_lane(lane), node.bounds.high, ONES * -FAR))


@inline
def child_at(tree: Bvh, slot: int) -> int:
    return tree.nodes[slot // WIDTH].children[slot % WIDTH]


@inline
def clear_node(node: BvhNode, parent: int, depth: int) -> None:
    for lane in range(WIDTH):
        set_bounds(node, lane, ONES * FAR, ONES * -FAR)
        node.children[lane] = EMPTY
    node.parent, node.depth, node.dirty = parent, depth, 0


@inline
def refit_parent(nodes: Span[BvhNode], node: BvhNode) -> None:
    """Refit the parent's lane around this node's children."""
    low, high = lowest_lane(node.bounds.low), highest_lane(node.bounds.high)
    set_bounds(nodes[node.parent // WIDTH], node.parent % WIDTH, low, high)


@inline
def move_leaf(tree: Bvh, slot: int, low: Vec, high: Vec) -> None:
    """Set a leaf's AABB and mark its ancestors, which the next `refit` makes fit."""
    node = tree.nodes[slot // WIDTH]
    set_bounds(node, slot % WIDTH, low, high)
    tree.wear += 1
    while node.parent != NONE:
        parent, bit = tree.nodes[node.parent // WIDTH], 1 << node.parent % WIDTH
        if parent.dirty & bit:
            break
        parent.dirty |= bit
        node = parent


@inline
def remove_leaf(tree: Bvh, slot: int) -> None:
    move_leaf(tree, slot, ONES * FAR, ONES * -FAR)
    tree.nodes[slot // WIDTH].children[slot % WIDTH] = EMPTY
    tree.leaf_count -= 1


@inline
def refit(tree: Bvh, queue: Span[int]) -> None:
    """Refit the marked nodes: list them breadth first, then take the list backwards."""
    count, done = start_traversal(queue, tree.node_count), 0
    while done < count:
        node = tree.nodes[queue[done]]
        while node.dirty:
            queue[count] = node.children[lowest_bit(node.dirty)]
            node.dirty &= node.dirty - 1
            count += 1
        done += 1
    for i in range(count - 1, 0, -1):
        refit_parent(tree.nodes, tree.nodes[queue[i]])


@inline
def _half_area(low: Vec, high: Vec) -> float:
    size = high - low
    return size.x * size.y + size.y * size.z + size.z * size.x


@inline
def _best_lane(node: BvhNode, low: Vec, high: Vec) -> int:
    """A free lane, or else the one whose surface area a new AABB would enlarge least."""
    best, least = 0, inf
    for lane in range(WIDTH):
        if node.children[lane] == EMPTY:
            return lane
        lane_low, lane_high = lane_bounds(node, lane)
        growth = _half_area(lowest(lane_low, low), highest(lane_high, high)) - _half_area(lane_low, lane_high)
        if growth < least:
            best, least = lane, growth
    return best


@inline
def insert_leaf(tree: Bvh, item: int, low: Vec, high: Vec) -> tuple[int, int]:
    """Returns the leaf's slot, or NONE if the tree is full, and any item that moved to the slot before it.

    Descends by least added area. A leaf that is in the way becomes a node that holds both.
    """
    index, displaced = 0, NONE
    while True:
        node = tree.nodes[index]
        lane = _best_lane(node, low, high)
        child, slot = node.children[lane], WIDTH * index + lane
        if child <= EMPTY:
            break
        index = child
    if child != EMPTY:
        if node.depth + 1 >= MAX_TREE_DEPTH or tree.node_count == len(tree.nodes):
            return NONE, NONE
        fork = tree.nodes[tree.node_count]
        clear_node(fork, slot, node.depth + 1)
        lane_low, lane_high = lane_bounds(node, lane)
        set_bounds(fork, 0, lane_low, lane_high)
        fork.children[0], node.children[lane] = child, tree.node_count
        slot, displaced = WIDTH * tree.node_count + 1, ~child
        tree.node_count += 1
    tree.nodes[slot // WIDTH].children[slot % WIDTH] = ~item
    tree.leaf_count += 1
    move_leaf(tree, slot, low, high)
    return slot, displaced
