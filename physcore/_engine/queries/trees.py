"""The queries' own BVHs: one of colliders, and one for each mesh.

The simulation's are a step old, and building one of them early could change the order in which contacts are found.
"""

from __future__ import annotations

from ..bvh.build import build_triangles, rebuild, refit_triangles
from ..bvh.tree import ROUNDING, child_at, insert_leaf, lane_bounds, move_leaf, overlap, refit, remove_leaf, rounded_out
from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import part
from ..runtime.maths import box_reach, transform
from ..runtime.records import WIDTH
from ..runtime.vectors import ONES, Vec
from ..state import MESH, NONE, PLANE, REMOVED, SPHERE, Body, State
from ..state.queries import QueryState
from .colliders import mesh_nodes, present_pose

QUERY_REBUILD_WEAR = 16  # edits for each leaf before a rebuild


@inline
def _is_absent(body: Body) -> bool:
    return body.kind == REMOVED or body.birth_time > 0.0


@routine
def _collider_aabb(state: State, index: int) -> tuple[Vec, Vec]:
    shape, pose = state.shapes[state.colliders[index].shape], present_pose(state, state.colliders[index])
    middle, half = transform(pose, shape.middle), box_reach(pose.axes, shape.half)
    if shape.kind in (SPHERE, PLANE):
        middle, half = pose.origin, ONES * shape.radius
    half += ONES * (ROUNDING * shape.radius)
    return rounded_out(middle - half, middle + half)


@kernel
def build_query_mesh(state: State, queries: QueryState, index: int) -> None:
    """Append the BVH of one mesh shape to `queries.mesh_nodes`."""
    shape, tree = state.shapes[index], queries.mesh_trees[index]
    tree.first_node = queries.mesh_node_count
    nodes = part(queries.mesh_nodes, tree.first_node, shape.face_count)
    tree.node_count = build_triangles(state, shape, nodes, queries.leaves, True)
    queries.mesh_node_count += tree.node_count


@inline
def _rebuild(state: State, queries: QueryState) -> None:
    tree, count = queries.tree, 0
    for index in range(state.collider_count):
        queries.slots[index] = NONE
        if not _is_absent(state.bodies[state.colliders[index].body]):
            queries.leaves[count].low, queries.leaves[count].high = _collider_aabb(state, index)
            queries.leaves[count].item = index
            count += 1
    rebuild(tree, part(queries.leaves, 0, count))
    for slot in range(WIDTH * tree.node_count):
        child = child_at(tree, slot)
        if child < 0:
            queries.slots[~child] = slot


@inline
def _update_leaf(state: State, queries: QueryState, index: int, is_removed: bool) -> bool:
    """Move a collider's leaf, or insert it anew if it has jumped. False if the tree is full."""
    tree, slot = queries.tree, queries.slots[index]
    low, high = _collider_aabb(state, index)
    if slot != NONE:
        old_low, old_high = lane_bounds(tree.nodes[slot // WIDTH], slot % WIDTH)
        if not is_removed and overlap(low, high, old_low, old_high):
            move_leaf(tree, slot, low, high)
            return True
        remove_leaf(tree, slot)
        queries.slots[index] = NONE
    if is_removed:
        return True
    queries.slots[index], displaced = insert_leaf(tree, index, low, high)
    if displaced != NONE:
        queries.slots[displaced] = queries.slots[index] - 1
    return queries.slots[index] != NONE


@kernel
def refresh_trees(state: State, queries: QueryState, moved_count: int) -> None:
    """Catch up with the bodies in `queries.moved`. A tree that is empty, worn or full is built anew."""
    tree = queries.tree
    is_sound = tree.node_count > 0 and tree.wear + moved_count <= QUERY_REBUILD_WEAR * tree.leaf_count
    for i in range(moved_count):
        body = state.bodies[queries.moved[i]]
        for index in range(body.first_collider, body.first_collider + body.collider_count):
            shape = state.colliders[index].shape
            if state.shapes[shape].first_move != NONE or (body.resizing and state.shapes[shape].kind == MESH):
                refit_triangles(state, state.shapes[shape], mesh_nodes(queries, shape), True)
            is_sound = is_sound and _update_leaf(state, queries, index, _is_absent(body))
    if is_sound:
        refit(tree, queries.node_queue)
    else:
        _rebuild(state, queries)
