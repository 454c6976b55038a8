"""The events of soft bodies, from how what they touch differs from step to step."""

from __future__ import annotations

import numpy as np

from .._engine import state
from .._engine.inspection.soft_touches import list_soft_touches, note_start_velocities
from .._engine.runtime.tables import Tables
from .._engine.state.soft_events import (
    PAIR,
    SOFT_CONTACT_BEGIN,
    SOFT_CONTACT_END,
    SOFT_PAIR_BEGIN,
    SOFT_PAIR_END,
    SoftTouch,
    SoftTouchSheet,
)
from ..common.arrays import Floats, Rows
from ..common.linalg import inner
from ..geometry.groups import run_starts

LOW = 0xFFFFFFFF  # half of a key
NO_EVENTS = np.zeros(0, state.Event.dtype)


class SoftEvents:
    """A contact begins when it first pushes, and ends when it does not and a gap has opened. Nothing feeds back."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._sheet = tables, Tables(SoftTouchSheet)
        self.touches = np.zeros(0, SoftTouch.dtype)  # that have begun, by key
        self.rows = NO_EVENTS  # of the last step, with serial numbers for rigid bodies

    def begin_step(self) -> None:
        head, sheet = self._tables.head, self._sheet
        sheet.reserve("particle_velocities", int(head["soft"]["particle_count"]))
        sheet.reserve("soft_steps", int(head["soft"]["body_count"]))
        sheet.reserve("body_velocities", int(head["body_count"]))
        note_start_velocities(self._tables.address, sheet.address)

    def end_step(self) -> None:
        head, before, self.rows = self._tables.head, self.touches, NO_EVENTS
        found = self._found()
        if len(found) == len(before) and (found["key"] == before["key"]).all():
            self.touches = found
            return
        softs, owners = self._tables["soft.bodies"], self._tables["soft.particles"]["soft"]
        is_asleep = softs["enabled"] & (softs["measured_step"] != head["step"])
        has_slept = is_asleep[owners[before["particle"]]] & is_asleep[owners[before["other_particle"]]]
        is_known = np.isin(found["key"], before["key"])
        begun = found[~is_known & (found["impulse"] > 0)]
        ended = before[~has_slept & ~np.isin(before["key"], found["key"])]
        touches = np.concatenate([before[has_slept], found[is_known], begun])
        self.touches = touches[np.argsort(touches["key"], kind="stable")]
        if len(begun) or len(ended):
            ended["speed"], ended["impulse"] = self._parting_speeds(ended), 0
            begins, ends = (
                _events(begun, SOFT_CONTACT_BEGIN, SOFT_PAIR_BEGIN),
                _events(ended, SOFT_CONTACT_END, SOFT_PAIR_END),
            )
            self.rows = np.concatenate([begins, ends])

    def _found(self) -> Rows:
        """By key. Of a body's several parts, the one that pushes hardest stands for it."""
        head = self._tables.head["soft"]
        between = min(int(head["awake_count"] * head["awake_count"]), len(self._tables["soft.self_contacts"]))
        self._sheet.reserve("touches", int(head["pair_count"]) + between)
        rows = self._sheet["touches"][: list_soft_touches(self._tables.address, self._sheet.address)]
        order = np.lexsort((-rows["impulse"], rows["key"]))
        return rows.take(order[run_starts(rows["key"][order])])

    def _parting_speeds(self, touches: Rows) -> Floats:
        """From a body that has been removed, 0."""
        tables, is_rigid = self._tables, touches["key"] & PAIR == 0
        own, other = (tables["soft.particles"]["velocity"][touches[field]] for field in ("particle", "other_particle"))
        serials, wanted = tables["serials"][: tables.head["body_count"]], touches["key"][is_rigid] & LOW
        rows = np.searchsorted(serials, wanted)  # a row outlasts its body by a step
        bodies = tables["bodies"].take(rows, mode="clip")
        spins = np.cross(bodies["angular_velocity"], touches["point"][is_rigid] - bodies["center"])
        other[is_rigid] = bodies["linear_velocity"] + spins
        speeds = inner(other - own, touches["normal"])
        return np.where(speeds > 0, speeds, 0)


def _events(touches: Rows, with_rigid: int, with_soft: int) -> Rows:
    events = np.zeros(len(touches), state.Event.dtype)
    events["kind"] = np.where(touches["key"] & PAIR, with_soft, with_rigid)
    events["a"], events["b"] = touches["key"] >> 32, touches["key"] & LOW & ~PAIR
    for field in ("point", "normal", "impulse", "speed"):
        events[field] = touches[field]
    return events
