"""The motion of instances, kept as whole arrays rather than as keys."""

from collections.abc import Iterator

import numpy as np

import physcore as pc

from .quaternions import rotate, turn_between

UNTURNED = np.array([1.0, 0.0, 0.0, 0.0])
NO_TURN = 1e-6  # rad; less than this has no axis


class Flight:
    """Of a run of bodies, as [frame, body] in float32. One more body follows them, which never leaves the origin.

    The centre of mass is kept, and not the origin, since that is what moves straight between two frames.
    """

    def __init__(self, world: pc.World, rows: range, frames: int, unit: float) -> None:
        self._rows, self._unit = slice(rows.start, rows.stop), unit
        self._arrays = [np.zeros((frames + 1, len(rows) + 1, 3), np.float32) for _ in range(3)]
        shapes = [body.shape for body in world.bodies[self._rows]]
        centers = {shape: shape.center_of_mass for shape in set(shapes)}
        self._centers = np.array([centers[shape] for shape in shapes])
        self._keep(0, world.positions[self._rows], world.rotations[self._rows])

    def add(self, frame: int, positions: np.ndarray, rotations: np.ndarray, spins: np.ndarray) -> None:
        """From the world's state at each step on the way from that frame to the next, as `step_frame` gives it."""
        rotations, spins = rotations[:, self._rows], spins[:, self._rows]
        self._keep(frame + 1, positions[-1, self._rows], rotations[-1])
        foretold = spins.sum(axis=0) - (spins[0] + spins[-1]) / 2
        self._arrays[2][frame, :-1] = unwound(turn_between(rotations[0], rotations[-1]), foretold)

    def results(self) -> Iterator[np.ndarray]:
        """Centres of mass, rotations, and turns on the way to the next frame. The last two are an axis times an angle.

        Each is let go of as it is handed over.
        """
        while self._arrays:
            yield self._arrays.pop(0)

    def _keep(self, frame: int, positions: np.ndarray, rotations: np.ndarray) -> None:
        self._arrays[0][frame, :-1] = (positions + rotate(rotations, self._centers)) / self._unit
        self._arrays[1][frame, :-1] = turn_between(UNTURNED, rotations)


def unwound(short: np.ndarray, foretold: np.ndarray) -> np.ndarray:
    """The turn that ends as `short` does, with as many whole turns more as bring it nearest to `foretold`."""
    angles = np.linalg.norm(short, axis=1, keepdims=True)
    axes = np.where(angles > NO_TURN, short, foretold)
    axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), NO_TURN)
    laps = np.rint(((foretold * axes).sum(axis=1, keepdims=True) - angles) / (2 * np.pi))
    return short + 2 * np.pi * laps * axes
