"""The broad phase's part of a step."""

from __future__ import annotations

from ..graph.pairs import admit_arrivals
from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..state import capacity
from .aabbs import update_aabbs
from .methods import METHODS
from .update import update_trees


def find_pairs(tables: Tables, pool: Pool, begin: int, end: int) -> None:
    """Update the AABBs of that part of the awake list, and make the pairs of those that moved active."""
    head, arrivals = tables.head, tables.head["arrival_count"]
    pool.run(update_aabbs, tables, begin, end, 64)
    update_trees(tables.address, begin)
    moved, woken = int(head["moved_count"]), int(arrivals["value"])
    prepare, search = METHODS[head["tuning"]["broad_phase"]]
    searches = prepare(tables) if moved else 0
    pool.run(search, tables, 0, searches, 32)
    count = int(arrivals["value"])
    if count > len(tables["arrival_keys"]):
        capacity.for_arrivals(tables, count)
        arrivals["value"] = woken
        pool.run(search, tables, 0, searches, 32)
    admit(tables, woken)


def admit(tables: Tables, woken: int) -> None:
    """Put the arrivals on the active list. The first `woken` of them are pairs already."""
    count = int(tables.head["arrival_count"]["value"])
    if count:
        capacity.for_pairs(tables, count - woken)
        tables["arrival_order"][:count] = tables["arrival_keys"][:count].argsort()
    if count or tables.head["moved_count"]:
        admit_arrivals(tables.address)
