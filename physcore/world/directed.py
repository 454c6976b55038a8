"""What happens around a step, on cue: triggers and blasts before it, births and deaths after it, and the pre-roll."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._engine import state
from ..bodies.attachments import View
from ..common import checks, timeline
from ..common.arrays import Ints
from ..common.errors import InvalidValueError
from ..common.interrupts import uninterrupted
from ..directing.births import emit
from ..directing.blasts import Blast
from ..directing.emitters import Emitter
from ..directing.triggers import Trigger
from ..joints import Joint
from ..joints import rows as joint_rows
from ..queries import Queries
from ..storage import lives
from ..storage.soft_events import NO_EVENTS
from .core import WorldCore

PRE_ROLL = checks.Quantity((), "a time in seconds, from 0 to 3,600", 0, 3600)
RATE_SAMPLES = 1000


class DirectedWorld(WorldCore, Queries):
    """Part of `World`, which holds the slots."""

    if TYPE_CHECKING:
        add_bodies: Any
    else:
        __slots__ = ()

    @property
    def emitters(self) -> Sequence[Emitter]:
        return View(self._attached[Emitter])

    @property
    def triggers(self) -> Sequence[Trigger]:
        return View(self._attached[Trigger])

    @property
    def blasts(self) -> Sequence[Blast]:
        return View(self._attached[Blast])

    @property
    def pre_roll(self) -> float:
        """Seconds to simulate before time 0, which the first step or recording does."""
        return self._pre_roll

    @pre_roll.setter
    def pre_roll(self, value: float) -> None:
        if (seconds := PRE_ROLL.number(value, "World", "pre_roll")) and self.time:
            raise InvalidValueError(f"World: it has run for {self.time:g} s, too late for a pre_roll; set that first")
        self._pre_roll = seconds

    @property
    def is_at_rest(self) -> bool:
        """Whether every body sleeps or stands still, and no key, release, birth, death or blast lies ahead."""
        if self._pre_roll or not super().is_at_rest or lives.lie_ahead(self._storage):
            return False
        return not any(each._is_pending for kind in (Emitter, Trigger, Blast) for each in self._attached[kind])

    def run_pre_roll(self) -> None:
        """Do it now. Bodies that were given a velocity wait meanwhile, and then set off with it."""
        if not self._pre_roll:
            return
        self._find_gpu()
        seconds, self._pre_roll, storage = self._pre_roll, 0.0, self._storage
        head, bodies = storage.tables.head, storage.bodies
        has_speed = storage.existing() & (
            bodies["linear_velocity"].any(axis=1) | bodies["angular_velocity"].any(axis=1)
        )
        thrown = np.flatnonzero(has_speed & (bodies["kind"] == state.DYNAMIC) & (bodies["waits"] == 0))
        driven = np.flatnonzero(has_speed & (bodies["kind"] == state.KINEMATIC) & (bodies["track"] == state.NONE))
        storage.fix_rows([*thrown, *driven])
        storage.write("waits", thrown, state.UNTIL_RELEASED, state.PLACED)
        velocities = {field: bodies[field][driven] for field in ("linear_velocity", "angular_velocity")}
        for field in velocities:
            storage.write(field, driven, 0, state.WOKEN)
        steps, head["time"] = math.ceil(seconds / self.timestep * (1 - timeline.ROUNDING)), -seconds
        for body in np.flatnonzero((bodies["kind"] == state.KINEMATIC) & (bodies["track"] != state.NONE)):
            storage.jump_to_track(body)
        try:
            for _ in range(steps):
                self._advance(seconds / steps)
        finally:
            head["time"], head["event_count"]["value"] = 0, 0
            storage.soft_events.rows = NO_EVENTS
            storage.release(thrown)
            for field, values in velocities.items():
                storage.write(field, driven, values, state.WOKEN)

    def _advance(self, seconds: float) -> None:
        self._find_gpu()
        if self._pre_roll:
            self.run_pre_roll()
        uninterrupted(self._step_on_cue, seconds)

    def _step_on_cue(self, seconds: float) -> None:
        storage, now = self._storage, self.time
        storage.drop_removed()
        for trigger in self._attached[Trigger]:
            if trigger._last is None and trigger._is_on:
                trigger._last = trigger._pose()  # before its keys first move it
        self._animation.play(middle := now + seconds / 2)  # so a key takes effect in the step that starts nearest to it
        for trigger in self._attached[Trigger] if middle > 0 else ():
            trigger._begin_step(self, now, middle)
        for blast in self._attached[Blast]:
            blast._begin_step(storage, middle, seconds)
        self._simulate_step(seconds)
        if len(dead := lives.give_birth(storage, self.time + seconds / 2)):
            for blast in (
                each for each in self._attached[Blast] if each._is_on and each.body and each.body._row in dead
            ):
                blast._begin_step(storage, self.time + seconds / 2, seconds)  # while its bomb is still there
            self._remove(dead)
        for emitter in self._attached[Emitter]:
            emit(emitter, self, self.add_bodies, seconds)
            emitter._keyed_velocity = np.zeros(3)

    def _remove(self, rows: Ints) -> None:
        for serial in joint_rows.disable_all(self._storage, rows):
            self._attached[Joint][serial]._is_removed = True
        self._storage.remove(rows)

    def _births_within(self, seconds: float) -> int:
        """About how many bodies the emitters will make from now on."""
        total, times = 0.0, self.time + seconds * (np.arange(RATE_SAMPLES) + 0.5) / RATE_SAMPLES
        keys = {track.target: track for track, _ in self._animation.schedule() if track.name == "rate"}
        for emitter in (each for each in self._attached[Emitter] if each._is_on and not each.glues):
            rate = np.mean([keys[emitter]._at(time)[0] for time in times]) if emitter in keys else emitter.rate
            total += max(min(rate * seconds, emitter.limit - len(emitter._born)), 0)
        return int(total)
