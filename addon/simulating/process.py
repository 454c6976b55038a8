"""Blender's end of the worker: starting it, following it and ending it."""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import bpy

import physcore as pc

from ..errors import BakeError
from ..slices import Progress, Work
from . import compiling, files
from .run import Job, Outcome


def simulate_in_worker(job: Job, cleanup: ExitStack) -> Work[Outcome]:
    """The worker ends with `cleanup`, and the tracks can be read until then."""
    scratch = tempfile.TemporaryDirectory(prefix="physcore-", dir=bpy.app.tempdir or None, ignore_cleanup_errors=True)
    folder = Path(cleanup.enter_context(scratch))
    (folder / files.JOB).write_bytes(pickle.dumps(tuple(job)))  # the worker knows Job's module by another name
    lines = cleanup.enter_context((folder / files.PROGRESS).open("w+"))
    worker = cleanup.enter_context(start(folder))
    cleanup.callback(worker.kill)

    progress, unfinished = Progress("Starting the engine", waiting=True), ""
    while worker.poll() is None:
        *news, unfinished = (unfinished + lines.read()).split("\n")
        if news and news[-1] == files.COMPILING:
            progress = Progress(compiling.MESSAGE, waiting=True)
        elif news:
            progress = Progress("Simulating", float(news[-1]), waiting=True)
        yield progress
    if worker.returncode:
        raise BakeError(cause(worker.returncode, (folder / files.LOG).read_text("utf-8", "replace").strip()))
    result = cleanup.enter_context((folder / files.RESULT).open("rb"))
    return Outcome(pickle.load(result), (pickle.load(result) for _ in job.rows))


def start(folder: Path) -> subprocess.Popen:
    options = ["-P", "-X", "utf8", *["-B"] * sys.dont_write_bytecode]
    with (folder / files.LOG).open("wb") as log:
        return subprocess.Popen(
            [sys.executable, *options, "-m", "simulating.worker", folder, str(os.getpid())],
            env=environment(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def environment() -> dict[str, str]:
    """A plain Python does not see an extension's wheels, so it is given the places that Blender imports from."""
    places = [*filter(None, sys.path), Path(pc.__file__).parents[1], Path(__file__).parents[1]]
    ignored = ("PYTHON",) if sys.flags.ignore_environment else ()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    return inherited | {"PYTHONPATH": os.pathsep.join(map(str, places))}


def cause(status: int, log: str) -> str:
    if status == files.REFUSED:
        return log
    if log:
        print(log, file=sys.stderr)
    if status == 1 and log:
        return f"The simulation failed: {log.splitlines()[-1]}. The system console has the details."
    return f"The simulation's process was killed or crashed (status {status}). It may have run out of memory."
