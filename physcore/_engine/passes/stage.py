"""The passes' part of a step."""

from __future__ import annotations

from math import inf

from ..broadphase.stage import admit
from ..driving import run
from ..graph.islands import list_touches
from ..graph.stage import build_islands
from ..runtime.decorators import inline
from ..solver.layout import count_blocks
from ..state import DYNAMIC, State
from .control import judge_pass
from .islands import measure_islands
from .overlap import find_pass_ends, measure_escapes, measure_pairs


@inline
def controls_error(state: State) -> bool:
    return state.tuning.max_overlap < inf or state.is_split


@inline
def reject_deep_overlaps(state: State) -> bool:
    """Measure the solver's result, and park the clusters that must take the pass again. Returns whether any must."""
    run(state, find_pass_ends, 0, state.awake_count, 128)
    run(state, measure_pairs, 0, state.active_count, 64)
    measure_islands(state)
    if state.any_escaped:
        run(state, measure_escapes, 0, state.awake_count, 32)
        state.any_escaped = False
    if not ((state.any_too_deep or state.is_split) and judge_pass(state)):
        return False
    list_touches(state)
    return True


@inline
def restore_graph(state: State) -> None:
    """After `unpark_all`, make it that of all that is awake, for sleep, statistics and monitors."""
    admit(state, state.arrival_count.value)
    build_islands(state)
    count_blocks(state)
    starved = 0
    for i in range(state.awake_count):
        index = state.awake[i]
        is_root = state.body_nodes[index].island == index and state.body_nodes[index].role == DYNAMIC
        starved += is_root and state.island_stats[index].is_starved
    state.starved_count.value = starved
