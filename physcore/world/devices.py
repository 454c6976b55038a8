"""The choice between the CPU and a GPU."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal, cast

from .._engine.gpu.adapter import open_gpu
from .._engine.gpu.solver import GpuSolver
from ..common import checks
from ..common.errors import DeviceError, MissingExtraError

Device = Literal["cpu", "gpu", "auto"]
MIN_ISLAND: dict[Device, int] = {"cpu": 0, "gpu": 1, "auto": 20_000}  # bodies; docs/performance.md measures the last


def checked(value: object) -> Device:
    return cast(Device, checks.choice(value, "World", "device", MIN_ISLAND))


def solver_for(device: Device) -> GpuSolver | None:
    """None stands for the CPU."""
    if device == "auto":
        with suppress(DeviceError, MissingExtraError):
            return None if open_gpu().is_software else GpuSolver(open_gpu(), MIN_ISLAND[device])
    return GpuSolver(open_gpu(), MIN_ISLAND[device]) if device == "gpu" else None
