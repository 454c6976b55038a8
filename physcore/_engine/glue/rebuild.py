"""Finding the chunks of a world that was loaded from a snapshot, which holds only the bonds."""

from __future__ import annotations

from math import inf

from ..runtime.tables import Tables
from ..state import PLACED
from .regroup import rebuild_chunks


def find_missing_chunks(tables: Tables) -> None:
    """Unless the pending edits are about to. No bond may break here, so any gap in one is allowed meanwhile."""
    head = tables.head
    if head["chunk_count"] or not head["bond_count"]:
        return
    edited, is_stale, slop = tables["edited"][: head["edited_count"]], head["chunks_stale"], head["tuning"]["slop"]
    is_placed = tables["pieces"]["is_listed"][edited] & (tables["bodies"]["edits"][edited] & PLACED != 0)
    if not (is_placed.any() or (is_stale and len(edited))):
        head["chunks_stale"], head["tuning"]["slop"] = True, inf
        rebuild_chunks(tables.address)
        head["chunks_stale"], head["tuning"]["slop"] = is_stale, slop
