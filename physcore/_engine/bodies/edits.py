"""Catching up with what the user has changed since the last step."""

from __future__ import annotations

from math import inf

from ..bvh.tree import remove_leaf
from ..graph.coloring import uncolor_joint
from ..graph.events import report
from ..graph.pairs import destroy_pair, drop_inactive
from ..graph.waking import add_edit, wake
from ..runtime.decorators import inline, kernel
from ..runtime.vectors import ONES, ZERO
from ..state import (
    DYNAMIC,
    FAR,
    KINEMATIC,
    MESH,
    MOVING_TREE,
    NO_TREE,
    NONE,
    PLACED,
    REMOVED,
    RETUNED,
    STATIC,
    STATIC_TREE,
    UNDECIDED,
    UNTIL_HIT,
    WAITING,
    WAKE,
    WOKEN,
    Body,
    State,
)


@inline
def _disturb_pairs(state: State, body: Body) -> None:
    """Wake what the body touches, and forget its contacts if it was placed, or else their materials."""
    edge = body.first_edge
    while edge != NONE:
        index, side = edge >> 1, edge & 1
        pair = state.pairs[index]
        edge, other = pair.next_edge[side], pair.bodies[1 - side]
        if pair.manifold != NONE and state.body_nodes[other].role == DYNAMIC:
            add_edit(state, other, WOKEN)
        pair.recycle_limit, pair.filter = min(pair.recycle_limit, 0.0), UNDECIDED
        if body.edits & PLACED:
            destroy_pair(state, index)


@inline
def _reset_colliders(state: State, body: Body) -> None:
    """Match them to the body's role. With an empty AABB a collider counts as moved, and every neighbour as new."""
    tree = NO_TREE if body.role == REMOVED else STATIC_TREE if body.role == STATIC else MOVING_TREE
    for index in range(body.first_collider, body.first_collider + body.collider_count):
        collider = state.colliders[index]
        if collider.tree != tree and collider.leaf != NONE:
            remove_leaf(state.static_tree if collider.tree == STATIC_TREE else state.moving_tree, collider.leaf)
            collider.leaf = NONE
        collider.tree, collider.role, collider.is_anchored = tree, body.role, body.is_anchored
        is_dynamic = body.role >= DYNAMIC or body.is_anchored
        collider.is_concave = is_dynamic and (collider.shape_kind == MESH or body.collider_count > 1)
        collider.low = collider.old_low = ONES * FAR
        collider.high = collider.old_high = ONES * -FAR


@inline
def _disturb_joints(state: State, index: int) -> None:
    """Wake what the body is joined to. A joint's color depends on which bodies are dynamic, so it takes a new one."""
    edge = state.body_nodes[index].first_joint
    while edge != NONE:
        joint = state.joints[edge >> 1]
        uncolor_joint(state, joint)
        state.limbs[edge >> 1].is_placed = state.limbs[edge >> 1].is_used
        add_edit(state, joint.bodies[1 - (edge & 1)], WOKEN)
        edge = joint.next_edge[edge & 1]


@inline
def _take_role(state: State, index: int) -> None:
    """The role is the body's kind, unless it waits for its birth or release, or is glued to a body that is fixed."""
    body, node = state.bodies[index], state.body_nodes[index]
    if body.is_waiting and body.kind == DYNAMIC and not body.waits:
        report(state, WAKE, index, 0)
    body.role, body.is_waiting = body.kind, body.kind == DYNAMIC and body.waits != 0
    if body.role != DYNAMIC:
        body.force = body.torque = ZERO
    if body.birth_time > 0.0:
        body.role = REMOVED
    elif body.is_waiting:
        body.role = WAITING if body.waits & UNTIL_HIT else STATIC
    elif body.is_anchored:
        body.role = KINEMATIC
    node.role, node.slot, node.next_pass_level, body.idle = body.role, 0, 0, False
    body.moving = state.touches_stale = True


@kernel
def apply_edits(state: State) -> None:
    """Drop the cached state that each edit has made stale, then wake the edited bodies."""
    pairs_before = state.free_pair_count
    for i in range(state.edited_count):
        index = state.edited[i]
        body = state.bodies[index]
        if body.edits & (PLACED | RETUNED):
            _disturb_pairs(state, body)
            state.body_nodes[index].placed_until = state.step
        if body.edits & PLACED:
            _disturb_joints(state, index)
            _take_role(state, index)
            _reset_colliders(state, body)
    if state.free_pair_count != pairs_before:
        drop_inactive(state)
    for i in range(state.edited_count):
        body = state.bodies[state.edited[i]]
        wake(state, state.edited[i])
        body.edits, body.path = 0, inf
        if state.joint_count:
            state.accelerations[state.edited[i]].edited_step = state.step
    state.edited_count = 0
