"""The part of a world that steps. Monitors and recordings are built on it, and `World` on them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from .._engine import state
from .._engine.step import Stepper
from ..bodies.animation import Animation
from ..bodies.attachments import View
from ..common import checks, timeline
from ..common.errors import InvalidValueError
from ..common.threads import default_threads
from ..debug import Inspection
from ..debug.gathering import gather
from ..debug.outlines import OutlineCache
from ..directing.blasts import Blast
from ..directing.emitters import Emitter
from ..directing.triggers import Trigger
from ..forces.fields import Field
from ..joints import Joint
from ..queries.contacts import contact_rows, standing_contact_rows
from ..results.statistics import Statistics, gather_statistics
from ..soft import Crossing, SoftBody
from ..soft.crossings import find_crossings
from . import warnings
from .options import Options


class StepListener(Protocol):
    def _before_step(self) -> None: ...

    def _after_first_pass(self) -> None: ...

    def _after_step(self, seconds: dict[str, float]) -> None: ...


class WorldCore(Options):
    """Part of `World`, which holds the slots."""

    if not TYPE_CHECKING:
        __slots__ = ()

    _animation: Animation
    _attached: dict[type, list[Any]]
    _monitors: list[StepListener]
    _outlines: OutlineCache

    @property
    def joints(self) -> Sequence[Joint]:
        """Every joint ever added, in order, removed ones too. Events give indices into this."""
        return View(self._attached[Joint])

    @property
    def soft_bodies(self) -> Sequence[SoftBody]:
        """They are not among `bodies`."""
        return View(self._attached[SoftBody])

    @property
    def is_at_rest(self) -> bool:
        """Whether every body sleeps or stands still, and no key or release lies ahead."""
        head, bodies = self._storage.tables.head, self._storage.bodies
        if head["awake_count"] or head["edited_count"]:
            return False
        for soft in self.soft_bodies:
            if soft.enabled and (not soft.is_sleeping or any(times[-1] > self.time for _, times, _ in soft.pin_keys)):
                return False
        if ((bodies["kind"] == state.DYNAMIC) & (bodies["waits"] & state.UNTIL_TIME != 0)).any():
            return False
        followers = self._storage.pulled(np.flatnonzero(bodies["follow_strength"] + bodies["tone"]))
        if any(self._storage.pose_keys(body)["time"][-1] > self.time for body in followers):
            return False
        if any(deformation.times[-1] > self.time for deformation in self._storage.deformations.values()):
            return False
        if any(keys.times[-1] > self.time for keys in self._storage.scale_keys.values()):
            return False
        return all(due > track.times[-1] for track, due in self._animation.schedule())

    @property
    def statistics(self) -> Statistics:
        """Counts and stage timings of the last step."""
        return gather_statistics(self._storage.tables, self._stepper, self._gpu)

    def inspect(self, *, find_contacts: bool = False) -> Inspection:
        """What the solver sees now, to read or to draw.

        The contacts are the last step's. With `find_contacts` they are found where the bodies stand, which needs no
        step and takes none, and they have no impulses.
        """
        is_fresh = checks.SWITCH.value(find_contacts, "inspect", "find_contacts")
        contacts = standing_contact_rows(self._storage) if is_fresh else contact_rows(self._storage, None)
        cues = [self._attached[kind] for kind in (Emitter, Trigger, Blast)]
        return gather(self._storage, contacts, cues, self._outlines.outlines(), self.statistics, self._timestep)

    def soft_crossings(self) -> list[Crossing]:
        """Where soft bodies pass through themselves or each other now. They stay crossed, as nothing lets them part."""
        return find_crossings(self._storage)

    def step(self) -> None:
        """Advance by `timestep`."""
        self._advance(self._timestep)

    def run_until_rest(self, max_time: float = 60.0) -> bool:
        """Step until `is_at_rest`, for at most `max_time` simulated seconds. Returns whether it came to rest."""
        steps = checks.CEILING.number(max_time, "run_until_rest", "max_time") / self.timestep * (1 - timeline.ROUNDING)
        self._require_sleep("run_until_rest")
        while steps > 0 and not self.is_at_rest:
            self.step()
            steps -= 1
        return self.is_at_rest

    def _require_sleep(self, owner: str) -> None:
        if not self.sleeping:
            raise InvalidValueError(
                f"{owner}: sleeping is off, so nothing ever counts as resting; set sleeping to True"
            )

    def _after_first_pass(self) -> None:
        for monitor in self._monitors:
            monitor._after_first_pass()

    def _advance(self, seconds: float) -> None:
        """A step, with all that happens around it."""
        raise NotImplementedError

    def _simulate_step(self, seconds: float) -> None:
        if self._stepper is None:
            self._find_gpu()
            self._stepper = Stepper(self._storage.tables, self._threads or default_threads(), self._gpu)
        now = self.time
        end = now + seconds
        self._storage.release_due(now + seconds / 2)  # so a release takes effect in the step that starts nearest to it
        self._storage.begin_step(now, end)
        for field in self._attached[Field]:
            field._begin_step(self._storage, seconds)
        for soft_body in self._attached[SoftBody]:
            soft_body._aim_pins(end)
        for monitor in self._monitors:
            monitor._before_step()
        self._stepper.step(seconds, self._sleeping, self._storage.stale_meshes, self._after_first_pass)
        for monitor in self._monitors:
            monitor._after_step(self._stepper.seconds)
        self._storage.end_step(end)
        if self._gpu and self._gpu.failure:
            warnings.report_gpu(self._storage, self._gpu)
        if self._storage.tables.head["any_trouble"]:
            for index in np.flatnonzero(self._storage.softs["has_torn"]):
                self.soft_bodies[index]._tear_broken_edges()
            warnings.report(self._storage, self._attached[SoftBody])
