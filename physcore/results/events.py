"""What happened, as arrays."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from ..common.arrays import Rows, frozen

CONTACT = {"body_a": "a", "body_b": "b", "point": "point", "normal": "normal", "impulse": "impulse", "speed": "speed"}
# For each array of Events: the engine's kind, and which of its fields gives each column.
COLUMNS = {
    "contact_begin": (state.CONTACT_BEGIN, CONTACT),
    "contact_end": (state.CONTACT_END, CONTACT),
    "area_enter": (state.AREA_ENTER, {"area": "a", "body": "b"}),
    "area_exit": (state.AREA_EXIT, {"area": "a", "body": "b"}),
    "joint_break": (state.JOINT_BREAK, {"joint": "a", "force": "point", "torque": "normal"}),
    "bond_break": (state.BOND_BREAK, {"body_a": "a", "body_b": "b", "point": "point", "normal": "normal"}),
    "sleep": (state.SLEEP, {"body": "a"}),
    "wake": (state.WAKE, {"body": "a"}),
}
BODY_FIELDS = {  # the kinds in which each field is a body
    "a": (state.CONTACT_BEGIN, state.CONTACT_END, state.BOND_BREAK, state.SLEEP, state.WAKE),
    "b": (state.CONTACT_BEGIN, state.CONTACT_END, state.BOND_BREAK, state.AREA_ENTER, state.AREA_EXIT),
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Events:
    """Structured arrays, sorted by `time` (the end of the step) and then by their indices."""

    contact_begin: Rows
    """body_a < body_b, point, normal (from a to b), impulse (N·s, in that step), speed (of approach)."""
    contact_end: Rows
    """The same columns: where they last touched, no impulse, and the speed at which they are parting."""
    area_enter: Rows
    """area, body."""
    area_exit: Rows
    """area, body."""
    joint_break: Rows
    """joint, and the force and torque that broke it."""
    bond_break: Rows
    """body_a < body_b, and the point and normal of the glue between them."""
    sleep: Rows
    """body."""
    wake: Rows
    """body."""

    def __repr__(self) -> str:
        counts = [f"{len(rows)} {field.name}" for field in fields(self) if len(rows := getattr(self, field.name))]
        return f"<Events: {', '.join(counts) or 'none'}>"


def step_events(tables: Tables) -> tuple[float, Rows]:
    """With serial numbers in place of the bodies' rows."""
    events = tables["events"][: tables.head["event_count"]["value"]].copy()
    serials, count = tables["serials"], tables.head["body_count"]
    if count and serials[count - 1] >= count:
        for field, kinds in BODY_FIELDS.items():
            is_body = np.isin(events["kind"], kinds)
            events[field][is_body] = serials[events[field][is_body]]
    return float(tables.head["time"]), events


def _column_type(stored: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype((np.float64 if stored.base.kind == "f" else np.int64, stored.shape))


def sort_events(steps: list[tuple[float, Rows]]) -> Events:
    rows = np.concatenate([np.zeros(0, state.Event.dtype), *(rows for _, rows in steps)])
    times = np.repeat([time for time, _ in steps], [len(rows) for _, rows in steps]) if steps else np.zeros(0)
    order = np.lexsort((rows["b"], rows["a"], times))
    arrays = {}
    for name, (kind, columns) in COLUMNS.items():
        chosen = order[rows["kind"][order] == kind]
        types = [(column, _column_type(rows.dtype[field])) for column, field in columns.items()]
        array = np.empty(len(chosen), [("time", "f8"), *types])
        array["time"] = times[chosen]
        for column, field in columns.items():
            array[column] = rows[field][chosen]
        arrays[name] = frozen(array)
    return Events(**arrays)
