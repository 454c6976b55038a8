"""Soft bodies: particles, what joins them, and their contacts with rigid bodies."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, F64, I32, I64, Atomic, Flag, Indices, Quat64, Record, Span, Vec32, Vec64, Wide
from .bvh import BvhNode

UNPINNED, KEYED, FIXED = -3, -2, -1  # Particle.holder, unless it is a body
OWNS_CORNER, OWNS_SIDE, OWNS_INSIDE = 1, 8, 64  # FaceBlock.owns; the first two are shifted by 0, 1 or 2
MAX_FACE_CONTACTS = 24


class RowRange(Record):
    """Rows of a table."""

    first: I32
    count: I32


class Soft(Record, align=64):
    mass: F64
    radius: F64  # half its thickness
    size: F64  # across, at rest
    spacing: F64  # of its particles
    friction: F64
    gravity_scale: F64
    air_resistance: F64
    exposure: F64  # what makes a wind's force on all of it, when square on, that on a rigid body
    stretching: F64  # N/m, of a strip as wide as it is long
    bending: F64  # N·m
    stretch_pace: F64  # rad/s, of one of its stiffer edges alone
    bend_pace: F64
    lag: F64  # s: damping over stiffness
    calming: F64  # 1/s, of whatever motion is not rigid
    pressure: F64  # at `rest_volume`
    rest_volume: F64
    kept_volume: F64  # or 0
    layers: I32
    mask: I32
    blocks: RowRange  # of particles
    pins: RowRange
    depth: I32  # times that it is halved into patches
    edge_regions: I32  # where its own are in `region_starts`
    hinge_regions: I32
    pair_regions: I32
    faces: RowRange  # blocks, which are also the last of its tree's nodes
    nodes: RowRange
    enabled: Flag
    awake: Flag
    has_holders: Flag  # some pin is on a body
    has_overflowed: Flag

    goal_volume: F64  # on its way to `kept_volume`
    gas_pressure: F64
    squeeze: F64  # the demand that keeping its volume has been making
    path: F64  # as for a rigid body
    last_path: F64
    origin: Vec64  # its centre of mass, as the step began
    linear_velocity: Vec64
    angular_velocity: Vec64
    fastest: F64  # m/s, of any particle against that centre
    measured: I64  # the step that those are about

    demand: F64
    leader: I32  # a dynamic body of its island, or NONE
    substep_level: I32
    bend_interval: I32  # substeps
    is_starved: Flag
    is_gusty: Flag
    pairs: RowRange
    haste: F64  # m/s: the most at which it closes with any of them
    gas_impulse: F64
    volume_error: F64


class Particle(Record, align=64):
    position: Vec64
    velocity: Vec64
    share: F64  # of the mass
    soft: I32
    patch: I32
    holder: I32
    spokes: RowRange
    hinges: F32  # that it is part of
    anchor: Vec64  # in its holder's axes, or where its keys put it at the end of the step
    pin_force: Vec64
    pin_impulse: Vec64
    pin_arm: Vec64  # at which its holder has felt that


class Spoke(Record):
    """The other two corners of a face around a particle, anticlockwise from outside."""

    one: I32
    other: I32


class SolverParticle(Record, align=32):
    """A particle in the solver."""

    velocity: Vec32  # first, for `scatter_front`
    inverse_mass: F32  # inverse mass; 0 if something that does not yield holds it
    shift: Vec32  # since the step began
    backed: F32  # 1 once such a thing has borne on it in this step


class ParticleForces(Record, align=32):
    """What changes a free particle's velocity in one substep."""

    kick: Vec32
    decay: F32
    normal: Vec32
    across: F32  # the further share of its speed that it loses along the normal


class Sample(Record, align=32):
    """A particle as it was when hinges, the volume or the tree last looked."""

    place: Vec32  # from the body's origin
    velocity: Vec32
    inverse_mass: F32  # its inverse mass, as one of the hinges that share it feels it


class Arrow(Record, align=32):
    value: Vec32


class ParticleBlock(Record):
    start: Vec32  # from the body's origin
    free_velocity: Vec32  # as it was before this substep's constraints
    swelling: Vec32  # what the gas has added to it
    bent: Vec32  # and what the hinges add in each substep
    forces: ParticleForces


class EdgeEnds(Record):
    a: Indices
    b: Indices


class StretchConstraint(Record):
    """An edge."""

    length: F32  # at rest
    breadth: F32  # of the surface that it stands for, over its length
    force: Vec32  # on b


class EdgeBlock(Record):
    span: Vec32  # from a to b, as the step began
    impulse: Vec32
    length: F32
    stiffness: F32  # times the substep
    share: F32  # of its error that one sweep removes


class HingeEnds(Record):
    a: Indices  # the edge
    b: Indices
    left: Indices  # the corners beside it
    right: Indices


class Hinge(Record):
    cosine: F32  # of its angle at rest
    sine: F32
    breadth: F32  # its length over that of the surface that it stands for
    torque: F32
    new_torque: F32  # until the step is kept


class FaceBlock(Record):
    a: Indices
    b: Indices
    c: Indices
    owns: Indices  # each particle and each edge is tested with one face only


class SoftContact(Record, align=64):
    """A point of a face, against a plane that moves with a rigid body."""

    slack: F32  # the gap when it was found
    impulse: F32  # or, once it is kept, the force
    count: I32
    particles: Annotated[Span[I32], 3]
    weights: Annotated[Span[F32], 3]
    normal: Vec32  # away from the rigid body
    arm: Vec32
    gap: F32  # less what the particles' shifts add
    effective_mass: F32
    slide_mass: F32
    friction: Vec32
    flow: Vec32  # of a surface that deforms or conveys
    swell: F32  # the speed at which deforming closes the gap
    face: I32
    feature: I32


class SoftPair(Record, align=64):
    """A collider that a soft body may touch in this step."""

    soft: I32
    collider: I32
    first_face: I32  # near it
    room: I32  # for contacts, in each of two halves
    first: I32  # of those
    contacts: RowRange
    old: RowRange  # before they were last found; at first, in `kept_contacts`
    slot: I32
    home: I32  # the smallest region that holds its contacts, or 0 if it has none
    region: I32  # and also the old ones
    yields: Flag
    is_new: Flag  # its contacts were found in this substep
    is_full: Flag
    shows_spin: Flag  # turning moves its surface, as a ball's or a wheel's does not
    friction: F64
    widest_skin: F64
    skin: F64  # how far the two may move before the contacts are found again
    swell: F64  # m/s, of its fastest vertex
    closing: F64  # m/s, at most
    travel: F64  # at most, from when they were found to the end of this substep
    found_at: F64  # s into the step
    offset: Vec64  # its body's shift then
    turn: Quat64


class KeptSoftPair(Record):
    key: I64  # the soft body in the high half, and the collider; these are sorted by it
    contacts: RowRange
    room: I32  # that it has been found to need


class IslandLink(Record):
    """A dynamic body that shares an island with a soft one."""

    body: I32
    leader: I32
    demand: F64


class DistanceSample(Record, align=64):
    """A particle as a collider sees it, in that one's axes."""

    point: Vec64
    path: Vec64
    normal: Vec64
    distance: F64
    stamp: I64


class RegionSweep(Record, align=64):
    """What the threads are to do in the regions that they are given."""

    address: I64  # of the job; a snapshot leaves out fields of this name
    regions: I64  # in `region_starts`
    below: I64  # levels of smaller regions that come first


class SoftWorld(Record, align=64):
    bodies: Span[Soft]
    body_count: I64
    awake: Span[I32]
    awake_count: I64
    particles: Span[Particle]  # the first block fills empty lanes
    particle_count: I64
    pins: Span[I32]  # each body's stretch starts where its particles do
    spokes: Span[Spoke]
    spoke_count: I64
    region_starts: Span[I32]  # in the blocks of edges or of hinges, or in `pair_order`
    region_count: I64
    edge_ends: Span[EdgeEnds]
    stretch_constraints: Span[Wide[StretchConstraint]]
    edge_count: I64  # blocks
    hinge_ends: Span[HingeEnds]
    hinges: Span[Wide[Hinge]]
    hinge_count: I64
    faces: Span[FaceBlock]
    face_count: I64
    nodes: Span[BvhNode]
    node_count: I64
    island_links: Span[IslandLink]
    island_link_count: I64
    kept_pairs: Span[KeptSoftPair]
    kept_pair_count: I64
    kept_contacts: Span[SoftContact]

    workers: I64
    substep_level: I64  # being solved
    substep: I64  # within the step
    sweep: RegionSweep
    solver_particles: Span[SolverParticle]
    particle_forces: Span[ParticleForces]
    samples: Span[Sample]
    bends: Span[Arrow]  # forces
    bulges: Span[Arrow]  # the gradient of the volume
    slot_regions: Span[I32]  # the smallest that holds all of a body's partners
    particle_blocks: Span[Wide[ParticleBlock]]
    speeds: Span[F32]  # the greatest in each block, squared
    edge_blocks: Span[Wide[EdgeBlock]]
    pairs: Span[SoftPair]
    pair_count: I64
    pair_order: Span[I32]
    due: Span[I32]  # partners whose contacts must be found
    contacts: Span[SoftContact]
    full_count: Atomic
    distance_samples: Span[DistanceSample]  # a share for each worker, whose first row counts its searches
    sample_capacity: I64
