"""Force fields, areas, and the events that a step reports."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, F64, I8, I32, I64, Flag, Quat64, Record, Span, Vec32, Vec64
from .bodies import Collider

WIND, RADIAL, VORTEX, HARMONIC, DRAG, TURBULENCE = range(6)  # Field.kind
SOURCES, SPREADS, SIDES = ("point", "line", "plane"), ("sphere", "tube", "cone"), ("both", "front", "back")
FROM_POINT, FROM_LINE, FROM_PLANE = range(3)  # Field.source
SPHERICAL, TUBULAR, CONICAL = range(3)  # Field.spread
BOTH_SIDES, FRONT, BACK = range(3)  # Field.side
WAVES = 16
CONTACT_BEGIN, CONTACT_END, AREA_ENTER, AREA_EXIT, JOINT_BREAK, SLEEP, WAKE, BOND_BREAK = range(8)  # Event.kind


class Wave(Record):
    """One mode of turbulence. It is transverse, so the sum has no divergence and does not gather bodies up."""

    number: Vec64  # cycles per metre
    frequency: F64
    phase: F64
    push: Vec64


class Field(Record):
    position: Vec64
    rotation: Quat64
    strength: F64
    shaping: F64  # a vortex's inflow, a harmonic field's rest length, the quadratic drag, or 1 for an inverse square
    drag: F64
    falloff: F64
    falloff_scale: F64
    min_distance: F64
    max_distance: F64
    radial_falloff: F64
    min_radius: F64
    max_radius: F64
    mask: I64
    kind: I8
    source: I8
    spread: I8
    side: I8
    per_mass: Flag
    enabled: Flag
    waves: Annotated[Span[Wave], WAVES]


class Area(Record, align=64):
    collider: Collider
    origin: Vec64
    gravity: Vec64
    attraction: F64
    surface: F64  # the distance beyond which the attraction falls as the inverse square
    linear_damping: F64
    angular_damping: F64
    keeps_gravity: F32  # 1 if it adds to what lower areas left, 0 if it replaces it
    keeps_linear_damping: F32
    keeps_angular_damping: F32


class Event(Record):
    point: Vec64  # or a broken joint's force
    normal: Vec32  # or its torque
    impulse: F32
    speed: F32
    a: I32
    b: I32
    kind: I8
