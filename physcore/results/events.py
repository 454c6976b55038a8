"""What happened, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from .._engine.state import soft_events
from ..common.arrays import Rows, frozen
from ..soft import SoftBody
from ..storage.storage import Storage

CONTACT = {"body_a": "a", "body_b": "b", "point": "point", "normal": "normal", "impulse": "impulse", "speed": "speed"}
SOFT_CONTACT = {"soft_body": "a", "body": "b", "point": "point", "normal": "normal", "speed": "speed"}
SOFT_PAIR = {"soft_body_a": "a", "soft_body_b": "b", "point": "point", "normal": "normal", "speed": "speed"}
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
    "soft_contact_begin": (soft_events.SOFT_CONTACT_BEGIN, SOFT_CONTACT | {"impulse": "impulse"}),
    "soft_contact_end": (soft_events.SOFT_CONTACT_END, SOFT_CONTACT),
    "soft_pair_begin": (soft_events.SOFT_PAIR_BEGIN, SOFT_PAIR),
    "soft_pair_end": (soft_events.SOFT_PAIR_END, SOFT_PAIR),
    "tear": (soft_events.TEAR, {"soft_body": "a", "triangle": "b", "point": "point"}),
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
    soft_contact_begin: Rows
    """soft_body, body, point, normal (from the soft body to the rigid one), speed (of approach), impulse."""
    soft_contact_end: Rows
    """The same columns: where they last touched, and the speed at which they are parting."""
    soft_pair_begin: Rows
    """soft_body_a < soft_body_b, point, normal (from a to b), speed (of approach)."""
    soft_pair_end: Rows
    """The same columns, as in `soft_contact_end`."""
    tear: Rows
    """soft_body, the triangle that tore away, and its middle as point."""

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


def soft_step_events(storage: Storage, soft_bodies: Sequence[SoftBody]) -> list[tuple[float, Rows]]:
    """Those of soft bodies, in the same form, or an empty list."""
    time = float(storage.tables.head["time"])
    tears = (_tears(soft, time) for soft in soft_bodies if time in soft._tear_times)
    return [(time, rows) for rows in (storage.soft_events.rows, *tears) if len(rows)]


def _tears(soft: SoftBody, time: float) -> Rows:
    triangles = np.flatnonzero(soft.tear_times == time)
    events = np.zeros(len(triangles), state.Event.dtype)
    events["kind"], events["a"], events["b"] = soft_events.TEAR, soft.index, triangles
    events["point"] = soft.vertices[soft.triangles[triangles]].sum(axis=1) / 3
    return events


def _column_type(stored: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype((np.float64 if stored.base.kind == "f" else np.int64, stored.shape))


NO_ROWS = {
    name: frozen(
        np.zeros(0, [("time", "f8"), *((key, _column_type(state.Event.dtype[columns[key]])) for key in columns)])
    )
    for name, (_, columns) in COLUMNS.items()
}


def sort_events(steps: list[tuple[float, Rows]]) -> Events:
    rows = np.concatenate([np.zeros(0, state.Event.dtype), *(rows for _, rows in steps)])
    times = np.repeat([time for time, _ in steps], [len(rows) for _, rows in steps]) if steps else np.zeros(0)
    order = np.lexsort((rows["b"], rows["a"], times))
    arrays, kinds = dict(NO_ROWS), rows["kind"][order]
    for name, (kind, columns) in COLUMNS.items():
        if len(chosen := order[kinds == kind]):
            array = np.empty(len(chosen), NO_ROWS[name].dtype)
            array["time"] = times[chosen]
            for column, field in columns.items():
                array[column] = rows[field][chosen]
            arrays[name] = frozen(array)
    return Events(**arrays)
