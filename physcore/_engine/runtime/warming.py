"""Compiling many kernels on every core. The compiler holds one lock for a whole process, so the others are processes.

All take kernels from one list, each claiming the next by making a file. Whatever a helper fails to deliver is compiled
here in the end, so helpers can only save time.
"""

from __future__ import annotations

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from . import cache
from .jit import kernel

KERNELS_PER_PROCESS = 4  # fewer do not pay for starting one
POLL = 0.05  # s


def compile_missing(
    kernels: Sequence[kernel], processes: int, on_progress: Callable[[int], object] = lambda done: None
) -> None:
    """`on_progress` is given the number that need no more compiling."""
    missing = sorted((each for each in kernels if not each.is_compiled), key=lambda each: -each.source_size)
    helpers = min(processes, len(missing) // KERNELS_PER_PROCESS) - 1

    def report() -> None:
        on_progress(sum(each.is_compiled for each in kernels))

    if helpers > 0 and _can_start_python():
        with suppress(OSError), ExitStack() as cleanup:
            folder = Path(
                cleanup.enter_context(tempfile.TemporaryDirectory(prefix="kernels-", ignore_cleanup_errors=True))
            )
            started = [_start(folder, missing, cleanup) for _ in range(helpers)]
            for each in _claimed(folder, missing):
                each.load()
                _collect(folder, missing)
                report()
            while any(helper.poll() is None for helper in started) and not all(each.is_compiled for each in missing):
                time.sleep(POLL)
                if _collect(folder, missing):
                    report()
            _collect(folder, missing)
            report()
    for each in missing:
        if not each.is_compiled:
            each.load()
            report()


def _can_start_python() -> bool:
    """In a frozen or embedded program, the executable is that program."""
    return not getattr(sys, "frozen", False) and Path(sys.executable or "").name.lower().startswith("python")


def _start(folder: Path, kernels: list[kernel], cleanup: ExitStack) -> subprocess.Popen:
    places = [str(Path(__file__).parents[3]), *filter(None, sys.path)]
    names = [f"{each.function.__module__}:{each.function.__name__}" for each in kernels]
    helper = subprocess.Popen(
        [sys.executable, "-P", *(["-B"] if sys.dont_write_bytecode else []), "-m", __name__, *names],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(places), "PHYSCORE_CACHE_DIR": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    cleanup.enter_context(helper)
    cleanup.callback(helper.kill)
    return helper


def _claimed(folder: Path, kernels: list[kernel]) -> Iterator[kernel]:
    for each in kernels:
        with suppress(FileExistsError):
            (folder / f"{each.function.__name__}.claim").touch(exist_ok=False)
            yield each


def _collect(folder: Path, kernels: list[kernel]) -> int:
    """Take in what helpers have finished, and return how many that was."""
    delivered = [(each, cache.load(each.file_name, folder)) for each in kernels if not each.is_compiled]
    for each, stored in delivered:
        if stored:
            each.adopt(stored)
    return sum(bool(stored) for _, stored in delivered)


def _end_with_parent() -> None:
    os.read(0, 1)  # returns once the parent is gone, however it went
    shutil.rmtree(cache.folder(), ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    wanted = [getattr(importlib.import_module(module), name) for module, name in (a.split(":") for a in sys.argv[1:])]
    for claimed in _claimed(cache.folder(), wanted):
        claimed.load()
    os._exit(0)
