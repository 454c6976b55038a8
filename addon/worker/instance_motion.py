"""The motion of instances, kept as whole arrays rather than as keys."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

import physcore as pc

from .quaternions import rotate, rotated_by, rotation_vector_between

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
MIN_ANGLE = 1e-6  # rad; less than this has no axis


class InstanceMotion(NamedTuple):
    """Tables in which a body's row on a frame is its number plus that frame's shift.

    A frame has the bodies from the oldest that is alive to the newest. Each also has a row on the frame before its
    life and on the one after, for motion blur.
    """

    shifts: np.ndarray
    size: int  # rows
    lives: np.ndarray  # each body's first frame and its last
    centers: np.ndarray  # its centre of mass, in its own frame
    births: Any  # an emitter's, or else None
    tables: Iterator[np.ndarray]
    """Centres of mass, which are what moves straight between two frames; rotations, and turns on the way to the next
    frame, as an axis times an angle; and scales, if any changes."""

    @classmethod
    def of(cls, results: Iterator[Any]) -> "InstanceMotion":
        *facts, count = next(results)
        return cls(*facts, islice(results, count))  # type: ignore[call-arg]


class InstanceRecorder:
    """Of an emitter, by its index; or of some `rows` of bodies, which are born on the frames in `births`."""

    def __init__(
        self, world: pc.World, unit: float, rows: range | int, births: Any = None, scales: np.ndarray | None = None
    ) -> None:
        self._world, self._unit, self._rows, self._births, self._scales = world, unit, rows, births, scales
        self._centers, self._lives = np.zeros((0, 3)), np.zeros((0, 2), int)
        self._known: dict[pc.Shape, np.ndarray] = {}
        self._spans: list[tuple[int, int]] = []  # of the bodies on each frame
        self._columns: tuple[list[np.ndarray], ...] = [], [], []
        self._rotations, self._spins = np.zeros((0, 4)), [np.zeros((0, 3))]
        self.add_frame()

    def add_step(self) -> None:
        self._spins.append(self._bodies.angular_velocities)

    def add_frame(self) -> None:
        frame, oldest = len(self._spans), self._spans[-1][0] if self._spans else 0
        bodies = self._born_by(frame)[oldest:]
        positions, rotations = bodies.positions, np.nan_to_num(bodies.rotations)
        is_alive = np.isfinite(positions[:, 0])
        self._lives[oldest:][is_alive, 1] = frame
        if frame:
            self._columns[2].append(self._turns(rotations[: len(self._rotations)]))
        centers = self._centers[oldest:] * (
            1 if self._scales is None else self._scales[frame, oldest : len(self._lives)]
        )
        kept = slice(int(np.append(is_alive, True).argmax()), None)
        self._bodies, self._rotations = bodies[kept], rotations[kept]
        self._spins = [self._bodies.angular_velocities]
        self._spans.append((oldest + kept.start, len(self._lives)))
        self._columns[0].append(((positions + rotate(rotations, centers))[kept] / self._unit).astype(np.float32))
        self._columns[1].append(rotation_vector_between(IDENTITY, self._rotations).astype(np.float32))

    def results(self, loop: int) -> Iterator[Any]:
        """What `InstanceMotion.of` takes. Each table is let go of as it is handed over."""
        lows, highs = np.array(self._spans).T
        wide = np.append(lows[0], lows[:-1]), np.append(highs[1:], highs[-1])
        ends = np.cumsum(wide[1] - wide[0])
        shifts, tables = ends - wide[1], []
        for column in self._columns:
            tables.append(np.zeros((ends[-1], 3), np.float32))
            while column:
                frame = len(column) - 1
                tables[-1][shifts[frame] + lows[frame] : shifts[frame] + highs[frame]] = np.nan_to_num(column.pop())
        _extend_lives(tables, shifts, self._lives)
        if loop:
            _close_loop(tables, shifts, self._lives, loop)
        if self._scales is not None:
            tables.append(np.concatenate([each[low:high] for each, low, high in zip(self._scales, *wide, strict=True)]))
        births = self._world.emitters[self._rows].births if isinstance(self._rows, int) else None
        yield shifts, int(ends[-1]), self._lives, self._centers / self._unit, births, len(tables)
        while tables:
            yield tables.pop(0)

    def _born_by(self, frame: int) -> pc.Bodies:
        if isinstance(self._rows, int):
            bodies = self._world.emitters[self._rows].bodies
        else:
            bodies = self._world.bodies[self._rows.start :][: np.searchsorted(self._births, frame, "right")]
        shapes = [body.shape for body in bodies[len(self._lives) :]]
        self._known |= {shape: shape.center_of_mass for shape in set(shapes) - self._known.keys()}
        self._centers = np.vstack([self._centers, *([[self._known[shape] for shape in shapes]] if shapes else [])])
        self._lives = np.vstack([self._lives, np.tile((frame, frame - 1), (len(shapes), 1))])
        return bodies

    def _turns(self, rotations: np.ndarray) -> np.ndarray:
        predicted = (np.sum(self._spins, axis=0) - (self._spins[0] + self._spins[-1]) / 2) * self._world.timestep
        return unwrap_rotation(rotation_vector_between(self._rotations, rotations), predicted).astype(np.float32)


def _extend_lives(tables: list[np.ndarray], shifts: np.ndarray, lives: np.ndarray) -> None:
    """By a frame at each end, at a steady velocity."""
    positions, rotations, turns = tables
    (births, lasts), is_shown = lives.T, lives[:, 0] <= lives[:, 1]
    born = np.flatnonzero(is_shown & (births > 0))
    before, first, second = (shifts[at[born]] + born for at in (births - 1, births, np.minimum(births + 1, lasts)))
    positions[before], turns[before] = 2 * positions[first] - positions[second], turns[first]
    earlier = rotated_by(rotated_by(IDENTITY, rotations[first]), -turns[first])
    rotations[before] = rotation_vector_between(IDENTITY, earlier)
    dead = np.flatnonzero(is_shown & (lasts < len(shifts) - 1))
    before, last, after = (shifts[at[dead]] + dead for at in (np.maximum(lasts - 1, births), lasts, lasts + 1))
    positions[after], turns[last] = 2 * positions[last] - positions[before], turns[before]


def _close_loop(tables: list[np.ndarray], shifts: np.ndarray, lives: np.ndarray, loop: int) -> None:
    """For the bodies that live throughout."""
    positions, rotations, turns = tables
    frames = np.unique(np.r_[0, 1, len(shifts) - loop - 1 : len(shifts)])
    rows = shifts[frames, None] + np.flatnonzero((lives == (0, len(shifts) - 1)).all(axis=1))
    positions[rows] = pc.blend_into_loop(positions[rows], loop)
    blended = pc.blend_into_loop(rotated_by(IDENTITY, rotations[rows]), loop)[-loop - 1 :]
    rotations[rows[-loop - 1 :]] = rotation_vector_between(IDENTITY, blended)
    steps, short = rows[-loop - 1 : -1].ravel(), rotation_vector_between(blended[:-1], blended[1:])
    turns[steps] = unwrap_rotation(short.reshape(-1, 3), turns[steps])


def unwrap_rotation(short: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """The turn that ends as `short` does, with as many whole turns more as bring it nearest to `predicted`."""
    angles = np.linalg.norm(short, axis=1, keepdims=True)
    axes = np.where(angles > MIN_ANGLE, short, predicted)
    axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), MIN_ANGLE)
    revolutions = np.rint(((predicted * axes).sum(axis=1, keepdims=True) - angles) / (2 * np.pi))
    return short + 2 * np.pi * revolutions * axes
