"""The named joints. Each also takes the keywords of `Joint`."""

from __future__ import annotations

import math
from itertools import permutations
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from ..bodies.attachments import Setting, optional
from ..bodies.body import Body
from ..common import checks
from ..common.linalg import norm
from ..geometry.rotations import IDENTITY
from .axes import FREE, LOCKED, Axis, Limits, Motor, Spring, check_axis, check_limits, check_motor, check_spring
from .base import Joint, JointDef, Options

AxisLike = Axis | Limits | Literal["free", "locked"]
ORDERS = tuple(map("".join, permutations("xyz")))
CONE = checks.Quantity((), "an angle in radians, above 0 and under pi", 1e-6, math.pi - 1e-6)


class FixedJoint(Joint):
    """Glues two bodies together. The `anchor`, where it is loaded, is the second's centre of mass unless given."""

    def __init__(
        self, body_a: Body | None, body_b: Body | None, *, anchor: ArrayLike | None = None, **options: Unpack[Options]
    ) -> None:
        super().__init__(body_a, body_b, **options)
        if self._needs_placing(anchor=anchor):
            self._place(anchor)

    def _definition(self) -> JointDef:
        return JointDef((LOCKED,) * 6)


class BallJoint(Joint):
    """Holds a point of each body together. `axis`, or else Z, is the middle of the `cone` and that of `twist`."""

    cone = Setting[float | None](optional(CONE.value), "The most that the axis may swing, in rad.")
    twist = Setting[Limits | None](check_limits)

    def __init__(
        self,
        body_a: Body | None,
        body_b: Body | None,
        *,
        anchor: ArrayLike | None = None,
        axis: ArrayLike | None = None,
        cone: float | None = None,
        twist: Limits | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(body_a, body_b, **options)
        self._place_along(anchor, axis, required="anchor")
        self._change(cone=cone, twist=twist)

    def _definition(self) -> JointDef:
        swing = FREE if self.cone is None else Axis((-math.inf, self.cone))
        return JointDef((LOCKED, LOCKED, LOCKED, Axis(self.twist), swing, FREE), has_cone=True)


class _AxialJoint(Joint):
    """A joint that moves along or about one axis."""

    limits = Setting[Limits | None](check_limits)
    spring = Setting[Spring | None](check_spring)
    motor = Setting[Motor | None](check_motor)

    def __init__(
        self,
        body_a: Body | None,
        body_b: Body | None,
        *,
        axis: ArrayLike | None = None,
        anchor: ArrayLike | None = None,
        limits: Limits | None = None,
        spring: Spring | None = None,
        motor: Motor | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(body_a, body_b, **options)
        self._place_along(anchor, axis)
        self._change(limits=limits, spring=spring, motor=motor)

    def _axis(self) -> Axis:
        return Axis(self.limits, self.spring, self.motor)


class HingeJoint(_AxialJoint):
    """Turns about `axis` through `anchor`, by the right-hand rule. Limits and targets may lie many turns away."""

    angle = property(Joint._angle, doc="rad, counting whole turns.")

    def _definition(self) -> JointDef:
        return JointDef((LOCKED, LOCKED, LOCKED, self._axis(), LOCKED, LOCKED))


class SliderJoint(_AxialJoint):
    """Slides along `axis` without turning."""

    offset = property(Joint._offset, doc="m.")

    def _definition(self) -> JointDef:
        return JointDef((self._axis(), LOCKED, LOCKED, LOCKED, LOCKED, LOCKED))


class PistonJoint(_AxialJoint):
    """Slides along `axis` and turns about it. `twist` is for the turn; the other settings are for the slide."""

    twist = Setting[Axis](check_axis)
    offset = property(Joint._offset, doc="m.")
    angle = property(Joint._angle, doc="rad, counting whole turns.")

    def __init__(self, body_a: Body | None, body_b: Body | None, *, twist: AxisLike = "free", **others: Any) -> None:
        super().__init__(body_a, body_b, **others)
        self._change(twist=twist)

    def _definition(self) -> JointDef:
        return JointDef((self._axis(), LOCKED, LOCKED, self.twist, LOCKED, LOCKED))


class MotorJoint(Joint):
    """Drives along and about `axis` and holds nothing, so it goes with another joint."""

    linear = Setting[Motor | None](check_motor)
    angular = Setting[Motor | None](check_motor)

    def __init__(
        self,
        body_a: Body | None,
        body_b: Body | None,
        *,
        axis: ArrayLike | None = None,
        anchor: ArrayLike | None = None,
        linear: Motor | None = None,
        angular: Motor | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(body_a, body_b, **options)
        self._place_along(anchor, axis)
        self._change(linear=linear, angular=angular)

    def _definition(self) -> JointDef:
        return JointDef((Axis(motor=self.linear), FREE, FREE, Axis(motor=self.angular), FREE, FREE), rubbing=(0, 3))


class GenericJoint(Joint):
    """Six axes in the frame `rotation`, each "locked", "free", a pair of limits or an `Axis`.

    One turn is a twist, which counts whole turns: the one with the widest range, or the locked one beside two free.
    The other two are the parts of a swing, which must stay under half a turn.

    With an `order` such as "xyz" they are Euler angles: the first axis is on `body_b`, and the last on `body_a`.
    """

    x = Setting[Axis](check_axis)
    y = Setting[Axis](check_axis)
    z = Setting[Axis](check_axis)
    turn_x = Setting[Axis](check_axis)
    turn_y = Setting[Axis](check_axis)
    turn_z = Setting[Axis](check_axis)
    order = Setting[str | None](optional(lambda value, owner, name: checks.choice(value, owner, name, ORDERS)))

    def __init__(
        self,
        body_a: Body | None,
        body_b: Body | None,
        *,
        anchor: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        x: AxisLike = "locked",
        y: AxisLike = "locked",
        z: AxisLike = "locked",
        turn_x: AxisLike = "locked",
        turn_y: AxisLike = "locked",
        turn_z: AxisLike = "locked",
        order: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(body_a, body_b, **options)
        self._place_turned(anchor, rotation)
        self._change(x=x, y=y, z=z, turn_x=turn_x, turn_y=turn_y, turn_z=turn_z, order=order)

    def _definition(self) -> JointDef:
        moves, turns = (self.x, self.y, self.z), (self.turn_x, self.turn_y, self.turn_z)
        spans = [axis.span for axis in turns]
        widest = max(range(3), key=lambda i: (spans[i], turns[i] != FREE))
        twist_axis = spans.index(0) if sorted(spans) == [0, math.inf, math.inf] else widest
        angles = state.SWING_TWIST
        if self.order and (gimbal := _gimbal(self.order, turns)):
            twist_axis, middle, _ = gimbal
            angles = state.EULER_XYZ if middle == (twist_axis + 1) % 3 else state.EULER_XZY
        axes = moves[twist_axis:] + moves[:twist_axis] + turns[twist_axis:] + turns[:twist_axis]
        return JointDef(axes, twist_axis, angles)


def _gimbal(order: str, turns: tuple[Axis, ...]) -> list[int]:
    """The inner, middle and outer axis, or none if a swing and a twist are the same.

    A turn that is locked at zero may stand anywhere in the order. In the middle, it rules out gimbal lock.
    """
    axes = ["xyz".index(letter) for letter in order]
    moving = [axis for axis in axes if turns[axis].limits != (0, 0)]
    if len(moving) < 2 or all(turn == FREE for turn in turns):
        return []
    return axes if len(moving) == 3 else [moving[0], 3 - sum(moving), moving[1]]


class DistanceJoint(Joint):
    """Keeps two anchors `length` apart: a rod, a spring if it has `compliance`, or a `rope`, which only pulls.

    The anchors are the centres of mass, and the length their present distance, unless given. The bodies collide.
    """

    length = Setting[float](checks.NOT_NEGATIVE.value, "m.")
    compliance = Setting[float](checks.NOT_NEGATIVE.value, "m/N: one over the stiffness, or 0 for none.")
    damping = Setting[float](checks.NOT_NEGATIVE.value, "N·s/m, of a spring.")
    rope = Setting[bool](checks.SWITCH.value)
    min_length = Setting[float](checks.NOT_NEGATIVE.value, "m. A rope with no compliance gets no shorter.")

    def __init__(
        self,
        body_a: Body | None,
        body_b: Body | None,
        *,
        anchor_a: ArrayLike | None = None,
        anchor_b: ArrayLike | None = None,
        length: float | None = None,
        compliance: float = 0.0,
        damping: float = 0.0,
        rope: bool = False,
        min_length: float = 0.0,
        **options: Unpack[Options],
    ) -> None:
        options.setdefault("collide", True)
        super().__init__(body_a, body_b, **options)
        if self._needs_placing(anchor_a=anchor_a, anchor_b=anchor_b):
            ends = self._point(anchor_a, body_a, "anchor_a"), self._point(anchor_b, body_b, "anchor_b")
            self._place_ends(*ends, IDENTITY)
        self._change(
            length=self.distance if length is None else length, compliance=compliance, damping=damping, rope=rope
        )
        self._change(min_length=min_length)

    @property
    def distance(self) -> float:
        """Between the anchors now, in m."""
        return float(norm(np.subtract(*self.anchors)))

    def _definition(self) -> JointDef:
        if self.compliance > 1 / checks.LARGEST:
            along = Axis(spring=Spring(1 / self.compliance, self.damping, self.length))
        elif self.length == 0:  # a point has no direction to hold it along
            return JointDef((LOCKED,) * 3 + (FREE,) * 3, rubbing=())
        else:
            least = min(self.min_length, self.length) or -math.inf
            along = Axis((least if self.rope else self.length, self.length))
        return JointDef((along, FREE, FREE, FREE, FREE, FREE), is_radial=True, only_pulls=self.rope, rubbing=(0,))
