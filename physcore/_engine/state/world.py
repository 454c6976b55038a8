"""The one record that every kernel takes: settings, counters, and the address of each table."""

from __future__ import annotations

from typing import Annotated

from ..runtime.callbacks import Request
from ..runtime.records import F32, F64, I32, I64, Atomic, Flag, Record, Span, Vec64, Wide
from .bodies import (
    Acceleration,
    Body,
    BodyNode,
    CcdSweep,
    Collider,
    PoseKey,
    ResizedPart,
    Resizing,
    ScaleKey,
    SleepState,
    Track,
)
from .bvh import Bvh, BvhLeaf, BvhNode, SortedAabbs, StackEntry
from .contacts import (
    ActivePair,
    CollideResult,
    ConcaveAnchors,
    ContactForce,
    ContactPoint,
    ContactResult,
    Landing,
    Manifold,
    ManifoldCandidate,
    ManifoldNode,
    Pair,
    PointCandidate,
    Segment,
)
from .forces import Area, Emitter, Event, Field, GridSample
from .glue import Bond, Chunk, ChunkOffsets, Cluster, Glue, Piece, StressNode, StressSpring, TrialResult
from .gpu import GpuWorld
from .joints import AxisForce, Gearing, Joint, JointAxis, JointBlock, JointLoad, JointPose, Limb, Transmission
from .passes import PassEnd, PassNode, PassStart
from .shapes import Corner, Edge, Face, Shape, Triangle, Vertex
from .soft import SoftWorld
from .solver import (
    GROUPS,
    BlockLayout,
    BodyForces,
    ContactBlock,
    DeltaPose,
    InverseMass,
    Stages,
    SubstepGroup,
    Velocity,
)
from .substeps import ContactLoad, IslandStats, StackLoad, Support
from .systems import Coupling, Neighbour, System, SystemLink, SystemNode, SystemPlan, SystemRow

STAGES = (  # as `statistics.seconds` has them
    *("edits", "forces", "broad_phase", "narrow_phase", "islands", "solver", "passes", "events", "impacts", "sleep"),
    *("glue", "soft"),
)


class Tuning(Record):
    """`Settings`, field for field."""

    substeps: I64
    max_substeps: I64
    sag: F64
    normal_sag: F64  # at normal quality
    max_overlap: F64
    contact_frequency: F64
    contact_damping: F64
    joint_frequency: F64
    joint_damping: F64
    break_time: F64
    push_rate: F64
    slop: F64
    margin: F64
    recycle_distance: F64
    padding: F64
    bounce_height: F64
    sleep_time: F64
    sleep_distance: F64
    max_speed: F64
    max_spin: F64
    max_impulse: F64
    friction_rule: I64
    restitution_rule: I64
    broad_phase: I64


class State(Record, align=64):
    # Settings and the clock
    tuning: Tuning
    gravity: Vec64
    time: F64  # s, at the start of the pass
    timestep: F64  # s, of the pass; most steps are one
    step: I64  # steps begun
    has_grown: Flag  # rows were added since the last step

    # Running a step
    request: Request
    threads: I64
    stage_seconds: Annotated[Span[F64], len(STAGES)]
    last_lap: F64  # s by the system's clock

    # Bodies and their edits
    bodies: Span[Body]
    body_count: I64
    serials: Span[I32]  # by body: its index to users, which counts those whose rows were dropped
    colliders: Span[Collider]
    collider_count: I64
    edited: Span[I32]
    edited_count: I64
    awake: Span[I32]
    awake_islands: Span[I32]  # apart from `body_nodes`, so that threads can read it while others write those
    awake_count: I64
    tracks: Span[Track]
    track_count: I64
    followers: Span[I32]  # the bodies with a `follow_strength`
    keys: Span[PoseKey]
    key_count: I64
    resizings: Span[Resizing]  # row 0 is unused
    resizing_count: I64
    resized_parts: Span[ResizedPart]
    resized_part_count: I64
    scale_keys: Span[ScaleKey]
    scale_key_count: I64

    # Shapes
    shapes: Span[Shape]
    shape_count: I64
    vertices: Span[Vertex]
    vertex_count: I64
    faces: Span[Face]
    face_count: I64
    corners: Span[Corner]
    corner_count: I64
    edges: Span[Edge]
    edge_count: I64
    neighbours: Span[I32]
    neighbour_count: I64
    triangles: Span[Triangle]
    triangle_count: I64
    mesh_nodes: Span[BvhNode]
    mesh_node_count: I64
    moves: Span[Vec64]  # of the vertices of deforming meshes, in this step
    move_count: I64
    mesh_count: I64
    dynamic_mesh_count: I64
    round_count: I64  # round shapes and dense hulls
    compound_count: I64
    indexed_shapes: I64  # the meshes before this one have their BVHs
    most_faces: I64  # in any hull; these size the workers' scratch space
    most_edges: I64

    # Broad phase
    static_tree: Bvh
    moving_tree: Bvh
    sorted_aabbs: SortedAabbs
    moved: Span[I32]
    moved_count: I64
    leaves: Span[BvhLeaf]
    node_queue: Span[I32]

    # Pairs
    pairs: Span[Pair]
    free_pairs: Span[I32]
    free_pair_count: I64
    active: Span[ActivePair]
    active_count: I64
    arrival_keys: Span[I64]  # pairs on their way to the active list
    arrival_pairs: Span[I32]  # NONE for a new one
    arrival_order: Span[I32]
    arrival_count: Atomic
    change_count: Atomic

    # Narrow phase
    manifolds: Span[Manifold]
    points: Span[ContactPoint]  # MAX_POINTS for each manifold
    forces: Span[ContactForce]
    contact_results: Span[ContactResult]
    concave_anchors: Span[ConcaveAnchors]
    manifold_nodes: Span[ManifoldNode]
    manifold_order: Span[I32]
    new_manifolds: I64  # since the last compaction
    free_manifolds: Span[I32]
    free_manifold_count: Atomic  # negative when the pool has run out
    examined_count: Atomic
    landings: Span[Landing]
    landing_count: I64

    # Joints
    joints: Span[Joint]  # row 0 fills empty lanes
    joint_count: I64
    joint_axes: Span[JointAxis]  # AXES for each joint
    axis_forces: Span[AxisForce]
    joint_loads: Span[JointLoad]
    limbs: Span[Limb]  # by joint
    has_limbs: Flag
    edited_joints: Span[I32]
    edited_joint_count: I64
    awake_joints: Span[I32]
    solved_ends: Span[I32]  # the first dynamic body of each of those
    awake_joint_count: I64
    transmissions: Span[Transmission]  # row 0 is unused
    transmission_count: I64
    awake_transmissions: Span[I32]
    awake_transmission_count: I64
    gearings: Span[Gearing]  # by body
    any_kinematic_joint: Flag  # a moving kinematic body has a joint
    any_joint_broke: Flag

    # Glue
    glues: Span[Glue]
    glue_count: I64
    bonds: Span[Bond]
    bond_count: I64
    yielding_count: I64  # the bonds that have yielded, and have no joint yet
    glued: Span[I32]  # every body that has had a bond, with neighbours together
    glued_count: I64
    pieces: Span[Piece]  # by body
    chunks: Span[Chunk]
    chunk_count: I64
    chunk_pieces: Span[I32]
    chunk_bonds: Span[I32]
    chunks_stale: Flag
    chunk_offsets: Span[ChunkOffsets]  # by manifold
    trial_results: Span[TrialResult]
    stress_nodes: Span[StressNode]  # each loaded chunk has its own range of these three
    stress_node_count: I64
    stress_springs: Span[StressSpring]
    stress_spring_count: I64
    clusters: Span[Cluster]

    # Soft bodies
    soft: SoftWorld

    # Forces and events
    force_fields: Span[Field]
    field_count: I64
    emitters: Span[Emitter]
    emitter_count: I64
    emitter_nodes: Span[BvhNode]  # a field's begin where its emitters do
    any_stale_field: Flag
    grid_samples: Span[GridSample]
    grid_sample_count: I64
    absorbers: Span[I32]  # the bodies that give shelter from fields
    areas: Span[Area]
    area_count: I64
    area_order: Span[I32]  # the enabled ones, by rising priority
    has_fields_or_areas: Flag
    area_hits: Span[I64]  # bodies found in areas in this step, with the body in the high half
    area_hit_count: Atomic
    occupants: Span[I64]  # the same for every body, asleep too, in order
    events: Span[Event]
    event_count: Atomic

    # Islands, substeps and sleep
    body_nodes: Span[BodyNode]
    sleep_states: Span[SleepState]
    accelerations: Span[Acceleration]  # by body, in a world with joints
    any_drive: Flag  # a kinematic body is awake, so `IslandStats` has the bounds on a jam
    touches: Span[I32]  # the active pairs that are solved
    touch_islands: Span[I32]
    touch_count: I64
    siblings: Span[I32]  # those of compounds
    sibling_keys: Span[I64]  # and their bodies
    contact_loads: Span[ContactLoad]  # for each manifold
    supports: Span[Support]  # likewise
    stack_loads: Span[StackLoad]
    island_stats: Span[IslandStats]  # by island
    starved_count: Atomic  # islands that need more than `max_substeps`
    island_count: I64
    largest_island: I64  # bodies
    window: F64  # seconds since islands were last tested for sleep
    any_idle: Flag  # the awake list has a body that need not be there
    layout_stale: Flag  # the solver's blocks must be packed again
    touches_stale: Flag  # the islands must be found again too

    # Passes
    step_began: F64  # s
    whole_step: F64  # s
    pass_number: I64  # passes begun
    pass_level: I64  # this one is 1 / 2^level of the step
    tick: I64  # at which it starts
    is_split: Flag  # some cluster takes this step in several
    any_escaped: Flag
    any_too_deep: Flag
    any_crushed: Flag  # a chip has been given a death time
    unmet_step: I64  # the last in which a pass was kept with too great an error, since it could be no shorter
    pass_nodes: Span[PassNode]  # by body, as are the next two
    pass_starts: Span[PassStart]
    pass_ends: Span[PassEnd]
    pair_errors: Span[F32]  # by active pair
    open_clusters: Span[I32]  # has the root of each that has yet to reach the end of the step
    open_cluster_count: I64
    parked: Span[I32]  # every body that has been, in this step
    parked_count: I64
    any_stray_pair: Flag  # the active list may hold pairs that have no body in this pass
    any_parked_mover: Flag

    # Systems
    systems: Span[System]
    system_count: I64
    due_systems: Span[I32]  # those of the substep group that is being solved
    system_plans: Span[SystemPlan]  # by body; valid if there is any system
    system_neighbours: Span[Neighbour]
    system_neighbour_count: I64
    system_nodes: Span[SystemNode]
    system_node_count: I64
    couplings: Span[Coupling]
    coupling_count: I64
    system_links: Span[SystemLink]
    system_link_count: I64
    system_rows: Span[SystemRow]
    system_row_count: I64

    # Solver
    substep_groups: Annotated[Span[SubstepGroup], GROUPS]
    gpu: GpuWorld
    contact_layout: BlockLayout
    joint_layout: BlockLayout
    first_dynamic_slot: I64  # slot 0 stands for every static body, then come the kinematic ones
    manifold_count: I64
    point_count: I64
    slot_bodies: Span[I32]
    velocities: Span[Velocity]
    free_velocities: Span[Velocity]  # as they were before this substep's constraints
    delta_poses: Span[DeltaPose]
    inverse_masses: Span[InverseMass]
    body_forces: Span[BodyForces]
    blocks: Span[Wide[ContactBlock]]
    joint_blocks: Span[Wide[JointBlock]]
    joint_poses: Span[JointPose]
    stages: Stages
    substep: F64  # s: h, in the group being solved
    is_full_warm_start: Flag  # this substep warm starts from the impulses, not from the velocities
    since_middle: F64  # s from the middle of the pass to that of this substep
    is_first_substep: Flag
    is_relaxing: Flag
    substep_group: I64  # that is being solved; for the CPU's, their level
    any_breakable: Flag
    any_restitution: Flag
    any_landing: Flag
    any_concave: Flag
    any_slender: Flag
    any_precessing: Flag
    restitution_sweep: I64  # within the substep; NONE for a CCD impact
    bounce_count: Atomic
    any_overlapped: Flag
    is_depenetrating: Flag
    any_trouble: Flag

    # Continuous collision detection
    any_fast: Flag  # some manifold has a `hit_time`
    any_ghost: Flag  # some active pair `may_be_ghost`
    any_tangled: Flag  # or `may_be_tangled`
    ccd_sweeps: Span[CcdSweep]
    ccd_bodies: Span[I32]
    ccd_count: Atomic
    hit_queue: Span[I32]  # a tournament tree over the bodies

    # Scratch space, a share for each worker
    stacks: Span[I32]
    nearest_stacks: Span[StackEntry]
    face_capacity: I64
    edge_capacity: I64
    heights: Span[F64]
    corner_heights: Span[Vec64]
    edge_lists: Span[I32]
    polygons: Span[PointCandidate]
    segments: Span[Segment]
    planes: Span[Face]
    candidates: Span[ManifoldCandidate]
    collide_results: Span[CollideResult]
