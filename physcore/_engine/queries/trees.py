"""The queries' own trees: one of colliders, and one for each mesh.

The simulation's are a step old, and building one of them early could change the order in which contacts are found.
"""

from __future__ import annotations

from ..bvh.build import build
from ..bvh.tree import (
    ROUNDING,
    lane_bounds,
    make_room,
    move_leaf,
    overlap,
    refit,
    remove_leaf,
    rounded_out,
    set_bounds,
    tell_parent,
)
from ..runtime.access import part
from ..runtime.jit import inline, kernel, routine
from ..runtime.maths import box_reach, highest, length, lowest, transform
from ..runtime.records import WIDTH
from ..runtime.vectors import ONES, Vec
from ..state import NONE, PLANE, REMOVED, SPHERE, Shape, State
from ..state.queries import Search
from .pieces import mesh_nodes, present_pose, triangle_of

LIFETIME = 16  # edits for each leaf before the tree is rebuilt


@inline
def _triangle_bounds(state: State, shape: Shape, index: int) -> tuple[Vec, Vec]:
    a, b, c = triangle_of(state, shape, index)
    low, high = lowest(a, lowest(b, c)), highest(a, highest(b, c))
    margin = ONES * (ROUNDING * length(high - low))  # so that a level triangle's box has an inside
    return rounded_out(low - margin, high + margin)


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
    leaves = part(search.leaves, 0, shape.face_count)
    for i in range(len(leaves)):
        leaves[i].low, leaves[i].high = _triangle_bounds(state, shape, i)
        leaves[i].item = i
    tree.first_node = search.mesh_node_count
    tree.node_count = build(part(search.mesh_nodes, tree.first_node, len(leaves)), leaves)
    search.mesh_node_count += tree.node_count


@inline
def _refit_triangles(state: State, search: Search, index: int) -> None:
    nodes = mesh_nodes(search, index)
    for place in range(len(nodes) - 1, -1, -1):
        for lane in range(WIDTH):
            if nodes[place].children[lane] < 0:
                low, high = _triangle_bounds(state, state.shapes[index], ~nodes[place].children[lane])
                set_bounds(nodes[place], lane, low, high)
        if place:
            tell_parent(nodes, nodes[place])


@inline
def _rebuild(state: State, search: Search) -> None:
    tree, count = search.tree, 0
    for index in range(state.collider_count):
        search.places[index] = NONE
        if state.bodies[state.colliders[index].body].kind != REMOVED:
            search.leaves[count].low, search.leaves[count].high = _collider_bounds(state, index)
            search.leaves[count].item = index
            count += 1
    tree.node_count, tree.leaf_count, tree.wear = build(tree.nodes, part(search.leaves, 0, count)), count, 0
    for place in range(WIDTH * tree.node_count):
        child = tree.nodes[place // WIDTH].children[place % WIDTH]
        if child < 0:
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
    place, neighbour = make_room(tree, low, high)
    if place == NONE:
        return False
    if neighbour != NONE:
        search.places[neighbour] = place - 1
    search.places[index], tree.nodes[place // WIDTH].children[place % WIDTH] = place, ~index
    tree.leaf_count += 1
    move_leaf(tree, place, low, high)
    return True


@kernel
def refresh_trees(state: State, search: Search, moved_count: int) -> None:
    """Catch up with the bodies in `search.moved`. A tree with no nodes is built anew."""
    tree = search.tree
    is_sound = tree.node_count > 0 and tree.wear + moved_count <= LIFETIME * tree.leaf_count
    for i in range(moved_count):
        body = state.bodies[search.moved[i]]
        for index in range(body.first_collider, body.first_collider + body.collider_count):
            if state.shapes[state.colliders[index].shape].first_move != NONE:
                _refit_triangles(state, search, state.colliders[index].shape)
            is_sound = is_sound and _follow(state, search, index, body.kind == REMOVED)
    if is_sound:
        refit(tree, search.node_queue)
    else:
        _rebuild(state, search)
