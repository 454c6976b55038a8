"""Top-down BVH construction by midpoint splits, and the BVHs of meshes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import part
from ..runtime.maths import dot, highest, length, lowest
from ..runtime.records import WIDTH, Span
from ..runtime.tables import Tables
from ..runtime.vectors import ONES, Vec
from ..state import FAR, MESH, NONE, Bvh, BvhLeaf, BvhNode, Shape, State
from .tree import ROUNDING, clear_node, refit_parent, rounded_out, set_bounds

MAX_MIDPOINT_DEPTH = 16  # deeper sets are just halved, which bounds the depth whatever the input


@inline
def _partition(leaves: Span[BvhLeaf]) -> int:
    """Split the leaves at the middle of their centres' longest axis, and return the size of the first set."""
    low, high = ONES * FAR, ONES * -FAR
    for i in range(len(leaves)):
        center = leaves[i].low + leaves[i].high
        low, high = lowest(low, center), highest(high, center)
    size, axis = high - low, Vec(0.0, 0.0, 1.0)
    if size.x >= size.y and size.x >= size.z:
        axis = Vec(1.0, 0.0, 0.0)
    elif size.y >= size.z:
        axis = Vec(0.0, 1.0, 0.0)
    middle, below = 0.5 * dot(axis, low + high), 0
    for i in range(len(leaves)):  # swaps every leaf, to spare the processor a branch that it cannot predict
        leaf, other = leaves[i], leaves[below]
        leaf_low, leaf_high, item = leaf.low, leaf.high, leaf.item
        leaves[i] = other
        other.low, other.high, other.item = leaf_low, leaf_high, item
        below += 1 if dot(axis, leaf_low + leaf_high) < middle else 0
    return below if 0 < below < len(leaves) else len(leaves) // 2


@inline
def _split_node(node: BvhNode, leaves: Span[BvhLeaf]) -> int:
    """Split the largest set of a node's leaves until there are eight. Returns how many; `children` has their sizes."""
    sizes = node.children
    if node.count <= WIDTH:
        for i in range(node.count):
            sizes[i] = 1
        return node.count
    sizes[0] = node.count
    for sets in range(1, WIDTH):
        largest, first, start = 0, 0, 0
        for i in range(sets):
            if sizes[i] > sizes[largest]:
                largest, first = i, start
            start += sizes[i]
        size = sizes[largest]
        if size <= WIDTH:
            return sets
        below = _partition(part(leaves, node.first + first, size)) if node.depth < MAX_MIDPOINT_DEPTH else size // 2
        for i in range(sets, largest, -1):
            sizes[i] = sizes[i - 1]
        sizes[largest], sizes[largest + 1] = below, size - below
    return WIDTH


@routine
def build_nodes(nodes: Span[BvhNode], leaves: Span[BvhLeaf]) -> int:
    """Breadth first. Returns the number of nodes, which is at most that of the leaves, or 1."""
    clear_node(nodes[0], NONE, 0)
    nodes[0].first, nodes[0].count = 0, len(leaves)
    count, index = 1, 0
    while index < count:
        node = nodes[index]
        first = node.first
        for lane in range(_split_node(node, leaves)):
            size = node.children[lane]
            if size == 1:
                node.children[lane] = ~leaves[first].item
                set_bounds(node, lane, leaves[first].low, leaves[first].high)
            else:
                node.children[lane] = count
                clear_node(nodes[count], WIDTH * index + lane, node.depth + 1)
                nodes[count].first, nodes[count].count = first, size
                count += 1
            first += size
        index += 1
    for index in range(count - 1, 0, -1):
        refit_parent(nodes, nodes[index])
    return count


@inline
def rebuild(tree: Bvh, leaves: Span[BvhLeaf]) -> None:
    tree.node_count, tree.leaf_count, tree.wear = build_nodes(tree.nodes, leaves), len(leaves), 0


@inline
def _triangle_aabb(state: State, shape: Shape, index: int, for_queries: bool) -> tuple[Vec, Vec]:
    """Swept over the step if the mesh deforms. For queries it is not, and is padded so that rays hit a flat one."""
    low, high = ONES * FAR, ONES * -FAR
    for k in range(3):
        vertex = state.triangles[shape.first_face + index].corners[k]
        start = state.vertices[shape.first_vertex + vertex].position
        end = start if for_queries or shape.first_move == NONE else start + state.moves[shape.first_move + vertex]
        low, high = lowest(low, lowest(start, end)), highest(high, highest(start, end))
    padding = ONES * (ROUNDING * length(high - low) if for_queries else 0.0)
    return rounded_out(low - padding, high + padding)


@inline
def build_triangles(state: State, shape: Shape, nodes: Span[BvhNode], leaves: Span[BvhLeaf], for_queries: bool) -> int:
    """Build a mesh's BVH in its own frame, and return the number of nodes. `leaves` is scratch space."""
    for i in range(shape.face_count):
        leaves[i].low, leaves[i].high = _triangle_aabb(state, shape, i, for_queries)
        leaves[i].item = i
    return build_nodes(nodes, part(leaves, 0, shape.face_count))


@inline
def refit_triangles(state: State, shape: Shape, nodes: Span[BvhNode], for_queries: bool) -> None:
    """Refit every node of a mesh's BVH. Children come after their parents, so one backward pass does it."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        for lane in range(WIDTH):
            if node.children[lane] < 0:
                low, high = _triangle_aabb(state, shape, ~node.children[lane], for_queries)
                set_bounds(node, lane, low, high)
        if index:
            refit_parent(nodes, node)


@kernel
def build_mesh(state: State, index: int) -> None:
    """Append the BVH of one mesh shape to `state.mesh_nodes`."""
    shape = state.shapes[index]
    shape.first_node, nodes = state.mesh_node_count, part(state.mesh_nodes, state.mesh_node_count, shape.face_count)
    shape.node_count = build_triangles(state, shape, nodes, state.leaves, False)
    state.mesh_node_count += shape.node_count


@kernel
def refit_mesh(state: State, index: int) -> None:
    """Refit a deforming mesh's BVH around its triangles' paths in this step."""
    shape = state.shapes[index]
    refit_triangles(state, shape, part(state.mesh_nodes, shape.first_node, shape.node_count), False)


def new_meshes(world: Tables, first: int, tables: Tables) -> Iterator[int]:
    """The world's mesh shapes from `first` on. As each is yielded, `tables` has the capacity to build its BVH."""
    shapes = world["shapes"][: world.head["shape_count"]]
    for index in (first + np.flatnonzero(shapes["kind"][first:] == MESH)).tolist():
        triangles, used = int(shapes["face_count"][index]), int(tables.head["mesh_node_count"])
        tables.reserve("leaves", triangles, keep=0)
        tables.reserve("mesh_nodes", used + triangles, keep=used)
        yield index


def build_meshes(tables: Tables) -> None:
    """Build the BVH of every mesh that was added since the last step."""
    for index in new_meshes(tables, int(tables.head["indexed_shapes"]), tables):
        build_mesh(tables.address, index)
    tables.head["indexed_shapes"] = tables.head["shape_count"]
