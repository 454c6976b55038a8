"""Running a world against a clock."""

from __future__ import annotations

import math

import numpy as np

from ..common import checks
from ..common.arrays import Floats, frozen
from ..common.errors import InvalidTypeError
from ..geometry import rotations
from ..world.world import World

ROUNDING = 1e-9  # of a step, so that six times 1/360 s is one step of 1/60 s


class RealTime:
    """Steps a world at its fixed timestep as time passes, and blends its last two poses for drawing.

    One `advance` simulates at most `max_catch_up` seconds, or one step if that is longer, and drops the rest. So a
    world that is too slow runs in slow motion, and does not fall further and further behind.
    """

    def __init__(self, world: World, max_catch_up: float = 0.1) -> None:
        if not isinstance(world, World):
            raise InvalidTypeError(f"RealTime: world is {checks.shown(world)}; give a pc.World")
        self._world, self._accumulator, self._dropped = world, 0.0, 0.0
        self.max_catch_up = max_catch_up
        self._before = self._after = self._poses()

    @property
    def max_catch_up(self) -> float:
        return self._max_catch_up

    @max_catch_up.setter
    def max_catch_up(self, value: float) -> None:
        self._max_catch_up = checks.LIMIT.number(value, "RealTime", "max_catch_up")

    @property
    def share(self) -> float:
        """How far the blended poses lie from the step before last towards the last, 0 to 1."""
        return min(max(self._accumulator / self._world.timestep, 0.0), 1.0)

    @property
    def dropped(self) -> float:
        """The seconds that were never simulated, in all."""
        return self._dropped

    @property
    def positions(self) -> Floats:
        """Blended origins (n, 3). They run one step behind the clock. A teleported body is where it was put."""
        before, after = self._ends()
        turn = rotations.blend(before[:, 3:], after[:, 3:], self.share)
        centers = before[:, :3] + self.share * (after[:, :3] - before[:, :3])
        return frozen(centers - rotations.rotate(turn, self._column("local_center")))

    @property
    def rotations(self) -> Floats:
        """Blended quaternions (n, 4)."""
        before, after = self._ends()
        return frozen(rotations.blend(before[:, 3:], after[:, 3:], self.share))

    def advance(self, seconds: float) -> int:
        """Let `seconds` pass, and return the number of steps that took."""
        timestep = self._world.timestep
        accumulator = self._accumulator + checks.NOT_NEGATIVE.number(seconds, "RealTime.advance", "seconds")
        due = math.floor(accumulator / timestep + ROUNDING)
        steps = int(min(due, max(self._max_catch_up / timestep + ROUNDING, 1)))
        self._accumulator, self._dropped = accumulator - due * timestep, self._dropped + (due - steps) * timestep
        for left in reversed(range(steps)):
            if not left:
                self._before = self._poses()
            self._world.step()
        if steps:
            self._after = self._poses()
        return steps

    def _poses(self) -> Floats:
        """Centres of mass and rotations: an origin does not move in a straight line."""
        return np.hstack([self._column("center"), self._column("rotation")])

    def _column(self, field: str) -> Floats:
        return self._world._storage.column(field)

    def _ends(self) -> tuple[Floats, Floats]:
        after, known = self._poses(), len(self._before)
        before, is_untouched = after.copy(), (after[:known] == self._after[:known]).all(axis=1)
        is_untouched &= np.isfinite(self._before[:, 0])  # or it has just been born
        before[:known][is_untouched] = self._before[is_untouched]
        return before, after
