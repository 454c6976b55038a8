"""What all force fields have in common. They push at the centre of mass, in newtons unless `per_mass`."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from ..bodies.attachments import Attachment, Setting, optional
from ..bodies.body import Body
from ..common import checks
from ..common.arrays import Floats, Rows
from ..common.errors import InvalidTypeError, InvalidValueError
from ..geometry import rotations
from ..storage.storage import Storage
from . import sources

CHOICES = {"source": state.SOURCES, "spread": state.SPREADS, "side": state.SIDES}

Source = Literal["point", "line", "plane", "surface", "points"]
Spread = Literal["sphere", "tube", "cone"]
Side = Literal["both", "front", "back"]


def _check_choice(value: Any, owner: str, name: str) -> str:
    return checks.choice(value, owner, name, CHOICES[name])


class Options(TypedDict, total=False):
    position: ArrayLike
    rotation: ArrayLike
    drag: float
    falloff: float
    falloff_scale: float
    min_distance: float
    max_distance: float
    source: Source
    spread: Spread
    side: Side
    radial_falloff: float
    min_radius: float
    max_radius: float
    surface: ArrayLike | None
    points: ArrayLike | None
    lead: float
    steady_drag: float
    sheltering: bool
    body: Body | None
    per_mass: bool
    mask: int
    enabled: bool
    name: str | None


class Field(Attachment):
    """Base of every field; each takes these keywords.

    At a distance d from `position`, all that a field does is multiplied by
    (1 + max(d − min_distance, 0) / falloff_scale) ** −falloff, and by zero beyond `max_distance`.
    """

    position = Setting[Floats](checks.VECTOR.value)
    rotation = Setting[Floats](checks.ROTATION.value, "Its z is the axis of a wind or a vortex.")
    strength = Setting[float](checks.NUMBER.value)
    drag = Setting[float](checks.NUMBER.value, "N·s/m against a body's velocity, on top of the field's force.")
    steady_drag = Setting[float](checks.NUMBER.value, "The same, but whole wherever the field acts at all.")
    falloff = Setting[float](checks.NOT_NEGATIVE.value)
    falloff_scale = Setting[float](checks.POSITIVE.value)
    min_distance = Setting[float](checks.NOT_NEGATIVE.value)
    max_distance = Setting[float](checks.CEILING.value)
    source = Setting[Source](_check_choice, "What d is from: `position`, its z axis, its xy plane, or the next two.")
    surface = Setting[Floats | None](optional(sources.check_surface), "Triangles or segments, in the field's frame.")
    points = Setting[Floats | None](optional(sources.check_points), "In the field's frame. Each acts by itself.")
    lead = Setting[float](
        checks.NOT_NEGATIVE.value, "s. A surface acts from its nearest point to where a body will be."
    )
    sheltering = Setting[bool](
        checks.SWITCH.value, "If so, bodies that stand in its way weaken it by their absorption."
    )
    spread = Setting[Spread](_check_choice, "In a tube or a cone d runs along z, and a second falloff across it.")
    side = Setting[Side](_check_choice, "Which side of its xy plane it acts on; the front is +z.")
    radial_falloff = Setting[float](checks.NOT_NEGATIVE.value)
    min_radius = Setting[float](checks.NOT_NEGATIVE.value, "m in a tube, rad in a cone.")
    max_radius = Setting[float](checks.CEILING.value)
    per_mass = Setting[bool](checks.SWITCH.value, "If so, forces are per kilogram: every body accelerates alike.")
    mask = Setting[int](checks.BITS.value, "The layers of the bodies that it acts on.")
    _kind: ClassVar[int]
    _shaping: ClassVar[str | None] = None  # the setting that fills the engine's spare number
    _derived: ClassVar[tuple[str, ...]] = ("surface", "points")  # settings that the engine has in another form

    def __init__(
        self,
        strength: float,
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        drag: float = 0.0,
        falloff: float = 0.0,
        falloff_scale: float = 1.0,
        min_distance: float = 0.0,
        max_distance: float = math.inf,
        source: Source | None = None,
        spread: Spread = "sphere",
        side: Side = "both",
        radial_falloff: float = 0.0,
        min_radius: float = 0.0,
        max_radius: float = math.inf,
        surface: ArrayLike | None = None,
        points: ArrayLike | None = None,
        lead: float = 0.0,
        steady_drag: float = 0.0,
        sheltering: bool = False,
        body: Body | None = None,
        per_mass: bool = False,
        mask: int = checks.ALL_LAYERS,
        enabled: bool = True,
        name: str | None = None,
    ) -> None:
        if source is None:
            source = "surface" if surface is not None else "points" if points is not None else "point"
        given = {key: value for key, value in locals().items() if key not in ("self", "name", "body", "__class__")}
        super().__init__(name)
        if type(self) is Field:
            raise InvalidTypeError("Field is only a base; use one of its kinds, such as pc.Wind")
        self._written: dict[str, Any] = {}  # by table: the array that its rows are from
        self._rooms: dict[str, range] = {}  # and the rows that it has there
        self._change(**given)
        self.body = body

    @property
    def body(self) -> Body | None:
        """The body that carries it, and that it does not push. `position` and `rotation` are then in its frame."""
        return self._body

    @body.setter
    def body(self, body: Body | None) -> None:
        self._require_present()
        if not isinstance(body, Body | None):
            raise InvalidTypeError(f"{self._label}: body is {checks.shown(body)}; give a pc.Body or None")
        if self._storage is not None:
            self._require_carrier(self._storage, body)
            self._wake(self._storage, self._values)
        self._body = body
        if self._storage is not None:
            self._write(self._storage, self._values)

    def _change(self, **changes: Any) -> None:
        values = self._values | changes
        if isinstance(source := values["source"], str) and source in ("surface", "points") and values[source] is None:
            raise InvalidValueError(f"{self._label}: source is {source!r}, but it has no {source}; give that too")
        super()._change(**changes)

    def _require_carrier(self, storage: Storage, body: Body | None) -> None:
        if body is not None:
            if body._storage is not storage:
                raise InvalidValueError(f"{self._label}: {body} is in another world; add the field to that one")
            body._fixed_row(self._label)

    def _add_row(self, storage: Storage, index: int) -> None:
        self._require_carrier(storage, self._body)
        row = np.zeros(1, state.Field.dtype)
        row["kind"] = self._kind
        storage.append("force_fields", "field_count", row)
        storage.tables.head["has_fields_or_areas"] = True

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        row = storage.tables["force_fields"][self._index]
        for name, value in self._values.items():
            if name == self._shaping:
                row["shaping"] = value
            elif name not in self._derived:
                row[name] = CHOICES[name].index(value) if name in CHOICES else value
        row["carrier"] = self._carrier(storage)
        if self.source in ("surface", "points") and self._is_new("emitters", given := self._values[self.source]):
            emitters = (sources.surface_rows if self.source == "surface" else sources.point_rows)(given)
            row["first_emitter"], row["emitter_count"] = self._keep(storage, "emitters", emitters), len(emitters)
            row["is_curve"], row["node_count"] = given.shape[1] == 2, 0
            storage.tables.reserve("emitter_nodes", int(storage.tables.head["emitter_count"]))
            storage.tables.head["any_stale_field"] = True
        for values in (before, self._values):
            self._wake(storage, values)

    def _carrier(self, storage: Storage) -> int:
        return state.NONE if self._body is None else int(storage.rows_of(self._body._indices)[0])

    def _is_new(self, table: str, array: Floats) -> bool:
        last, self._written[table] = self._written.get(table), array
        return last is not array

    def _keep(self, storage: Storage, table: str, rows: Rows) -> int:
        """Put rows where its last ones were, if they fit. Returns the index of the first."""
        if table in self._rooms and len(rows) <= len(self._rooms[table]):
            storage.tables[table][self._rooms[table].start :][: len(rows)] = rows
        else:
            spare = np.zeros(len(rows) if table in self._rooms else 0, rows.dtype)  # so that growing stays linear
            first = storage.append(table, f"{table[:-1]}_count", np.concatenate([rows, spare]))
            self._rooms[table] = range(first, first + len(rows) + len(spare))
        return self._rooms[table].start

    def _wake(self, storage: Storage, values: dict[str, Any]) -> None:
        if values["enabled"]:
            is_ball = values["source"] == "point" and values["spread"] == "sphere"
            position, _ = self._pose(storage, values, 0)
            storage.wake_near(position, values["max_distance"] if is_ball else math.inf)

    def _pose(self, storage: Storage, values: dict[str, Any], seconds: float) -> tuple[Floats, Floats]:
        """In the world, so long from now."""
        if self._body is None or self._body.is_removed:
            return values["position"], values["rotation"]
        origin, frame = storage.pose_after(self._body._row, seconds)
        return origin + rotations.rotate(frame, values["position"]), rotations.product(frame, values["rotation"])

    def _begin_step(self, storage: Storage, seconds: float) -> None:
        """Follow its body, and wake those for whom that or a shelter's moving changes it."""
        if self._body is not None:
            row = storage.tables["force_fields"][self._index]
            row["position"], row["rotation"] = self._pose(storage, self._values, seconds / 2)
            row["enabled"] = self.enabled and not self._body.is_removed
        if self._body is not None or self._values["sheltering"]:
            causes = storage.tables["absorbers"] if self.sheltering else np.zeros(0, int)
            if storage.is_moving(causes if self._body is None else np.append(causes, self._carrier(storage))).any():
                self._wake(storage, self._values)
