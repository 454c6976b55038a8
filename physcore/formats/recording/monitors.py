"""What a run's monitor has seen so far, as the named arrays of a checkpoint."""

from __future__ import annotations

import numpy as np

from ..._engine import state
from ..._engine.runtime.tables import Tables
from ..._engine.state.inspection import MonitorState
from ...world.monitor import Monitor
from ..snapshot.bodies import HEAD, require_known
from ..snapshot.columns import Arrays, Kind, Layout, gather, length, require, scatter
from ..snapshot.layouts import COUNT, EVENTS, FLAG, PLACE, STEP, VECTOR
from ..snapshot.serials import parts_by_serial
from ..snapshot.snapshots import counts_of

NUMBER, TIME, EXTENT = Kind("f", (), -1e300, 1e300), Kind("f", (), 0, 1e15), Kind("f", (3,), -np.inf, np.inf)
EXTREMES = ("deepest", "deepest_share", "widest", "widest_share", "gained")  # the engine's fields, in the file's order
LAYOUTS: dict[str, Layout] = {
    "monitor": {
        "known_parts": (COUNT, "head:known_colliders"),
        "any_conveyor": (FLAG, "head:any_conveyor"),
        "low": (EXTENT, "head:low"),
        "high": (EXTENT, "head:high"),
        "sharpest_gain": (NUMBER, "head:sharpest"),
        "energy_balance": (NUMBER, "head:balance"),
        "crest": (NUMBER, "head:crest"),
        "trough": (NUMBER, "head:trough"),
        "window_end": (TIME, "head:window_end"),
        "most_energy": (NUMBER, "head:most_energy"),
    },
    "extremes": {
        "value": (NUMBER._replace(low=0), "value"),
        "share": (NUMBER._replace(low=0), "share"),
        "time": (TIME, "time"),
        "bodies": (COUNT.of(2), "bodies"),
        "joint": (PLACE, "joint"),
    },
    "accounts": {
        "center": (VECTOR, "accounts:center"),
        "kinetic_energy": (NUMBER, "accounts:kinetic"),
        "seen": (STEP, "accounts:seen"),
        "edited": (STEP, "accounts:edited"),
        "driven": (STEP, "accounts:driven"),
        "anchored": (STEP, "accounts:anchored"),
        "known": (STEP, "accounts:known"),
        "worst_body": (COUNT, "accounts:worst_body"),
        "error_ratio": (NUMBER, "accounts:error_ratio"),
        "was_starved": (FLAG, "accounts:was_starved"),
        "starved_at": (TIME, "accounts:starved_at"),
        "starved_substeps": (COUNT, "accounts:starved_substeps"),
        "lacked_passes": (FLAG.optional(), "accounts:was_unmet"),
        "lacked_passes_at": (TIME.optional(), "accounts:unmet_at"),
        "crushed_steps": (STEP.optional(), "accounts:jam_steps"),
        "crushed": (STEP.optional(), "accounts:jam_step"),
        "jammed": (STEP.optional(), "accounts:jammed"),
        "was_jammed": (FLAG.optional(), "accounts:was_jammed"),
        "names_jam": (FLAG.optional(), "accounts:names_jam"),
        "jammed_at": (TIME.optional(), "accounts:jammed_at"),
        "jam_joint": (PLACE.optional(), "accounts:jam_joint"),
        "jam_body": (PLACE.optional(), "accounts:jam_body"),
        "has_fallen": (FLAG, "accounts:has_fallen"),
        "fell_at": (TIME, "accounts:fell_at"),
    },
    "shortfalls": {
        "time": (TIME, "shortfalls:time"),
        "substeps": (COUNT, "shortfalls:substeps"),
        "is_seen": (FLAG.optional(), "shortfalls:is_seen"),
        "seen_at": (TIME.optional(), "shortfalls:seen_at"),
        "crossed_edges": (COUNT.optional(), "shortfalls:crossings"),
        "crossed_with": (COUNT.optional(), "shortfalls:crossed_with"),
    },
    "breaks": {"time": (TIME, ""), **EVENTS},
}


def capture(monitor: Monitor) -> Arrays:
    times = np.array([time for time, rows in monitor._breaks for _ in range(len(rows))], float)
    seen, counts, breaks = monitor._state, counts_of(monitor._world), _event_table(len(times))
    breaks["events"][:] = np.concatenate([breaks["events"][:0], *(rows for _, rows in monitor._breaks)])
    accounts, by_serial, storage = monitor._accounts(), Tables(MonitorState), monitor._world._storage
    by_serial.resize("accounts", len(accounts))
    by_serial["accounts"][:] = accounts
    whole = gather(seen, LAYOUTS["monitor"], HEAD)
    whole["known_parts"] += parts_by_serial(storage).sum() - storage.tables.head["collider_count"]
    return {
        "monitor": whole,
        "extremes": {
            column: np.array([seen.head[name][field] for name in EXTREMES])
            for column, (_, field) in LAYOUTS["extremes"].items()
        },
        "accounts": gather(by_serial, LAYOUTS["accounts"], np.arange(counts["bodies"])),
        "shortfalls": gather(seen, LAYOUTS["shortfalls"], np.arange(counts["soft_bodies"])),
        "breaks": gather(breaks, EVENTS, np.arange(len(times))) | {"time": times},
    }


def restore(monitor: Monitor, arrays: Arrays) -> None:
    seen, counts, extremes = monitor._state, counts_of(monitor._world), arrays["extremes"]
    require(length(arrays["monitor"]) == 1 and length(extremes) == len(EXTREMES), "its monitor has the wrong length")
    scatter(seen, LAYOUTS["monitor"], HEAD, arrays["monitor"])
    for name in ("accounts", "shortfalls"):
        seen.resize(name, length(arrays[name]))
        scatter(seen, LAYOUTS[name], np.arange(length(arrays[name])), arrays[name])

    jams = {name: column[arrays["accounts"]["names_jam"]] for name, column in arrays["accounts"].items()}
    has_body = (jams["jam_body"] >= 0) & (jams["jam_body"] < counts["bodies"])
    is_named = np.where(jams["jam_joint"] < 0, has_body, jams["jam_joint"] < counts["joints"])
    require(is_named, "a jam is of something that is not there")
    require(
        arrays["shortfalls"]["crossed_with"] < counts["soft_bodies"],
        "a soft body is crossed with one that is not there",
    )
    is_of_joint = np.array([name.startswith("widest") for name in EXTREMES])
    has_joint = (extremes["joint"] >= 0) & (extremes["joint"] < counts["joints"])
    is_known = (extremes["bodies"] < counts["bodies"]).all(axis=1) & (has_joint | ~is_of_joint)
    require(is_known | (extremes["value"] + extremes["share"] == 0), "a finding is of something that is not there")
    for place, name in enumerate(EXTREMES):
        for column, (_, field) in LAYOUTS["extremes"].items():
            seen.head[name][field] = extremes[column][place]

    times, breaks = arrays["breaks"]["time"], _event_table(length(arrays["breaks"]))
    scatter(breaks, EVENTS, np.arange(len(times)), arrays["breaks"])
    require_known(breaks["events"], counts)
    firsts = np.flatnonzero(np.diff(times, prepend=-1))
    monitor._breaks = list(zip(times[firsts].tolist(), np.split(breaks["events"], firsts)[1:], strict=True))


def _event_table(count: int) -> Tables:
    tables = Tables(state.State)
    tables.resize("events", count)
    return tables
