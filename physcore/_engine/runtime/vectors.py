"""The small value types of kernels. A component is a float64, or eight float32 lanes."""

from __future__ import annotations

from typing import NamedTuple


class Vec(NamedTuple):
    x: float
    y: float
    z: float

    def __add__(self, other: Vec) -> Vec:  # type: ignore[override]
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __neg__(self) -> Vec:
        return Vec(-self.x, -self.y, -self.z)

    def __mul__(self, other: Vec | float) -> Vec:  # type: ignore[override]
        """By a number, or component by component."""
        if isinstance(other, Vec):
            return Vec(self.x * other.x, self.y * other.y, self.z * other.z)
        return Vec(self.x * other, self.y * other, self.z * other)

    def __rmul__(self, factor: float) -> Vec:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec:
        return self * (1.0 / divisor)


class Quat(NamedTuple):
    w: float
    x: float
    y: float
    z: float

    def __mul__(self, other: Quat) -> Quat:  # type: ignore[override]
        """The rotation `other`, then this one."""
        a, b = self, other
        return Quat(
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
        )


class Mat(NamedTuple):
    """A 3 x 3 matrix, by columns."""

    x: Vec
    y: Vec
    z: Vec

    def __mul__(self, v: Vec) -> Vec:  # type: ignore[override]
        return self.x * v.x + self.y * v.y + self.z * v.z


class Sym(NamedTuple):
    """A symmetric 3 x 3 matrix, such as an inertia tensor."""

    xx: float
    yy: float
    zz: float
    xy: float
    xz: float
    yz: float

    def __add__(self, other: Sym) -> Sym:  # type: ignore[override]
        return Sym(*(own + theirs for own, theirs in zip(self, other, strict=True)))

    def __mul__(self, v: Vec) -> Vec:  # type: ignore[override]
        return Vec(
            self.xx * v.x + self.xy * v.y + self.xz * v.z,
            self.xy * v.x + self.yy * v.y + self.yz * v.z,
            self.xz * v.x + self.yz * v.y + self.zz * v.z,
        )


ZERO = Vec(0.0, 0.0, 0.0)
ONES = Vec(1.0, 1.0, 1.0)
AXIS = Vec(0.0, 0.0, 1.0)  # of round shapes
IDENTITY = Quat(1.0, 0.0, 0.0, 0.0)
NO_INERTIA = Sym(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
