"""Glue's part of a step. A world without bonds never calls it."""

from __future__ import annotations

from collections.abc import Callable

from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..state import capacity
from . import motion, split
from .regroup import regroup
from .rollback import bookmark
from .stress.contacts import store_trials
from .stress.failure import crack_chunks

MAX_RETRIES = 64  # of a step in which chunks split; the last result stands


class GlueStage:
    """A rigid chunk stops any blow. If its bonds could not have, it is split and the step is solved again."""

    KERNELS = (
        *(regroup, motion.tow, motion.stir_chunks, motion.carry_pieces, motion.reseat_pieces, store_trials),
        *(crack_chunks, split.tear_rammed, split.count_parted, split.part_chunks, split.keep_cracks),
    )

    def __init__(self, tables: Tables, pool: Pool) -> None:
        self.tables, self.head, self.state, self.pool = tables, tables.head, tables.address, pool
        self._retries = 0
        self._roll_back: Callable[[], None]

    def begin_step(self) -> None:
        self._retries = 0
        motion.tow(self.state)

    def notice_edits(self) -> None:
        regroup(self.state)

    def notice_contacts(self) -> None:
        split.tear_rammed(self.state)

    def begin_trial(self) -> None:
        self._roll_back = bookmark(self.tables)

    def prepare_chunks(self) -> None:
        motion.stir_chunks(self.state, self._retries)

    def split_overloaded(self) -> bool:
        """Find the loads on the bonds. Returns whether a chunk has split, and the solver's result is void."""
        capacity.for_networks(self.tables)
        self.pool.run(store_trials, self.tables, 0, int(self.head["contact_layout"]["block_count"]), 32)
        self.pool.run(crack_chunks, self.tables, 1, int(self.head["chunk_count"]), 1)
        if self._retries == MAX_RETRIES or not split.count_parted(self.state):
            return False
        self._retries += 1
        self._roll_back()
        capacity.for_events(self.tables)
        split.part_chunks(self.state)
        return True

    def store(self) -> None:
        motion.carry_pieces(self.state)
        split.keep_cracks(self.state)

    def notice_impacts(self) -> None:
        motion.reseat_pieces(self.state)
