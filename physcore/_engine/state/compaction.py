"""Dropping the rows of removed bodies. The others keep their order, on which results depend, so no bit changes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime.tables import Tables
from . import NONE
from .capacity import BODY_TABLES, for_bodies

LOW = 0xFFFFFFFF  # half of a key
Rows = NDArray[Any]


def drop_bodies(tables: Tables, is_kept: Rows) -> None:
    """Between steps. Joints, bonds and the like are not renumbered, so no row may go before one that they name."""
    for_bodies(tables)  # those that were added since the last step lack some rows
    head = tables.head
    has_part = is_kept[tables["colliders"]["body"][: head["collider_count"]]]
    body_rows, collider_rows = (np.maximum(np.cumsum(flags) - 1, 0) for flags in (is_kept, has_part))
    occupants = tables["occupants"][is_kept[tables["occupants"] >> 32]]
    tables.resize("occupants", len(occupants), keep=0)
    tables["occupants"][:] = body_rows[occupants >> 32] << 32 | occupants & LOW

    for name in ("bodies", "serials", *BODY_TABLES, "accelerations", "gearings", "pieces"):
        _compress(tables, name, is_kept)
    _compress(tables, "colliders", has_part)
    head["body_count"], head["collider_count"] = np.count_nonzero(is_kept), np.count_nonzero(has_part)
    tables["body_nodes"]["first_joint"][head["body_count"] :] = NONE

    bodies, nodes, active, pairs = (tables[name] for name in ("bodies", "body_nodes", "active", "pairs"))
    colliders = tables["colliders"][: head["collider_count"]]
    _renumber(body_rows, bodies["next_asleep"], nodes["island"], nodes["assembly"], colliders["body"], pairs["bodies"])
    _renumber(body_rows, active["body_a"], active["body_b"], tables["awake"], tables["edited"], tables["absorbers"])
    _renumber(collider_rows, bodies["first_collider"], pairs["colliders"])
    for keys in (active["key"], tables["arrival_keys"]):
        keys[:] = collider_rows.take(keys >> 32, mode="clip") << 32 | collider_rows.take(keys & LOW, mode="clip")
    keys = tables["soft.kept_pairs"]["key"]
    keys[:] = keys & ~LOW | collider_rows.take(keys & LOW, mode="clip")

    colliders["leaf"] = NONE  # the next step makes the BVHs anew
    for tree in (head["static_tree"], head["moving_tree"]):
        tree["node_count"] = tree["leaf_count"] = tree["wear"] = 0
    head["event_count"]["value"] = 0
    head["touches_stale"] = head["layout_stale"] = head["has_grown"] = True


def _compress(tables: Tables, name: str, is_kept: Rows) -> None:
    """Into a new array, since a monitor may still hold the old serial numbers."""
    rows = tables[name].view((np.void, tables[name].itemsize))
    kept = rows[: len(is_kept)][is_kept[: len(rows)]]
    tables.resize(name, len(rows), keep=0)
    tables[name].view(rows.dtype)[: len(kept)] = kept


def _renumber(new_rows: Rows, *columns: Rows) -> None:
    """Spare rows hold anything."""
    for column in columns:
        column[...] = np.where(column < 0, column, new_rows.take(column, mode="clip"))
