"""What each colour means."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints, frozen


def _color(red: float, green: float, blue: float, alpha: float = 1.0) -> Floats:
    return frozen(np.array([red, green, blue, alpha], np.float32))


STATIC, KINEMATIC, DYNAMIC = _color(0.2, 0.5, 1), _color(1, 0.8, 0.1), _color(0.2, 1, 0.3)
KINDS = np.array([STATIC, STATIC, KINEMATIC, DYNAMIC])  # by code
OTHER_PART = _color(0.55, 0.55, 0.55)  # multiplies every second part of a compound
ASLEEP = _color(0.55, 0.45, 0.75)
AREA = _color(0.1, 0.9, 0.9)
BOUNDS = _color(0.75, 0.75, 0.75, 0.6)
CENTER = _color(1, 1, 1)
VELOCITY, SPIN = _color(0.3, 0.85, 1), _color(0.75, 0.45, 1)
TRAIL = _color(1, 0.65, 0.8, 0.8)
GOAL = _color(1, 0.5, 0.2)
CUES = np.array([_color(0.3, 1, 0.8), _color(1, 0.3, 0.9), _color(1, 0.35, 0.1)])  # emitters, triggers and blasts
POINT, NORMAL = _color(1, 1, 0.2), _color(1, 1, 0.7)
DEPTH = _color(1, 0.15, 0.15)
IMPULSE, HIT = _color(1, 0.55, 0.1), _color(1, 0.25, 0.7)
AXES = _color(1, 0.25, 0.3), _color(0.5, 0.85, 0.1), _color(0.2, 0.55, 1)
LIMIT = _color(0.95, 0.95, 0.95)
PIN = _color(1, 1, 1)
BROKEN = _color(1, 0.1, 1)
YELLOW = 2 / 3  # on the ramp

_STOPS = np.array([(0.2, 0.4, 1, 1), (0.1, 0.95, 0.4, 1), (1, 0.9, 0.1, 1), (1, 0.1, 0.1, 1)])
_RAMP = np.stack([np.interp(np.linspace(0, 3, 256), range(4), stops) for stops in _STOPS.T], 1).astype(np.float32)
_HUES = np.arange(64)[:, None] * (np.sqrt(5) - 1) / 2  # neighbours lie far apart on the wheel
_WHEEL = np.column_stack([0.6 + 0.4 * np.cos(2 * np.pi * (_HUES - np.arange(3) / 3)), np.ones(64)]).astype(np.float32)


def ramp(shares: Floats) -> Floats:
    """From blue through green and yellow to red."""
    return _RAMP[(np.clip(np.nan_to_num(shares), 0, 1) * (len(_RAMP) - 1)).astype(int)]


def distinct(numbers: Ints) -> Floats:
    return _WHEEL[numbers % (len(_WHEEL) - 3)]  # a prime, so that equal stacks side by side differ
