"""Force fields, areas, and the events that a step reports."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, F64, I8, I32, I64, Flag, Quat64, Record, Span, Vec32, Vec64
from .bodies import Collider

WIND, RADIAL, VORTEX, HARMONIC, DRAG, TURBULENCE, MAGNETIC, LENNARD_JONES, SAMPLED = range(9)  # Field.kind
SOURCES = "point", "line", "plane", "surface", "points"
SPREADS, SIDES = ("sphere", "tube", "cone"), ("both", "front", "back")
FROM_POINT, FROM_LINE, FROM_PLANE, FROM_SURFACE, FROM_POINTS = range(5)  # Field.source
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


class Emitter(Record):
    """One triangle, segment or point of a field's source, in the field's frame. It repeats the corners it lacks."""

    a: Vec64
    b: Vec64
    c: Vec64
    normal: Vec64  # or a segment's direction
    weight: F64


class GridSample(Record):
    vector: Vec32
    density: F32


class Grid(Record):
    """A point p is at origin + x p.x + y p.y + z p.z, counted in samples."""

    origin: Vec64
    x: Vec64
    y: Vec64
    z: Vec64
    counts: Annotated[Span[I64], 3]
    first_sample: I64
    repeats: Flag


class Field(Record):
    position: Vec64  # in the world, as is the next
    rotation: Quat64
    strength: F64
    shaping: F64  # an inflow, a rest length, the quadratic drag, or 1 for an inverse square
    inflow_falloff: F64
    lead: F64
    drag: F64
    steady_drag: F64
    falloff: F64
    falloff_scale: F64
    min_distance: F64
    max_distance: F64
    radial_falloff: F64
    min_radius: F64
    max_radius: F64
    mask: I64
    first_emitter: I64
    emitter_count: I64
    node_count: I64  # of its BVH, or 0 if that is yet to be built
    carrier: I32  # the body that it is on, or NONE
    kind: I8
    source: I8
    spread: I8
    side: I8
    per_mass: Flag
    sheltering: Flag
    from_center: Flag
    is_curve: Flag  # its emitters are segments
    enabled: Flag
    grid: Grid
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
    lets_go: Flag  # bodies in it stop following their tracks


class Event(Record):
    point: Vec64  # or a broken joint's force
    normal: Vec32  # or its torque
    impulse: F32
    speed: F32
    a: I32
    b: I32
    kind: I8
