"""The queries' own trees: one of colliders, and one for each mesh.

The simulation's are a step old, and building one of them early could change the order in which contacts are found.
"""

from __future__ import annotations

from ..bvh.build import build_triangles, rebuild, refit_triangles
from ..bvh.tree import ROUNDING, child_at, insert_leaf, lane_bounds, move_leaf, overlap, refit, remove_leaf, rounded_out
from ..runtime.access import part
from ..runtime.jit import inline, kernel, routine
from ..runtime.maths import box_reach, transform
from ..runtime.records import WIDTH
from ..runtime.vectors import ONES, Vec
from ..state import NONE, PLANE, REMOVED, SPHERE, State
from ..state.queries import Search
from .pieces import mesh_nodes, present_pose

LIFETIME = 16  # edits for each leaf before the tree is rebuilt


@routine
def _collider_bounds(state: State, index: int) -> tuple[Vec, Vec]:
    shape, pose = state.shapes[state.colliders[index].shape], present_pose(state, state.colliders[index])
    middle, half = transform(pose, shape.middle), box_reach(pose.axes, shape.half)
    if shape.kind in (SPHERE, PLANE):
        middle, half = pose.origin, ONES * shape.radius
    half += ONES * (ROUNDING * shape.radius)
    return rounded_out(middle - half, middle + half)


@kernel
def index_triangles(state: State, search: Search, index: int) -> None:
    """Build a mesh's tree, in its own frame."""
    shape, tree = state.shapes[index], search.mesh_trees[index]
    tree.first_node, nodes = search.mesh_node_count, part(search.mesh_nodes, search.mesh_node_count, shape.face_count)
    tree.node_count = build_triangles(state, shape, nodes, search.leaves, True)
    search.mesh_node_count += tree.node_count


@inline
def _rebuild(state: State, search: Search) -> None:
    tree, count = search.tree, 0
    for index in range(state.collider_count):
        search.places[index] = NONE
        if state.bodies[state.colliders[index].body].kind != REMOVED:
            search.leaves[count].low, search.leaves[count].high = _collider_bounds(state, index)
            search.leaves[count].item = index
            count += 1
    rebuild(tree, part(search.leaves, 0, count))
    for place in range(WIDTH * tree.node_count):
        if (child := child_at(tree, place)) < 0:
            search.places[~child] = place


@inline
def _follow(state: State, search: Search, index: int, is_removed: bool) -> bool:
    """Move a collider's leaf, or give it a new one if it has jumped. False if the tree has no room."""
    tree, place = search.tree, search.places[index]
    low, high = _collider_bounds(state, index)
    if place != NONE:
        old_low, old_high = lane_bounds(tree.nodes[place // WIDTH], place % WIDTH)
        if not is_removed and overlap(low, high, old_low, old_high):
            move_leaf(tree, place, low, high)
            return True
        remove_leaf(tree, place)
        search.places[index] = NONE
    if is_removed:
        return True
    search.places[index], displaced = insert_leaf(tree, index, low, high)
    if displaced != NONE:
        search.places[displaced] = search.places[index] - 1
    return search.places[index] != NONE


@kernel
def refresh_trees(state: State, search: Search, moved_count: int) -> None:
    """Catch up with the bodies in `search.moved`. A tree with no nodes is built anew."""
    tree = search.tree
    is_sound = tree.node_count > 0 and tree.wear + moved_count <= LIFETIME * tree.leaf_count
    for i in range(moved_count):
        body = state.bodies[search.moved[i]]
        for index in range(body.first_collider, body.first_collider + body.collider_count):
            shape = state.colliders[index].shape
            if state.shapes[shape].first_move != NONE:
                refit_triangles(state, state.shapes[shape], mesh_nodes(search, shape), True)
            is_sound = is_sound and _follow(state, search, index, body.kind == REMOVED)
    if is_sound:
        refit(tree, search.node_queue)
    else:
        _rebuild(state, search)
