"""A recording in progress on disk: a snapshot, and what the run has seen so far."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...common import checks
from ...results.recorded_bodies import CONTACT_FORCES, JOINT_VALUES
from ...world.simulation import Frame, Plan, RecordingRun
from ..common import archives
from ..common.documents import Table, plain
from ..common.entries import Entry
from ..snapshot import columns, snapshots, v1
from ..snapshot.columns import Arrays, require
from . import monitors, recordings

VERSION = 2
MOST = 2**62  # rows or steps


class Checkpoint(NamedTuple):
    run: RecordingRun
    identity: str  # of the run
    rows: dict[str, int]  # that each of the recording's arrays has
    checksums: dict[str, int]  # CRC-32 of those rows; format 1 may have none


def describe_plan(plan: Plan) -> Table:
    """The order of these is part of a run's identity."""
    usual = {"frames": plan.frames, "fps": plan.fps, "events": plan.events, "until_rest": plan.until_rest}
    extras = {"series": plan.series, "is_controlled": plan.on_step is not None}
    return usual | {name: value for name, value in extras.items() if value}


def save(checkpoint: Checkpoint, path: Path) -> None:
    run, monitor = checkpoint.run, checkpoint.run.monitor
    with archives.writing(path, compress=True) as archive:
        archive.add("last_rotations", run.last.rotations)
        contents = {
            "snapshot": snapshots.write(archive, run.world),
            "identity": checkpoint.identity,
            "rows": checkpoint.rows,
            "checksums": checkpoint.checksums,
            "plan": plain(describe_plan(run.plan), archive.keep),
            "cast": recordings.describe_cast(archive, run.bodies),
            "start_time": run.start_time,
            "done": run.done,
            "monitor": columns.write(archive, "monitor", monitors.LAYOUTS, monitors.capture(monitor)),
            "steps": monitor._steps,
            "seconds": dict(monitor._seconds),
        }
        archive.manifest("checkpoint", VERSION, snapshots.sealed(contents))


def load(path: Path) -> Checkpoint:
    with archives.reading(path) as archive:
        root = archive.manifest({"checkpoint": VERSION})
        contents, version = snapshots.unsealed(root), root.get("version", int, 1)
        world, plan = snapshots.read(archive, contents.table("snapshot"), version), contents.table("plan")
        with contents.blamed(), snapshots.blamed(contents):
            switches = plan.get("events", bool), plan.get("until_rest", bool)
            run = RecordingRun(world, Plan.of(world, plan.get("frames", int), plan.value("fps"), *switches))
            _restore_progress(run, contents, archive)
            seen = _monitor_of_format_1(archive, contents) if version == 1 else None
            seen = seen or columns.read(archive, "monitor", contents.table("monitor"))
            monitors.restore(run.monitor, columns.checked(seen, monitors.LAYOUTS, {}))
            rows, checksums = _counts(contents.table("rows")), _counts(contents.table("checksums", {}))
            by_frame = *recordings.MOTION, *run.bodies.series
            require([rows.get(name) == run.done + 1 for name in by_frame], "its rows are not its frames")
        return Checkpoint(run, contents.get("identity", str), rows, checksums)


def _restore_progress(run: RecordingRun, contents: Entry, archive: archives.Reader) -> None:
    cast, rotations = recordings.read_cast(contents.table("cast")), archive.array("last_rotations")
    sizes = [[mesh.vertex_count for mesh in each.soft_meshes] for each in (cast, run.bodies)]
    is_among = len(cast.names) <= len(run.bodies.names) and sizes[0] == sizes[1][: len(sizes[0])]
    require(is_among, "it records bodies that its world lacks")
    require(rotations.shape == (len(cast.names), 4) and rotations.dtype == float, "its last rotations do not fit")
    run.bodies, run.last = cast, Frame(np.zeros(0), rotations, np.zeros(0), [])
    run.plan = run.plan._replace(series=tuple(cast.series))
    widths = {JOINT_VALUES: len(run.world.joints), CONTACT_FORCES: len(cast.names)}
    require([width <= widths[name] for name, width in cast.series.items()], "it records values that its world lacks")
    run.done = checks.whole(contents.get("done", int), "checkpoint", "done", 0, run.plan.frames)
    run.start_time = run.monitor._start = recordings.number(contents, "start_time")
    run.monitor._steps = checks.whole(contents.get("steps", int), "checkpoint", "steps", 0, MOST)
    run.monitor._seconds = Counter(recordings.read_seconds(contents))


def _monitor_of_format_1(archive: archives.Reader, contents: Entry) -> Arrays:
    tables, times = columns.verified(archive, "survey", contents.table("survey")), contents.get("break_times", list)
    breaks = [archive.array(f"breaks/{place}") for place in range(len(times))]
    with v1.blamed(contents):
        return snapshots.completed(v1.monitor_arrays(tables, times, breaks), monitors.LAYOUTS)


def _counts(entry: Entry) -> dict[str, int]:
    return {name: checks.whole(entry.get(name, int), "checkpoint", name, 0, MOST) for name in entry.data}
