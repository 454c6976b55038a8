"""Closing a motion into a loop."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats
from ..common.errors import InvalidValueError
from ..geometry import rotations


def blend_into_loop(motion: ArrayLike, frames: int) -> Floats:
    """Ease the last `frames` of points (rows, n, 3) or of quaternions (rows, n, 4), to end as the first row starts.

    A cubic offset takes up the difference in pose and in velocity, so the motion under it is kept. What is NaN at
    either end is left as it is.
    """
    shape = checks.shape_of(motion, "blend_into_loop: motion", "an array of numbers")
    if len(shape) != 3 or shape[0] < 2 or shape[2] not in (3, 4):
        raise InvalidValueError(
            f"blend_into_loop: motion has shape {shape}; give (rows, n, 3 or 4), with 2 rows or more"
        )
    values, count = np.array(motion, np.float64), checks.whole(frames, "blend_into_loop", "frames", 1, shape[0] - 1)
    is_whole = np.isfinite(values[[0, 1, -2, -1]]).all(axis=(0, 2))
    first, second, before, last = values[[0, 1, -2, -1]][:, is_whole]
    u = (np.arange(1, count + 1) / count)[:, None, None]
    ease, slope, tail = u * u * (3 - 2 * u), u * u * (u - 1) * count, values[-count:, is_whole]
    if shape[2] == 3:
        tail += (first - last) * ease + (second - first - last + before) * slope
    else:
        gap = _turn(last, first)
        spin = _turn(first, second) - rotations.rotate(rotations.from_vectors(gap), _turn(before, last))
        offset = rotations.products(rotations.from_vectors(spin * slope), rotations.from_vectors(gap * ease))
        tail = rotations.products(offset, tail)
    values[-count:, is_whole] = tail
    return values


def _turn(start: Floats, end: Floats) -> Floats:
    return rotations.to_vectors(rotations.products(end, rotations.inverse(start)))
