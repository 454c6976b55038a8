"""Substep groups. The CPU has one for each level. Those of a GPU follow, so its slots and its blocks lie together."""

from __future__ import annotations

from ..runtime.decorators import inline
from ..state import SUBSTEP_LEVELS, BodyNode, State


@inline
def group_count(state: State) -> int:
    return SUBSTEP_LEVELS + state.gpu.groups


@inline
def group_for(state: State, node: BodyNode) -> int:
    return node.substep_level + state.gpu.groups * node.is_on_gpu


@inline
def slot_count(state: State) -> int:
    return state.substep_groups[group_count(state) - 1].end_slot
