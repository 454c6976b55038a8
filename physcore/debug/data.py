"""A world at one moment, as plain arrays."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Rows
from ..results.statistics import Statistics
from .outlines import Outlines

VECTOR, ROTATION, AXES = ("f4", 3), ("f4", 4), ("f4", 6)


def _columns(*groups: tuple[object, str]) -> np.dtype:
    return np.dtype([(name, kind) for kind, names in groups for name in names.split()], align=True)


BODY = _columns(
    (VECTOR, "center linear_velocity angular_velocity"),
    ("f4", "mass size radius"),
    ("i4", "island"),
    ("i2", "substeps"),
    ("i1", "kind"),
    ("?", "is_sleeping is_starved"),
)
COLLIDER = _columns(("i4", "body shape"), (VECTOR, "position scale low high"), (ROTATION, "rotation"))
CONTACT = _columns(("i4", "body_a body_b"), (VECTOR, "point normal impulse"), ("f4", "separation"))
JOINT = _columns(
    ("i4", "joint body_a body_b"),
    (VECTOR, "anchor_a anchor_b"),
    (ROTATION, "frame_a frame_b"),
    (AXES, "lower upper"),
    ("f4", "force load"),
    ("?", "is_radial has_cone is_breakable is_broken"),
)
BOND = _columns(("i4", "body_a body_b"), (VECTOR, "point"), ("f4", "load"))
GOAL = _columns(("i4", "body"), (VECTOR, "point"), ("f4", "strength"))
CUE = _columns(("i4", "cue kind"), (VECTOR, "start end"))
PARTICLE = _columns((VECTOR, "position"), ("i4", "soft_body"), ("?", "is_pinned is_sleeping"))
AREA = _columns(("i4", "area shape"), (VECTOR, "position scale"), (ROTATION, "rotation"))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class InspectionData:
    """The arrays of an `Inspection`, which the layers draw from."""

    time: float
    timestep: float
    bodies: Rows
    """center (of mass), velocities, mass, size, radius, island (-1 for none), substeps, kind, is_sleeping and
    is_starved. The kinds are 0 for unborn or removed, 1 static, 2 kinematic and 3 dynamic."""
    colliders: Rows
    """body, shape (in `outlines`), position, rotation, scale, and the padded AABB, low and high."""
    contacts: Rows
    """body_a, body_b, point, normal, impulse and separation, as in `World.contacts`."""
    hits: Rows
    """The same columns, for each contact that began in the last step."""
    joints: Rows
    """Those that are enabled. joint, body_a and body_b (-1 for the world), anchors, frames, the lower and upper
    limits along and then about A's frame, force (N), and load: the share of its strength, if it is_breakable."""
    bonds: Rows
    """Those of glue that still hold: body_a, body_b, point, and load, which is the share of its strength."""
    areas: Rows
    """Those that are enabled: area, shape, position, rotation, scale."""
    vertices: Floats
    """Of deforming meshes."""
    particles: Rows
    """Of soft bodies: position, which is NaN if it is not enabled, soft_body, is_pinned and is_sleeping."""
    goals: Rows
    """Of the dynamic bodies that follow a track: body, the point that its centre is pulled to, and strength."""
    cues: Rows
    """Line segments that draw the emitters, triggers and blasts that are on: start, end, kind (0, 1 and 2 for those),
    and cue, which counts through all three lists in that order."""
    outlines: Outlines
    statistics: Statistics
