"""Taking back what laying a step out has changed, so that solving it again alters only what a break does."""

from __future__ import annotations

from collections.abc import Callable

from ..runtime.tables import Tables

FIELDS = (
    *(("body_nodes", name) for name in ("held", "typical", "substep_level", "placed_until")),
    ("bodies", "linear_velocity"),
)


def bookmark(tables: Tables) -> Callable[[], None]:
    awake = tables["awake"][: tables.head["awake_count"]].copy()
    saved = [tables[table][field][awake] for table, field in FIELDS]

    def go_back() -> None:
        for (table, field), values in zip(FIELDS, saved, strict=True):
            tables[table][field][awake] = values
        tables.head["any_fast"] = True  # its bodies' first hits are about to be forgotten

    return go_back
