"""The passes' part of a step."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

import numpy as np

from ...common.arrays import Rows
from ..broadphase.stage import admit
from ..graph import stage as graph
from ..graph.islands import list_touches
from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..solver.layout import count_blocks
from ..state import DYNAMIC, TICKS
from ..state.deforming import vertices_and_moves
from .control import judge_pass
from .islands import measure_islands
from .overlap import find_pass_ends, measure_escapes, measure_pairs
from .parking import unpark_all


def reject_deep_overlaps(tables: Tables, pool: Pool) -> bool:
    """Measure the solver's result, and park the clusters that must take the pass again. Returns whether any must."""
    head, awake = tables.head, int(tables.head["awake_count"])
    pool.run(find_pass_ends, tables, 0, awake, 128)
    pool.run(measure_pairs, tables, 0, int(head["active_count"]), 64)
    measure_islands(tables.address)
    if head["any_escaped"]:
        pool.run(measure_escapes, tables, 0, awake, 32)
        head["any_escaped"] = False
    if not ((head["any_too_deep"] or head["is_split"]) and judge_pass(tables.address)):
        return False
    list_touches(tables.address)
    return True


class SplitStep:
    """What is set aside if a step has shorter passes. Leaving the block brings it back, even after an interrupt."""

    def __init__(self, tables: Tables, deformed: Iterable[int]) -> None:
        self.tables, self.head, self._deformed = tables, tables.head, deformed
        self._edited: list[Rows] = []
        self._meshes: dict[int, list[Rows]] = {}
        self._soft_links = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.head["is_split"]:
            self._rejoin()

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
        begin, share = self.head["tick"] / TICKS, 1 / (1 << int(self.head["pass_level"]))
        for shape in self._deformed:
            positions, moves = vertices_and_moves(self.tables, shape)
            if shape not in self._meshes:
                self._meshes[shape] = [positions.copy(), moves.copy()]
            start, whole = self._meshes[shape]
            positions[:], moves[:] = start + whole * begin, whole * share

    def hide_soft_bodies(self) -> None:
        """They take the whole step in its first pass."""
        self._soft_links = int(self.head["soft"]["island_link_count"])
        self.head["soft"]["island_link_count"] = self.head["substep_groups"]["softs"] = 0

    def _rejoin(self) -> None:
        """Make the graph that of all that is awake, for sleep, statistics and monitors."""
        tables, head = self.tables, self.head
        head["soft"]["island_link_count"] += self._soft_links
        self.hold_edits()
        unpark_all(tables.address)
        self.deform()
        admit(tables, int(head["arrival_count"]["value"]))
        graph.build_islands(tables)
        count_blocks(tables.address)
        awake = tables["awake"][: head["awake_count"]]
        roots = awake[
            (tables["body_nodes"]["island"][awake] == awake) & (tables["body_nodes"]["role"][awake] == DYNAMIC)
        ]
        head["starved_count"]["value"] = np.count_nonzero(tables["island_stats"]["is_starved"][roots])
        if self._edited:
            edited = np.concatenate(self._edited)
            tables["edited"][: len(edited)], head["edited_count"] = edited, len(edited)
