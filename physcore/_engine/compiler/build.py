"""Building libraries: only the kernels that have changed, on every core."""

from __future__ import annotations

import importlib
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path

from filelock import FileLock

from ...common.threads import cores
from ..runtime import library
from ..runtime.decorators import every_kernel
from ..runtime.platforms import Platform
from . import backend, cache

MAX_PROCESSES = 8  # each compiles the helpers again, and takes about a gigabyte


def build(platforms: Sequence[Platform], on_progress: Callable[[int], object]) -> list[Path]:
    """Returns each platform's library. `on_progress` is given the number of kernels that are done."""
    keys = {name: cache.key(each) for name, each in every_kernel().items()}
    library.require_unchanged(library.SOURCE)
    library.build_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(library.build_folder() / "lock"):  # a second process waits, and finds the work done
        _compile(keys, [each for each in platforms if not cache.has(library.file_name(each))], on_progress)
        paths = [cache.made(library.file_name(each), partial(_link, keys, each)) for each in platforms]
        cache.trim()
    return paths


def _compile(keys: dict[str, str], platforms: list[Platform], on_progress: Callable[[int], object]) -> None:
    stale = [
        name
        for name, key in keys.items()
        if not all(cache.has(_object_file(key, each, build)) for each in platforms for build in each.processors)
    ]
    if not stale:
        return
    print(f"Compiling {len(stale)} of Physcore's {len(keys)} kernels", file=sys.stderr, flush=True)
    processes = min(cores(), MAX_PROCESSES, len(stale))
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _begin_work, (library.SOURCE,))
    try:
        tasks = [pool.submit(_objects, name, keys[name], platforms) for name in stale]
        for done, task in enumerate(as_completed(tasks), len(keys) - len(stale) + 1):
            task.result()
            on_progress(done)
    finally:
        pool.shutdown(cancel_futures=True)


def _begin_work(source: str) -> None:
    """A worker compiles the source that the keys were made from, and ends with its parent."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, args=[multiprocessing.parent_process()], daemon=True).start()
    importlib.import_module(".frontend", __package__)
    library.require_unchanged(source)


def _object_file(key: str, platform: Platform, build: str) -> str:
    return f"{key}-{platform.name}-{build}.o"


def _objects(name: str, key: str, platforms: list[Platform]) -> list[Path]:
    def compiled() -> bytes:
        from .frontend import bitcode  # here, as only a worker needs numba

        return backend.optimised(bitcode(name), name)

    def assembled(platform: Platform, build: str) -> bytes:
        return backend.assembled(cache.made(f"{key}.bc", compiled).read_bytes(), name, platform, build)

    return [
        cache.made(_object_file(key, platform, build), partial(assembled, platform, build))
        for platform in platforms
        for build in platform.processors
    ]


def _link(keys: dict[str, str], platform: Platform) -> bytes:
    return backend.linked([path for name, key in keys.items() for path in _objects(name, key, [platform])], platform)
