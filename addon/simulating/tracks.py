"""Poses as the keys of seven F-curves."""

from collections.abc import Iterator

import numpy as np

from .quaternions import without_flips
from .subframes import Subframes

Track = list[np.ndarray]  # (frame, value) rows in float32, for location x, y, z and rotation w, x, y, z


def tracks_of(poses: np.ndarray, subframes: list[Subframes], first_frame: int, unit: float) -> Iterator[Track]:
    """One for each body of poses[frame, body]."""
    bodies, times, between = (np.concatenate(column) for column in zip(*subframes, strict=True))
    by_body = np.argsort(bodies, kind="stable")
    ends = np.searchsorted(bodies[by_body], np.arange(1, poses.shape[1]))
    for body, own in enumerate(np.split(by_body, ends)):
        frames = (first_frame + np.append(np.arange(len(poses)), times[own])).astype(np.float32)
        # Late in a long scene, float32 may not tell a sub-frame from its neighbour. The whole frame is kept.
        frames, order = np.unique(frames, return_index=True)
        values = np.concatenate([poses[:, body], between[own]])[order]
        values = np.hstack([values[:, :3] / unit, without_flips(values[:, 3:])]).astype(np.float32)
        yield [without_rests(frames, channel) for channel in values.T]


def without_rests(frames: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Only the two ends of each stretch of equal values."""
    changes = values[1:] != values[:-1]
    needed = np.concatenate([[True], changes[:-1] | changes[1:], [True]])
    return np.column_stack([frames[needed], values[needed]])
