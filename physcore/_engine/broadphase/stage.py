"""The broad phase's part of a step."""

from __future__ import annotations

from ..driving import ask, run
from ..graph.pairs import admit_arrivals
from ..runtime.decorators import callback, inline
from ..runtime.tables import Tables
from ..state import GRID, SWEEP, State, capacity
from .aabbs import update_aabbs
from .grid import build_grid, search_grid
from .search import search_trees
from .sweep_and_prune import search_sweep, sort_for_sweep
from .update import update_trees


@inline
def _search(state: State) -> None:
    """Three ways to find the new pairs of the colliders that moved. All find the same ones."""
    if state.tuning.broad_phase == GRID:
        run(state, search_grid, 0, ask(state, build_grid), 32)
    elif state.tuning.broad_phase == SWEEP:
        run(state, search_sweep, 0, ask(state, sort_for_sweep), 32)
    else:
        run(state, search_trees, 0, state.moved_count, 32)


@inline
def find_pairs(state: State, begin: int, end: int) -> None:
    """Update the AABBs of that part of the awake list, and make the pairs of those that moved active."""
    run(state, update_aabbs, begin, end, 64)
    update_trees(state, begin)  # impacts need them in any case
    woken = state.arrival_count.value
    while state.moved_count:
        _search(state)
        if state.arrival_count.value <= len(state.arrival_keys):
            break
        ask(state, capacity.for_arrivals, state.arrival_count.value)
        state.arrival_count.value = woken
    admit(state, woken)


@callback
def _sort_arrivals(tables: Tables, woken: int) -> None:
    count = int(tables.head["arrival_count"]["value"])
    capacity.for_pairs(tables, count - woken)
    tables["arrival_order"][:count] = tables["arrival_keys"][:count].argsort()


@inline
def admit(state: State, woken: int) -> None:
    """Put the arrivals on the active list. The first `woken` of them are pairs already."""
    if state.arrival_count.value:
        ask(state, _sort_arrivals, woken)
    if state.arrival_count.value or state.moved_count:
        admit_arrivals(state)
