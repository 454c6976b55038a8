"""The solver's own tables, which are filled anew in each step."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, I32, I64, Indices, Quat32, Record, Span, Sym32, Vec32
from .contacts import MAX_POINTS

OVERFLOW = 63  # the color of constraints that found no other; they are solved one by one
COLORS = OVERFLOW + 1
WARM_START_PERIOD = 8  # substeps between full warm starts; a heavy body's velocity rounds away small changes of impulse
SUBSTEP_LEVELS = 12  # level k takes `Tuning.substeps` × 2^k substeps
GROUPS = 2 * SUBSTEP_LEVELS  # the CPU's by level, and then the GPU's
CONTACTS, JOINTS, TRANSMISSIONS = range(3)  # the families of constraints; the first two are solved in blocks


class Velocity(Record, align=32):
    linear: Vec32
    angular: Vec32


class DeltaPose(Record, align=32):
    """A body's movement since the step began."""

    turn: Quat32
    offset: Vec32
    angle: Vec32  # rad: the turn as a vector, which contacts take to first order
    rolls: F32  # 1 if it has a round part
    pushed_offset: F32  # m and rad of that movement which are depenetration
    pushed_angle: F32


class InverseMass(Record, align=32):
    """Inverse mass along, and inverse inertia about, the world's axes."""

    linear: Vec32
    angular: Sym32
    rotates: F32  # 1 if its inertia rotates with it: it is neither isotropic nor locked
    mass_ratio: F32  # its island's heaviest mass over its own; 0 if it has joints
    locked_axes: F32  # how many of its axes are locked
    was_depenetrated: F32  # 1 if it was placed or depenetrated in the last step, and is nearly at rest
    has_one_foot: F32  # 1 if a single collider holds it up
    landings: F32  # how many of its faces are about to hit the ground
    joint_stiffness: F32  # ω over its usual value, so that passes do not snap a stretched net shut; 0 in a system


class BodyForces(Record, align=32):
    """What changes an unconstrained body's velocity in one substep: v = v × decay + delta."""

    linear_delta: Vec32
    angular_delta: Vec32
    linear_decay: F32
    angular_decay: F32
    rotation: Quat32
    inertia: Sym32  # in the body's axes, at any scale; zero if there is no gyroscopic term
    axis: Vec32  # the long one, or a round body's own; in the world
    slenderness: F32  # about its inertia across that axis over that along it; 0 unless it is slender
    precesses: F32  # 1 if it is round and its axis turns, else 0
    recovery: F32  # the share of its old overlaps that its contacts feel; 0 unless it is dynamic
    held_spin: Vec32  # rad/s that its constraints gave it in the substep before this pass
    is_jointed: F32  # 1 in a jointed system
    is_drive: F32  # 1 if it is kinematic
    island_force: F32  # N: the most for a drive. These three bound a jam.
    island_momentum: F32
    island_extent: F32


class BlockIndices(Record):
    """The constraint and the two body slots in each lane of a block. An empty lane has row 0, which is all zero."""

    constraint: Indices  # a manifold or a joint
    first_row: Indices  # its first point or axis
    a: Indices
    b: Indices
    form: I32  # the number of points, or the joint's form; the same in every lane
    line: I32  # where a contact block starts, in cache lines


class BlockPoint(Record):
    anchor_a: Vec32  # from the centres of mass, in world axes
    anchor_b: Vec32
    separation: F32  # m, as the step began
    effective_mass: F32  # kg, along the normal
    impulse: F32  # N s, accumulated in this substep
    lever: F32  # m from the friction centre
    approach_speed: F32  # m/s, before restitution or balancing
    scratch_impulse: F32  # of restitution, depenetration or balancing, which are not warm started


class ContactBlock(Record):
    """Eight manifolds. The order lets each sweep read one range of bytes: see `solver/contacts/blocks.py`."""

    restitution: F32
    is_landing: F32  # 1 if several points are about to hit together, else 0
    is_balancing: F32  # 1 if a body stands on a narrow foot here, else 0
    bounce_speed: F32  # m/s: the restitution threshold
    tangent: Vec32
    center_a: Vec32  # of friction
    center_b: Vec32
    tangent_mass_uu: F32  # the 2 x 2 effective mass along the two tangents
    tangent_mass_uv: F32
    tangent_mass_vv: F32
    slide_mass: F32  # its smaller eigenvalue
    impulse_u: F32  # impulses
    impulse_v: F32
    twist_mass: F32
    twist: F32
    surface_u: F32
    surface_v: F32
    carried_u: F32  # m/s², that bodies which turn together add to the slip; see `contacts/midpoint.py`
    carried_v: F32
    rolling: F32
    friction: F32
    is_swept: F32  # 0 if an assembly's system solves its friction, else 1
    impulse: F32  # the step's results so far: see `ContactResult`
    gap: F32
    speed: F32
    normal_speed: F32
    max_impulse: F32
    normal: Vec32
    linear_a: Vec32  # inverse masses and inertias
    angular_a: Sym32
    linear_b: Vec32
    angular_b: Sym32
    bias_rate: F32  # 1/s; see `solver.constraints.soft_constraint`
    impulse_scale: F32
    max_push_speed: F32
    impact_threshold: F32  # stopping a faster approach is an impact; negative if the last step had one
    gentle_impulse_scale: F32  # these two then apply
    gentle_push_speed: F32
    slop: F32
    rolling_mass: F32
    rolling_impulse: Vec32
    depth: F32
    start_overlap: F32
    points: Annotated[Span[BlockPoint], MAX_POINTS]


class Batches(Record):
    """The blocks of one family in one substep group, by color."""

    starts: Annotated[Span[I32], COLORS + 1]  # each color's first block
    colors: I64  # a bit for each that has any, but for the overflow


class BlockLayout(Record):
    """The blocks of one family of constraints."""

    indices: Span[BlockIndices]
    block_count: I64
    open_lanes: Annotated[Span[I32], GROUPS * COLORS * MAX_POINTS]  # the next lane, by group, color and form
    next_blocks: Annotated[Span[I32], GROUPS * COLORS]


class SubstepGroup(Record):
    """The islands that take the same number of substeps, on the same device."""

    first_slot: I32
    end_slot: I32
    batches: Annotated[Span[Batches], 2]  # by family
    bodies: I32
    softs: I32


class Stages(Record):
    """Addresses of the kernels that other kernels call. Each field has its kernel's name."""

    collide_convex: I64
    collide_round: I64
    collide_mesh_convex: I64
    collide_mesh_round: I64
    collide_meshes: I64
    prepare_joints: I64
    linearize_joints: I64
    solve_joints_biased: I64
    relax_joints: I64
    break_overloaded: I64
    store_joints: I64
    prepare_systems: I64
    solve_systems: I64
    synchronize_systems: I64
    linearize_transmissions: I64
    solve_transmissions: I64
    find_ccd_hits: I64
    begin_depenetration: I64
    depenetrate: I64
    end_depenetration: I64
    allow_start_overlap: I64
    note_depenetration: I64
    load_bodies: I64
    prepare_contacts: I64
    integrate_velocities: I64
    warm_start: I64
    apply_restitution: I64
    solve_biased: I64
    integrate_positions: I64
    relax: I64
    rotate_anchors: I64
    turn_slender: I64
    roll_rims: I64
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
