"""What is set aside while a step is taken in shorter passes."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...common.arrays import Rows
from ..runtime.tables import Tables
from ..state import TICKS
from ..state.deforming import vertices_and_moves
from .parking import unpark_all


class SplitStep:
    """Deforming meshes are given the step in parts, and edits wait for its end."""

    def __init__(self, tables: Tables, deformed: Iterable[int]) -> None:
        self.tables, self.head, self._deformed = tables, tables.head, deformed
        self._edited: list[Rows] = []
        self._meshes: dict[int, list[Rows]] = {}

    @property
    def is_last_pass(self) -> bool:
        return bool(self.head["tick"] + (TICKS >> int(self.head["pass_level"])) == TICKS)

    def hold_edits(self) -> None:
        """What a cluster's last pass woke or broke is for the next step, and not for another cluster's pass."""
        if count := int(self.head["edited_count"]):
            self._edited.append(self.tables["edited"][:count].copy())
            self.head["edited_count"] = 0

    def deform(self) -> None:
        """Give each deforming mesh this pass's part of its motion. Its BVH holds all of it."""
        for shape in self._deformed:
            begin, share = self.head["tick"] / TICKS, 1 / (1 << int(self.head["pass_level"]))
            positions, moves = vertices_and_moves(self.tables, shape)
            if shape not in self._meshes:
                self._meshes[shape] = [positions.copy(), moves.copy()]
            start, whole = self._meshes[shape]
            positions[:], moves[:] = start + whole * begin, whole * share

    def bring_back(self) -> None:
        """All that was parked or held."""
        self.hold_edits()
        unpark_all(self.tables.address)
        self.deform()
        if self._edited:
            edited = np.concatenate(self._edited)
            self.tables["edited"][: len(edited)], self.head["edited_count"] = edited, len(edited)
