"""A blow from a point, at one moment."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from .._engine.runtime.elementary import power
from ..bodies.attachments import Setting
from ..bodies.body import Body
from ..bodies.impulses import add_forces
from ..common import checks
from ..common.arrays import Floats
from ..common.linalg import norm
from ..geometry.columns import TINY
from ..shapes import Sphere
from ..storage.storage import Storage
from .carried import Carried


class Blast(Carried):
    """At the world's `time`, pushes each dynamic body away from `position` by impulse × (1 − d / radius) ** falloff.

    d is the distance to its centre of mass. The push lasts one step, so glue and joints feel it and may break.
    """

    impulse = Setting[float](checks.NUMBER.value, "N·s, or m/s if `per_mass`. A negative one pulls.")
    time = Setting[float](checks.NOT_NEGATIVE.value)
    radius = Setting[float](checks.LENGTH.value)
    falloff = Setting[float](checks.NOT_NEGATIVE.value)
    per_mass = Setting[bool](checks.SWITCH.value)
    mask = Setting[int](checks.BITS.value, "The layers of the bodies that it acts on.")

    def __init__(
        self,
        impulse: float,
        *,
        radius: float,
        position: ArrayLike = (0, 0, 0),
        time: float = 0.0,
        falloff: float = 1.0,
        per_mass: bool = False,
        body: Body | None = None,
        mask: int = checks.ALL_LAYERS,
        enabled: bool = True,
        name: str | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if key not in ("self", "name", "body", "__class__")}
        super().__init__(name, body)
        self._has_fired = False
        self._change(**given)

    @property
    def has_fired(self) -> bool:
        """It fires once."""
        return self._has_fired

    @property
    def _is_pending(self) -> bool:
        return self._is_on and not self._has_fired

    def _outline(self) -> Floats:
        return Sphere(self.radius).outline()

    def _begin_step(self, storage: Storage, middle: float, seconds: float) -> None:
        if middle < self.time or not self._is_pending:
            return
        self._has_fired, bodies = True, storage.bodies
        rows = np.flatnonzero(storage.existing() & (bodies["kind"] == state.DYNAMIC))
        away = bodies["center"][rows] - self._pose()[0]
        distances, layers = norm(away), storage.read("layers", rows).astype(np.int64)
        is_hit = (distances < self.radius) & (layers & self.mask & checks.ALL_LAYERS != 0)
        rows, away, distances = rows[is_hit], away[is_hit], distances[is_hit]
        impulses = self.impulse * power(1 - distances / self.radius, self.falloff)
        impulses *= bodies["mass"][rows] if self.per_mass else 1
        forces = away / (distances[:, None] + TINY) * (impulses / seconds)[:, None]
        add_forces(storage, rows, forces, np.zeros_like(forces))
