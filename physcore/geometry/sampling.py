"""Random numbers with the same bits everywhere, and in every release of numpy."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from .._engine.runtime.elementary import cos, log, sin
from ..common.arrays import Floats
from ..common.linalg import inner
from .groups import MIX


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


def hashed(*keys: ArrayLike) -> Floats:
    """A number from 0 up to 1 that depends only on some whole numbers, which broadcast. By SplitMix64's finalizer."""
    bits = np.zeros(1, np.uint64)
    for key in keys:
        bits = bits + np.asarray(key).astype(np.uint64) + MIX
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
            bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return (bits >> np.uint64(11)) / float(1 << 53)


def in_cone(half_angle: float, height: Floats, azimuth: Floats) -> Floats:
    """Directions spread evenly about +z, from numbers spread evenly from 0 to 1."""
    z = 1 - height * (1 - cos(half_angle))
    across = np.sqrt(np.maximum(1 - z * z, 0))
    return np.stack([across * cos(math.tau * azimuth), across * sin(math.tau * azimuth), z], axis=-1)


def any_rotation(share: Floats, one: Floats, other: Floats) -> Floats:
    """The same for rotations, by Shoemake's method."""
    a, b, one, other = np.sqrt(share), np.sqrt(1 - share), math.tau * one, math.tau * other
    return np.stack([a * cos(one), a * sin(one), b * cos(other), b * sin(other)], axis=-1)
