"""Continuous collision detection's part of a step."""

from __future__ import annotations

from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..state import capacity
from .queue import queue_hits, refit_ccd_bodies, resolve_hits
from .search import find_ccd_hits


def resolve_impacts(tables: Tables, pool: Pool) -> None:
    """Sweep each body that has left its predicted path, and resolve the hits in order of time of impact."""
    state, count = tables.address, tables.head["ccd_count"]
    refit_ccd_bodies(state, True)
    pool.run(find_ccd_hits, tables, 0, int(count["value"]), 4)
    queue_hits(state)
    while resolve_hits(state, len(tables["events"])):
        capacity.for_events(tables, len(tables["events"]))
    refit_ccd_bodies(state, False)
    capacity.for_events(tables)
