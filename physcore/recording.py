"""The result of `World.simulate`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .events import Events
from .report import Report


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Recording:
    """Every body's pose at every frame. Row 0 is the start, so n frames give n + 1 rows."""

    positions: Floats
    """(rows, bodies, 3). A removed body has NaN."""
    rotations: Floats
    """(rows, bodies, 4), with no sign flips between rows."""
    events: Events
    report: Report
    names: tuple[str | None, ...]
    fps: float
    start_time: float
    """The world's time at row 0, in seconds."""
    cancelled: bool
    """Whether it stopped early. It then holds the frames that were finished."""

    @property
    def frames(self) -> int:
        return len(self.positions) - 1

    @property
    def times(self) -> Floats:
        """The world's time at each row, in seconds."""
        return self.start_time + np.arange(len(self.positions)) / self.fps

    def __repr__(self) -> str:
        return f"<Recording of {len(self.names)} bodies, {self.frames} frames at {self.fps:g} fps>"
