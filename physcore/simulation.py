"""Stepping a world frame by frame into a recording."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from . import checks
from ._engine.runtime import cache
from .errors import InvalidTypeError, InvalidValueError
from .events import sort_events, step_events
from .monitor import Monitor
from .recording import Recording

if TYPE_CHECKING:
    from .world import World

Progress = bool | Callable[[int, int], object] | None
Cancel = Callable[[], object] | None
MOST_POSES = 500_000_000  # 28 GB
FPS = checks.Quantity((), "frames per second, from 0.001 to 1e6", 1e-3, 1e6)
ROUNDING = 1e-9  # so that 30 fps is two steps of 1/60 s, not three


@contextmanager
def reporter(progress: Progress, total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Something to call with the work done so far."""
    if callable(progress):
        yield lambda done: progress(done, total)
    elif progress is True:
        from tqdm.auto import tqdm

        with tqdm(total=total, unit=unit) as bar:
            yield lambda done: bar.update(done - bar.n)
    elif progress is False or progress is None:
        yield lambda done: None
    else:
        raise InvalidTypeError(f"progress is {checks.shown(progress)}; give True, False or a function of (done, total)")


def record(
    world: World,
    frames: int,
    fps: float,
    progress: Progress,
    cancel: Cancel,
    keep_events: bool,
) -> Recording:
    frames, fps = checks.whole(frames, "simulate", "frames", 0, MOST_POSES), FPS.number(fps, "simulate", "fps")
    storage, timestep = world._storage, world.timestep
    count, names, start = len(storage.names), tuple(storage.names), float(storage.tables.head["time"])
    if (frames + 1) * count > MOST_POSES:
        raise InvalidValueError(
            f"simulate: {frames:,} frames of {count:,} bodies are over {MOST_POSES:,} poses; record fewer at a time"
        )
    if not (cancel is None or callable(cancel)):
        raise InvalidTypeError(f"simulate: cancel is {checks.shown(cancel)}; give a function that returns True to stop")
    steps = math.ceil((1 - ROUNDING) / (fps * timestep))
    positions, rotations = np.empty((frames + 1, count, 3)), np.empty((frames + 1, count, 4))
    positions[0], rotations[0] = storage.bodies["position"], storage.bodies["rotation"]
    done, events = 0, []
    with reporter(progress, frames, "frame") as report, Monitor(world) as monitor:
        while done < frames and not (cancel and cancel()):
            for _ in range(steps):
                world._advance(1 / (fps * steps))
                if keep_events and storage.tables.head["event_count"]["value"]:
                    events.append(step_events(storage.tables))
            done += 1
            positions[done], rotations[done] = storage.bodies["position"][:count], storage.bodies["rotation"][:count]
            rotations[done, np.einsum("nq,nq->n", rotations[done], rotations[done - 1]) < 0] *= -1
            report(done)
    return Recording(
        positions=positions[: done + 1],
        rotations=rotations[: done + 1],
        events=sort_events(events),
        report=monitor.report(start + np.arange(done + 1) / fps),
        names=names,
        fps=fps,
        start_time=start,
        cancelled=done < frames,
    )


def warm_up(progress: Progress = False) -> None:
    """Compile or load every kernel now instead of on first use, on every core. Compiled kernels are cached on disk."""
    from ._engine.runtime.warming import compile_missing
    from ._engine.step import all_kernels

    kernels = all_kernels()
    with reporter(progress, len(kernels), "kernel") as report:
        compile_missing(kernels, cores(), report)
        for kernel in kernels:
            kernel.load()
        report(len(kernels))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cache_folder() -> Path:
    """Where compiled kernels are kept: the user's cache folder, or PHYSCORE_CACHE_DIR. It is safe to delete."""
    return cache.folder()
