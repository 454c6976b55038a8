"""What the passes of a step work with. None of it outlasts the step."""

from __future__ import annotations

from ..runtime.records import F32, I8, I32, I64, Flag, Quat64, Record, Vec64
from .solver import SUBSTEP_LEVELS

TICKS = 1 << SUBSTEP_LEVELS - 1  # in a step; a pass at level k takes TICKS >> k


class PassNode(Record):
    """A body in its cluster. The fields from `tick` on are the cluster's, and are kept in its root's row."""

    step: I64  # the one that this row is valid for
    unmet_step: I64  # the last in which it had its cluster's worst error, and the pass could be no shorter
    parked_step: I64  # the last in which it was parked
    rejected_pass: I64  # the last that it had to take again
    parent: I32
    next: I32  # a cluster is a ring
    tick: I32  # the time that it has reached
    last_ticks: I32  # the length of its last pass
    error: F32  # of this pass, over what is allowed
    last_error: F32
    worst_body: I32  # that has the error
    level: I8
    is_listed: Flag  # in `State.open_clusters`
    has_soft_body: Flag


class PassStart(Record):
    """A body as its last pass began. For a kinematic body that is rewound, the pose is that of the step's end."""

    center: Vec64
    rotation: Quat64
    linear_velocity: Vec64
    angular_velocity: Vec64
    held_error_ratio: F32
    mean_error_ratio: F32
    new_levels: F32
    lost_energy: F32
    placed_until: I32
    substep_level: I8
    is_fitted: Flag


class PassEnd(Record):
    """Where the solver would leave a body, if its pass is kept."""

    center: Vec64
    rotation: Quat64
    pass_number: I64  # the one that this row is valid for
    moved: F32  # m, the most for any point of its surface
    reach: F32  # m from its centre, which holds its collider's bounding sphere; infinity for a compound
    pushed: F32  # the same, by depenetration
    gain: F32  # J that came from nowhere
    allowed_gain: F32
    error: F32  # against what it has no pair with
    blocker: I32  # a parked body in its way, or NONE
    has_escaped: Flag  # from its fat AABBs
