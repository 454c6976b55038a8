"""What the solver saw on each frame of a bake. It is a cache outside the .blend, and a bake makes it again.

A file holds packed frames, then the outlines, then an index in JSON, and last the offset of that index.
"""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

import physcore as pc

from . import packing

MAX_TRACE_BYTES = 512 * 2**20  # bytes in the frames of one trace
MAX_CACHE_BYTES = 2 * 2**30  # bytes; the traces that were used longest ago are removed first
DRAFT_EXPIRY = 7 * 86400  # s without a write, after which a draft is no running bake's
FOOTER_BYTES = 8  # bytes
KINEMATIC = 2  # among the kinds of an inspection
READ_ERRORS = (OSError, ValueError, KeyError, TypeError, EOFError)


class Names(NamedTuple):
    """Of the object behind each row of a world."""

    bodies: list[str]
    joints: list[str]
    areas: list[str]
    soft_bodies: list[str]
    cues: list[str]

    @classmethod
    def of(cls, world: pc.World) -> "Names":
        cues = *world.emitters, *world.triggers, *world.blasts
        groups: tuple = world.bodies, world.joints, world.areas, world.soft_bodies, cues
        return cls(*([thing.name or "" for thing in group] for group in groups))


def path_of(name: str) -> Path:
    """A name comes from a .blend, so it is never trusted as a path."""
    folder = os.environ.get("PHYSCORE_TRACE_DIR") or pc.cache_folder() / "traces"
    return Path(folder, f"{name if re.fullmatch('[0-9a-f]{32}', name) else 'none'}.trace")


def draft_of(path: Path) -> Path:
    return path.with_suffix(".draft")


def keep(path: Path) -> None:
    """Make a finished draft the trace, and remove old ones."""
    with suppress(OSError):
        draft_of(path).replace(path)
        used = 0
        for old in sorted(path.parent.glob("*.trace"), key=lambda file: -file.stat().st_mtime):
            used += old.stat().st_size
            if used > MAX_CACHE_BYTES and old != path:
                old.unlink()
        for old in path.parent.glob("*.draft"):
            if old.stat().st_mtime < time.time() - DRAFT_EXPIRY:
                old.unlink()


def discard_draft(path: Path) -> None:
    with suppress(OSError):
        draft_of(path).unlink()


def _is_still(inspection: pc.debug.Inspection) -> bool:
    may_move = inspection.statistics.awake_bodies or (inspection.bodies["kind"] == KINEMATIC).any()
    may_move = may_move or len(inspection.cues) or len(inspection.goals)
    return not may_move and inspection.time > 0 and bool(inspection.particles["is_sleeping"].all())


class TraceWriter:
    """`MAX_TRACE_BYTES` is spread evenly over the frames. One over its budget loses contacts, or is left out.

    A disk that is full or read-only costs the trace and not the bake: see `failure`.
    """

    def __init__(self, path: Path, frames: int) -> None:
        self.failure: OSError | None = None
        self._path, self._frame_budget, self._budget = draft_of(path), MAX_TRACE_BYTES // frames, 0
        self._offsets: list[int | None] = []
        self._end, self._was_still, self._count = 0, False, 0
        self._last: pc.debug.Inspection | None = None
        with self._guard():
            path.parent.mkdir(parents=True, exist_ok=True)

    def add(self, monitor: pc.Monitor) -> None:
        self._budget += self._frame_budget
        # The frame before one that may fit is inspected too, as that resets the monitor's hits and timings.
        if self._last and not self._was_still and self._budget + self._frame_budget < packing.base_size(self._last):
            self._offsets.append(None)
            return
        self._last = inspection = monitor.inspect()
        is_still, size = _is_still(inspection), packing.base_size(inspection)
        count, self._count = self._count, np.count_nonzero(inspection.bodies["kind"])
        if is_still and self._was_still and not len(inspection.areas) and count == self._count:
            self._offsets.append(self._offsets[-1])
        elif self._budget >= size + min(inspection.contacts.nbytes, size // 2):
            packed = packing.pack(inspection, self._budget)
            self._offsets.append(self._end)
            self._end, self._budget, self._was_still = self._end + len(packed), self._budget - len(packed), is_still
            with self._guard(), self._path.open("ab") as file:
                file.write(packed)
        else:
            self._offsets.append(None)
            self._was_still = False

    def finish(self, names: Names, frame_start: int, unit: float) -> None:
        assert self._last is not None
        index = {"layout": packing.layout(), "places": self._offsets, "outlines": self._end, "names": names}
        with self._guard(), self._path.open("ab") as file:
            packing.save_outlines(file, self._last.outlines)
            offset = file.tell()
            file.write(json.dumps(index | {"frame_start": frame_start, "unit": unit}).encode())
            file.write(offset.to_bytes(FOOTER_BYTES, "little"))
        if self.failure:
            discard_draft(self._path)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = self.failure or error


class Trace:
    """Raises one of `READ_ERRORS` if the file is missing, damaged, or from a version with another layout."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            end = file.seek(-FOOTER_BYTES, os.SEEK_END)
            offset = file.seek(min(int.from_bytes(file.read(), "little"), end))
            index = json.loads(file.read(end - offset))
            if index["layout"] != packing.layout():
                raise ValueError("another version's trace")
            file.seek(index["outlines"])
            self._outlines = packing.load_outlines(file)
        self.names, self.unit, self.frame_start = Names(*index["names"]), index["unit"], index["frame_start"]
        self._offsets: list[int | None] = index["places"]
        self._centers: dict[int, np.ndarray] = {}  # by offset, for the last trails
        with suppress(OSError):
            path.touch()

    def offset_of(self, frame: int) -> int | None:
        """None for a frame that was left out. The ends are held, as keys are."""
        return self._offsets[self._clamped(frame)]

    def read(self, offset: int) -> packing.Unpacked:
        with self._path.open("rb") as file:
            file.seek(offset)
            return packing.unpack(file, self._outlines)

    def trails(self, frame: int, length: int) -> list[np.ndarray]:
        """The centres of mass on the frames before this one."""
        now = self._clamped(frame)
        offsets = [offset for offset in self._offsets[max(now - length, 0) : now] if offset is not None]
        known, self._centers = self._centers, {}
        with self._path.open("rb") as file:
            for offset in dict.fromkeys(offsets):
                file.seek(offset)
                self._centers[offset] = known[offset] if offset in known else packing.unpack_centers(file)
        return [self._centers[offset] for offset in offsets]

    def _clamped(self, frame: int) -> int:
        return min(max(frame - self.frame_start, 0), len(self._offsets) - 1)
