"""Blender's end of the line to a live worker."""

import io
import pickle
import time
from contextlib import ExitStack
from typing import Any

import numpy as np

import physcore as pc

from ...worker import files, mailbox, packing
from ...worker.live import Moment, capacity_for
from ...worker.process import Worker, process_errors
from ...worker.triple_buffer import TripleBuffer

RUNNING = "Running"


class Line:
    def __init__(self) -> None:
        self.moment: Moment | None = None  # the newest
        self._buffer: TripleBuffer | None = None
        self._outlines: tuple[int, pc.debug.Outlines] | None = None
        self._runs = self._orders = 0
        with process_errors(), ExitStack() as cleanup:
            self.worker = Worker(cleanup)
            self._mail = cleanup.enter_context((self.worker.folder / files.ORDERS).open("ab"))
            self.worker.begin("run_live", (str(self.worker.folder),))
            cleanup.callback(self._drop_buffer)
            self._cleanup = cleanup.pop_all()

    def start(self, world: pc.World) -> None:
        """Have the worker run this world, paused, in place of any other."""
        self._drop_buffer()
        self._runs, self._orders, self.moment, self._outlines = self._runs + 1, 0, None, None
        with process_errors():
            self._buffer = TripleBuffer(self.worker.folder / files.POSES.format(self._runs), capacity_for(world))
            mailbox.post(self._mail, "start", self._runs, world)

    def order(self, name: str, *arguments: Any) -> None:
        """One of the methods of `live.Run`."""
        self._orders += 1
        with process_errors():
            mailbox.post(self._mail, name, *arguments)

    @property
    def is_heard(self) -> bool:
        """Whether the newest moment comes after every order."""
        return self.moment is not None and self.moment.orders == self._orders

    def listen(self) -> bool:
        """Returns whether there is a new moment. Raises if the worker has failed."""
        self.worker.is_working(RUNNING)
        if message := self._buffer and self._buffer.read():
            self.moment = Moment(*pickle.loads(message))
        return bool(message)

    def inspection(self) -> packing.Unpacked | None:
        if self.moment is None or self.moment.inspection is None:
            return None
        if self._outlines is None or self._outlines[0] != self.moment.shapes:
            with (self.worker.folder / files.OUTLINES.format(self._runs, self.moment.shapes)).open("rb") as file:
                self._outlines = self.moment.shapes, packing.load_outlines(file)
        return packing.unpack(io.BytesIO(self.moment.inspection), self._outlines[1])

    def close(self) -> None:
        self._cleanup.close()

    def _drop_buffer(self) -> None:
        if self._buffer:
            self._buffer.close()
            self._buffer = None


def blended(moment: Moment, now: float | None = None) -> tuple[float, np.ndarray]:
    """The world's time and the poses to show. They cross from its last step to its newest in the time that it took."""
    share = ((time.monotonic() if now is None else now) - moment.sent) / max(moment.period, 1e-6)
    if share >= 1:
        return moment.times[1], moment.after
    share, before = max(share, 0.0), moment.before.copy()
    before[np.einsum("nq,nq->n", before[:, 3:], moment.after[:, 3:]) < 0, 3:] *= -1
    poses = before + share * (moment.after - before)  # Blender normalises the rotations
    return moment.times[0] + share * (moment.times[1] - moment.times[0]), poses
