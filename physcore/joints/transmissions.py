"""Joints that tie one motion to another: gears and pulleys."""

from __future__ import annotations

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from ..bodies.attachments import Setting
from ..bodies.body import Body
from ..common import checks
from ..common.arrays import Floats, Rows
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.linalg import matmul, norm
from ..geometry.rotations import IDENTITY
from ..storage.storage import Storage
from . import rows
from .axes import FREE
from .base import Joint, JointDef, Options
from .named import HingeJoint, SliderJoint

Geared = HingeJoint | SliderJoint
PULLEY_RATIO = checks.Quantity((), "a number above zero (1e-9 to 1e9)", 1e-9, 1e9)


class _Transmission(Joint):
    def _definition(self) -> JointDef:
        return JointDef((FREE,) * state.AXES, rubbing=())

    def _add_row(self, storage: Storage, index: int) -> None:
        super()._add_row(storage, index)
        rows.add_transmission(storage, self._row)

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        super()._write(storage, before)
        transmission = rows.transmission_of(storage, self._row)
        self._write_sides(storage, transmission)
        turns = transmission["sides"]["motion"][1] == state.TURNING
        transmission["friction"] = self.friction[int(turns)] if isinstance(self.friction, tuple) else self.friction

    def _write_sides(self, storage: Storage, transmission: Rows) -> None:
        raise NotImplementedError


class GearJoint(_Transmission):
    """Ties two hinges or sliders, so that `joint_b` moves `ratio` times as far as `joint_a`.

    Its own bodies are one of each joint's: the second, unless only the first can move.
    """

    ratio = Setting[float](
        checks.RATIO.value, "In the joints' own units. Wheels that mesh on like axes have a negative one."
    )

    def __init__(self, joint_a: Geared, joint_b: Geared, *, ratio: float = 1.0, **options: Unpack[Options]) -> None:
        label = "GearJoint" if options.get("name") is None else f"GearJoint {options['name']!r}"
        for joint in joint_a, joint_b:
            if not isinstance(joint, Geared):
                raise InvalidTypeError(
                    f"{label}: {checks.shown(joint)} cannot be geared; give a HingeJoint or a SliderJoint"
                )
        if joint_a is joint_b:
            raise InvalidValueError(f"{label} ties {joint_a} to itself; give two different joints")
        wheel = _moving_end(joint_a, None)
        super().__init__(wheel, _moving_end(joint_b, wheel), **options)
        if self._given_frames:
            raise InvalidValueError(f"{label} is placed by its joints; leave out frame_a and frame_b")
        self._joints = joint_a, joint_b
        self._local_anchors, self._local_frames = [np.zeros(3)] * 2, [IDENTITY] * 2
        self._change(ratio=ratio)

    @property
    def joint_a(self) -> Geared:
        return self._joints[0]

    @property
    def joint_b(self) -> Geared:
        return self._joints[1]

    def _choose_bodies(self, body_a: Body | None, body_b: Body | None) -> None:
        """Those that it chose before it was saved, when they may have been of other kinds."""
        if body_a == body_b or body_a not in self.joint_a._bodies or body_b not in self.joint_b._bodies:
            raise InvalidValueError(f"{self._label}: its bodies are not those of its joints; leave them out")
        self._bodies = body_a, body_b

    def _add_row(self, storage: Storage, index: int) -> None:
        for joint in self._joints:
            joint._require_present()
            if joint._storage is not storage:
                raise InvalidValueError(f"{self._label}: {joint} is not in this world; add it first")
        super()._add_row(storage, index)

    def _write_sides(self, storage: Storage, transmission: Rows) -> None:
        sides, sources = transmission["sides"], [joint._row for joint in self._joints]
        sides["joint"], sides["source"], sides["factor"] = storage.tables["joints"][sources], sources, (-self.ratio, 1)
        sides["motion"] = [state.TURNING if isinstance(joint, HingeJoint) else state.SLIDING for joint in self._joints]


def _moving_end(joint: Joint, taken: Body | None) -> Body | None:
    ends = [body for body in (joint.body_b, joint.body_a) if body is not None and body != taken]
    ranks = {"dynamic": 0, "kinematic": 1}
    return min(ends, key=lambda body: ranks.get(body.kind, 2), default=None)


class PulleyJoint(_Transmission):
    """A rope from an anchor on each body up to a fixed point: span a + `ratio` × span b is at most `length`.

    The anchors are the centres of mass, and the length is the present one, unless given. The bodies collide.
    """

    pulley_a = Setting[Floats](checks.VECTOR.value, "The point in the world that the rope from `body_a` runs over.")
    pulley_b = Setting[Floats](checks.VECTOR.value, "The same for `body_b`.")
    ratio = Setting[float](PULLEY_RATIO.value, "The number of falls on which `body_b` hangs.")
    length = Setting[float](checks.NOT_NEGATIVE.value, "m, without what runs between the pulleys.")

    def __init__(
        self,
        body_a: Body | None,
        body_b: Body | None,
        *,
        pulley_a: ArrayLike,
        pulley_b: ArrayLike,
        anchor_a: ArrayLike | None = None,
        anchor_b: ArrayLike | None = None,
        ratio: float = 1.0,
        length: float | None = None,
        **options: Unpack[Options],
    ) -> None:
        options.setdefault("collide", True)
        super().__init__(body_a, body_b, **options)
        if self._needs_placing(anchor_a=anchor_a, anchor_b=anchor_b):
            ends = self._point(anchor_a, body_a, "anchor_a"), self._point(anchor_b, body_b, "anchor_b")
            self._place_ends(*ends, IDENTITY)
        self._change(pulley_a=pulley_a, pulley_b=pulley_b, ratio=ratio)
        self._change(length=matmul(self.spans, (1, self.ratio)) if length is None else length)

    @property
    def spans(self) -> Floats:
        """From each anchor to its pulley now (2,), in m."""
        return norm(self.anchors - (self.pulley_a, self.pulley_b))

    def _write_sides(self, storage: Storage, transmission: Rows) -> None:
        sides, own = transmission["sides"], storage.tables["joints"][self._row]
        sides["source"], sides["motion"], sides["factor"] = self._row, state.HANGING, (1, self.ratio)
        transmission["length"], transmission["is_rope"] = self.length, True
        for end, (span, pulley) in enumerate(zip(sides["joint"], (self.pulley_a, self.pulley_b), strict=True)):
            span["bodies"], span["grounded"] = own["bodies"][end], (True, own["grounded"][end])
            span["anchor_a"], span["anchor_b"], span["is_radial"] = pulley, self._local_anchors[end], True
            span["frame_a"] = span["frame_b"] = IDENTITY
