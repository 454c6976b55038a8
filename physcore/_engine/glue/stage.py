"""Glue's part of a step. A world without bonds never calls it."""

from __future__ import annotations

from ..passes.trial import roll_back
from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..state import capacity
from . import motion, split, yielding
from .regroup import rebuild_chunks
from .stress.contacts import store_trial_results
from .stress.failure import find_failing_bonds

MAX_RETRIES = 64  # of a step in which chunks split; the last result stands
GRAIN = 32  # the fewest contact blocks that are worth a thread


class GlueStage:
    """A rigid chunk stops any impact. If its bonds could not have, it is split and the step is solved again."""

    def __init__(self, tables: Tables, pool: Pool) -> None:
        self.tables, self.head, self.state, self.pool = tables, tables.head, tables.address, pool
        self._retries = 0

    def begin_step(self) -> None:
        motion.follow_anchors(self.state)
        if self.head["joint_count"]:
            yielding.break_strained_bonds(self.state)

    def begin_pass(self) -> None:
        self._retries = 0

    def notice_edits(self) -> None:
        if self.head["yielding_count"]:
            yielding.join_yielded(self.tables)
        rebuild_chunks(self.state)

    def notice_contacts(self) -> None:
        split.break_rammed_bonds(self.state)

    def prepare_chunks(self) -> None:
        motion.prepare_chunks(self.state, self._retries)

    def split_overloaded(self) -> bool:
        """Find the loads on the bonds. Returns whether a chunk has split, and the solver's result is void."""
        capacity.for_networks(self.tables)
        self.pool.run(store_trial_results, self.tables, 0, int(self.head["contact_layout"]["block_count"]), GRAIN)
        self.pool.run(find_failing_bonds, self.tables, 1, int(self.head["chunk_count"]), 1)
        if self._retries == MAX_RETRIES or not split.count_split_chunks(self.state):
            return False
        self._retries += 1
        roll_back(self.state)
        capacity.for_events(self.tables)
        split.split_chunks(self.state)
        return True

    def notice_rejections(self) -> None:
        split.spare_rejected_chunks(self.state)

    def store(self) -> None:
        motion.move_pieces(self.state)
        split.break_failing_bonds(self.state)

    def notice_impacts(self) -> None:
        motion.realign_pieces(self.state)
