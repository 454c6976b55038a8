"""A mesh to start from."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats, Ints
from ..common.errors import InvalidValueError
from .topology import MAX_VERTICES

SIDES = checks.Quantity((2,), "one length or two (1e-6 to 1e7 m)", checks.SMALLEST_LENGTH, checks.LARGEST_LENGTH)


def sheet(size: ArrayLike = 2.0, resolution: int | tuple[int, int] = 32) -> tuple[Floats, Ints]:
    """The vertices and triangles of a level rectangle about the origin, with `resolution` vertices along each side.

    Each argument is one number, or two for x and y. The vertices run along x first.
    """
    width, depth = SIDES.one(size if np.iterable(size) else (size, size), "sheet", "size")
    columns, rows = _counts(resolution)
    x, y = np.meshgrid(np.linspace(-width / 2, width / 2, columns), np.linspace(-depth / 2, depth / 2, rows))
    row, column = np.divmod(np.arange((rows - 1) * (columns - 1)), columns - 1)
    quads = (row * columns + column)[:, None] + [0, 1, columns + 1, columns]
    quads = np.where((row + column)[:, None] % 2, np.roll(quads, 1, axis=1), quads)  # or it would stretch askew
    return np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)]), quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _counts(resolution: int | tuple[int, int]) -> tuple[int, int]:
    if not np.iterable(resolution):
        side = checks.whole(resolution, "sheet", "resolution", 2, math.isqrt(MAX_VERTICES))
        return side, side
    if len(counts := list(resolution)) != 2:  # type: ignore[arg-type]
        raise InvalidValueError(f"sheet: resolution is {checks.shown(resolution)}; give one whole number or two")
    columns, rows = (checks.whole(count, "sheet", "resolution", 2, MAX_VERTICES // 2) for count in counts)
    if columns * rows > MAX_VERTICES:
        raise InvalidValueError(
            f"sheet: resolution is {columns, rows}, which makes {columns * rows:,} vertices; "
            f"give at most {MAX_VERTICES:,}"
        )
    return columns, rows
