"""The motion of instances, kept as whole arrays rather than as keys."""

from collections.abc import Iterator

import numpy as np

import physcore as pc

from .quaternions import rotate, rotation_vector_between

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
MIN_ANGLE = 1e-6  # rad; less than this has no axis


class InstanceRecorder:
    """Of a run of bodies, as [frame, body] in float32. One more body follows them, which never leaves the origin.

    The centre of mass is kept, and not the origin, since that is what moves straight between two frames.
    """

    def __init__(self, world: pc.World, rows: range, scales: np.ndarray | None, frames: int, unit: float) -> None:
        self._rows, self._scales, self._unit = slice(rows.start, rows.stop), scales, unit
        self._arrays = [np.zeros((frames + 1, len(rows) + 1, 3), np.float32) for _ in range(3)]
        shapes = [body.shape for body in world.bodies[self._rows]]
        centers = {shape: shape.center_of_mass for shape in set(shapes)}
        self._centers = np.array([centers[shape] for shape in shapes])
        self._keep(0, world.positions[self._rows], world.rotations[self._rows])

    def add(self, frame: int, positions: np.ndarray, rotations: np.ndarray, step_rotations: np.ndarray) -> None:
        """From the world's state at each step on the way from that frame to the next, as `step_frame` gives it."""
        rotations, step_rotations = rotations[:, self._rows], step_rotations[:, self._rows]
        self._keep(frame + 1, positions[-1, self._rows], rotations[-1])
        predicted = step_rotations.sum(axis=0) - (step_rotations[0] + step_rotations[-1]) / 2
        self._arrays[2][frame, :-1] = unwrap_rotation(rotation_vector_between(rotations[0], rotations[-1]), predicted)

    def results(self) -> Iterator[np.ndarray]:
        """Centres of mass, rotations, and turns on the way to the next frame. The last two are an axis times an angle.

        Each is let go of as it is handed over.
        """
        while self._arrays:
            yield self._arrays.pop(0)

    def _keep(self, frame: int, positions: np.ndarray, rotations: np.ndarray) -> None:
        centers = self._centers if self._scales is None else self._centers * self._scales[frame]
        self._arrays[0][frame, :-1] = (positions + rotate(rotations, centers)) / self._unit
        self._arrays[1][frame, :-1] = rotation_vector_between(IDENTITY, rotations)


def unwrap_rotation(short: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """The turn that ends as `short` does, with as many whole turns more as bring it nearest to `predicted`."""
    angles = np.linalg.norm(short, axis=1, keepdims=True)
    axes = np.where(angles > MIN_ANGLE, short, predicted)
    axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), MIN_ANGLE)
    revolutions = np.rint(((predicted * axes).sum(axis=1, keepdims=True) - angles) / (2 * np.pi))
    return short + 2 * np.pi * revolutions * axes
