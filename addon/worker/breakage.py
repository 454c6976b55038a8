"""Watching things break during a bake."""

from collections.abc import Sequence

import numpy as np

import physcore as pc

from .quaternions import rotate

COLUMNS = {"area": "f4", "speed": "f4", "point": "3f4", "normal": "3f4", "velocity": "3f4"}  # from a glue's bonds
BREAK = np.dtype([("frame", "f4"), *COLUMNS.items()])
OPEN = 2e-4  # of a whole's size, by which a piece has moved against the others


class BreakCollector:
    """A bond is taken at the end of the frame in which it broke, since its two sides move as one until then."""

    def __init__(self, world: pc.World) -> None:
        self._known = {glue: glue.bonds["is_broken"] for glue in world.glues}
        self._found = [np.zeros(0, BREAK)]

    def add_frame(self, frame: int) -> None:
        for glue, known in self._known.items():
            new = (bonds := glue.bonds)[bonds["is_broken"] & ~known]
            self._known[glue], found = bonds["is_broken"], np.full(len(new), frame, BREAK)
            for name in COLUMNS:
                found[name] = new[name]
            self._found.append(found[np.isfinite(found["point"]).all(axis=1)])

    def breaks(self) -> np.ndarray:
        return np.concatenate(self._found)


class OpeningWatch:
    """The first frame on which the pieces of each whole no longer fit together, or infinity."""

    def __init__(self, world: pc.World, wholes: Sequence[Sequence[int]]) -> None:
        self._wholes = [world.bodies[np.array(rows, int)] for rows in wholes]
        self._centers = [np.array([body.center_of_mass for body in each]) for each in self._wholes]
        self._rests = [self._places(i) for i in range(len(wholes))]
        self.frames = np.full(len(wholes), np.inf)

    def add_frame(self, frame: int) -> None:
        for i in np.flatnonzero(np.isinf(self.frames)).tolist():
            if not abs(self._places(i) - self._rests[i]).max() <= OPEN * np.ptp(self._rests[i], axis=0).max():
                self.frames[i] = frame

    def _places(self, whole: int) -> np.ndarray:
        """Of its pieces' centres, as the first of them sees them."""
        positions, rotations = self._wholes[whole].positions, self._wholes[whole].rotations
        return rotate(
            rotations[0] * (1, -1, -1, -1), positions - positions[0] + rotate(rotations, self._centers[whole])
        )
