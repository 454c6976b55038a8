"""The Python threads behind `jobs.py`."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from .jobs import Board, run_job, work
from .tables import Tables


def _yield_address() -> int:
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0


class _Worker(threading.Thread):
    def __init__(self, board: Tables, number: int) -> None:
        super().__init__(name=f"physcore-{number}", daemon=True)
        self.board, self.number = board, number
        self.orders: SimpleQueue[bool] = SimpleQueue()  # to work or stop; an interrupt could leave an Event locked

    def run(self) -> None:
        while self.orders.get():
            work(self.board.address, self.number)


def _stop(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.orders.put(False)
    for worker in workers:
        if worker is not threading.current_thread():  # the garbage collector may run on a worker
            worker.join()


class Pool:
    """Threads that start when first needed, sleep between steps and end with the pool."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.board = Tables(Board)
        self.board.resize("tickets", threads)
        self.board.head["yield_thread"] = _yield_address()
        self.board.head["run_job"], self.board.head["workers"] = run_job.address, 1
        self._workers: list[_Worker] = []
        self._process = os.getpid()

    @contextmanager
    def engaged(self) -> Iterator[None]:
        """Jobs are shared inside this block, and run on the calling thread outside it."""
        if self._process != os.getpid():  # a fork copies no threads
            self._workers.clear()
            self._process = os.getpid()
        if not self._workers:
            self._start()
        head = self.board.head
        try:
            head["workers"], head["busy"]["value"] = self.threads, 1
            for worker in self._workers:
                if worker.orders.empty():
                    worker.orders.put(True)
            yield
        finally:
            head["workers"], head["busy"]["value"] = 1, 0

    def _start(self) -> None:
        self._workers += [_Worker(self.board, number) for number in range(1, self.threads)]
        for worker in self._workers:
            worker.start()
        weakref.finalize(self, _stop, self._workers)
