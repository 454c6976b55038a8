"""Undoing what preparing a step has changed, so that solving it again alters only the islands with a break."""

from __future__ import annotations

from collections.abc import Callable

from ..runtime.tables import Tables

SAVED_FIELDS = (
    *(("body_nodes", name) for name in ("held_error_ratio", "mean_error_ratio", "substep_level", "placed_until")),
    ("bodies", "linear_velocity"),
)


def save_for_rollback(tables: Tables) -> Callable[[], None]:
    """Copy those fields of the awake bodies, and return a function that restores them."""
    awake = tables["awake"][: tables.head["awake_count"]].copy()
    saved = [tables[table][field][awake] for table, field in SAVED_FIELDS]

    def roll_back() -> None:
        for (table, field), values in zip(SAVED_FIELDS, saved, strict=True):
            tables[table][field][awake] = values
        tables.head["any_fast"] = True  # the bodies' times of impact must be found again

    return roll_back
