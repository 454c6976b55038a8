"""Values keyed at increasing times. The first and the last key hold beyond the ends."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrays import Floats


def locate(times: Floats, time: float) -> tuple[int, float]:
    """The last key at or before `time`, and the fraction of the way from it to the next."""
    index = int(np.searchsorted(times, time, side="right")) - 1
    if not 0 <= index < len(times) - 1:
        return max(index, 0), 0.0
    return index, float((time - times[index]) / (times[index + 1] - times[index]))


def interpolate(times: Floats, time: float, key: Callable[[int], Floats]) -> Floats:
    """Linear interpolation, where `key(i)` is the value at `times[i]`. On a key it gives that key's own bits."""
    index, fraction = locate(times, time)
    before = key(index)
    return before + fraction * (key(index + 1) - before) if fraction else before
