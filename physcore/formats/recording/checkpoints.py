"""A recording in progress on disk: a snapshot, and what the run has seen so far."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...world.simulation import Frame, Plan, RecordingRun
from ..common import archives
from ..common.documents import plain
from ..snapshot import cache, snapshots
from . import recordings

VERSION = 1


class Checkpoint(NamedTuple):
    take: RecordingRun
    identity: str  # of the run
    rows: dict[str, int]  # that each of the recording's arrays has
    checksums: dict[str, int]  # CRC-32 of those rows; older files have none


def save(checkpoint: Checkpoint, path: Path) -> None:
    take, monitor = checkpoint.take, checkpoint.take.monitor
    with archives.writing(path, compress=True) as archive:
        archive.add("last_rotations", take.last.rotations)
        for place, (_, events) in enumerate(monitor._breaks):
            archive.add(f"breaks/{place}", events)
        contents = {
            "snapshot": snapshots.write(archive, take.world),
            "identity": checkpoint.identity,
            "rows": checkpoint.rows,
            "checksums": checkpoint.checksums,
            "plan": plain(take.plan._asdict(), archive.keep),
            "cast": recordings.describe_cast(archive, take.cast),
            "start_time": take.start_time,
            "done": take.done,
            "survey": cache.write(archive, monitor._survey, "survey"),
            "steps": monitor._steps,
            "seconds": dict(monitor._seconds),
            "break_times": [time for time, _ in monitor._breaks],
        }
        archive.manifest("checkpoint", VERSION, snapshots.sealed(contents))


def load(path: Path) -> Checkpoint:
    with archives.reading(path) as archive:
        contents = snapshots.unsealed(archive.manifest({"checkpoint": VERSION}))
        facts, plan = contents.data, contents.table("plan")
        world, is_exact = snapshots.read(archive, contents.table("snapshot"))
        take = RecordingRun(world, Plan.of(world, **plan.data | {"fps": plan.value("fps")}))
        take.cast, take.start_time = recordings.read_cast(contents.table("cast")), facts["start_time"]
        take.done, take.last = facts["done"], Frame(np.zeros(0), archive.array("last_rotations"), np.zeros(0), [])
        monitor = take.monitor
        monitor._steps, monitor._seconds = facts["steps"], Counter(facts["seconds"])
        if is_exact:
            cache.read(archive, contents.table("survey"), monitor._survey, "survey")
            monitor._breaks = [(time, archive.array(f"breaks/{i}")) for i, time in enumerate(facts["break_times"])]
        return Checkpoint(take, facts["identity"], facts["rows"], facts.get("checksums", {}))
