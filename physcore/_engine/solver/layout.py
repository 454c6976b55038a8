"""Giving each body a slot and each constraint a lane: by substep group, then by color, in blocks of one form."""

from __future__ import annotations

from ..graph.chunks import has_glue, leader_of
from ..runtime.decorators import inline, kernel
from ..runtime.records import WIDTH
from ..state import (
    AXES,
    COLORS,
    CONTACTS,
    DYNAMIC,
    JOINTS,
    KINEMATIC,
    MAX_POINTS,
    NONE,
    OVERFLOW,
    SUBSTEP_LEVELS,
    BlockLayout,
    State,
)
from .contacts.blocks import place_blocks
from .groups import group_count, group_for

FORMS = MAX_POINTS  # at most, in a family


@inline
def _whole_blocks(count: int) -> int:
    return -(-count // WIDTH)


@inline
def _assign_slots(state: State) -> None:
    """Slot 0 is static. Then come the kinematic bodies and each group's dynamic ones, padded to whole blocks."""
    kinematic, state.gpu.groups = 1, SUBSTEP_LEVELS * (state.gpu.min_island > 0)
    for group in range(group_count(state)):
        state.substep_groups[group].bodies = 0
    for i in range(state.awake_count):
        node = state.body_nodes[state.awake[i]]
        if leader_of(state, state.awake[i]) != state.awake[i]:
            node.slot = 0
        elif node.role == DYNAMIC:
            node.slot = state.substep_groups[group_for(state, node)].bodies
            state.substep_groups[group_for(state, node)].bodies += 1
        elif node.role == KINEMATIC:
            node.slot = kinematic
            kinematic += 1
    slots = state.first_dynamic_slot = WIDTH * _whole_blocks(kinematic)
    for group in range(group_count(state)):
        state.substep_groups[group].first_slot = slots
        slots += WIDTH * _whole_blocks(state.substep_groups[group].bodies)
        state.substep_groups[group].end_slot = slots
    for slot in range(slots):
        state.slot_bodies[slot] = NONE
    for i in range(state.awake_count):
        node = state.body_nodes[state.awake[i]]
        if node.role == DYNAMIC and leader_of(state, state.awake[i]) == state.awake[i]:
            node.slot += state.substep_groups[group_for(state, node)].first_slot
        if node.slot:
            state.slot_bodies[node.slot] = state.awake[i]
    for i in range(state.awake_count if has_glue(state) else 0):
        state.body_nodes[state.awake[i]].slot = state.body_nodes[leader_of(state, state.awake[i])].slot


@inline
def _batch(state: State, a: int, b: int, color: int) -> int:
    return COLORS * group_for(state, state.body_nodes[a if state.body_nodes[a].role == DYNAMIC else b]) + color


@inline
def _clear_counts(state: State, layout: BlockLayout) -> None:
    for group in range(group_count(state)):
        for kind in range(COLORS * FORMS if state.substep_groups[group].bodies else 0):
            layout.open_lanes[COLORS * FORMS * group + kind] = 0


@inline
def _size_batches(state: State, layout: BlockLayout, family: int) -> None:
    """Turn the counts in `open_lanes` into each color's run of blocks."""
    blocks = 0
    for group in range(group_count(state)):
        batches = state.substep_groups[group].batches[family]
        starts, batches.colors = batches.starts, 0
        for color in range(COLORS):
            batch = COLORS * group + color
            starts[color] = layout.next_blocks[batch] = blocks
            for kind in range(FORMS * batch, FORMS * (batch + (state.substep_groups[group].bodies > 0))):
                blocks += layout.open_lanes[kind] if color == OVERFLOW else _whole_blocks(layout.open_lanes[kind])
                layout.open_lanes[kind] = 0
            batches.colors |= (blocks > starts[color] and color != OVERFLOW) << color
        starts[COLORS] = blocks
    layout.block_count = blocks


@kernel
def count_blocks(state: State) -> None:
    """Assign the slots and size the batches. Each `block_count` then says what capacity packing needs."""
    _assign_slots(state)
    contacts, joints, manifolds, points = state.contact_layout, state.joint_layout, 0, 0
    _clear_counts(state, contacts)
    _clear_counts(state, joints)
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        index = entry.manifold
        while index != NONE:
            node = state.manifold_nodes[index]
            batch = _batch(state, entry.body_a, entry.body_b, node.color)
            contacts.open_lanes[FORMS * batch + node.points % FORMS] += 1
            manifolds, points, index = manifolds + 1, points + node.points, node.next
    for i in range(state.awake_joint_count):
        joint = state.joints[state.awake_joints[i]]
        joints.open_lanes[FORMS * _batch(state, joint.bodies[0], joint.bodies[1], joint.color) + joint.form] += 1
    _size_batches(state, contacts, CONTACTS)
    _size_batches(state, joints, JOINTS)
    state.manifold_count, state.point_count = manifolds, points


@inline
def _pack(layout: BlockLayout, batch: int, form: int, index: int, rows: int, slot_a: int, slot_b: int) -> int:
    """Returns the lane. Blocks open in order of the bodies, so a worker's share of each color has much the same."""
    kind = FORMS * batch + form % FORMS
    place = layout.open_lanes[kind]
    if place % WIDTH == 0 or batch % COLORS == OVERFLOW:
        place = WIDTH * layout.next_blocks[batch]
        layout.next_blocks[batch] += 1
        indices = layout.indices[place // WIDTH]
        indices.form = form
        for lane in range(WIDTH):
            indices.constraint[lane] = indices.first_row[lane] = indices.a[lane] = indices.b[lane] = 0
    indices, lane = layout.indices[place // WIDTH], place % WIDTH
    indices.constraint[lane], indices.first_row[lane] = index, rows * index
    indices.a[lane], indices.b[lane] = slot_a, slot_b
    layout.open_lanes[kind] = place + 1
    return place


@kernel
def pack_constraints(state: State) -> None:
    """Give each manifold and joint a lane, in the blocks that `count_blocks` sized."""
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        a, b, index = entry.body_a, entry.body_b, entry.manifold
        while index != NONE:
            node, slot_a, slot_b = state.manifold_nodes[index], state.body_nodes[a].slot, state.body_nodes[b].slot
            batch = _batch(state, a, b, node.color)
            node.lane = _pack(state.contact_layout, batch, node.points, index, MAX_POINTS, slot_a, slot_b)
            index = node.next
    for i in range(state.awake_joint_count):
        joint = state.joints[state.awake_joints[i]]
        a, b = joint.bodies[0], joint.bodies[1]
        slot_a = 0 if joint.grounded[0] else state.body_nodes[a].slot
        slot_b = 0 if joint.grounded[1] else state.body_nodes[b].slot
        batch = _batch(state, a, b, joint.color)
        joint.lane = _pack(state.joint_layout, batch, joint.form, state.awake_joints[i], AXES, slot_a, slot_b)
    place_blocks(state)
