"""AABBs, in an eight-way BVH or in a sorted list."""

from __future__ import annotations

from ..runtime.records import F64, I32, I64, WIDTH, Indices, Record, Span, Vec32, Wide

TREES, GRID, SWEEP = range(3)  # Tuning.broad_phase
FAR = 1e37  # m; an empty AABB runs from FAR to -FAR, and so overlaps nothing
MAX_TREE_DEPTH = 48
TREE_STACK = MAX_TREE_DEPTH * WIDTH
STACKS = 3  # for each worker: a traversal of colliders may hold one of a mesh, and that one of another


class Aabb(Record):
    low: Vec32
    high: Vec32


class BvhNode(Record, align=64):
    """Eight children, tested at once. A child is a later node, ~item for a leaf, or 0 for none."""

    bounds: Wide[Aabb]
    children: Indices
    parent: I32  # a slot: WIDTH * node + lane
    depth: I32
    dirty: I32  # a bit for each lane whose child node must be refitted
    first: I32  # its leaves, while the tree is being built
    count: I32


class BvhLeaf(Record, align=32):
    low: Vec32
    high: Vec32
    item: I32


class Bvh(Record):
    nodes: Span[BvhNode]
    node_count: I64
    leaf_count: I64
    wear: I64  # edits since it was built


class StackEntry(Record):
    """A child that a nearest-first traversal has yet to visit."""

    child: I64
    distance: F64  # a lower bound


class SortedAabbs(Record):
    """Every collider, in the order of a grid's buckets or of sweep and prune."""

    bounds: Span[Wide[Aabb]]
    items: Span[I32]
    count: I64
    starts: Span[I32]  # of each bucket; or for each collider, of those that lie wholly beyond it
    cell: F64  # m
