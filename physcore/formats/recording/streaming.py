"""Recording straight to disk, with checkpoints.

A run works in the folder NAME.partial, where each of the recording's arrays grows in a file of its own. A checkpoint
holds the world, and how many rows of each are good with their checksum. The recording appears, whole, when the run
ends.
"""

from __future__ import annotations

import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from ...common import checks, files
from ...common.arrays import Floats, Rows
from ...common.errors import FileAccessError, InvalidValueError, MissingFileError
from ...common.files import PathLike, checked_path
from ...common.progress import Cancel, Progress, check_callbacks
from ...common.units import quantity
from ...results.events import sort_events
from ...results.recorded_bodies import SERIES
from ...results.recording import Recording
from ...world.devices import Device
from ...world.simulation import LATER, Frame, Plan, RecordingRun, expected_bodies, with_later
from ...world.snapshot import overwrite
from ...world.world import World
from ..common import archives, drafts, npy
from ..scene import scenes
from . import checkpoints, recordings, saving
from .checkpoints import Checkpoint
from .parts import Part
from .recordings import EVENT_TYPES, MOTION

CHECKPOINT, LOCK = "checkpoint", "lock"
LATER_TYPES = {"later": LATER, "later_counts": np.dtype(("i8", 2))}  # the second has a frame, and its rows in the first
Parts = dict[str, Part]


def stream(
    world: World, plan: Plan, progress: Progress, cancel: Cancel, path: PathLike, interval: float, may_resume: bool
) -> Recording:
    spool = Spool(checked_path(path), checks.CEILING.number(interval, "simulate", "checkpoint_interval"))
    identity = scenes.fingerprint(
        world, list(checkpoints.describe_plan(plan).values()), world._storage.tables.head["step"]
    )
    with spool.claimed():
        if not (may_resume and spool.checkpoint.exists()):
            run = RecordingRun(world, plan)
            return spool.finish(run, identity, spool.start(run, identity), progress, cancel)
        saved = checkpoints.load(spool.checkpoint)
        if saved.identity != identity:
            raise InvalidValueError(
                f"{spool.folder} holds an unfinished run of another world, or from another start, or with other "
                "arguments; finish it with pc.resume, write to another path, or drop it with resume=False (--restart)"
            )
        parts = spool.reopen(saved)
        overwrite(world, saved.run.world)
        return spool.finish(saved.run.moved_to(world), identity, parts, progress, cancel)


def resume(
    path: PathLike,
    *,
    progress: Progress = False,
    cancel: Cancel = None,
    checkpoint_interval: float = 30.0,
    device: Device | None = None,
) -> Recording:
    """Finish the run that was killed while `World.simulate` streamed it to `path`, on its own device unless told."""
    target = checked_path(str(checked_path(path)).removesuffix(files.PARTIAL))
    spool = Spool(target, checks.CEILING.number(checkpoint_interval, "resume", "checkpoint_interval"))
    check_callbacks(progress, cancel)
    if not is_unfinished(target):
        raise MissingFileError(f"there is no unfinished run in {spool.folder}; start one with simulate(path=...)")
    with spool.claimed():
        saved = checkpoints.load(spool.checkpoint)
        if device is not None:
            saved.run.world.device = device
        return spool.finish(saved.run, saved.identity, spool.reopen(saved), progress, cancel)


def is_unfinished(path: Path) -> bool:
    with files.access(path, "read"):
        return Spool(path, 0).checkpoint.exists()


class Spool:
    def __init__(self, path: Path, interval: float) -> None:
        if saving.is_export(path):
            raise InvalidValueError(f"cannot stream to {path}; stream to a .recording, and then save that as this")
        self._path, self._interval = path, interval
        self.folder = path.with_name(path.name + files.PARTIAL)
        files.require_writable(path)
        self.checkpoint = self.folder / CHECKPOINT
        self._open_parts = ExitStack()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The lock ends with its process, however that does."""
        from filelock import FileLock, Timeout

        with files.access(self.folder, "write"):
            self.folder.mkdir(exist_ok=True)
            if self._path.exists() and not self._path.stat().st_mode & stat.S_IROTH:
                with suppress(OSError):  # some disks have no modes
                    self.folder.chmod(stat.S_IRWXU)  # what it holds is as private as the recording
            try:
                lock = FileLock(self.folder / LOCK).acquire(timeout=0)
            except Timeout:
                raise FileAccessError(f"another run is writing {self._path}; wait, or choose another path") from None
        try:
            with lock:
                try:
                    with self._open_parts:
                        yield
                finally:
                    self._tidy()
        finally:
            with suppress(OSError):
                if not self.checkpoint.exists():
                    (self.folder / LOCK).unlink(missing_ok=True)
                    self.folder.rmdir()

    def start(self, run: RecordingRun, identity: str) -> Parts:
        self._require_room(run)
        with files.access(self._path, "write"):
            self.checkpoint.unlink(missing_ok=True)
        parts = self._open(Checkpoint(run, identity, {}, {}))
        self._append(parts, run)
        self._save(run, identity, parts)
        return parts

    def reopen(self, saved: Checkpoint) -> Parts:
        self._require_room(saved.run)
        return self._open(saved)

    def finish(self, run: RecordingRun, identity: str, parts: Parts, progress: Progress, cancel: Cancel) -> Recording:
        due = time.monotonic() + self._interval
        with closing(run.play(progress, cancel)) as frames:
            for _ in frames:
                self._append(parts, run)
                if time.monotonic() >= due:
                    self._save(run, identity, parts)
                    due = time.monotonic() + self._interval
        with drafts.Drafts(self.folder) as final, archives.writing(self._path, compress=False, drafts=final) as archive:
            recordings.write_manifest(archive, run.facts())
            count = len(run.world._storage.names)
            for name, part in parts.items():
                if name in LATER.fields and count > len(run.bodies.names):  # type: ignore[operator]
                    with archive.begin(name, (part.rows, count, *LATER[name].shape), np.dtype(float)) as member:
                        for row in _merged(name, parts, count):
                            member.write(npy.bytes_of(row))
                elif name not in LATER_TYPES:
                    part.copy_to(archive)
        with files.access(self.checkpoint, "delete"):
            self.checkpoint.unlink(missing_ok=True)
        return recordings.load(self._path)

    def _open(self, saved: Checkpoint) -> Parts:
        parts = {}
        with files.access(self._path, "write"):
            for name, row_type in (recordings.row_types(saved.run.bodies) | LATER_TYPES).items():
                part = Part(self.folder / name, row_type, saved.rows.get(name, 0), saved.checksums.get(name))
                parts[name] = self._open_parts.enter_context(closing(part))
        return parts

    def _append(self, parts: Parts, run: RecordingRun) -> None:
        with files.access(self._path, "write"):
            for name, array in _arrays(run.last, run.done).items():
                parts[name].append(array)

    def _save(self, run: RecordingRun, identity: str, parts: Parts) -> None:
        if run.plan.on_step:  # whose state no checkpoint could hold
            return
        with files.access(self._path, "write"):
            for part in parts.values():
                part.sync()
        rows = {name: part.rows for name, part in parts.items()}
        checksums = {name: part.checksum for name, part in parts.items()}
        checkpoints.save(Checkpoint(run, identity, rows, checksums), self.checkpoint)

    def _require_room(self, run: RecordingRun) -> None:
        """The poses are on disk twice for a moment. A run that ends at rest may need any share of that."""
        frame = sum(recordings.row_types(run.bodies)[name].itemsize for name in (*MOTION, *run.bodies.series))
        later = expected_bodies(run.world, run.plan) - len(run.bodies.names) if not run.done else 0
        needed = (2 * (run.plan.frames + 1) - run.done) * frame + (run.plan.frames + 1) * later * LATER.itemsize
        with files.access(self._path, "write"):
            free = shutil.disk_usage(self.folder).free
        if not run.plan.until_rest and needed > free:
            raise FileAccessError(
                f"writing {self._path} needs {quantity(needed, 'B')}, and {quantity(free, 'B')} are free; "
                "record fewer frames, or choose another disk"
            )

    def _tidy(self) -> None:
        """Of drafts, and of the arrays unless there is a checkpoint to go on from."""
        arrays = () if self.checkpoint.exists() else (*MOTION, *SERIES, *EVENT_TYPES, *LATER_TYPES)
        with suppress(OSError):
            for path in (*self.folder.glob(f"{drafts.PREFIX}*"), *(self.folder / name for name in arrays)):
                path.unlink(missing_ok=True)


def _arrays(frame: Frame, number: int) -> dict[str, Rows]:
    events = vars(sort_events(frame.events)) if frame.events else {}
    later = (
        {"later": frame.later, "later_counts": np.array([[number, len(frame.later)]], "i8")} if len(frame.later) else {}
    )
    by_frame = {name: getattr(frame, name) for name in MOTION} | dict(frame.series)
    return {name: row[None] for name, row in by_frame.items()} | events | later


def _merged(name: str, parts: Parts, count: int) -> Iterator[Floats]:
    frames, listed = parts[name].rows, parts["later_counts"]
    counts = dict(next(listed.runs([listed.rows])).tolist())
    later = parts["later"].runs(counts.get(frame, 0) for frame in range(frames))
    return with_later(name, (rows[0] for rows in parts[name].runs([1] * frames)), later, count)
