"""A GPU's part of a step."""

from __future__ import annotations

from typing import Protocol
from weakref import WeakKeyDictionary

from ..driving import ask
from ..runtime.decorators import callback, inline
from ..runtime.tables import Tables
from ..solver.groups import slot_count
from ..state import SUBSTEP_LEVELS, State
from .islands import choose_gpu_islands


class Solver(Protocol):
    def solve(self, tables: Tables) -> None: ...

    def store(self, tables: Tables) -> None: ...


SOLVERS: WeakKeyDictionary[Tables, Solver] = WeakKeyDictionary()  # a callback is given only the tables


@callback
def _solve_on_gpu(tables: Tables) -> None:
    SOLVERS[tables].solve(tables)


@callback
def _store_from_gpu(tables: Tables) -> None:
    SOLVERS[tables].store(tables)


@inline
def _has_islands(state: State) -> bool:
    return state.gpu.min_island > 0 and slot_count(state) > state.substep_groups[SUBSTEP_LEVELS - 1].end_slot


@inline
def choose_islands(state: State) -> None:
    if state.gpu.min_island:
        choose_gpu_islands(state)


@inline
def solve(state: State) -> None:
    """After the CPU, whose soft bodies may have the blocks packed again."""
    if _has_islands(state):
        ask(state, _solve_on_gpu)


@inline
def store(state: State) -> None:
    if _has_islands(state):
        ask(state, _store_from_gpu)
