"""Continuous collision detection's part of a step."""

from __future__ import annotations

from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..state import capacity
from .queue import fit_strays, queue_hits, take_hits
from .search import search_strays


def resolve_impacts(tables: Tables, pool: Pool) -> None:
    """Sweep each body that has left its predicted path, and resolve the hits in order of time of impact."""
    state, count = tables.address, tables.head["stray_count"]
    fit_strays(state, True)
    pool.run(search_strays, tables, 0, int(count["value"]), 4)
    queue_hits(state)
    while take_hits(state, len(tables["events"])):
        capacity.for_events(tables, len(tables["events"]))
    fit_strays(state, False)
    capacity.for_events(tables)
