"""Frames in time. A rate is one number, or one for each frame, of which the last then holds."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from . import checks
from .arrays import Floats, Ints, frozen
from .errors import InvalidValueError

MAX_FRAMES = 500_000_000
FPS = checks.Quantity((), "frames per second, from 0.001 to 1e7", 1e-3, 1e7)
ROUNDING = 1e-9  # so that 30 fps is two steps of 1/60 s, not three


def checked_frames(value: Any, owner: str) -> int:
    return checks.whole(value, owner, "frames", 0, MAX_FRAMES)


def checked_fps(value: Any, owner: str) -> float | Floats:
    if isinstance(value, str) or not np.iterable(value):
        return FPS.number(value, owner, "fps")
    rates = FPS.rows(value, owner, "fps")
    if not len(rates):
        raise InvalidValueError(f"{owner}: fps is empty; give one rate, or one for each frame")
    return float(rates[0]) if (rates == rates[0]).all() else frozen(rates)


def steps_of(fps: float | Floats, frame: int, timestep: float) -> tuple[int, float]:
    """How many equal steps a frame takes, ceil(1 / (fps × timestep)), and their length in s."""
    rate = float(fps[min(frame, len(fps) - 1)]) if isinstance(fps, np.ndarray) else fps
    steps = math.ceil((1 - ROUNDING) / (rate * timestep))
    return steps, 1 / (rate * steps)


def elapsed(fps: float | Floats, frames: Ints) -> Floats:
    """The seconds in so many frames."""
    if not isinstance(fps, np.ndarray):
        return frames / fps
    listed = np.minimum(frames, len(fps))
    return np.cumsum([0, *1 / fps])[listed] + (frames - listed) / fps[-1]
