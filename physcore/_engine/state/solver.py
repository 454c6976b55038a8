"""The solver's own tables, which are filled anew in each step."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, I32, I64, Indices, Quat32, Record, Span, Sym32, Vec32
from .contacts import MAX_POINTS

OVERFLOW = 63  # the colour of constraints that found no other; they are solved one by one
COLORS = OVERFLOW + 1
FRESH_START = 8  # substeps; a heavy body's carried velocity rounds away the small changes in its impulses
SUBSTEP_LEVELS = 12  # each doubles the substeps
CONTACTS, JOINTS = range(2)  # the families of constraints


class Velocity(Record, align=32):
    linear: Vec32
    angular: Vec32


class DeltaPose(Record, align=32):
    """A body's movement since the step began."""

    turn: Quat32
    offset: Vec32
    arc: F32  # the turn's angle over the length of its imaginary part: 2 while it is small


class InverseMass(Record, align=32):
    """Inverse mass along, and inverse inertia about, the world's axes."""

    linear: Vec32
    angular: Sym32
    turns: F32  # 1 if its inertia turns with it: it is neither round nor locked
    burden: F32  # its island's heaviest mass over its own; 0 if it has joints
    locks: F32  # how many of its axes are locked
    was_depenetrated: F32  # 1 if it was eased out of an overlap in the last step, and has no speed of its own
    landings: F32  # faces of it that are about to hit


class BodyForces(Record, align=32):
    """What changes a free body's velocity in one substep."""

    linear_kick: Vec32
    angular_kick: Vec32
    linear_decay: F32
    angular_decay: F32
    rotation: Quat32
    inertia: Sym32  # in the body's axes, at any scale; zero if there is no gyroscopic term


class BlockIndices(Record):
    """Who sits in each lane of a block. An empty lane has constraint 0 and slot 0, which are all zero."""

    constraint: Indices  # a manifold or a joint
    first_row: Indices  # its first point or axis
    a: Indices
    b: Indices
    form: I32  # the number of points, or the joint's form; the same in every lane
    line: I32  # where a contact block starts, in cache lines


class BlockPoint(Record):
    anchor_a: Vec32
    anchor_b: Vec32
    separation: F32
    effective_mass: F32
    impulse: F32
    lever: F32  # distance from the friction centre
    approach: F32  # speed and impulse, during a bounce
    blow: F32


class ContactBlock(Record):
    """In the order that lets each sweep read one stretch of it: see `solver/blocks.py`."""

    restitution: F32
    lands: F32  # 1 if several points are about to hit, else 0
    bounce_speed: F32  # the slowest that bounces
    tangent: Vec32
    center_a: Vec32  # of friction
    center_b: Vec32
    slide_uu: F32  # the 2 x 2 mass along the two tangents
    slide_uv: F32
    slide_vv: F32
    slide_mass: F32  # its smaller eigenvalue
    slide_u: F32  # impulses
    slide_v: F32
    twist_mass: F32
    twist: F32
    surface_u: F32
    surface_v: F32
    rolling: F32
    friction: F32
    impulse: F32  # the outcome so far
    gap: F32
    speed: F32
    swell: F32
    most_impulse: F32
    normal: Vec32
    linear_a: Vec32  # mobilities
    angular_a: Sym32
    linear_b: Vec32
    angular_b: Sym32
    bias_rate: F32  # of the soft contact
    impulse_scale: F32
    push_limit: F32
    hard_speed: F32  # stopping this counts as being struck; negative if it was in the last step
    gentle_impulse_scale: F32  # these two then apply
    gentle_limit: F32
    slop: F32
    roll_mass: F32
    roll: Vec32
    depth: F32
    start_overlap: F32
    spare: F32  # so that the points start on a cache line
    points: Annotated[Span[BlockPoint], MAX_POINTS]


class Batches(Record):
    starts: Annotated[Span[I32], COLORS + 1]  # each colour's first block
    colors: I64  # a bit for each that has any, but for the overflow


class BlockLayout(Record):
    """The blocks of one family of constraints."""

    indices: Span[BlockIndices]
    block_count: I64
    open_lanes: Annotated[Span[I32], SUBSTEP_LEVELS * COLORS * MAX_POINTS]  # the next lane, by rung, colour and form
    next_blocks: Annotated[Span[I32], SUBSTEP_LEVELS * COLORS]


class SubstepGroup(Record):
    """The islands that take the same number of substeps."""

    first_slot: I32
    end_slot: I32
    batches: Annotated[Span[Batches], 2]  # by family
    bodies: I32
    softs: I32


class Stages(Record):
    """Addresses of the kernels that other kernels call. Each is compiled only when a world needs it."""

    collide_convex: I64
    collide_round: I64
    collide_mesh_convex: I64
    collide_mesh_round: I64
    collide_meshes: I64
    prepare_joints: I64
    linearize_joints: I64
    solve_joints_biased: I64
    relax_joints: I64
    store_joints: I64
    find_ccd_hits: I64
    begin_depenetration: I64
    depenetrate: I64
    end_depenetration: I64
    allow_start_overlap: I64
    load_bodies: I64
    prepare_contacts: I64
    integrate_velocities: I64
    warm_start: I64
    apply_restitution: I64
    solve_biased: I64
    integrate_positions: I64
    relax: I64
    rotate_anchors: I64
    store_contacts: I64
    store_bodies: I64
    load_soft: I64
    begin_soft_substep: I64
    end_soft_substep: I64
    integrate_small_bodies: I64
    solve_small_bodies: I64
    sweep_regions: I64
    load_particles: I64
    load_edges: I64
    move_particles: I64
    accelerate_particles: I64
    integrate_particles: I64
    sample_particles: I64
    solve_hinges: I64
    warm_start_edges: I64
    solve_edges: I64
    find_volume_gradients: I64
    solve_volume: I64
    refit_soft_leaves: I64
    find_soft_contacts: I64
    collide_soft_convex: I64
    collide_soft_mesh: I64
    warm_start_soft_contacts: I64
    solve_soft_contacts: I64
    solve_pins: I64
    run_job: I64  # and the threads' board, for kernels that are not given it
    board: I64
