"""Poses between frames, for bodies that turn too far in a frame for a straight blend to follow."""

from typing import NamedTuple

import numpy as np

from .quaternions import rotate, rotated_by, rotation_vector_between

MAX_KEY_ANGLE = np.radians(30)  # between keys; a blend of quaternions is then within 0.04° of a steady turn
MIN_KEY_ANGLE = np.radians(3)
CENTER_TOLERANCE = 0.02  # of a body's size: how far its centre may drift while its origin moves along a chord
MAX_KEYS = 64  # in a frame; Blender's editors merge keys under 0.01 frames apart
AMBIGUOUS_ANGLE = 1.0  # rad in a step; well short of the half turn at which two poses no longer tell the way round


class Subframes(NamedTuple):
    bodies: np.ndarray
    times: np.ndarray  # in frames
    poses: np.ndarray  # position and rotation


def turn_limits(centers: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The most that each body may turn between keys. An origin far from the centre of mass swings round it.

    Keys move it along the chord, which misses an arc of angle a and radius r by r a² / 8.
    """
    levers = np.maximum(np.linalg.norm(centers, axis=1) / sizes, CENTER_TOLERANCE)
    return np.clip(np.sqrt(8 * CENTER_TOLERANCE / levers), MIN_KEY_ANGLE, MAX_KEY_ANGLE)


def fill_frame(
    frame: int,
    positions: np.ndarray,
    rotations: np.ndarray,
    step_rotations: np.ndarray,
    centers: np.ndarray,
    limits: np.ndarray,
) -> Subframes:
    """From the state at each step of one frame, both ends included, as [step, body]. `step_rotations` is ω dt."""
    steps = len(positions) - 1
    cosines = abs(np.einsum("sbq,sbq->sb", rotations[:-1], rotations[1:])).min(axis=0)  # of half a step's turn
    spins = np.einsum("sbi,sbi->sb", step_rotations, step_rotations).max(axis=0)
    fast = np.flatnonzero((cosines < np.cos(limits / (2 * steps))) | (spins > AMBIGUOUS_ANGLE**2))
    positions, rotations, step_rotations = positions[:, fast], rotations[:, fast], step_rotations[:, fast]
    centers, limits = centers[fast], limits[fast]

    # A step's rotation is the one that its angular velocity predicts, and then a residual that reaches the next pose.
    predicted = (step_rotations[:-1] + step_rotations[1:]) / 2
    predicted *= np.linalg.norm(predicted, axis=-1, keepdims=True) > AMBIGUOUS_ANGLE
    residual = rotation_vector_between(rotated_by(rotations[:-1], predicted), rotations[1:])
    fastest = np.linalg.norm(predicted + residual, axis=-1).max(0)
    pieces = np.clip(np.ceil(fastest * steps / limits), 1, MAX_KEYS).astype(int)

    bodies = np.repeat(np.arange(len(pieces)), pieces - 1)
    times = (np.arange(len(bodies)) - np.searchsorted(bodies, bodies) + 1) / pieces[bodies]
    step = (times * steps).astype(int)
    fraction = (times * steps - step)[:, None]
    rotation = rotated_by(rotations[step, bodies], fraction * predicted[step, bodies])
    rotation = rotated_by(rotation, fraction * residual[step, bodies])
    before, after = (positions[s, bodies] + rotate(rotations[s, bodies], centers[bodies]) for s in (step, step + 1))
    position = before + fraction * (after - before) - rotate(rotation, centers[bodies])
    return Subframes(fast[bodies], frame + times, np.hstack([position, rotation]))


def moved_with(between: Subframes, before: np.ndarray, after: np.ndarray) -> Subframes:
    """As the poses[frame, body] on either side of them have been moved, from `before` to `after`."""
    frames, fraction = between.times.astype(int), between.times[:, None] % 1
    (old, new), (next_old, next_new) = (
        (before[at, between.bodies], after[at, between.bodies]) for at in (frames, frames + 1)
    )
    shift = (new - old)[:, :3] * (1 - fraction) + (next_new - next_old)[:, :3] * fraction
    one, other = (
        rotated_by(between.poses[:, 3:], rotation_vector_between(start[:, 3:], end[:, 3:]))
        for start, end in ((old, new), (next_old, next_new))
    )
    rotation = rotated_by(one, rotation_vector_between(one, other) * fraction)
    return between._replace(poses=np.hstack([between.poses[:, :3] + shift, rotation]))
