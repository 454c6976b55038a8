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
        yield [drop_redundant_keys(frames, channel) for channel in values.T]


def with_lead_in(track: Track, lead_in: np.ndarray) -> Track:
    """`lead_in` has rows of a frame and a pose. Its last, if it has any, is the track's first."""
    if not len(lead_in):
        return track
    rows = np.vstack([lead_in[:-1], [lead_in[-1, 0], *(points[0, 1] for points in track)]])
    rows[:, 4:] = without_flips(rows[::-1, 4:])[::-1]
    return [np.vstack([before[:-1], after]) for before, after in zip(track_of(rows), track, strict=True)]


def track_of(rows: np.ndarray) -> Track:
    """From rows of a frame and a value for each channel."""
    frames, *channels = rows.astype(np.float32).T
    return [drop_redundant_keys(frames, values) for values in channels]


def drop_redundant_keys(frames: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Only the two ends of each stretch of equal values."""
    changes = values[1:] != values[:-1]
    needed = np.ones(len(values), bool)
    needed[1:-1] = changes[:-1] | changes[1:]
    return np.column_stack([frames[needed], values[needed]])
