"""Keyed scale, as keys that resize a body."""

import numpy as np

import physcore as pc

TOLERANCE = 1e-3  # relative: a smaller change of scale is none, and so is a smaller difference between axes
SMALLEST = 0.01  # of its greatest: a collider shrinks no further


def is_collapsed(sizes: np.ndarray) -> np.ndarray:
    """Whether a scale (..., 3) is too small or too flat for a shape to be grown from it."""
    return np.abs(sizes).min(axis=-1) < SMALLEST * np.maximum(np.abs(sizes).max(axis=-1), 1)


def is_gone(factors: np.ndarray) -> np.ndarray:
    """On each frame, whether it has shrunk to nothing along every axis."""
    return (factors < SMALLEST * factors.max(axis=0)).all(axis=1)


def changes(sizes: np.ndarray) -> np.ndarray:
    """Of scales on each frame, (frames, ..., 3)."""
    return (np.ptp(sizes, axis=0) > TOLERANCE * np.abs(sizes).max(axis=0)).any(axis=-1)


def resize(body: pc.Body, times: np.ndarray, factors: np.ndarray) -> None:
    """From its scale on each frame, over that of its shape."""
    factors = np.maximum(np.abs(factors), SMALLEST * np.abs(factors).max(axis=0)).clip(1e-4, 1e4).astype(float)
    is_even = np.ptp(factors, axis=1) <= TOLERANCE * factors.max(axis=1)
    factors[is_even] = factors[is_even].mean(axis=1, keepdims=True)
    is_step = (np.abs(np.diff(factors, axis=0)) > TOLERANCE**2 * factors[1:]).any(axis=1)  # and no rounding error
    factors = factors[np.maximum.accumulate(np.append(0, is_step * np.arange(1, len(factors))))]
    kept = np.append(True, is_step) | np.append(is_step, False)
    body.resize(times[kept], factors[kept])
