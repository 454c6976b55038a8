"""Choosing the substeps, as Python runs it."""

from __future__ import annotations

from ..runtime.pool import Pool
from ..runtime.tables import Tables
from .choose import choose_substeps


def choose_levels(tables: Tables, pool: Pool) -> None:
    """Each thread scans all that is awake for its own islands, so there is one part for each thread."""
    head, awake = tables.head, int(tables.head["awake_count"])
    head["starved_count"]["value"] = 0
    parts = pool.threads if 2 * head["largest_island"] <= awake else 1
    pool.run(choose_substeps, tables, 0, awake, max(awake // parts, 1))
