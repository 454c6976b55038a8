"""Collision within a soft body and between soft bodies: a vertex against a face, or an edge against an edge."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, F64, I32, I64, Flag, Indices, Record, Span, Sym64, Vec32, Vec64, Wide

VERTEX_TREE, EDGE_TREE, FACE_TREE = range(3)  # Soft.trees


class Welds(Record):
    """`Particle.weld` of a primitive's corners, as floats for the lanes."""

    a: F32
    b: F32
    c: F32


class PrimitiveBlock(Record, align=64):
    """The particles of eight primitives. A vertex or an edge repeats its last, and a spare or torn one has 0."""

    a: Indices
    b: Indices
    c: Indices
    welds: Wide[Welds]


class PrimitiveTree(Record):
    """A BVH over one kind of a body's primitives. Its last nodes are its blocks."""

    first_block: I32
    block_count: I32
    first_node: I32
    node_count: I32


class ParticleSweep(Record, align=32):
    """A particle's straight path over an interval, in its group's frame."""

    start: Vec32
    path: Vec32
    moved_in: F32  # the last round of collision response that changed its path


class PinSums(Record):
    """Over pinned particles that start at x and go by d: what a least-squares fit of d to x needs."""

    count: F64
    start: Vec64  # Σ x
    path: Vec64  # Σ d
    spread: Sym64  # Σ x xᵀ
    along_x: Vec64  # the columns of Σ d xᵀ
    along_y: Vec64
    along_z: Vec64


class ImpactZone(Record):
    """A node of a union-find over the particles. A root has sums for its zone."""

    parent: I32
    has_grown: Flag
    mass: F64
    path: Vec64  # times mass
    momentum: Vec64
    pins: PinSums


class SelfContact(Record, align=32):
    """A vertex and the corners of a face, or the ends of two edges."""

    particles: Annotated[Span[I32], 4]
    weights: Annotated[Span[F32], 4]  # Σ weight × position runs from the second's closest point to the first's
    base: Vec32  # that vector, less what the particles' displacements add
    normal: Vec32
    distance: F32  # when it was linearized
    thickness: F32  # the distance at which it rests
    impulse: F32  # along the normal, or the force once it is kept
    friction_impulse: Vec32
    effective_mass: F32
    friction: F32
    next: I32  # with the same first particle
    is_edges: Flag


class HitRange(Record):
    """What a block of primitives found, in its worker's share of `hits`."""

    first: I32
    count: I32


class SearchScratch(Record, align=64):
    """A worker's pairs that wait for a full block, as their four particles, and its count of hits."""

    a: Indices
    b: Indices
    c: Indices
    d: Indices
    waiting: I64
    hit_count: I64  # it runs on past the capacity, and so says what is needed


class SoftGroup(Record, align=64):
    """Soft bodies that may touch in this step. They share their substeps and their sleep. It is in its first's row."""

    last: I32  # of its members, which `Soft.next_in_group` links
    collides: Flag  # it has several members, or one that collides with itself
    is_due: Flag  # an interval begins with the next substep
    reach: F64  # m that any member may go in the step
    error_ratio: F64
    leader: I32  # a dynamic body of its island, or NONE
    motion: F64  # for sleep, as fractions of what counts as still
    last_motion: F64
    origin: Vec64  # of its frame
    velocity: Vec64
    began: I64  # the interval's first substep
    length: I64  # substeps, at most
    padding: F64  # m beyond their thickness within which pairs become contacts
    max_deviation: F64  # m from its predicted path, at which a particle ends the interval
    first: I64  # of its contacts
    count: I64
    capacity: I64
    needed: I64  # the most that it has had, or would have had with more capacity
    intervals: I64  # in this step
    rounds: I64  # of collision response, in this step
    zone_rounds: I64  # those of them that made impact zones


class SelfSearch(Record, align=64):
    """What the threads are to search for."""

    soft: I64
    kind: I64  # of its primitives
    partner_count: I64
    round: I64
    is_predictive: Flag  # for contacts, and not for collisions that have happened
    point: Vec64  # of the last crossing that was counted
