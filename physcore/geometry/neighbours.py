"""Finding what lies near what, among many AABBs of any number of dimensions. Points and corners are columns."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints

MAX_PAIRS = 30_000_000
BATCH = 1 << 16


class CrowdedError(Exception):
    """More than `MAX_PAIRS` boxes overlap."""


def _kd_order(points: Floats) -> Ints:
    """The leaves of a k-d tree, split at the median of the longest side. Places past the last point are padding."""
    count = points.shape[1]
    order = np.arange(size := 1 << (count - 1).bit_length())
    while size > 1:
        blocks = points.take(order % count, axis=1).reshape(len(points), -1, size)
        keys = blocks[np.ptp(blocks, axis=2).argmax(axis=0), np.arange(blocks.shape[1])]
        order = np.take_along_axis(order.reshape(-1, size), keys.argsort(axis=1, kind="stable"), axis=1).ravel()
        size //= 2
    return order


def neighbourly_order(points: Floats) -> Ints:
    """An order in which any stretch of the points lies close together."""
    order = _kd_order(points) if points.size else np.zeros(0, np.int64)
    return order[order < points.shape[1]]


def overlapping(low: Floats, high: Floats, mirrored: int = 0) -> tuple[Ints, Ints]:
    """Every two AABBs that overlap, once, by traversing a BVH against itself a level at a time.

    In the last `mirrored` dimensions, one must overlap the other's negative.
    """
    count = low.shape[1]
    if count < 2:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    order = _kd_order(low + high)
    # With both bounds as upper ones, a parent is the maximum of its children, and a test is one sum.
    levels = [np.where(order < count, np.concatenate([high, -low]).take(order % count, axis=1), -np.inf)]
    while levels[-1].shape[1] > 2:
        levels.append(np.maximum(levels[-1][:, ::2], levels[-1][:, 1::2]))
    rows, plain = np.arange(2 * len(low)), len(low) - mirrored
    facing = np.where(rows % len(low) < plain, np.roll(rows, len(low)), rows)
    pairs = np.zeros((2, 1), np.int64)
    for bounds in reversed(levels):
        if pairs.shape[1] > MAX_PAIRS:
            raise CrowdedError
        found = [_children(pairs[:, i : i + BATCH], bounds, facing) for i in range(0, pairs.shape[1] + 1, BATCH)]
        pairs = np.concatenate(found, axis=1)
    one, other = order[pairs[:, pairs[0] != pairs[1]]]
    return one, other


def _children(parents: Ints, bounds: Floats, facing: Ints) -> Ints:
    one, other = (2 * parents[:, :, None] + [[[0, 0, 1, 1]], [[0, 1, 0, 1]]]).reshape(2, -1)
    meets = one <= other
    for row, opposite in enumerate(facing):
        meets &= bounds[row].take(one) + bounds[opposite].take(other) >= 0
    return np.stack([one[meets], other[meets]])
