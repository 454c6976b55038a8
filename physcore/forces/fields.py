"""Force fields. They push at the centre of mass, in newtons unless `per_mass`."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from ..bodies.attachments import Attachment, Setting
from ..common import checks
from ..common.arrays import Floats, Rows, frozen
from ..common.errors import InvalidTypeError
from ..geometry import rotations
from ..storage.storage import Storage

Z = np.array([0.0, 0, 1])
WAVE_RMS = math.sqrt(8 / 15)  # of the engine's waveform
CHOICES = {"source": state.SOURCES, "spread": state.SPREADS, "side": state.SIDES}

Source = Literal["point", "line", "plane"]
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
    drag = Setting[float](checks.NOT_NEGATIVE.value, "N·s/m against a body's velocity, on top of the field's force.")
    falloff = Setting[float](checks.NOT_NEGATIVE.value)
    falloff_scale = Setting[float](checks.POSITIVE.value)
    min_distance = Setting[float](checks.NOT_NEGATIVE.value)
    max_distance = Setting[float](checks.CEILING.value)
    source = Setting[Source](_check_choice, "What d is measured from: `position`, or its z axis, or its xy plane.")
    spread = Setting[Spread](_check_choice, "In a tube or a cone d runs along z, and a second falloff across it.")
    side = Setting[Side](_check_choice, "Which side of its xy plane it acts on; the front is +z.")
    radial_falloff = Setting[float](checks.NOT_NEGATIVE.value)
    min_radius = Setting[float](checks.NOT_NEGATIVE.value, "m in a tube, rad in a cone.")
    max_radius = Setting[float](checks.CEILING.value)
    per_mass = Setting[bool](checks.SWITCH.value, "If so, forces are per kilogram: every body accelerates alike.")
    mask = Setting[int](checks.BITS.value, "The layers of the bodies that it acts on.")
    _kind: ClassVar[int]
    _shaping: ClassVar[str | None] = None  # the setting that fills the engine's spare number
    _derived: ClassVar[tuple[str, ...]] = ()  # settings that reach the engine only through what is made from them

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
        source: Source = "point",
        spread: Spread = "sphere",
        side: Side = "both",
        radial_falloff: float = 0.0,
        min_radius: float = 0.0,
        max_radius: float = math.inf,
        per_mass: bool = False,
        mask: int = checks.ALL_LAYERS,
        enabled: bool = True,
        name: str | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if key not in ("self", "name", "__class__")}
        super().__init__(name)
        if type(self) is Field:
            raise InvalidTypeError("Field is only a base; use one of its kinds, such as pc.Wind")
        self._change(**given)

    def _add_row(self, storage: Storage, index: int) -> None:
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
        for values in (before, self._values):
            if values["enabled"]:
                is_ball = values["source"] == "point" and values["spread"] == "sphere"
                storage.wake_near(values["position"], values["max_distance"] if is_ball else math.inf)


class _AxialField(Field):
    @property
    def axis(self) -> Floats:
        """The z of its `rotation`."""
        return frozen(rotations.rotate(self.rotation, Z))

    @axis.setter
    def axis(self, value: ArrayLike) -> None:
        self.rotation = rotations.between(Z, checks.DIRECTION.one(value, self._label, "axis"))


class Wind(_AxialField):
    """Pushes along `axis` with `strength` (N). With `drag`, it carries bodies up to strength / drag."""

    _kind = state.WIND

    def __init__(self, strength: float, *, axis: ArrayLike | None = None, **options: Unpack[Options]) -> None:
        super().__init__(strength, **options)
        if axis is not None:
            self.axis = axis


class Vortex(_AxialField):
    """Pushes round `axis` with `strength` and towards it with `inflow`, both in N for each metre from it."""

    _kind, _shaping = state.VORTEX, "inflow"
    inflow = Setting[float](checks.NUMBER.value)

    def __init__(
        self, strength: float, *, axis: ArrayLike | None = None, inflow: float = 0.0, **options: Unpack[Options]
    ) -> None:
        super().__init__(strength, **options)
        self.inflow = inflow
        if axis is not None:
            self.axis = axis


class Radial(Field):
    """Pushes away from `position` with `strength` (N), or pulls if that is negative."""

    _kind, _shaping = state.RADIAL, "inverse_square"
    inverse_square = Setting[bool](checks.SWITCH.value, "If so, `strength` is the force at `falloff_scale` from it.")

    def __init__(self, strength: float, *, inverse_square: bool = False, **options: Unpack[Options]) -> None:
        super().__init__(strength, **options)
        self.inverse_square = inverse_square


class Harmonic(Field):
    """A spring of `strength` (N/m) to `position`, at rest `rest_length` from it."""

    _kind, _shaping = state.HARMONIC, "rest_length"
    rest_length = Setting[float](checks.NOT_NEGATIVE.value)

    def __init__(self, strength: float, *, rest_length: float = 0.0, **options: Unpack[Options]) -> None:
        super().__init__(strength, **options)
        self.rest_length = rest_length


class Drag(Field):
    """Resists motion with `strength` × speed + `quadratic` × speed²."""

    _kind, _shaping = state.DRAG, "quadratic"
    strength = Setting[float](checks.NOT_NEGATIVE.value, "N·s/m.")
    quadratic = Setting[float](checks.NOT_NEGATIVE.value, "N·s²/m².")

    def __init__(self, strength: float = 0.0, *, quadratic: float = 0.0, **options: Unpack[Options]) -> None:
        super().__init__(strength, **options)
        self.quadratic = quadratic


class Turbulence(Field):
    """Smooth gusts with a root-mean-square force of `strength` (N). The same `seed` gives the same gusts."""

    _kind, _derived = state.TURBULENCE, ("size", "frequency", "seed")
    size = Setting[float](checks.POSITIVE.value, "m: the typical wavelength.")
    frequency = Setting[float](checks.NOT_NEGATIVE.value, "Hz: how fast it typically changes at one place.")
    seed = Setting[int](lambda value, owner, name: checks.whole(value, owner, name, 0, 2**32 - 1))

    def __init__(
        self, strength: float, *, size: float = 1.0, frequency: float = 1.0, seed: int = 0, **options: Unpack[Options]
    ) -> None:
        super().__init__(strength, **options)
        self._change(size=size, frequency=frequency, seed=seed)

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        super()._write(storage, before)
        storage.tables["force_fields"]["waves"][self._index] = self._waves()

    def _waves(self) -> Rows:
        """Random plane waves. Each pushes across its direction of travel, so their sum is free of divergence."""
        random = np.random.RandomState(self.seed)  # the one generator whose stream numpy will never change
        travel, other = random.normal(size=(2, state.WAVES, 3))
        push = np.cross(travel, other)
        waves = np.zeros(state.WAVES, state.Wave.dtype)
        scales = 2 ** random.uniform(-1, 1, (2, state.WAVES))
        waves["number"] = travel / np.linalg.norm(travel, axis=1, keepdims=True) * scales[0, :, None] / self.size
        waves["frequency"], waves["phase"] = scales[1] * self.frequency, random.uniform(size=state.WAVES)
        waves["push"] = push / np.linalg.norm(push, axis=1, keepdims=True) / (WAVE_RMS * math.sqrt(state.WAVES))
        return waves
