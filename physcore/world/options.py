"""The properties of a world as a whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from .. import settings as tuning
from .._engine import state
from .._engine.gpu.solver import GpuSolver
from .._engine.step import Stepper
from ..common import checks, timeline
from ..common.arrays import Floats, frozen
from ..common.errors import InvalidTypeError
from ..settings import Settings
from ..storage.storage import Storage
from . import devices
from .devices import Device

MAX_THREADS = 256
TIMESTEP = checks.Quantity((), "a time in seconds, from 1e-7 to 10", 1e-7, 10)


class Options:
    """Part of `World`, which holds the slots."""

    if not TYPE_CHECKING:
        __slots__ = ()
    _storage: Storage
    _stepper: Stepper | None
    _device: Device
    _gpu: GpuSolver | None

    @property
    def time(self) -> float:
        """Seconds simulated so far."""
        return float(self._storage.tables.head["time"])

    @property
    def gravity(self) -> Floats:
        """m/s²."""
        return frozen(self._storage.tables.head["gravity"].copy())

    @gravity.setter
    def gravity(self, value: ArrayLike) -> None:
        gravity = checks.VECTOR.one(value, "World", "gravity")
        if (gravity != self.gravity).any():
            self._storage.tables.head["gravity"] = gravity
            self._storage.mark_all_edited(state.WOKEN)

    @property
    def timestep(self) -> float:
        """Seconds in one `step`."""
        return self._timestep

    @timestep.setter
    def timestep(self, value: float) -> None:
        self._timestep = TIMESTEP.number(value, "World", "timestep")

    @property
    def frames(self) -> int:
        """How many `simulate` records unless told."""
        return self._frames

    @frames.setter
    def frames(self, value: int) -> None:
        self._frames = timeline.checked_frames(value, "World")

    @property
    def fps(self) -> float | Floats:
        """And at what rate: one for all frames, or one for each."""
        return self._fps

    @fps.setter
    def fps(self, value: ArrayLike) -> None:
        self._fps = timeline.checked_fps(value, "World")

    @property
    def threads(self) -> int | None:
        return self._threads

    @threads.setter
    def threads(self, value: int | None) -> None:
        self._threads = None if value is None else checks.whole(value, "World", "threads", 1, MAX_THREADS)
        self._stepper = None

    @property
    def device(self) -> Device:
        """What solves: "cpu"; "gpu" for every island that it can; or "auto" for those large enough to gain by it."""
        return self._device

    @device.setter
    def device(self, value: Device) -> None:
        self._device, self._gpu, self._stepper = devices.checked(value), None, None

    @property
    def adapter(self) -> str | None:
        """The name of the GPU that `device` finds, or None. With "gpu" it raises an error if there is none."""
        self._find_gpu()
        return self._gpu.gpu.name if self._gpu else None

    def _find_gpu(self) -> None:
        """Only when it is needed, so that a world can be loaded and saved on any machine."""
        if not (self._gpu or self._stepper):
            self._gpu = devices.solver_for(self._device)

    @property
    def sleeping(self) -> bool:
        """Whether islands at rest stop being simulated until something disturbs them."""
        return self._sleeping

    @sleeping.setter
    def sleeping(self, value: bool) -> None:
        self._sleeping = bool(checks.SWITCH.one(value, "World", "sleeping"))
        if not value:
            self._storage.mark_all_edited(state.WOKEN)

    @property
    def settings(self) -> Settings:
        return self._settings

    @settings.setter
    def settings(self, value: Settings) -> None:
        if not isinstance(value, Settings):
            raise InvalidTypeError(f"World: settings is {checks.shown(value)}; give a pc.Settings")
        self._settings = value
        tuning.write(value, self._storage.tables.head["tuning"])
        self._storage.mark_all_edited(state.RETUNED)
