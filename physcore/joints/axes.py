"""What one axis of a joint can do. Units are m and N along an axis, rad and N·m about one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..bodies.attachments import Check, instance_of, optional
from ..common import checks
from ..common.errors import InvalidTypeError

Limits = tuple[float, float]
Friction = float | tuple[float, float]  # for both, or a force and a torque
FORCE_AND_TORQUE = checks.Quantity((2,), "a number, or (force, torque), each zero or more", low=0)


def _check_fields(value: Any, **rules: Check) -> None:
    for name, check in rules.items():
        object.__setattr__(value, name, check(getattr(value, name), type(value).__name__, name))


@dataclass(frozen=True)
class Spring:
    """Pulls towards `rest` with `stiffness` × distance, against `damping` × speed."""

    stiffness: float
    damping: float = 0.0
    rest: float = 0.0
    return_rate: float = math.inf
    """1/s. It comes back no faster than this × distance, as a door closer does, and brakes as hard as it pulls."""
    speed: float = 0.0
    """That the damping pulls towards. With `rest`, it makes the spring a PD controller."""
    max_force: float = math.inf
    """Of spring and damping together. A torque, if it turns."""

    def __post_init__(self) -> None:
        _check_fields(
            self,
            stiffness=checks.NOT_NEGATIVE.value,
            damping=checks.NOT_NEGATIVE.value,
            rest=checks.NUMBER.value,
            return_rate=checks.CEILING.value,
            speed=checks.NUMBER.value,
            max_force=checks.CEILING.value,
        )


@dataclass(frozen=True, kw_only=True)
class Motor:
    """Runs at `speed`; or, given a `target`, goes there no faster than `speed`. With neither it is a brake."""

    speed: float | None = None
    target: float | None = None
    max_force: float = math.inf
    """A torque, if it turns."""

    def __post_init__(self) -> None:
        number = optional(checks.NUMBER.value)
        _check_fields(self, speed=number, target=number, max_force=checks.CEILING.value)


check_limits = optional(lambda value, owner, name: tuple(checks.RANGE.one(value, owner, name).tolist()))
check_spring = optional(instance_of(Spring))
check_motor = optional(instance_of(Motor))


@dataclass(frozen=True)
class Axis:
    """Free without `limits`, and locked if they are equal."""

    limits: Limits | None = None
    spring: Spring | None = None
    motor: Motor | None = None

    def __post_init__(self) -> None:
        _check_fields(self, limits=check_limits, spring=check_spring, motor=check_motor)

    @property
    def span(self) -> float:
        return math.inf if self.limits is None else self.limits[1] - self.limits[0]


FREE, LOCKED = Axis(), Axis((0, 0))


def check_axis(value: Any, owner: str, name: str) -> Axis:
    if isinstance(value, Axis):
        return value
    if isinstance(value, str):
        return FREE if checks.choice(value, owner, name, ("free", "locked")) == "free" else LOCKED
    if isinstance(value, tuple | list | np.ndarray):
        return Axis(check_limits(value, owner, name))
    raise InvalidTypeError(f"{owner}: {name} is {checks.shown(value)}; give 'free', 'locked', limits or a pc.Axis")


def check_friction(value: Any, owner: str, name: str) -> Friction:
    if isinstance(value, tuple | list) or np.ndim(value):
        force, torque = FORCE_AND_TORQUE.one(value, owner, name).tolist()
        return (force, torque) if force or torque else 0.0
    return checks.NOT_NEGATIVE.number(value, owner, name)
