"""How far each joint of a body turns. The ranges are a little inside those of a supple person."""

from __future__ import annotations

import math

import numpy as np

from .._engine.runtime.elementary import atan2, cos, sin
from .._engine.state import NONE
from ..common.arrays import Floats
from ..common.linalg import inner, norm
from ..geometry import rotations
from .roles import Role
from .skeleton import Skeleton

DEGREE = math.pi / 180
# About x, which bends the bone towards its z; about y, which twists it; and about z, away from the body's middle.
RANGES: dict[Role, tuple[tuple[int, int], ...]] = {
    "spine": ((-30, 70), (-40, 40), (-35, 35)),  # in all, as is the next
    "neck": ((-25, 25), (-30, 30), (-20, 20)),
    "head": ((-25, 25), (-40, 40), (-20, 20)),
    "arm": ((-45, 110), (-50, 50), (-5, 150)),
    "forearm": ((0, 145), (0, 0), (0, 0)),
    "hand": ((-45, 45), (-45, 45), (-45, 45)),
    "thigh": ((-25, 110), (-30, 30), (-15, 45)),
    "shin": ((0, 140), (0, 0), (0, 0)),
    "foot": ((-40, 20), (-15, 15), (-15, 15)),
    "link": ((-95, 95), (-15, 15), (-95, 95)),
    "other": ((-35, 35), (-20, 20), (-35, 35)),
}
CLEARLY_BENT = 12 * DEGREE  # at rest, from which a knee or an elbow shows which way it bends
ACROSS = 0.25  # the sine from which a direction is across a bone


class Anatomy:
    def __init__(self, skeleton: Skeleton, roles: dict[int, Role]) -> None:
        self._skeleton, self._roles = skeleton, roles
        thighs = self._rows("thigh")
        feet = [next((row for row in skeleton.longest_path(top) if roles.get(row) == "shin"), top) for top in thighs]
        self._up = _direction(skeleton.heads[thighs].sum(axis=0) - skeleton.tails[feet].sum(axis=0), [0, 0, 1])
        tops = self._rows("arm", "thigh")
        self._middle = skeleton.heads[tops or skeleton.solid].mean(axis=0)
        sides = np.array([_side(skeleton.words[row]) for row in tops])
        left = ((skeleton.heads[tops] - self._middle) * sides[:, None]).sum(axis=0)
        toes = skeleton.directions[self._rows("foot")].sum(axis=0)
        self._forward = _across(self._up, toes, np.cross(_direction(left, [1, 0, 0]), self._up), [0, -1, 0], [1, 0, 0])

    def roll(self, row: int) -> float:
        """About the bone, from its own z to the way that it bends."""
        skeleton, role = self._skeleton, self._roles[row]
        if role in ("hand", "link", "other"):
            return 0.0
        along, usual = skeleton.directions[row], {"shin": -self._forward, "foot": self._up}.get(role, self._forward)
        ways = [usual, -self._up if role == "spine" else self._up, self._forward]
        if role in ("shin", "forearm") and self._bend_at_rest(row) > CLEARLY_BENT:
            upper = skeleton.directions[skeleton.parents[row]]
            ways = [_direction(np.cross(np.cross(upper, along), along), usual)]
        x, _, z = rotations.rotate(rotations.inverse(skeleton.frames[row]), _across(along, *ways))
        return float(atan2(x, z))

    def limits(self, row: int) -> tuple[float, Floats]:
        """A roll, and ranges (3, 2) from the rest pose about the axes that it gives."""
        bone, roll = self._skeleton.bones[row], self.roll(row)
        ranges = self._ranges(row, roll)
        if not any(bone.limits):
            return roll, ranges
        # An axis that has no limits of its own takes what anatomy allows about it.
        c, s = cos(bone.roll - roll), sin(bone.roll - roll)
        ranges[[0, 2]] = [np.sort(a * ranges[0]) + np.sort(b * ranges[2]) for a, b in ((c, -s), (s, c))]
        ranges[abs(ranges) < DEGREE] = 0
        return bone.roll, np.array([own or usual for own, usual in zip(bone.limits, ranges, strict=True)])

    def _ranges(self, row: int, roll: float) -> Floats:
        skeleton, role = self._skeleton, self._roles[row]
        ranges, along = np.array(RANGES[role]) * DEGREE, skeleton.directions[row]
        x, _, z = rotations.matrix(rolled(skeleton.frames[row], roll)).T
        if role in ("spine", "neck"):
            ranges /= max(sum(skeleton.parents[each] != NONE for each in self._rows(role)), 2 if role == "spine" else 1)
        elif role in ("shin", "forearm"):
            upper = skeleton.directions[skeleton.parents[row]]
            ranges[0] -= atan2(-inner(upper, z), inner(upper, along))
        elif role in ("arm", "thigh"):
            outward = np.cross(self._up, self._forward)
            outward *= np.copysign(1, inner(outward, skeleton.heads[row] - self._middle))
            ranges[0] -= atan2(inner(along, self._forward), norm(np.cross(along, self._forward)))
            ranges[2] -= atan2(inner(along, outward), -inner(along, self._up))
            if inner(x, outward + self._up) > 0:  # a turn about z takes the tail towards -x
                ranges[2] = -ranges[2, ::-1]
        return np.column_stack([np.minimum(ranges[:, 0], 0), np.maximum(ranges[:, 1], 0)]).clip(-math.pi, math.pi)

    def _bend_at_rest(self, row: int) -> float:
        upper, lower = self._skeleton.directions[[self._skeleton.parents[row], row]]
        return float(atan2(norm(np.cross(upper, lower)), inner(upper, lower)))

    def _rows(self, *roles: Role) -> list[int]:
        return [row for row, role in self._roles.items() if role in roles]


def rolled(rotation: Floats, roll: float) -> Floats:
    return rotations.product(rotation, rotations.from_vector(np.array([0, roll, 0])))


def _side(words: str) -> int:
    return any(word in ("l", "left") for word in words.split()) - any(word in ("r", "right") for word in words.split())


def _direction(vector: Floats, default: Floats | list[int]) -> Floats:
    return vector / norm(vector) if norm(vector) > 0 else np.array(default, float)


def _across(axis: Floats, *ways: Floats | list[int]) -> Floats:
    """The first of those directions that is clearly not along the axis, made square to it."""
    parts = [np.cross(np.cross(axis, way), axis) for way in ways]
    part = next((each for each in parts if norm(each) > ACROSS), parts[-1])
    return part / norm(part)
