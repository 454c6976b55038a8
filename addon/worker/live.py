"""The worker's side of a live preview: a world that keeps pace with the clock and takes commands."""

import os
import pickle
import time
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

import physcore as pc

from . import command_queue, files, packing
from .progress import ProgressCallback
from .triple_buffer import TripleBuffer

POLL_INTERVAL = 0.002  # s
SHORTEST_PERIOD, LONGEST_PERIOD = 1 / 130, 0.25  # s between two messages, for blending
DRAG_DURATION = 0.05  # s that a dragged body takes to where it was put; about two redraws, so that it moves steadily
MAX_EMITTED, EMITTED_BYTES = 20_000, 1024  # bodies that are alive, and the room for each in a message
MESSAGE_OVERHEAD, SOFT_OVERHEAD = 4096, 256  # bytes in a message beside its arrays, and for each soft body


class PoseUpdate(NamedTuple):
    """A message to the viewport. Poses are rows of a position and a rotation, for the bodies that exist."""

    sent: float  # by `time.monotonic`, which all processes share
    period: float  # s since the one before
    times: tuple[float, float]  # the world's, then and now
    before: np.ndarray
    after: np.ndarray
    realtime_ratio: float  # the fraction of real time that it keeps up with
    commands: int  # taken so far
    warning: str
    shapes: int  # in its outlines
    inspection: bytes | None
    rows: np.ndarray  # of those bodies
    births: list[np.ndarray]  # of each emitter, for those of them that it made
    soft_bodies: list[tuple[np.ndarray, np.ndarray, np.ndarray]]  # vertices then and now, and which triangles are torn


class LiveRun:
    """One world, from a start or a reset on. A command names one of its methods."""

    def __init__(self, folder: Path, number: int, world: pc.World) -> None:
        self._folder, self._number, self._world = folder, number, world
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        world.threads = min(max(cores - 1, 1), 8)  # a core is left for the viewport
        world.run_pre_roll()
        self._buffer = TripleBuffer(folder / files.POSES.format(number))
        self._clock, self._speed = pc.RealTime(world), 0.0
        self._monitor: pc.Monitor | None = None
        self._ticked = self._sent = time.monotonic()
        self._time, self._last, self._realtime_ratio, self._shapes = world.time, self._poses(), 1.0, -1
        self._last_vertices = self._vertices()
        self._blend = self._sent, SHORTEST_PERIOD, (self._time, self._time), self._last, self._last_vertices
        self.commands, self.warning = 0, ""

    def set_speed(self, speed: float) -> None:
        """Simulated seconds in a second; 0 pauses."""
        self._speed = speed
        self._clock.max_catch_up = 0.05 * speed or 0.05

    def step(self) -> None:
        self._world.step()

    def inspect(self, is_wanted: bool) -> None:
        if self._monitor:
            self._monitor.__exit__()
        self._monitor = pc.Monitor(self._world).__enter__() if is_wanted else None

    def set_value(self, group: str, index: int, name: str, value: Any) -> None:
        setattr(self._world if group == "world" else getattr(self._world, group)[index], name, value)

    def move(self, row: int, position: np.ndarray, rotation: np.ndarray) -> None:
        body, now = self._world.bodies[row], self._world.time
        if body.kind == "kinematic":
            arrival = now + max(DRAG_DURATION * self._speed, self._world.timestep)
            body.follow([now, arrival], [body.position, position], [body.rotation, rotation])
        else:
            body.position, body.rotation = position, rotation

    def close(self) -> None:
        self._buffer.close()
        with suppress(OSError):  # it goes with the folder in the end
            (self._folder / files.POSES.format(self._number)).unlink()

    def _poses(self) -> np.ndarray:
        return np.hstack([self._world.positions, self._world.rotations])

    def _vertices(self) -> list[np.ndarray]:
        return [soft.vertices.astype(np.float32) for soft in self._world.soft_bodies]

    def advance(self, has_changed: bool) -> None:
        now, dropped = time.monotonic(), self._clock.dropped
        elapsed, self._ticked = now - self._ticked, now
        self._clock.advance(elapsed * self._speed)
        if self._speed:
            kept = 1 - (self._clock.dropped - dropped) / max(elapsed * self._speed, 1e-9)
            self._realtime_ratio += (kept - self._realtime_ratio) * min(2 * elapsed, 1)
        if has_changed or (self._world.time != self._time and time.monotonic() - self._sent > SHORTEST_PERIOD):
            self._publish()

    def _publish(self) -> None:
        poses, packed, made = self._poses(), None, [emitter.births for emitter in self._world.emitters]
        is_shown = np.isfinite(poses[:, 0])
        emitted = np.concatenate([np.zeros(0, int), *(each["body"] for each in made)])
        if len(surplus := emitted[is_shown[emitted]][MAX_EMITTED:]):
            is_shown[surplus], self.warning = False, f"Only {MAX_EMITTED:,} emitted bodies are shown: bake to see all"
        rows, births = np.flatnonzero(is_shown), [each[is_shown[each["body"]]] for each in made]
        vertices = self._vertices()
        if self._monitor:
            inspection = self._monitor.inspect()
            self._share_outlines(inspection.outlines)
            used = 2 * poses[rows].nbytes + rows.nbytes + sum(each.nbytes for each in births) + MESSAGE_OVERHEAD
            used += _soft_bytes(self._world)
            if self._buffer.capacity - used > packing.base_size(inspection):
                packed = packing.pack(inspection, self._buffer.capacity - used)
        if self._world.time != self._time:  # or else the blend that is under way goes on
            now = time.monotonic()
            period = min(now - self._sent, LONGEST_PERIOD) if self._speed else 0.0  # a single step shows at once
            self._blend = now, period, (self._time, self._world.time), self._last, self._last_vertices
            self._sent, self._time, self._last, self._last_vertices = now, self._world.time, poses, vertices
        sent, period, times, last, last_vertices = self._blend
        before = np.vstack([last, poses[len(last) :]])[rows]
        before = np.where(np.isfinite(before), before, poses[rows])
        status = self._realtime_ratio, self.commands, self.warning[:500], self._shapes
        torn = (np.isfinite(soft.tear_times) for soft in self._world.soft_bodies)
        soft_bodies = list(zip(last_vertices, vertices, torn, strict=True))
        latest = PoseUpdate(sent, period, times, before, poses[rows], *status, packed, rows, births, soft_bodies)
        self._buffer.write(pickle.dumps(tuple(latest)))

    def _share_outlines(self, outlines: pc.debug.Outlines) -> None:
        if len(outlines.starts) != self._shapes:
            self._shapes = len(outlines.starts)
            with (self._folder / files.OUTLINES.format(self._number, self._shapes)).open("wb") as file:
                packing.save_outlines(file, outlines)


def _soft_bytes(world: pc.World) -> int:
    return sum(24 * len(soft.rest_vertices) + len(soft.triangles) + SOFT_OVERHEAD for soft in world.soft_bodies)


def capacity_for(world: pc.World) -> int:
    """Bytes in a message, enough for forty contact points on each collider."""
    inspection = world.inspect()
    per_collider = 15 * 8 + 40 * inspection.contacts.itemsize  # two poses, a row and the contacts
    emitted = MAX_EMITTED * EMITTED_BYTES if world.emitters else 0
    return (
        2**20 + emitted + _soft_bytes(world) + packing.base_size(inspection) + len(inspection.colliders) * per_collider
    )


def run_live(progress: ProgressCallback, folder_name: str) -> NoReturn:
    """Runs until it is killed. The first command is "start"."""
    folder, run = Path(folder_name), None
    with (
        (folder / files.COMMANDS).open("rb") as commands,
        warnings.catch_warnings(record=True, action="always", category=pc.PhyscoreWarning) as caught,
    ):
        while True:
            began, has_changed = time.monotonic(), False
            for name, *arguments in command_queue.receive(commands):
                has_changed = True
                if name == "start":
                    if run:
                        run.close()
                    run = LiveRun(folder, *arguments)
                elif run:
                    run.commands += 1
                    try:
                        getattr(run, name)(*arguments)
                    except pc.PhyscoreError as error:
                        run.warning = str(error)
            if run:
                run.advance(has_changed)
                run.warning = next((str(w.message) for w in caught if w.category is pc.PhyscoreWarning), run.warning)
                caught.clear()
                progress(1.0)
            time.sleep(max(began + POLL_INTERVAL - time.monotonic(), 0))
