"""Regions that notice bodies, and can change their gravity and damping."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from ..bodies.attachments import Attachment, Setting, optional
from ..bodies.body import Bodies
from ..common import checks
from ..common.arrays import Floats
from ..common.errors import InvalidTypeError
from ..common.linalg import norm
from ..geometry import rotations
from ..shapes import Compound, Shape, TriangleMesh
from ..storage.storage import Storage

Mode = Literal["replace", "add"]


class Area(Attachment):
    """A convex shape that nothing bumps into. It reports the dynamic and kinematic bodies that enter and leave.

    Areas act from the lowest `priority` up, equal ones in the order they were added. Each replaces, or adds to, what
    the world, the body and the areas before it give. An effect that is None is left as it is.
    """

    position = Setting[Floats](checks.VECTOR.value)
    rotation = Setting[Floats](checks.ROTATION.value)
    gravity = Setting[Floats | None](optional(checks.VECTOR.value), "m/s², along the world's axes.")
    attraction = Setting[float | None](optional(checks.NUMBER.value), "m/s² of gravity towards `position`.")
    attraction_radius = Setting[float](checks.LIMIT.value, "m; beyond it the attraction falls as the inverse square.")
    linear_damping = Setting[float | None](optional(checks.NOT_NEGATIVE.value), "1/s.")
    angular_damping = Setting[float | None](optional(checks.NOT_NEGATIVE.value), "1/s.")
    lets_go = Setting[bool](checks.SWITCH.value, "If so, bodies that enter it stop following their tracks.")
    mode = Setting[Mode](lambda value, owner, name: checks.choice(value, owner, name, ("replace", "add")))
    priority = Setting[float](checks.NUMBER.value)
    mask = Setting[int](checks.BITS.value, "The layers of the bodies that it notices.")

    def __init__(
        self,
        shape: Shape,
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        gravity: ArrayLike | None = None,
        attraction: float | None = None,
        attraction_radius: float = math.inf,
        linear_damping: float | None = None,
        angular_damping: float | None = None,
        lets_go: bool = False,
        mode: Mode = "replace",
        priority: float = 0,
        mask: int = checks.ALL_LAYERS,
        enabled: bool = True,
        name: str | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if key not in ("self", "shape", "name", "__class__")}
        super().__init__(name)
        if not isinstance(shape, Shape) or isinstance(shape, TriangleMesh | Compound):
            raise InvalidTypeError(f"{self._label}: shape is {checks.shown(shape)}; give a convex one, such as a Box")
        self._shape, [self._piece] = shape, shape._pieces(False)
        self._change(**given)

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def bodies(self) -> Bodies:
        """Those that were in it at some time in the last step."""
        storage = self._storage or Storage()
        keys = storage.tables["occupants"]
        return Bodies(storage, storage.serials_at(keys[keys & 0xFFFFFFFF == self._index] >> 32))

    def _add_row(self, storage: Storage, index: int) -> None:
        row = np.zeros(1, state.Area.dtype)
        row["collider"] = storage.catalogue.colliders([self._piece])
        row["collider"]["layers"] = -1
        storage.append("areas", "area_count", row)
        storage.tables.head["has_fields_or_areas"] = True

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        row, geometry = storage.tables["areas"][self._index], self._piece.geometry
        collider, center = row["collider"], self.position + rotations.rotate(self.rotation, self._piece.center)
        reach = geometry.radius + np.spacing(np.float32(np.abs(center).max() + geometry.radius))
        collider["position"], collider["low"], collider["high"] = center, center - reach, center + reach
        rotation = rotations.product(self.rotation, self._piece.rotation)
        collider["rotation"] = rotations.IDENTITY if geometry.kind == state.SPHERE else rotation
        collider["mask"] = np.uint32(self.mask & checks.ALL_LAYERS).view(np.int32)

        adds = self.mode == "add"
        row["origin"], row["gravity"] = self.position, 0 if self.gravity is None else self.gravity
        row["attraction"], row["surface"] = self.attraction or 0, self.attraction_radius
        row["lets_go"] = self.lets_go
        row["keeps_gravity"] = adds or (self.gravity is None and self.attraction is None)
        for damping in ("linear_damping", "angular_damping"):
            row[damping], row[f"keeps_{damping}"] = self._values[damping] or 0, adds or self._values[damping] is None

        if before is self._values or (self.enabled, self.priority) != (before["enabled"], before["priority"]):
            order = sorted((area.priority, area.index) for area in self._siblings if area.enabled)
            storage.tables.resize("area_order", len(order))
            storage.tables["area_order"][:] = [index for _, index in order]
        for values in (before, self._values):
            storage.wake_near(values["position"], float(norm(self._piece.center)) + geometry.radius)
