"""Soft bodies: particles, their XPBD constraints, and their contacts with rigid bodies."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, F64, I32, I64, Atomic, Flag, Indices, Quat64, Record, Span, Vec32, Vec64, Wide
from .bvh import BvhNode
from .self_collision import (
    HitRange,
    ImpactZone,
    ParticleSweep,
    PrimitiveBlock,
    PrimitiveTree,
    SearchScratch,
    SelfContact,
    SelfSearch,
    SoftGroup,
)

UNPINNED, KEYED, FIXED = -3, -2, -1  # Particle.holder, unless it is a body
OWNS_CORNER, OWNS_SIDE, OWNS_INSIDE = 1, 8, 64  # FaceBlock.owns; the first two are shifted by 0, 1 or 2
MAX_FACE_CONTACTS = 24  # of one face with one collider


class RowRange(Record):
    first: I32
    count: I32


class Soft(Record, align=64):
    """A soft body: its material and its rows, then its motion, then what one step needs."""

    mass: F64
    radius: F64  # half its thickness
    size: F64  # its diameter at rest
    spacing: F64  # the typical length of an edge
    friction: F64
    gravity_scale: F64
    air_resistance: F64  # 1/s
    wind_scale: F64  # makes a wind's force on all of it, when square on, equal that on a rigid body
    stretch_stiffness: F64  # N/m, of a strip as wide as it is long
    bend_stiffness: F64  # N·m
    stretch_frequency: F64  # rad/s, of one of its stiffer edges alone
    bend_frequency: F64
    max_stretch: F64  # a strain, or infinity
    tear_stretch: F64
    damping_time: F64  # s: its constraints' damping over their stiffness
    deformation_damping: F64  # 1/s, of whatever motion is not rigid
    pressure: F64  # Pa, at `rest_volume`
    rest_volume: F64
    target_volume: F64  # or 0 if it has none
    layers: I32
    mask: I32
    blocks: RowRange  # of particles
    pins: RowRange
    depth: I32  # times that it is halved into patches
    edge_regions: I32  # where its own are in `region_starts`
    hinge_regions: I32
    pair_regions: I32
    faces: RowRange  # blocks, one for each of the last nodes of its BVH
    nodes: RowRange
    trees: Annotated[Span[PrimitiveTree], 3]  # by kind
    chambers: RowRange
    enabled: Flag
    self_collision: Flag
    awake: Flag
    has_body_pins: Flag
    has_overflowed: Flag
    has_torn: Flag  # in the last step, at the edges whose `stiffness_scale` is now 0

    ramped_volume: F64  # on its way to `target_volume`
    held_error_ratio: F64  # the recent peak of the `error_ratio` that was measured
    held_bend_ratio: F64  # the same for its hinges, if they were solved in every substep
    held_stretch_ratio: F64  # and for the stretch limit, which fades sooner
    path: F64  # for sleep, as for a rigid body
    last_path: F64
    origin: Vec64  # its centre of mass, as the step began
    linear_velocity: Vec64
    angular_velocity: Vec64
    max_relative_speed: F64  # m/s, of any particle against that centre
    measured_step: I64  # the step that those four are about

    error_ratio: F64  # at the base substeps; each level divides it by 4
    reach: F64  # m that it may go in the step
    low: Vec64  # its AABB, padded by that
    high: Vec64
    group: I32  # the first soft body of its `SoftGroup`
    next_in_group: I32
    substep_level: I32
    bend_interval: I32  # substeps between solves of its hinges
    is_starved: Flag  # it needs more substeps than it is allowed
    in_turbulence: Flag
    pairs: RowRange
    max_closing_speed: F64  # m/s, of any of its pairs
    volume_error: F64  # the worst in this step, over its tolerance
    stretch_error: F64  # as the step ends, over their tolerances
    softening_error: F64
    bend_error: F64


class Chamber(Record):
    """A connected part of a closed soft body, which holds its own gas."""

    share: F64  # of the body's volume at rest, or 0 once it has burst
    pressure: F64  # Pa; it warm-starts the volume constraint
    impulse: F64  # Pa·s in a substep
    volume: F64  # these three are sums over its particles
    rate: F64
    inverse_mass: F64


class Particle(Record, align=64):
    position: Vec64
    velocity: Vec64
    mass_fraction: F64
    soft: I32
    patch: I32
    holder: I32  # what it is pinned to
    ring: RowRange  # of `ring_edges`
    hinge_count: F32
    rest: Vec32
    weld: I32  # the first particle with the same place at rest, so that the two sides of a seam count as neighbours
    chamber: I32
    anchor: Vec64  # in its holder's axes, or where its keys put it at the end of the step
    pin_force: Vec64
    pin_impulse: Vec64
    pin_arm: Vec64  # at which that impulse was applied to its holder
    start: Vec64  # its position as the step began, if its soft body has pins on bodies


class RingEdge(Record):
    """An edge of a particle's one-ring: the other two corners of a face around it, anticlockwise from outside."""

    one: I32
    other: I32


class SolverParticle(Record, align=32):
    velocity: Vec32  # first, for `scatter_front`
    inverse_mass: F32  # 0 if it is pinned to anything but a dynamic body
    displacement: Vec32  # since the step began
    # In this pass: 1 once a collider that is not dynamic has pushed it, 2 if that was through other particles, or else
    # −1 if a fast one is near.
    layer: F32


class ParticleSupport(Record):
    """The collider under a particle that has a `layer`."""

    normal: Vec32
    speed: F32  # m/s along that


class ParticleForces(Record, align=32):
    """Forces and drag over one substep: v ← decay v − normal_loss (v·n) n + delta_v."""

    delta_v: Vec32
    decay: F32
    normal: Vec32
    normal_loss: F32


class ParticleSample(Record, align=32):
    """A particle as it was when the hinges, the volume or the BVH last needed it."""

    position: Vec32  # from the body's origin
    velocity: Vec32
    inverse_mass: F32  # with its mass split between its hinges


class PaddedVector(Record, align=32):
    value: Vec32


class ParticleBlock(Record):
    start: Vec32  # from the body's origin
    free_velocity: Vec32  # as it was before this substep's constraints
    gas_delta_v: Vec32  # what the volume constraint has added to it
    hinge_delta_v: Vec32  # what the hinges add in each substep
    forces: ParticleForces  # `particle_forces`, transposed once a step and not in each substep


class EdgeEnds(Record):
    a: Indices
    b: Indices


class StretchConstraint(Record):
    """An XPBD distance constraint on one edge of the mesh."""

    length: F32  # at rest
    stiffness_scale: F32  # the area of its faces over its length squared (Van Gelder)
    force: Vec32  # N on b; it warm-starts the next step


class EdgeBlock(Record):
    span: Vec32  # from a to b, as the step began
    impulse: Vec32
    length: F32
    stiffness: F32  # k h
    impulse_scale: F32  # 1 / (1 + k h (h + damping_time) w), with w the sum of the ends' inverse masses
    limit_stiffness: F32  # what is added to k h towards the stretch limit
    limit_scale: F32  # the `impulse_scale` there
    is_broken: F32


class HingeEnds(Record):
    a: Indices  # the edge
    b: Indices
    left: Indices  # the corners opposite it
    right: Indices


class Hinge(Record):
    """An XPBD constraint on the dihedral angle at one edge."""

    rest_cosine: F32
    rest_sine: F32
    stiffness_scale: F32  # its length squared over the area of its faces
    torque: F32  # N·m; it warm-starts the next step
    new_torque: F32  # until the step is kept
    stiffness: F32  # N·m/rad, as it was last solved


class FaceBlock(Record):
    a: Indices
    b: Indices
    c: Indices
    owns: Indices  # each particle and each edge is tested with one face only


class SoftContact(Record, align=64):
    """A point of a face, against a plane that moves with a rigid body."""

    separation: F32  # m, when it was found; brought up to date when it is retired
    impulse: F32  # along the normal, or the force once it is kept
    count: I32  # of particles: 1 at a corner, 2 on a side and 3 inside
    particles: Annotated[Span[I32], 3]
    weights: Annotated[Span[F32], 3]  # barycentric
    normal: Vec32  # away from the rigid body
    arm: Vec32  # from that body's centre
    base_separation: F32  # the separation, less what the particles' displacements add
    effective_mass: F32
    tangent_mass: F32
    friction_impulse: Vec32
    surface_velocity: Vec32  # of a collider that deforms or conveys
    deform_speed: F32  # m/s at which its deforming closes the gap
    face: I32
    feature: I32


class SoftPair(Record, align=64):
    """A soft body and a collider that it may touch in this step."""

    soft: I32
    collider: I32
    first_face: I32  # the highest near the collider, where a search begins
    capacity: I32  # of each of its two buffers of contacts
    first: I32  # row of those
    contacts: RowRange
    old: RowRange  # the contacts before those; at first, in `kept_contacts`
    slot: I32
    own_region: I32  # the smallest that holds its contacts, or 0 if it has none
    region: I32  # the smallest that holds the old ones too
    is_dynamic: Flag
    is_new: Flag  # its contacts were found in this substep
    is_full: Flag
    spin_moves_surface: Flag  # as that of a ball or a wheel does not
    friction: F64
    max_margin: F64
    margin: F64  # m that the two may close before the contacts are found again
    deform_speed: F64  # m/s, of the collider's fastest vertex
    closing_speed: F64  # m/s, at most
    travel: F64  # m, at most, from when the contacts were found to the end of this substep
    impulse: F64  # N·s along its contacts' normals, in this pass so far
    step_impulse: F64  # the same, of the passes that were kept
    found_at: F64  # s into the step
    offset: Vec64  # the rigid body's `DeltaPose` then
    turn: Quat64


class KeptSoftPair(Record):
    key: I64  # the soft body in the high half, and the collider; these are sorted by it
    contacts: RowRange
    capacity: I32  # that it has been found to need


class IslandLink(Record):
    """A dynamic body that shares an island with a soft one."""

    body: I32
    leader: I32
    error_ratio: F64  # the soft body's `error_ratio`


class DistanceSample(Record, align=64):
    """A particle's signed distance from a collider, in that one's frame. The faces around it share this."""

    point: Vec64
    path: Vec64  # its motion until the next search
    normal: Vec64
    distance: F64
    stamp: I64  # the search that it is valid for


class RegionSweep(Record, align=64):
    """What the threads are to do in the regions that they are given."""

    address: I64  # of the job; a snapshot leaves out fields of this name
    regions: I64  # in `region_starts`
    below: I64  # levels of smaller regions that come first


class RigidBodyRow(Record):
    """What the soft stages keep of a rigid body in a step."""

    start: Vec64  # its centre as the step began
    start_rotation: Quat64
    start_speed: F64
    force: Vec64  # of soft bodies on it, for its glue
    torque: Vec64


class SoftWorld(Record, align=64):
    """The tables that last from step to step, and then those of the solver."""

    bodies: Span[Soft]
    body_count: I64
    awake: Span[I32]  # within a pass, only those that take part in it
    awake_count: I64
    particles: Span[Particle]  # the first block fills empty lanes
    particle_count: I64
    pins: Span[I32]  # each body's range starts where its particles do
    ring_edges: Span[RingEdge]
    ring_edge_count: I64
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
    kept_self_contacts: Span[SelfContact]
    kept_self_contact_count: I64
    chambers: Span[Chamber]
    chamber_count: I64
    primitives: Span[PrimitiveBlock]
    primitive_count: I64
    primitive_nodes: Span[BvhNode]
    primitive_node_count: I64
    sorted_bodies: Span[I32]  # by the low x of their AABBs

    workers: I64
    substep: I64  # within the step
    sweep: RegionSweep
    solver_particles: Span[SolverParticle]
    supports: Span[ParticleSupport]
    particle_forces: Span[ParticleForces]
    samples: Span[ParticleSample]
    force_sums: Span[PaddedVector]  # N: the hinges' force on each particle
    volume_gradients: Span[PaddedVector]  # m²: the gradient of the volume
    slot_regions: Span[I32]  # the smallest that holds all of a rigid body's pairs
    particle_blocks: Span[Wide[ParticleBlock]]
    squared_speeds: Span[F32]  # the greatest in each block, against the body's centre
    edge_blocks: Span[Wide[EdgeBlock]]
    pairs: Span[SoftPair]
    pair_count: I64
    pair_order: Span[I32]
    stale_pairs: Span[I32]  # those whose contacts must be found again
    contacts: Span[SoftContact]
    full_count: Atomic  # pairs whose contacts did not fit
    distance_samples: Span[DistanceSample]  # a share for each worker, whose first row counts its searches
    sample_capacity: I64
    rigid_bodies: Span[RigidBodyRow]
    groups: Span[SoftGroup]
    search: SelfSearch
    partners: Span[I32]  # the bodies that the searching one is near
    sweeps: Span[ParticleSweep]
    deviations: Span[F32]  # m², the greatest in each block
    zones: Span[ImpactZone]
    first_contacts: Span[I32]  # by particle
    self_contacts: Span[SelfContact]
    due_substeps: Span[I32]  # in which each of those is next solved
    hits: Span[SelfContact]  # a share for each worker
    search_scratch: Span[SearchScratch]
    hit_ranges: Span[HitRange]  # by block of primitives
    needed_hits: I64  # for each worker
