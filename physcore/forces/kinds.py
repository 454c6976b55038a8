"""The kinds of force field. Each also takes the keywords of `Field`."""

from __future__ import annotations

import math
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from .._engine.runtime.elementary import power
from ..bodies.attachments import Setting
from ..common import checks
from ..common.arrays import Floats, Rows, frozen
from ..common.linalg import norm
from ..geometry import rotations
from ..geometry.sampling import Random
from ..storage.storage import Storage
from . import sources
from .fields import Field, Options

Z = np.array([0.0, 0, 1])
WAVE_RMS = math.sqrt(8 / 15)  # of the engine's waveform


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
    inflow_falloff = Setting[float](checks.NOT_NEGATIVE.value, "The power of the falloff by which it fades besides.")
    from_center = Setting[bool](checks.SWITCH.value, "If so, the metres are from its source, and not from the axis.")

    def __init__(
        self,
        strength: float,
        *,
        axis: ArrayLike | None = None,
        inflow: float = 0.0,
        inflow_falloff: float = 0.0,
        from_center: bool = False,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(strength, **options)
        self._change(inflow=inflow, inflow_falloff=inflow_falloff, from_center=from_center)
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
    quadratic = Setting[float](checks.NUMBER.value, "N·s²/m².")

    def __init__(self, strength: float = 0.0, *, quadratic: float = 0.0, **options: Unpack[Options]) -> None:
        super().__init__(strength, **options)
        self.quadratic = quadratic


class Turbulence(Field):
    """Smooth gusts with a root-mean-square force of `strength` (N). The same `seed` gives the same gusts."""

    _kind, _derived = state.TURBULENCE, (*Field._derived, "size", "frequency", "seed")
    size = Setting[float](checks.POSITIVE.value, "m: the typical wavelength.")
    frequency = Setting[float](checks.NOT_NEGATIVE.value, "Hz: how fast it typically changes at one place.")
    seed = Setting[int](checks.seed)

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
        random = Random(self.seed)
        travel, other = random.normal(2, state.WAVES, 3)
        push = np.cross(travel, other)
        waves = np.zeros(state.WAVES, state.Wave.dtype)
        scales = power(2.0, random.uniform(-1, 1, (2, state.WAVES)))
        waves["number"] = travel / norm(travel, keepdims=True) * scales[0, :, None] / self.size
        waves["frequency"], waves["phase"] = scales[1] * self.frequency, random.uniform(0, 1, state.WAVES)
        waves["push"] = push / norm(push, keepdims=True) / (WAVE_RMS * math.sqrt(state.WAVES))
        return waves


class Magnetic(_AxialField):
    """Turns moving bodies, with a force of velocity × `strength` (N·s/m) along `axis`."""

    _kind, _shaping = state.MAGNETIC, "circular"
    circular = Setting[bool](checks.SWITCH.value, "If so, it runs in circles round `axis`, as round a wire.")

    def __init__(
        self, strength: float, *, axis: ArrayLike | None = None, circular: bool = False, **options: Unpack[Options]
    ) -> None:
        super().__init__(strength, **options)
        self.circular = circular
        if axis is not None:
            self.axis = axis


class LennardJones(Field):
    """Pushes away within `rest_length` and pulls beyond it: `strength` (N) × (s¹² − s⁶), with s = rest_length / d."""

    _kind, _shaping = state.LENNARD_JONES, "rest_length"
    rest_length = Setting[float](checks.POSITIVE.value)

    def __init__(self, strength: float, *, rest_length: float = 1.0, **options: Unpack[Options]) -> None:
        super().__init__(strength, **options)
        self.rest_length = rest_length


class Sampled(Field):
    """Pushes with `strength` (N) × a grid of `vectors`, which are in the world's axes."""

    _kind, _derived = state.SAMPLED, (*Field._derived, "vectors", "placement", "repeat")
    vectors = Setting[Floats](sources.check_vectors)
    placement = Setting[Floats](sources.check_placement, "Takes the unit cube to the grid's box in the world.")
    repeat = Setting[bool](checks.SWITCH.value, "If so, mirror images of the grid fill all space.")

    def __init__(
        self,
        strength: float,
        *,
        vectors: ArrayLike,
        placement: ArrayLike,
        repeat: bool = False,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(strength, **options)
        self._change(vectors=vectors, placement=placement, repeat=repeat)

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        super()._write(storage, before)
        grid = storage.tables["force_fields"][self._index]["grid"]
        if self._is_new("grid_samples", self.vectors):
            grid["first_sample"] = self._keep(storage, "grid_samples", sources.sample_rows(self.vectors))
        sources.place_grid(grid, self.placement, self.vectors.shape[:3])
        grid["repeats"] = self.repeat
