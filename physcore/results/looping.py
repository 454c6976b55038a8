"""Closing a motion into a loop."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats
from ..common.errors import InvalidValueError
from ..geometry import rotations


def blend_into_loop(motion: ArrayLike, frames: int, *, match_velocity: bool = True) -> Floats:
    """Ease the last `frames` of points (rows, n, 3) or of quaternions (rows, n, 4), to end as the first row starts.

    A cubic offset takes up the difference in pose and in velocity, so the motion under it is kept. What is NaN at
    either end is left as it is. Without `match_velocity`, a bounce at the seam of a motion that repeats is kept.
    """
    shape = checks.shape_of(motion, "blend_into_loop: motion", "an array of numbers")
    if len(shape) != 3 or shape[0] < 2 or shape[2] not in (3, 4):
        raise InvalidValueError(
            f"blend_into_loop: motion has shape {shape}; give (rows, n, 3 or 4), with 2 rows or more"
        )
    values, count = np.array(motion, np.float64), checks.whole(frames, "blend_into_loop", "frames", 1, shape[0] - 1)
    span = min(3, shape[0])
    is_whole = np.isfinite([values[:span], values[-span:]]).all(axis=(0, 1, 3))
    start, end = values[:span, is_whole], values[-span:, is_whole]
    u = (np.arange(1, count + 1) / count)[:, None, None]
    ease, slope, tail = u * u * (3 - 2 * u), u * u * (u - 1) * count * bool(match_velocity), values[-count:, is_whole]
    if shape[2] == 3:
        tail += (start[0] - end[-1]) * ease + _jolt(np.diff(end, axis=0), np.diff(start, axis=0)) * slope
    else:
        gap = _turn(end[-1], start[0])
        carried = rotations.products(rotations.from_vectors(gap), end)
        spin = _jolt(_turn(carried[:-1], carried[1:]), _turn(start[:-1], start[1:]))
        offset = rotations.products(rotations.from_vectors(spin * slope), rotations.from_vectors(gap * ease))
        tail = rotations.products(offset, tail)
    values[-count:, is_whole] = tail
    return values


def _turn(start: Floats, end: Floats) -> Floats:
    return rotations.to_vectors(rotations.products(end, rotations.inverse(start)))


def _jolt(before: Floats, after: Floats) -> Floats:
    """From the moves on each side of the seam: their change there, less the acceleration that both sides have."""
    one, other = before[-1] - before[0], after[-1] - after[0]
    shared = np.where(one * other > 0, np.where(abs(one) < abs(other), one, other), 0)
    return after[0] - before[-1] - shared
