"""Watching a world's steps, for a report on them."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from .._engine.inspection.monitor import monitor_first_pass, monitor_step
from .._engine.runtime.tables import Tables
from .._engine.state.inspection import MonitorState
from ..common import checks
from ..common.arrays import Ints, Rows
from ..common.errors import InvalidTypeError
from ..debug import Inspection
from ..debug.gathering import hit_rows
from ..results.events import sort_events, step_events
from ..results.report import Report
from .directed import DirectedWorld
from .findings import Findings

FINDINGS = ("names_jam", "has_fallen", "starved_substeps", "was_unmet")  # the fields of an account that make one
ROUNDING = 1e-6  # of a frame; the sum of its steps may pass its end by this


class Monitor:
    """Watches every step that a world takes inside a `with` block. It changes no result."""

    def __init__(self, world: DirectedWorld) -> None:
        if not hasattr(world, "_monitors"):
            raise InvalidTypeError(f"Monitor: world is {checks.shown(world)}; give a pc.World")
        self._world, self._tables = world, world._storage.tables
        self._state = Tables(MonitorState)
        self._state.head["low"], self._state.head["high"] = math.inf, -math.inf
        self._start, self._steps = world.time, 0
        self._seconds: Counter[str] = Counter()
        self._breaks: list[tuple[float, Rows]] = []
        self._hits: list[Rows] | None = None  # since the last `inspect`
        self._seconds_then: Counter[str] = Counter()
        self._serials = world._storage.serials  # of the bodies that have accounts
        self._closed: list[tuple[Ints, Rows]] = []  # the accounts of dropped bodies that a report names

    def __enter__(self) -> Self:
        if self not in self._world._monitors:
            self._world._monitors.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self in self._world._monitors:
            self._world._monitors.remove(self)

    def report(self, times: ArrayLike | None = None, first_frame: int = 0) -> Report:
        """On the steps so far. `times` are the world's on each frame from `first_frame` on; without, a step is one."""
        first = checks.whole(first_frame, "report", "first_frame", -(2**31), 2**31)
        if times is None:
            moments, frames = np.array([self._start, self._world.time]), np.array([0, self._steps])
        else:
            moments = checks.times(times, "report")
            frames = np.arange(len(moments))
        return self._report(moments, frames, first)

    def inspect(self) -> Inspection:
        """`World.inspect`, with the hits and the stage timings of every step since this was last called."""
        inspection, hits, self._hits = self._world.inspect(), self._hits, []
        seconds, self._seconds_then = self._seconds_then, self._seconds.copy()
        if not hits:
            return inspection
        spent: dict[str, float] = {stage: total - seconds[stage] for stage, total in self._seconds.items()}
        statistics = dataclasses.replace(inspection.statistics, seconds=spent)
        return dataclasses.replace(inspection, hits=np.concatenate(hits), statistics=statistics)

    def _report(self, moments: ArrayLike, frames: ArrayLike, first: int = 0) -> Report:
        def frame_at(time: float) -> int:
            return first + math.ceil(np.interp(time, moments, frames) - ROUNDING)  # type: ignore[arg-type]

        findings = Findings(self._world, self._state, self._accounts(), frame_at)
        found = tuple(findings.all(sort_events(self._breaks), self._start))
        return Report(findings=found, seconds=dict(self._seconds), steps=self._steps)

    def _follow_rows(self) -> None:
        """Keep an account in each body's row, as bodies are added and rows are dropped."""
        storage, known = self._world._storage, self._serials
        self._serials = now = storage.serials
        if len(known) and now[len(known) - 1 : len(known)].tolist() != [known[-1]]:
            self._state.reserve("accounts", len(known))
            accounts, is_kept = self._state["accounts"][: len(known)], np.isin(known, now, assume_unique=True)
            is_named = ~is_kept & np.any([accounts[field] != 0 for field in FINDINGS], axis=0)
            self._closed += [(known[is_named], accounts[is_named])] * bool(is_named.any())
            kept = np.count_nonzero(is_kept)
            accounts[:kept], accounts[kept:] = accounts[is_kept], 0
            self._state.head["known_colliders"] = storage.bodies["collider_count"][:kept].sum()
        self._state.reserve("accounts", len(now))

    def _accounts(self) -> Rows:
        """By serial number."""
        self._follow_rows()
        accounts = self._world._storage.by_serial(self._state["accounts"][: len(self._serials)], 0)
        for serials, closed in self._closed:
            accounts[serials] = closed
        return accounts

    def _before_step(self) -> None:
        head, storage = self._tables.head, self._world._storage
        self._follow_rows()
        if head["soft"]["body_count"]:
            self._note_crossings()
        edited = self._tables["edited"][: head["edited_count"]]
        if len(edited) or not self._steps:
            self._state["accounts"]["edited"][edited] = head["step"] + 1
            news = edited if self._steps else np.arange(head["body_count"])
            self._state.head["any_conveyor"] |= storage.read("surface_velocity", news).any()
            self._state.head["any_conveyor"] |= (storage.read("bounce_gain", news) > 1).any()
            self._state.head["any_conveyor"] |= storage.read("resizing", news).any()

    def _after_first_pass(self) -> None:
        monitor_first_pass(self._tables.address, self._state.address)

    def _after_step(self, seconds: dict[str, float]) -> None:
        monitor_step(self._tables.address, self._state.address)
        self._steps += 1
        self._seconds.update(seconds)
        if self._hits is not None:
            self._hits.append(hit_rows(self._tables))
        head = self._tables.head
        if head["soft"]["body_count"]:
            self._note_shortfalls()
        if (head["joint_count"] or head["bond_count"]) and head["event_count"]["value"]:
            time, events = step_events(self._tables)
            if (is_break := np.isin(events["kind"], (state.JOINT_BREAK, state.BOND_BREAK))).any():
                self._breaks.append((time, events[is_break]))

    def _note_crossings(self) -> None:
        """Of the soft bodies that it has not seen before."""
        softs = self._world._storage.softs
        self._state.reserve("shortfalls", len(softs))
        rows = self._state["shortfalls"][: len(softs)]
        is_new = softs["enabled"] & ~rows["is_seen"]
        for pair, edges, _ in self._world.soft_crossings() if is_new.any() else ():
            one, other = pair[::-1] if is_new[pair[1]] else pair
            if is_new[one] and edges > rows["crossings"][one]:
                rows["seen_at"][one], rows["crossings"][one], rows["crossed_with"][one] = self._world.time, edges, other
        rows["is_seen"] |= is_new

    def _note_shortfalls(self) -> None:
        softs = self._world._storage.softs
        rows = self._state["shortfalls"]
        for index in np.flatnonzero(softs["is_starved"] & softs["awake"] & (rows["substeps"][: len(softs)] == 0)):
            rows["time"][index], rows["substeps"][index] = self._world.time, self._world.soft_bodies[index].substeps
