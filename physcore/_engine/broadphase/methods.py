"""Three ways to find the new pairs of the colliders that moved. All find the same ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..runtime.decorators import kernel
from ..runtime.tables import Tables
from ..state import GRID, SWEEP, TREES
from .grid import build_grid, search_grid
from .search import search_trees
from .sweep_and_prune import search_sweep, sort_for_sweep


class Method(NamedTuple):
    prepare: Callable[[Tables], int]  # returns the length of the range to search
    search: kernel  # a job that announces pairs


METHODS = {
    TREES: Method(lambda tables: int(tables.head["moved_count"]), search_trees),  # impacts need them kept in any case
    GRID: Method(build_grid, search_grid),
    SWEEP: Method(sort_for_sweep, search_sweep),
}
