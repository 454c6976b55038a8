"""A world's use of the GPU, and handing its work back to the CPU if that fails."""

from __future__ import annotations

import numpy as np

from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from ..solver import schedule
from ..solver.depenetration import note_depenetration
from ..state import NONE, SUBSTEP_LEVELS
from .adapter import Gpu, forget_gpu, require_unforked
from .buffers import Traffic, Transfers
from .passes import Passes
from .tables import slots_of


class GpuSolver:
    def __init__(self, gpu: Gpu, min_island: int) -> None:
        self.gpu, self.min_island, self.traffic, self._board = gpu, min_island, Traffic(), 0
        self.steps = 0  # in which it has solved anything
        self.failure: str | None = None  # why the CPU has taken over
        self._solved = np.zeros(0, bool)
        self._passes: Passes | None = None

    @property
    def bodies(self) -> int:
        """Those that it has solved in this step."""
        return int(np.count_nonzero(self._solved))

    def use_threads(self, board: int) -> None:
        self._board, self._passes = board, None

    def begin_step(self) -> None:
        self._solved = np.zeros(0, bool)
        vars(self.traffic).update(vars(Traffic()))

    def solve(self, tables: Tables) -> None:
        slots = slots_of(tables)[1]
        if self._try_to_solve(tables):
            bodies = tables["slot_bodies"][slots]
            if not len(self._solved):
                self._solved, self.steps = np.zeros(tables.head["body_count"], bool), self.steps + 1
            self._solved[bodies[bodies != NONE]] = True
        else:
            schedule.solve(tables.address, self._board, tables.address, SUBSTEP_LEVELS)
        note_depenetration(tables.address, slots.start // WIDTH, slots.stop // WIDTH, 0)

    def store(self, tables: Tables) -> None:
        assert self._passes
        self._passes.store(tables)

    def _try_to_solve(self, tables: Tables) -> bool:
        """Nothing that outlasts a pass has changed yet, so it can be solved again."""
        passes, self._passes = self._passes, None  # whatever is raised leaves the GPU's memory unknown
        try:
            require_unforked()
            with self.gpu.lock:
                passes = passes or Passes(Transfers(self.gpu, self.traffic, self._board))
                passes.solve(tables)
        except self.gpu.errors as error:
            self.failure, self.min_island = " ".join(str(error).split()), 0
            tables.head["gpu"]["min_island"], tables.head["layout_stale"] = 0, True
            forget_gpu()
            return False
        self._passes = passes
        return True
