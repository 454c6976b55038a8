"""The solver's part of a step."""

from __future__ import annotations

from ..driving import ask
from ..runtime.decorators import inline, kernel
from ..state import State, capacity
from .contacts.blocks import needed_rows
from .jams import bound_jams
from .layout import count_blocks, pack_constraints
from .schedule import solve, store_results


@inline
def pack_blocks(state: State) -> None:
    """Constraints of one color and form go eight to a block. The packing lasts until the graph changes."""
    if not state.layout_stale:
        return
    count_blocks(state)
    contacts, joints = state.contact_layout, state.joint_layout
    if len(contacts.indices) <= contacts.block_count or len(joints.indices) <= joints.block_count:
        ask(state, capacity.for_block_indices)
    pack_constraints(state)
    if len(state.blocks) < needed_rows(state) or len(state.joint_blocks) < joints.block_count:
        ask(state, capacity.for_blocks, needed_rows(state))
    state.layout_stale = False


@kernel
def solve_islands(state: State) -> None:
    """Those of the CPU. The result stays in the solver's own tables until `store`."""
    bound_jams(state)
    solve(state, state.stages.board, state, 0)


@inline
def store(state: State) -> None:
    store_results(state, state.stages.board, state)
