"""Where many runs happen: this process, processes of this machine, or a Dask cluster."""

from __future__ import annotations

import os
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from typing import Any

from ..common.errors import ClusterError
from ..common.threads import cores

MAX_PENDING = 4096  # runs handed to an executor of unknown size before the first of them is waited for
CONNECT_TIMEOUT = 10  # s


class InlineExecutor(Executor):
    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **keywords))
        return future


class ProcessExecutor(ThreadPoolExecutor):
    """Each process is a pool of its own, since a pool that loses one process fails everything that it holds.

    They are loky's, which take lambdas and a notebook's functions, and do not run the main script again.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count, "physcore-sweep")
        self._idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._pools: set[Any] = set()
        self._lifeline, self._held = Pipe(duplex=False)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return super().submit(self._call, function, *arguments, **keywords)

    def close(self) -> None:
        """Without waiting for the runs under way."""
        self.shutdown(wait=False, cancel_futures=True)
        while self._pools or any(thread.is_alive() for thread in self._threads):
            while self._pools:
                self._pools.pop().shutdown(kill_workers=True)
            for thread in self._threads:
                thread.join(0.05)

    def _call(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        from loky import ProcessPoolExecutor

        try:
            pool = self._idle.get_nowait()
        except queue.Empty:
            self._pools.add(pool := ProcessPoolExecutor(1, initializer=_end_with, initargs=(self._lifeline,)))
        future = pool.submit(function, *arguments, **keywords)
        if isinstance(future.exception(), BrokenExecutor):
            self._pools.discard(pool)
        else:
            self._idle.put(pool)
        return future.result()


def _end_with(lifeline: Any) -> None:
    """Only the parent holds the other end, so that closes when the parent is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def chosen(executor: Executor | str | None, workers: int | None) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many runs to keep it supplied with. One that was given is left open."""
    if isinstance(executor, str):
        with _connected(executor) as client:
            yield client.get_executor(pure=False), MAX_PENDING
    elif executor is not None:
        yield (executor.get_executor(pure=False) if hasattr(executor, "get_executor") else executor), MAX_PENDING
    elif count := cores() if workers is None else workers:
        processes = ProcessExecutor(count)
        try:
            yield processes, MAX_PENDING
        finally:
            processes.close()
    else:
        yield InlineExecutor(), 1


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError('a cluster needs Dask; in the Physcore folder, run: pip install ".[dask]"') from None
    try:
        return Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"no Dask scheduler answers at {address!r} ({error}); check its address") from error
