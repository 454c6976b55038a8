"""The solver's part of a step."""

from __future__ import annotations

from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..state import capacity
from .jams import bound_jams
from .layout import count_blocks, pack_constraints
from .schedule import solve, store_results


def pack_blocks(tables: Tables) -> None:
    """Constraints of one color and form go eight to a block. The packing lasts until the graph changes."""
    if tables.head["layout_stale"]:
        count_blocks(tables.address)
        capacity.for_block_indices(tables)
        pack_constraints(tables.address)
        capacity.for_blocks(tables)


def solve_islands(tables: Tables, pool: Pool) -> None:
    """The result stays in the solver's own tables until `store`."""
    bound_jams(tables.address)
    solve(tables.address, pool.board.address, tables.address)


def store(tables: Tables, pool: Pool) -> None:
    store_results(tables.address, pool.board.address, tables.address)
