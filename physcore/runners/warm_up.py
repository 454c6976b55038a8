"""Compiling the engine ahead of its first use."""

from __future__ import annotations

from pathlib import Path

from .._engine.runtime import cache
from ..common.progress import Progress, check_callbacks, reporter
from ..common.threads import cores


def warm_up(progress: Progress = False) -> None:
    """Compile or load every kernel now instead of on first use, on every core. Compiled kernels are cached on disk."""
    from .._engine.runtime.warming import compile_missing
    from .._engine.step import all_kernels

    check_callbacks(progress)
    kernels = all_kernels()
    with reporter(progress, len(kernels), "kernel") as report:
        compile_missing(kernels, cores(), report)
        for kernel in kernels:
            kernel.load()
        report(len(kernels))


def compile_basics() -> None:
    """What every world needs: once here, or else each process of a sweep would at the same time."""
    from .._engine.kernels import BASIC_KERNELS, STEP_KERNELS
    from .._engine.runtime.warming import compile_missing

    compile_missing(STEP_KERNELS + BASIC_KERNELS, cores())


def cache_folder() -> Path:
    """Where compiled kernels are kept: the user's cache folder, or PHYSCORE_CACHE_DIR. It is safe to delete."""
    return cache.folder()
