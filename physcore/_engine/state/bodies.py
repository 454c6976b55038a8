"""Bodies, their colliders and their tracks."""

from __future__ import annotations

from ..runtime.records import F32, F64, I8, I32, I64, Flag, Quat64, Record, Sym64, Vec32, Vec64

NONE = -1
REMOVED, STATIC, KINEMATIC, DYNAMIC, WAITING = range(5)  # kinds; the last is only a role, static until hit
WOKEN, RETUNED, PLACED = 1, 2, 4  # Body.edits: a push, a new material or filter, a new pose or role
UNTIL_HIT, UNTIL_TIME, UNTIL_RELEASED = 1, 2, 4  # Body.waits
CAPPED, FROZEN, CAP_REPORTED = 1, 2, 4  # Body.trouble: a speed limit has acted, or its state has overflowed
NO_TREE, STATIC_TREE, MOVING_TREE = range(3)  # Collider.tree


class Body(Record, align=64):
    center: Vec64  # of mass
    rotation: Quat64
    position: Vec64  # of the origin; follows from the two above
    local_center: Vec64
    linear_velocity: Vec64  # of the centre of mass
    angular_velocity: Vec64
    acceleration: Vec64  # from gravity, areas and fields
    linear_drag: F64  # 1/s: its own damping, with that of areas and fields
    angular_drag: F64
    force: Vec64  # for the next step only
    torque: Vec64
    mass: F64
    unit_inertia: Sym64  # per kilogram, about the centre of mass, in the body's axes
    linear_freedom: Vec32  # 1 along a free world axis, 0 along a locked one
    angular_freedom: Vec32
    linear_damping: F64
    angular_damping: F64
    gravity_scale: F64
    field_scale: F64
    release_time: F64
    size: F64  # m; tolerances are fractions of it
    radius: F64  # from the centre of mass to the farthest point
    path: F64  # m that point has moved in this sleep window
    last_path: F64  # and in the one before
    friction: F64  # for the colliders that have none of their own, as are the next five
    static_friction: F64
    restitution: F64
    rolling_resistance: F64
    layers: I32
    mask: I32
    bounce_gain: F64
    absorption: F64
    colors: I64  # a bit for each color that one of its constraints has
    first_collider: I32
    collider_count: I32
    first_edge: I32  # of its list of pairs; an edge is 2 * pair + side
    next_asleep: I32  # a sleeping island is a circular list
    track: I32
    resizing: I32  # or 0 for none
    kind: I8
    role: I8  # the kind that it acts as
    waits: I8
    edits: I8
    awake: Flag  # on the awake list, as is any body that was just placed
    moving: Flag  # wakes what it touches
    idle: Flag  # static or kinematic, and going nowhere
    is_waiting: Flag
    is_flying: Flag  # no constraint acted on it in the last substep, so its velocity is exactly that of now
    trouble: I8
    rolls: Flag  # it has a round part
    deforms: Flag  # or resizes, in this step
    is_anchored: Flag  # glued to a static or kinematic body, so its role is kinematic
    has_let_go: Flag  # of its track
    follow_strength: F64
    follow_position: F64  # the shares of that strength that hold its position and its rotation
    follow_rotation: F64
    follow_acceleration: F64  # m/s², at most
    let_go_distance: F64
    let_go_speed: F64  # m/s, of a hit
    tone: F64  # of the muscles that move it
    birth_time: F64  # or 0 once it is born; until then its role is that of a removed body
    death_time: F64


class Collider(Record, align=64):
    low: Vec32  # fat AABB: swept and padded
    high: Vec32
    old_low: Vec32  # the same, unless it has moved in this step
    old_high: Vec32
    body: I32
    shape: I32
    leaf: I32  # its place in the BVH: WIDTH * node + lane
    tree: I8
    shape_kind: I8
    moved: Flag
    role: I8
    position: Vec64  # of the shape's centre
    rotation: Quat64  # without any turning that changes nothing, such as a sphere's or a wheel's
    size: F32
    radius: F32
    coast: Vec32  # m: its displacement in this step, from velocity alone
    travel: Vec32  # the same, with gravity and forces
    spin: Vec32  # rad: its rotation vector in this step
    arm: Vec32  # from the centre of mass to the shape's centre
    acceleration_magnitude: F32  # m/s²; some tolerances follow it
    swell: F32  # m: the most that resizing moves its surface in this pass, or deforming if it is dynamic
    layers: I32
    mask: I32
    friction: F64
    static_friction: F64  # no more than `friction` makes no difference
    restitution: F64
    rolling_resistance: F64
    surface_velocity: Vec64
    offset: Vec64  # `arm`, in the body's axes
    turn: Quat64  # in the body's axes too
    phase: F32  # the fraction of the step before its sweep begins, and the fraction that the sweep covers
    span: F32
    is_turned: Flag
    is_concave: Flag  # a dynamic mesh, or part of a dynamic compound
    is_shapeless: Flag  # it only gives its body a size
    uses_gjk: Flag  # round, or a dense hull
    is_anchored: Flag
    overrides: I8  # a bit for each material and filter that is its own, and not its body's
    friction_rule: I8  # how it combines with another's, or `NO_RULE`
    restitution_rule: I8


class BodyNode(Record):
    """A body in the constraint graph: the little that the serial stages read, kept small for the cache."""

    island: I32  # the lowest body in it; during union-find, the parent
    slot: I32  # in the solver's tables
    first_joint: I32  # an edge
    joint_count: I32
    chunk: I32  # 0 unless it is glued
    leader_offset: I32  # its index less that of its chunk's leader
    assembly: I32  # the lowest body that joints connect it to
    assembly_size: I32  # in that body's row
    constraints: I32
    placed_until: I32  # the last step in which its new overlaps come from being placed
    first_hit: F32  # the fraction of the step at its first fast impact, or infinity
    blocked_at: F32  # the same for an impact at any speed
    mass: F32
    size: F32
    acceleration_magnitude: F32  # m/s²
    weight_error_ratio: F32  # the error ratio of its own weight
    held_error_ratio: F32  # its island's, from `IslandStats`, as are the next two
    mean_error_ratio: F32
    new_levels: F32  # by which its substep level has risen of late, under a load
    lost_energy: F32  # J/kg of late, which soft constraints may yet give back
    substep_level: I8  # in a whole step, so at least its pass level
    pass_level: I8  # of its last pass
    next_pass_level: I8  # with which it starts the next step
    is_parked: Flag  # awake, but not in this pass
    is_too_deep: Flag  # its pass was kept with too great an error, since it could be no shorter
    is_rewound: Flag  # kinematic, and taken back from the end of the step to this pass
    role: I8
    asleep: Flag
    is_tumbling: Flag  # spins too fast for contacts, which freeze its inertia for the step
    is_tipping: Flag  # tilts too fast to be part of a stack
    is_fitted: Flag  # it was placed between slanting faces, like a stone of an arch, and is there still
    was_glued: Flag
    slides_out: Flag  # of its socket, as most pieces of its glue: shards, splinters or bricks
    is_chip: Flag  # born at a crack
    is_on_gpu: Flag  # if there is one


class Acceleration(Record):
    """Of a body of a jointed system, as its last pass ended. See `solver/synchronize.py`."""

    linear: Vec32  # m/s², besides that of free flight
    angular: Vec32  # rad/s²
    held_angular: Vec32  # the constraints' part of that, smooth or not
    edited_step: I64  # the last before which it was edited


class SleepState(Record):
    """An island's greatest movement in each of two sleep windows, over the distance that counts as still."""

    now: F32
    before: F32
    soft_contact_step: I64  # the last step in which a soft body pressed on this one


class CcdSweep(Record):
    """A CCD body's path, as two straight segments, and its next impact. Times are fractions of the step."""

    travel: Vec64  # m in a whole step, at the rate of the second segment
    deflection_time: F64  # where the segments meet
    start_travel: Vec64  # the same for the first
    start_spin: Vec64
    start_rotation: Quat64  # at the start of the step
    search_from: F64  # when the search for hits begins
    hit_time: F64  # the time of impact, or infinity
    interval_begin: F64  # the interval in which it was found
    interval_end: F64
    stamp: I64  # the pass that this row is valid for
    impact_step: I64  # the last step in which it had an impact
    own: I32  # the colliders that hit
    other: I32
    impacts: I32
    other_impacts: I32  # the other body's count when the hit was found; if that changes, the hit is stale
    list_index: I32  # in `State.ccd_bodies`


class Track(Record):
    origin: Vec64  # of its parent, at the end of this step
    frame: Quat64
    goal_position: Vec64  # at the end of this step; for a dynamic body, that of its centre of mass
    goal_rotation: Quat64
    pull: Vec64  # m/s², on a dynamic body in this step
    first_key: I64
    key_count: I64
    parent: I32
    has_parent: Flag


class PoseKey(Record):
    time: F64
    position: Vec64
    rotation: Quat64


class Resizing(Record):
    """A body whose scale is keyed. Each of its colliders has its own copy of a shape."""

    scale: Vec64  # that those copies have
    rate: Vec64  # 1/s: how fast each factor grows in this pass, over that factor
    local_center: Vec64  # unscaled, as is the next
    unit_inertia: Sym64
    begin: F64  # s: the scale changes only from then
    end: F64  # until then
    first_key: I64
    key_count: I64
    first_part: I64
    body: I32


class ResizedPart(Record):
    """One collider of a resizing body, unscaled."""

    center: Vec64  # from the body's origin
    shape: I32


class ScaleKey(Record):
    time: F64
    scale: Vec64
