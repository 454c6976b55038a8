"""What `World.add_urdf` returns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..bodies.body import Bodies, Body
from ..common import checks
from ..common.arrays import Floats, frozen
from ..geometry import rotations
from ..joints import Frame, Joint, Joints


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Robot:
    """The links and joints of a URDF file, by name."""

    name: str
    bodies: Bodies
    """The root comes first."""
    links: dict[str, Body]
    """Those that fixed joints connect are one body."""
    joints: dict[str, Joint]
    """All but the fixed and the floating."""
    dofs: Joints
    """The hinges and sliders that mimic no other, in the file's order, with its velocities and efforts as limits."""
    _frames: dict[str, Frame]  # of each link, on its body

    def link_pose(self, name: str) -> tuple[Floats, Floats]:
        """The position and rotation of a link's own frame, such as a tool's tip."""
        body = self.links[checks.choice(name, repr(self), "link", self.links)]
        position, rotation = map(np.array, (self._frames[name].position, self._frames[name].rotation))
        return (
            frozen(body.position + rotations.rotate(body.rotation, position)),
            frozen(rotations.product(body.rotation, rotation)),
        )

    def __repr__(self) -> str:
        return f"<Robot {self.name!r} of {len(self.links)} links>"
