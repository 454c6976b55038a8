"""The joint that ragdolls and bone chains are made of."""

from __future__ import annotations

import math
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from ..bodies.attachments import Setting
from ..bodies.body import Body
from ..common import checks
from ..common.arrays import Floats, frozen
from ..geometry import rotations
from ..storage.storage import Storage
from .axes import LOCKED, Axis, Limits, check_limits
from .base import Joint, JointDef, Options


class LimbJoint(Joint):
    """A ball joint with a muscle, whose limits give way to any pose that it is placed in, and close as it comes back.

    It twists about the x of the frame `rotation`, and then swings about its y and z. The muscle is as strong as the
    `tone` of `body_b`. It turns the joint as the tracks of its two bodies do, or without them to zero.
    """

    twist = Setting[Limits | None](check_limits)
    swing_y = Setting[Limits | None](check_limits)
    swing_z = Setting[Limits | None](check_limits)
    stiffness = Setting[float](checks.NOT_NEGATIVE.value, "N·m/rad of the muscle, times tone⁴.")
    damping = Setting[float](checks.NOT_NEGATIVE.value, "N·m·s/rad of the muscle, times tone².")
    viscosity = Setting[float](checks.NOT_NEGATIVE.value, "N·m·s/rad against turning, at any tone.")

    def __init__(
        self,
        body_a: Body | None,
        body_b: Body | None,
        *,
        anchor: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        twist: Limits | None = None,
        swing_y: Limits | None = None,
        swing_z: Limits | None = None,
        stiffness: float = 0.0,
        damping: float = 0.0,
        viscosity: float = 0.0,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(body_a, body_b, **options)
        self._place_turned(anchor, rotation, "anchor")
        self._change(twist=twist, swing_y=swing_y, swing_z=swing_z)
        self._change(stiffness=stiffness, damping=damping, viscosity=viscosity)

    @property
    def anchors(self) -> Floats:
        """Tracks that slide `body_b` on `body_a` take the first anchor along, while the muscle has any tone."""
        on_a, on_b = super().anchors
        if self._storage is not None and self.body_a:
            on_a = on_a + rotations.rotate(self.body_a.rotation, self._storage.tables["limbs"]["shift"][self._row])
        return frozen(np.array([on_a, on_b]))

    def _definition(self) -> JointDef:
        return JointDef((LOCKED, LOCKED, LOCKED, Axis(self.twist), Axis(self.swing_y), Axis(self.swing_z)))

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        super()._write(storage, before)
        limb, limits = storage.tables["limbs"][self._row], (self.twist, self.swing_y, self.swing_z)
        limb["lower"], limb["upper"] = np.transpose([each or (-math.inf, math.inf) for each in limits])
        limb["stiffness"], limb["damping"], limb["viscosity"] = self.stiffness, self.damping, self.viscosity
        limb["anchor"] = self._local_anchors[0]
        limb["is_used"] = storage.tables.head["has_limbs"] = True
        storage.tables["joints"]["form"][self._row] = state.GENERAL_JOINT
