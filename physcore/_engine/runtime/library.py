"""The shared library that holds every kernel.

Its file is named after the engine's source, so a stale one is never found. An installed package brings its own. A
checkout has it built, in the cache folder.
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from ...common.errors import PhyscoreError
from ...common.folders import cache_folder
from .platforms import BUILDS, Platform, host

ENGINE = Path(__file__).parents[1]
CHECK_BOUNDS = bool(os.environ.get("PHYSCORE_CHECK_BOUNDS"))  # for work on the engine: abort on a bad index


def _digest_of_source() -> str:
    found = (path for path in ENGINE.rglob("*") if path.suffix in (".py", ".c") and not path.name.startswith("."))
    sources = sorted((path.relative_to(ENGINE).as_posix(), path.read_bytes()) for path in found)
    return hashlib.sha256(repr((sources, CHECK_BOUNDS)).encode()).hexdigest()[:20]


SOURCE = _digest_of_source()  # as it is imported, since Python's side of the engine must match the kernels


def require_unchanged(source: str) -> None:
    """For whoever has read or imported the engine's files since they had that digest."""
    if _digest_of_source() != source:
        raise PhyscoreError(f"the source in {ENGINE} has changed since Physcore was imported; start Python again")


def file_name(platform: Platform) -> str:
    return f"kernels-{SOURCE}-{platform.name}{platform.suffix}"


def build_folder() -> Path:
    return cache_folder() / "kernels"


def ready(on_progress: Callable[[int], object] = lambda done: None) -> Path:
    """This system's library, built now if need be. `on_progress` is given the number of kernels that are done."""
    name = file_name(host())
    if (ENGINE / name).is_file():
        return ENGINE / name
    if not (build_folder() / name).is_file():
        require_unchanged(SOURCE)
        _run_compiler(on_progress)
    return build_folder() / name


def _run_compiler(on_progress: Callable[[int], object]) -> None:
    """In a process of its own, because it changes numba for all who use it."""
    places = os.pathsep.join([str(ENGINE.parents[1]), *filter(None, sys.path)])
    command = [sys.executable, "-P", "-m", "physcore._engine.compiler", "--progress"]
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONPATH": places}, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as compiler:
        try:
            for line in compiler.stdout or ():
                on_progress(int(line))
        except BaseException:
            compiler.kill()
            raise
    if compiler.returncode:
        raise PhyscoreError(f"the kernels in {ENGINE} could not be compiled; see the compiler's output above")


@cache
def load() -> tuple[ctypes.CDLL, str]:
    """The library, and the build in it that suits this processor."""
    library = ctypes.CDLL(str(ready()))
    return library, BUILDS[min(library.vector_level(), len(host().processors) - 1)]


@cache
def address(name: str) -> int:
    library, build = load()
    return ctypes.cast(library[f"{name}_{build}"], ctypes.c_void_p).value or 0
