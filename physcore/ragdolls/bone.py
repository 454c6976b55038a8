"""One bone of a skeleton, as users describe it."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from ..common import checks
from ..common.arrays import frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.linalg import norm
from ..joints.axes import Limits, check_limits

SHAPES = ("auto", "hull", "capsule", "merged")
FACTORS = checks.Quantity((3,), "three factors from 0.01 to 100", 0.01, 100)
REQUIRED = {
    "head": checks.POINT,
    "tail": checks.POINT,
    "scale": FACTORS,
    "roll": checks.NUMBER,
    "damping": checks.NOT_NEGATIVE,
    "gravity_scale": checks.NUMBER,
    "field_scale": checks.NOT_NEGATIVE,
}
OPTIONAL = {"x_axis": checks.DIRECTION, "radius": checks.LENGTH, "stiffness": checks.FRACTION}
MAX_ANGLE = math.pi + 1e-6


@dataclass(frozen=True, eq=False)
class Bone:
    """In the rest pose. Its own frame has its origin at `head`, and its y towards `tail`."""

    name: str
    head: Any
    tail: Any
    parent: str | None = None
    _: KW_ONLY
    x_axis: Any = None
    """Or else as the shortest turn from the world's y to the bone leaves it."""
    skin: Any = field(default=None, repr=False)
    """Points (n, 3) of the surface that it moves."""
    props: tuple[Any, ...] = field(default=(), repr=False)
    """Likewise of each rigid thing that it carries, such as a sword."""
    shape: str = "auto"
    """"hull" and "capsule" give it a body of its own, and "merged" makes it a part of its parent's."""
    radius: float | None = None
    """Of its capsule."""
    scale: Any = (1, 1, 1)
    """Of the fitted shape, along its own axes."""
    limits: tuple[Limits | None, ...] = (None, None, None)
    """rad from the rest pose, about its x, y and z. Each None is left to anatomy."""
    roll: float = 0.0
    """rad by which the axes of `limits` are turned about its y."""
    stiffness: float | None = None
    """0 to 1. It makes the bone a link of a chain, which swings whatever `follow` is."""
    damping: float = 0.3
    """Of a link, as a share of the critical damping."""
    gravity_scale: float = 1.0
    field_scale: float = 1.0
    ties: tuple[str, ...] = ()
    """Links of other chains that it is sewn to, as in a skirt."""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not isinstance(self.parent, str | None):
            raise InvalidTypeError(f"Bone {checks.shown(self.name)}: give strings for its name and its parent's")
        label = f"bone {self.name!r}"
        given = REQUIRED | {name: quantity for name, quantity in OPTIONAL.items() if getattr(self, name) is not None}
        clean = {name: quantity.value(getattr(self, name), label, name) for name, quantity in given.items()}
        clean["skin"] = frozen(checks.POINT.rows(() if self.skin is None else self.skin, label, "skin"))
        if not isinstance(self.props, tuple | list):
            raise InvalidTypeError(f"{label}: props is {checks.shown(self.props)}; give a list of arrays of points")
        clean["props"] = tuple(frozen(checks.POINT.rows(prop, label, "props")) for prop in self.props)
        clean["shape"] = checks.choice(self.shape, label, "shape", SHAPES)
        clean["limits"] = _checked_limits(self.limits, label)
        if not isinstance(self.ties, tuple | list) or not all(isinstance(tie, str) for tie in self.ties):
            raise InvalidTypeError(f"{label}: ties is {checks.shown(self.ties)}; give a list of bones' names")
        for name, value in (clean | {"ties": tuple(self.ties)}).items():
            object.__setattr__(self, name, value)
        along = self.tail - self.head
        if norm(along) < checks.SMALLEST_LENGTH:
            raise InvalidValueError(f"{label} has no length; move its tail away from its head")
        if self.x_axis is not None and norm(np.cross(self.x_axis, along)) < 1e-3 * norm(along):
            raise InvalidValueError(f"{label}: x_axis runs along it; give a direction across it")

    @property
    def _is_link(self) -> bool:
        return self.stiffness is not None and self.shape != "merged"

    @property
    def _wants_body(self) -> bool:
        return self._is_link or self.shape in ("hull", "capsule")


def _checked_limits(value: Any, label: str) -> tuple[Limits | None, ...]:
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != 3:
        raise InvalidValueError(f"{label}: limits is {checks.shown(value)}; give three, each (lower, upper) or None")
    limits = tuple(
        check_limits(each, label, f"the limit about {axis}") for each, axis in zip(value, "xyz", strict=True)
    )
    if any(abs(end) > MAX_ANGLE for each in limits for end in each or ()):
        raise InvalidValueError(f"{label}: limits is {checks.shown(value)}; give radians, from -pi to pi")
    return limits
