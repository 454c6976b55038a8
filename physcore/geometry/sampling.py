"""Random numbers with the same bits everywhere, and in every release of numpy."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from .._engine.runtime.elementary import log
from ..common.arrays import Floats
from ..common.linalg import inner


class Random:
    """The stream of numpy's RandomState, which it will never change, without its use of the system's maths."""

    def __init__(self, seed: int) -> None:
        state = np.random.RandomState(seed)
        self._sample, self.integers = state.random_sample, state.randint

    def uniform(self, low: ArrayLike, high: ArrayLike, shape: int | tuple[int, ...]) -> Floats:
        return np.add(low, np.subtract(high, low) * self._sample(shape))

    def normal(self, *shape: int) -> Floats:
        """By Marsaglia's polar method."""
        count, pairs = math.prod(shape), np.zeros((0, 2))
        while missing := (count + 1) // 2 - len(pairs):
            drawn = self.uniform(-1, 1, (missing, 2))
            pairs = np.concatenate([pairs, drawn[inner(drawn, drawn) < 1]])
        squares = inner(pairs, pairs)[:, None]
        return (pairs[:, ::-1] * np.sqrt(-2 * log(squares) / squares)).ravel()[:count].reshape(shape)

    def barycentric(self, count: int) -> Floats:
        """The weights (count, 3) of points spread evenly over a triangle."""
        return np.diff(np.sort(self._sample((count, 2))), prepend=0, append=1)
