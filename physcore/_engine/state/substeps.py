"""What the choice of an island's substeps works with. `substeps/choose.py` defines the error ratio."""

from __future__ import annotations

from ..runtime.records import F32, F64, I32, Flag, Record


class ContactLoad(Record):
    """How a manifold carries weight."""

    level: F32  # cosine between its normal and the vertical: positive if B rests on A
    rise: F32  # m, from the lower centre of mass to the upper
    breadth: F32  # m: the contact patch's radius of gyration, or 0 unless it is a level face
    hit_time: F32  # the fraction of the step at which it blocks the predicted path, or infinity
    closing_rate: F32  # and their closing speed, in sizes a step
    approach_a: F32  # m/s at which each body drives into the other
    approach_b: F32
    stuck_time: F32  # s for which its bodies' contacts have been at odds, and their overlap has not shrunk
    stuck_depth: F32  # m, that overlap
    untangled_at: I32  # the last pass in which it gave way to its bodies' way out


class Support(Record):
    """A contact that carries a body, in that body's list."""

    body: I32  # the one below
    next: I32
    stiffness: F32  # over ω², so in kg
    rise: F32


class StackLoad(Record):
    """What rests on a body, itself included."""

    first_support: I32
    next: I32  # in the queue of those that are ready to pass their load down
    above: I32  # supports on it that have yet to pass their load down
    side_contacts: I32  # loaded contacts that are not level faces
    holders: I32  # colliders that pressed on it in the last step, other than by lying on it
    plumb_holders: I32  # those of them that are ground, and right under its centre: tiles under one foot
    landings: I32  # faces that are about to hit the ground
    side_faces: I32  # contacts of three or more points that are not level
    thrust_faces: I32  # those of them that are loaded
    thrust_sag: F32  # sizes: the least of theirs, at level 0
    is_rocking: Flag
    whip: F32  # 1/s²: ω² of its swing between the joints that pull on it
    heaviest: F32  # kg: the heaviest single body
    carried: F32  # kg
    moment: F32  # kg m: that mass × its height over the centre
    stiffness: F32  # of its supports together, over ω²
    tilt_stiffness: F32  # the same against tilting
    buckling: F32  # the load over the critical load, at level 0
    sag: F32  # sizes, at level 0
    impact_error_ratio: F32  # of a heavier body's impact
    error_ratio: F32  # of the steady load


class IslandStats(Record):
    """Sums over an island."""

    root_sag_sum: F64  # Σ √sag over its loaded contacts
    mean_error_ratio: F64  # the error ratio of their mean, low-pass filtered
    gain: F64  # Σ of its bodies' `PassEnd`
    allowed_gain: F64
    solver_error: F32  # the worse of its energy's and its joints', over what is allowed
    sliding_error: F32  # of a piece that a blow drives from its socket; if over 1, the pass is sure to be rejected
    system_mass: F32  # if it is one system with joints; otherwise 0
    gap: F64  # Σ joint errors, scaled to level 0
    worst_gap: F32
    heaviest: F32
    lightest: F32
    error_ratio: F32  # the greatest of any rule
    held_error_ratio: F32  # the same, decaying
    rest_error_ratio: F32  # of its deepest contact that bears a load
    wedge_error_ratio: F32  # the same for those that may be wedges
    landing_error_ratio: F32  # of faces that land flat
    weight: F32  # N
    fastest: F32  # sizes a second
    angular_error: F32  # rad: the worst angular joint error, scaled to level 0
    force: F32  # N: a multiple of all that are known to act in it; see `solver/jams.py`
    momentum: F32  # N s: Σ m |v|
    mass: F32
    extent: F32  # m
    drive_speed: F32  # m/s
    leverage: F32  # the most by which gears speed a motor up
    motor_force: F32  # N, the greatest that is limited
    break_force: F32  # likewise
    reach: F32  # radii: the longest lever that such an error has
    bodies: I32
    contacts: I32
    level_faces: I32  # of those loaded contacts
    joints: I32
    new_welds: I32
    landings: I32  # faces that are about to hit
    substep_level: I32
    has_flat_impact: Flag
    has_stiff_impact: Flag  # one that the sweeps would not stop at once
    has_chain: Flag  # the same, and passes are failing to
    is_pressed: Flag  # by a kinematic or a soft body, or by joints
    is_on_gpu: Flag
    is_starved: Flag  # it needs more than `max_substeps`
