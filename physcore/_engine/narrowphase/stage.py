"""The narrow phase's part of a step."""

from __future__ import annotations

from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..state import capacity
from .collide import collide
from .ghosts import disable_ghosts


def update_manifolds(tables: Tables, pool: Pool) -> None:
    """Of every active pair. If the pool of manifolds runs dry, it grows and the rest are done."""
    count = int(tables.head["active_count"])
    while True:
        pool.run(collide, tables, 0, count, 32)
        if tables.head["free_manifold_count"]["value"] >= 0:
            return
        capacity.for_manifolds(tables)


def remove_ghosts(tables: Tables, pool: Pool) -> None:
    pool.run(disable_ghosts, tables, 0, int(tables.head["touch_count"]), 256)
    tables.head["any_ghost"] = False
