"""Blender's end of the worker: starting it, following it and ending it."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy

import physcore as pc

from ..common.errors import BakeError, engine_errors
from ..common.slices import Progress, Work
from . import dlls, files
from .tasks import TASKS

STARTING = "Starting the engine"

TaskRunner = Callable[[str, tuple, str, ExitStack], Work[Iterator[Any]]]  # `in_worker` or `in_blender`


class Worker:
    """It ends with `cleanup`, which also removes its folder."""

    def __init__(self, cleanup: ExitStack) -> None:
        scratch = tempfile.TemporaryDirectory(
            prefix="physcore-", dir=bpy.app.tempdir or None, ignore_cleanup_errors=True
        )
        self.folder, self._cleanup = Path(cleanup.enter_context(scratch)), cleanup
        self.progress, self._unfinished = Progress(STARTING, waiting=True), ""

    def begin(self, task: str, arguments: tuple) -> None:
        (self.folder / files.JOB).write_bytes(pickle.dumps((task, arguments)))
        self._lines = self._cleanup.enter_context((self.folder / files.PROGRESS).open("w+"))
        self._process = self._cleanup.enter_context(start(self.folder))
        self._cleanup.callback(self._process.kill)

    def is_working(self, stage: str) -> bool:
        """Brings `progress` up to date. Raises if the worker has failed."""
        *lines, self._unfinished = (self._unfinished + self._lines.read()).split("\n")
        if lines:
            self.progress = Progress(stage, float(lines[-1]), waiting=True)
        if status := self._process.poll():
            raise BakeError(cause(status, (self.folder / files.LOG).read_text("utf-8", "replace").strip()))
        return status is None

    def results(self) -> Iterator[Any]:
        file = self._cleanup.enter_context((self.folder / files.RESULT).open("rb"))
        while file.peek(1):
            yield pickle.load(file)


def in_worker(task: str, arguments: tuple, stage: str, cleanup: ExitStack) -> Work[Iterator[Any]]:
    """Run one of `tasks.TASKS`. The worker ends with `cleanup`, and its results can be read until then."""
    with process_errors():
        worker = Worker(cleanup)
        worker.begin(task, arguments)
        while worker.is_working(stage):
            yield worker.progress
    return worker.results()


def in_blender(task: str, arguments: tuple, stage: str, cleanup: ExitStack) -> Work[Iterator[Any]]:
    """The same in this process, all at once, for scripts."""
    yield Progress(stage)
    with engine_errors():
        return iter(list(TASKS[task](lambda fraction: None, *arguments)))


@contextmanager
def process_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BakeError(f"Cannot run the simulation's process: {error}") from error


def start(folder: Path) -> subprocess.Popen:
    options = ["-P", "-X", "utf8", *(["-B"] if sys.dont_write_bytecode else [])]
    libraries = dlls.folders(Path(bpy.utils.resource_path("LOCAL")).parent)
    with (folder / files.LOG).open("wb") as log:
        return subprocess.Popen(
            [sys.executable, *options, "-m", "worker.main", folder, str(os.getpid()), *libraries],
            env=environment(libraries),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def environment(libraries: list[str]) -> dict[str, str]:
    """A plain Python does not see an extension's wheels, so it is given the places that Blender imports from."""
    places = [Path(__file__).parents[1], *filter(None, sys.path), Path(pc.__file__).parents[1]]
    ignored = ("PYTHON",) if sys.flags.ignore_environment else ()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    path = os.pathsep.join([*libraries, *os.get_exec_path()])  # Python's own program needs those DLLs to start
    return inherited | {"PYTHONPATH": os.pathsep.join(map(str, places)), "PATH": path}


def cause(status: int, log: str) -> str:
    if status == files.REFUSED:
        return log
    if log:
        print(log, file=sys.stderr)
    if status == 1 and log:
        return f"The simulation failed: {log.splitlines()[-1]}. The system console has the details."
    return f"The simulation's process was killed or crashed (status {status}). It may have run out of memory."
