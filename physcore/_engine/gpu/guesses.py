"""Guessing what the jobs of a pass will tell its schedule, so that all of it can be sent at once.

Each guess only adds jobs that may turn out to change nothing. So a pass is right if no guess was too low, and is
otherwise taken again, and no result depends on what was guessed.
"""

from __future__ import annotations

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..solver.schedule import MAX_RESTITUTION_SWEEPS
from .wgsl.state import OUTCOMES

MEMORY = 16  # passes
SWEEP_GROWTH = 4


class Needs(NamedTuple):
    """As in `GpuWorld`."""

    any_overlapped: int = 0
    any_concave: int = 0
    restitution_sweeps: int = 0


class Guesses:
    """The most that recent passes have needed."""

    def __init__(self) -> None:
        self._recent = deque([Needs()], MEMORY)

    def guess(self) -> Needs:
        return Needs(*map(max, zip(*self._recent, strict=True)))

    def were_enough(self, commands: NDArray[Any], outcomes: NDArray[np.uint32]) -> bool:
        """And learn from a pass that was taken with `guess`."""
        guess, raised = self.guess(), {name: outcomes & 1 << bit != 0 for bit, name in enumerate(OUTCOMES)}
        sweeps = int(raised["any_landing"].any())
        if raised["any_restitution"].any():  # they go on until one has no bounce
            sweeps = int(commands["restitution_sweep"][raised["bounce_count"]].max(initial=-1)) + 2
            sweeps = min(sweeps * (SWEEP_GROWTH if sweeps > guess.restitution_sweeps else 1), MAX_RESTITUTION_SWEEPS)
        needs = Needs(int(raised["any_overlapped"].any()), int(raised["any_concave"].any()), sweeps)
        is_enough = all(needed <= guessed for needed, guessed in zip(needs, guess, strict=True))
        self._recent.append(needs if is_enough else Needs(*map(max, needs, guess)))
        return is_enough
