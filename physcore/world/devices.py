"""The choice between the CPU and a GPU."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal, cast

from .._engine.gpu.adapter import Gpu, open_gpu
from ..common import checks
from ..common.errors import DeviceError, MissingExtraError

Device = Literal["cpu", "gpu", "auto"]
MIN_ISLAND: dict[Device, int] = {"cpu": 0, "gpu": 1, "auto": 20_000}  # bodies; docs/performance.md measures the last


def checked(value: object) -> Device:
    return cast(Device, checks.choice(value, "World", "device", MIN_ISLAND))


def gpu_for(device: Device) -> Gpu | None:
    if device == "auto":
        with suppress(DeviceError, MissingExtraError):
            return None if open_gpu().is_software else open_gpu()
    return open_gpu() if device == "gpu" else None
