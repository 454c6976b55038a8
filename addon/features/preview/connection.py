"""Blender's connection to a live worker."""

import io
import pickle
import time
from contextlib import ExitStack
from typing import Any

import numpy as np

import physcore as pc

from ...worker import command_queue, files, packing
from ...worker.live import PoseUpdate, capacity_for
from ...worker.process import Worker, process_errors
from ...worker.triple_buffer import TripleBuffer

RUNNING = "Running"


class Connection:
    def __init__(self) -> None:
        self.latest: PoseUpdate | None = None
        self._buffer: TripleBuffer | None = None
        self._outlines: tuple[int, pc.debug.Outlines] | None = None
        self._runs = self._commands = 0
        with process_errors(), ExitStack() as cleanup:
            self.worker = Worker(cleanup)
            self._queue = cleanup.enter_context((self.worker.folder / files.COMMANDS).open("ab"))
            self.worker.begin("run_live", (str(self.worker.folder),))
            cleanup.callback(self._drop_buffer)
            self._cleanup = cleanup.pop_all()

    def start(self, world: pc.World) -> None:
        """Have the worker run this world, paused, in place of any other."""
        self._drop_buffer()
        self._runs, self._commands, self.latest, self._outlines = self._runs + 1, 0, None, None
        with process_errors():
            self._buffer = TripleBuffer(self.worker.folder / files.POSES.format(self._runs), capacity_for(world))
            command_queue.send(self._queue, "start", self._runs, world)

    def send(self, name: str, *arguments: Any) -> None:
        """One of the methods of `live.LiveRun`."""
        self._commands += 1
        with process_errors():
            command_queue.send(self._queue, name, *arguments)

    @property
    def is_acknowledged(self) -> bool:
        """Whether the latest update comes after every command."""
        return self.latest is not None and self.latest.commands == self._commands

    def poll(self) -> bool:
        """Returns whether there is a new update. Raises if the worker has failed."""
        self.worker.is_working(RUNNING)
        if message := self._buffer and self._buffer.read():
            self.latest = PoseUpdate(*pickle.loads(message))
        return bool(message)

    def inspection(self) -> packing.Unpacked | None:
        if self.latest is None or self.latest.inspection is None:
            return None
        if self._outlines is None or self._outlines[0] != self.latest.shapes:
            with (self.worker.folder / files.OUTLINES.format(self._runs, self.latest.shapes)).open("rb") as file:
                self._outlines = self.latest.shapes, packing.load_outlines(file)
        return packing.unpack(io.BytesIO(self.latest.inspection), self._outlines[1])

    def close(self) -> None:
        self._cleanup.close()

    def _drop_buffer(self) -> None:
        if self._buffer:
            self._buffer.close()
            self._buffer = None


def blended(update: PoseUpdate, now: float | None = None) -> tuple[float, np.ndarray]:
    """The world's time and the poses to show. They cross from its last step to its newest in the time that it took."""
    fraction = ((time.monotonic() if now is None else now) - update.sent) / max(update.period, 1e-6)
    if fraction >= 1:
        return update.times[1], update.after
    fraction, before = max(fraction, 0.0), update.before.copy()
    before[np.einsum("nq,nq->n", before[:, 3:], update.after[:, 3:]) < 0, 3:] *= -1
    poses = before + fraction * (update.after - before)  # Blender normalises the rotations
    return update.times[0] + fraction * (update.times[1] - update.times[0]), poses
