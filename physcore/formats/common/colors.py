"""Physcore's colors are sRGB, as the web's are. Those of glTF and USD are linear."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..._engine.runtime.elementary import power
from ...common.arrays import Floats


def to_linear(srgb: ArrayLike) -> Floats:
    color = np.asarray(srgb, float)
    return np.where(color <= 0.04045, color / 12.92, power((color + 0.055) / 1.055, 2.4)).clip(0, 1)


def to_srgb(linear: ArrayLike) -> Floats:
    color = np.asarray(linear, float).clip(0, 1)
    return np.where(color <= 0.0031308, color * 12.92, 1.055 * power(color, 1 / 2.4) - 0.055).clip(0, 1)


def from_hex(code: str) -> Floats:
    return np.frombuffer(bytes.fromhex(code.removeprefix("#")), np.uint8) / 255
