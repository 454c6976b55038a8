"""A solve is a trial until it is stored. What preparing it has changed can be undone, for all bodies or for some."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.records import WIDTH
from ..solver.groups import slot_count
from ..state import NONE, BlockLayout, State


@inline
def save_start(state: State, index: int) -> None:
    body, node, start = state.bodies[index], state.body_nodes[index], state.pass_starts[index]
    start.center, start.rotation = body.center, body.rotation
    start.linear_velocity, start.angular_velocity = body.linear_velocity, body.angular_velocity
    start.is_fitted, start.new_levels = node.is_fitted, node.new_levels
    start.held_error_ratio, start.mean_error_ratio = node.held_error_ratio, node.mean_error_ratio
    start.placed_until, start.substep_level, start.lost_energy = node.placed_until, node.substep_level, node.lost_energy


@kernel
def begin_trial(state: State, begin: int, end: int, worker: int) -> None:
    """Save a range of the awake bodies, before their substeps are chosen."""
    for i in range(begin, end):
        if not state.body_nodes[state.awake[i]].is_rewound:
            save_start(state, state.awake[i])


@inline
def roll_back_body(state: State, index: int) -> None:
    node, start = state.body_nodes[index], state.pass_starts[index]
    node.is_fitted, node.new_levels = start.is_fitted, start.new_levels
    node.held_error_ratio, node.mean_error_ratio = start.held_error_ratio, start.mean_error_ratio
    node.placed_until, node.substep_level, node.lost_energy = start.placed_until, start.substep_level, start.lost_energy


@kernel
def roll_back(state: State) -> None:
    """Undo the trial for every body, so that solving it again gives the same bits wherever nothing has changed."""
    for i in range(state.awake_count):
        if not state.body_nodes[state.awake[i]].is_rewound:
            roll_back_body(state, state.awake[i])
    state.any_fast = True  # the times of impact must be found again


@inline
def _is_parked(state: State, slot: int) -> bool:
    return state.slot_bodies[slot] != NONE and state.body_nodes[state.slot_bodies[slot]].is_parked


@inline
def _empty_parked_lanes(state: State, layout: BlockLayout) -> None:
    for block in range(layout.block_count):
        indices = layout.indices[block]
        for lane in range(WIDTH):
            if _is_parked(state, indices.a[lane]) or _is_parked(state, indices.b[lane]):
                indices.constraint[lane] = indices.first_row[lane] = 0


@inline
def discard_parked(state: State) -> None:
    """Take the bodies that were parked after the solve out of its result, so that the rest can be stored."""
    _empty_parked_lanes(state, state.contact_layout)
    _empty_parked_lanes(state, state.joint_layout)
    for slot in range(slot_count(state)):
        if _is_parked(state, slot):
            state.slot_bodies[slot] = NONE
    state.layout_stale = True
