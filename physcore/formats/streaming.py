"""Recording straight to disk, with checkpoints.

A run works in the folder NAME.partial, where each of the recording's arrays grows in a file of its own. A checkpoint
holds the world and says how many rows of each are good. The recording appears, whole, when the run ends.
"""

from __future__ import annotations

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from .. import checks
from ..arrays import Rows
from ..errors import FileAccessError, InvalidFileError, InvalidValueError, MissingFileError
from ..events import sort_events
from ..recording import Recording
from ..simulation import Cancel, Frame, Plan, Progress, Take, check_callbacks
from ..snapshot import overwrite
from ..units import quantity
from ..world import World
from . import archives, checkpoints, drafts, exporting, files, npy, recordings, scenes
from .files import PathLike, checked_path
from .recordings import EVENT_TYPES, MOTION

CHECKPOINT, LOCK = "checkpoint", "lock"


def stream(
    world: World, plan: Plan, progress: Progress, cancel: Cancel, path: PathLike, interval: float, may_resume: bool
) -> Recording:
    spool = Spool(checked_path(path), checks.CEILING.number(interval, "simulate", "checkpoint_interval"))
    check_callbacks(progress, cancel)
    identity = scenes.fingerprint(world, plan, world._storage.tables.head["step"])
    with spool.claimed():
        if not (may_resume and spool.checkpoint.exists()):
            return spool.run(Take(world, plan), identity, None, progress, cancel)
        saved = spool.saved()
        if saved.identity != identity:
            raise InvalidValueError(
                f"{spool.folder} holds an unfinished run of another world, or from another start, or with other "
                "arguments; finish it with pc.resume, write to another path, or drop it with resume=False (--restart)"
            )
        overwrite(world, saved.take.world)
        return spool.run(saved.take.moved_to(world), identity, saved.rows, progress, cancel)


def resume(
    path: PathLike, *, progress: Progress = False, cancel: Cancel = None, checkpoint_interval: float = 30.0
) -> Recording:
    """Finish the run that was killed while `World.simulate` streamed it to `path`."""
    target = checked_path(str(checked_path(path)).removesuffix(files.PARTIAL))
    spool = Spool(target, checks.CEILING.number(checkpoint_interval, "resume", "checkpoint_interval"))
    check_callbacks(progress, cancel)
    if not spool.checkpoint.exists():
        raise MissingFileError(f"there is no unfinished run in {spool.folder}; start one with simulate(path=...)")
    with spool.claimed():
        saved = spool.saved()
        return spool.run(saved.take, saved.identity, saved.rows, progress, cancel)


def is_unfinished(path: Path) -> bool:
    return Spool(path, 0).checkpoint.exists()


class Spool:
    def __init__(self, path: Path, interval: float) -> None:
        if exporting.is_export(path):
            raise InvalidValueError(f"cannot stream to {path}; stream to a .recording, and then save that as this")
        files.require_writable(path)
        self._path, self._interval = path, interval
        self.folder = path.with_name(path.name + files.PARTIAL)
        self.checkpoint = self.folder / CHECKPOINT

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The lock ends with its process, however that does."""
        from filelock import FileLock, Timeout

        with files.access(self.folder, "write"):
            self.folder.mkdir(exist_ok=True)
            try:
                lock = FileLock(self.folder / LOCK).acquire(timeout=0)
            except Timeout:
                raise FileAccessError(f"another run is writing {self._path}; wait, or choose another path") from None
        try:
            with lock:
                try:
                    yield
                finally:
                    self._tidy()
        finally:
            with suppress(OSError):
                if not self.checkpoint.exists():
                    (self.folder / LOCK).unlink(missing_ok=True)
                    self.folder.rmdir()

    def saved(self) -> checkpoints.Checkpoint:
        saved = checkpoints.load(self.checkpoint)
        for name in set(recordings.LATER) - saved.rows.keys():
            saved.rows[name] = saved.rows["positions"] if name in MOTION else 0
            with files.access(self.folder, "write"):
                (self.folder / name).touch()
        for name, row_type in recordings.row_types(saved.take.cast).items():
            part = self.folder / name
            if not part.is_file() or part.stat().st_size < saved.rows[name] * row_type.itemsize:
                raise InvalidFileError(f"{part} is missing or cut short; delete {self.folder} to start again")
        return saved

    def run(
        self, take: Take, identity: str, kept: dict[str, int] | None, progress: Progress, cancel: Cancel
    ) -> Recording:
        row_types = recordings.row_types(take.cast)
        rows = dict(kept or dict.fromkeys(row_types, 0))
        self._require_room(take)
        with ExitStack() as cleanup:
            with files.access(self.folder, "write"):
                if kept is None:
                    self.checkpoint.unlink(missing_ok=True)
                parts = {
                    name: cleanup.enter_context((self.folder / name).open("r+b" if kept else "w+b")) for name in rows
                }
                for name, part in parts.items():
                    part.seek(rows[name] * row_types[name].itemsize)

            def append(frame: Frame, is_checkpoint: bool) -> None:
                with files.access(self.folder, "write"):
                    for name, array in _arrays(frame).items():
                        parts[name].write(npy.bytes_of(array))
                        rows[name] += len(array)
                    if is_checkpoint:
                        for part in parts.values():
                            files.sync(part)
                        checkpoints.save(checkpoints.Checkpoint(take, identity, rows), self.checkpoint)

            if kept is None:
                append(take.last, is_checkpoint=True)
            due = time.monotonic() + self._interval
            for frame in cleanup.enter_context(closing(take.play(progress, cancel))):
                append(frame, is_due := time.monotonic() >= due)
                if is_due:
                    due = time.monotonic() + self._interval
            with drafts.Drafts(self.folder) as final, archives.writing(self._path, False, final) as archive:
                recordings.write_manifest(archive, take.facts())
                for name, part in parts.items():
                    part.truncate()
                    part.seek(0)
                    with archive.begin(name, (rows[name], *row_types[name].shape), row_types[name].base) as member:
                        shutil.copyfileobj(part, member, npy.CHUNK)
        self.checkpoint.unlink()
        return recordings.load(self._path)

    def _require_room(self, take: Take) -> None:
        """The poses are on disk twice for a moment. A run that ends at rest may need any share of that."""
        frame = sum(recordings.row_types(take.cast)[name].itemsize for name in MOTION)
        needed = (2 * (take.plan.frames + 1) - take.done) * frame
        if not take.plan.until_rest and needed > (free := shutil.disk_usage(self._path.parent).free):
            raise FileAccessError(
                f"writing {self._path} needs {quantity(needed, 'B')}, and {quantity(free, 'B')} are free; "
                "record fewer frames, or choose another disk"
            )

    def _tidy(self) -> None:
        """Of drafts, and of the arrays unless there is a checkpoint to go on from."""
        arrays = () if self.checkpoint.exists() else (*MOTION, *EVENT_TYPES)
        with suppress(OSError):
            for path in (*self.folder.glob(f"{drafts.PREFIX}*"), *(self.folder / name for name in arrays)):
                path.unlink(missing_ok=True)


def _arrays(frame: Frame) -> dict[str, Rows]:
    events = vars(sort_events(frame.events)) if frame.events else {}
    return {name: getattr(frame, name)[None] for name in MOTION} | events
