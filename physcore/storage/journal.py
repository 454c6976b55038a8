"""Which bodies have moved since the last query, and so need their BVH leaves refitted."""

from __future__ import annotations

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from ..common.arrays import Ints

SPARE = 64  # entries, so that a small world does not give up at once


class Journal:
    """It gives up once catching up would cost more than a rebuild, so an unqueried world pays nothing."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._entries: list[Ints] | None = None  # None stands for every body
        self._count = 0
        self.softs_changed = True  # whether any soft body may have

    @property
    def is_empty(self) -> bool:
        return self._entries == []

    def note(self, bodies: Ints) -> None:
        if self._entries is not None and len(bodies):
            self._entries.append(bodies.copy())
            self._count += len(bodies)
            if self._count > 2 * self._tables.head["body_count"] + SPARE:
                self._entries = None

    def note_all(self) -> None:
        self._entries = None

    def note_step(self) -> None:
        """A body that moved in a step is still awake, or fell asleep at its end."""
        self.softs_changed = True
        if self._entries is not None:
            head = self._tables.head
            events = self._tables["events"][: head["event_count"]["value"]]
            self.note(self._tables["awake"][: head["awake_count"]])
            self.note(events["a"][events["kind"] == state.SLEEP])

    def drain(self) -> Ints | None:
        """The bodies noted since the last call, or None for all."""
        entries, self._entries, self._count = self._entries, [], 0
        return None if entries is None else np.unique(np.concatenate([np.zeros(0, np.int64), *entries]))
