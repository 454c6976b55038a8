"""A mesh to start from."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..arrays import Floats, Ints
from ..errors import InvalidValueError
from .fabric import MOST_VERTICES

SIDES = checks.Quantity((2,), "one length or two (1e-6 to 1e7 m)", checks.SMALLEST_LENGTH, checks.LARGEST_LENGTH)


def sheet(size: ArrayLike = 2.0, resolution: int | tuple[int, int] = 32) -> tuple[Floats, Ints]:
    """The vertices and triangles of a level rectangle about the origin, with `resolution` vertices along each side.

    Each argument is one number, or two for x and y. The vertices run along x first.
    """
    width, depth = SIDES.one(size if np.iterable(size) else (size, size), "sheet", "size")
    counts = list(resolution) if np.iterable(resolution) else [resolution, resolution]  # type: ignore[arg-type]
    if len(counts) != 2:
        raise InvalidValueError(f"sheet: resolution is {checks.shown(resolution)}; give one whole number or two")
    columns = checks.whole(counts[0], "sheet", "resolution", 2, MOST_VERTICES // 2)
    rows = checks.whole(counts[1], "sheet", "resolution", 2, MOST_VERTICES // columns)
    x, y = np.meshgrid(np.linspace(-width / 2, width / 2, columns), np.linspace(-depth / 2, depth / 2, rows))
    row, column = np.divmod(np.arange((rows - 1) * (columns - 1)), columns - 1)
    quads = (row * columns + column)[:, None] + [0, 1, columns + 1, columns]
    quads = np.where((row + column)[:, None] % 2, np.roll(quads, 1, axis=1), quads)  # or it would stretch askew
    return np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)]), quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
