"""Joints. Every type is one joint with six axes: three along its frame, then three about it."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, F64, I8, I32, I64, Ends, Flag, Quat32, Quat64, Record, Span, Vec32, Vec64
from .solver import InverseMass

AXES = 6
TWIST = 3  # the axis about the frame's x
POINT_JOINT, GENERAL_JOINT = range(2)  # Joint.form: the first locks the three linear axes and does nothing else
SWING_TWIST, EULER_XYZ, EULER_XZY = range(3)  # Joint.angles; the first letter is B's axis, and the last A's
TURNING, SLIDING, HANGING = range(3)  # TransmissionSide.motion


class Joint(Record):
    anchor_a: Vec64  # from the centre of mass, in the body's axes; or in the world
    anchor_b: Vec64
    frame_a: Quat64
    frame_b: Quat64
    break_force: F32
    break_torque: F32
    winch_speed: F32  # m/s at which its length grows, about its value in the middle of the step
    winch_step: I64  # the one step that this holds for
    bodies: Ends  # a joint to the world has its one body at both ends
    grounded: Annotated[Span[Flag], 2]  # which end is the world
    next_edge: Ends  # in a body's list; an edge is 2 * joint + side
    previous_edge: Ends
    lane: I32  # WIDTH × its block + its lane there
    serial: I32  # its place among the joints that users made
    transmission: I32  # or 0 for none
    bond: I32  # one more than the bond that it stands for, or 0
    color: I8
    form: I8
    angles: I8
    is_radial: Flag  # axis 0 runs from one anchor to the other
    has_cone: Flag  # axis 4 is the whole swing, in any direction
    is_weld: Flag  # it locks a turn
    constrains: Flag  # if not, it only keeps its bodies from colliding
    collides: Flag
    enabled: Flag
    broken: Flag
    attached: Flag  # is in its bodies' lists
    edited: Flag


class Limb(Record):
    """What a `LimbJoint` has besides. Each vector of angles is a twist, and a swing about y and z."""

    lower: Vec64  # rad
    upper: Vec64
    slack_below: Vec64  # by which they have given way, to take in a pose
    slack_above: Vec64
    anchor: Vec64  # on A, as it was made
    shift: Vec64  # by which the tracks have moved that
    stiffness: F64  # of its muscle at full tone, as is the next
    damping: F64
    viscosity: F64  # N m s, at any tone
    is_used: Flag
    is_placed: Flag  # one of its bodies has been, since the last step


class JointAxis(Record, align=32):
    """m and N along an axis, rad and N m about one. Switches are 0 or 1."""

    locked: F32  # at `lower`
    lower: F32
    upper: F32
    stiffness: F32
    damping: F32
    rest: F32
    rest_speed: F32  # at which its damper gives no force
    return_rate: F32  # its spring returns no faster than this × its stretch
    true_rest: F32  # holding back shifts `rest` from this
    min_spring_force: F32
    max_spring_force: F32  # 0 for a spring that only pulls
    motor_speed: F32
    motor_force: F32
    motor_target: F32
    is_servo: F32
    friction: F32  # the most, of all the linear or all the angular axes that have any


class AxisForce(Record, align=32):
    """The parts of an axis's force, kept to warm start the next step."""

    hold: F32  # of the lock or the limits
    spring: F32
    motor: F32
    friction: F32  # an angular one is about an axis of A's frame


class JointLoad(Record, align=32):
    """What a joint carries from step to step."""

    force: Vec32  # on B, in world axes
    torque: Vec32  # about B's anchor
    twist: F32  # rad, within half a turn of zero
    turns: F32  # whole turns besides
    mean_force: Vec32  # over `break_time`
    mean_torque: Vec32
    is_broken: F32  # 1 once it has broken
    gap: F32  # its position error, over its length
    bend: F32  # its angular error, in rad
    age: F32  # steps in which it has been solved
    compliance: F32  # by which its usual one has grown, as a share of that, to give way in a jam
    jam_time: F32  # s for which it has given way or stalled, less those for which it has not
    slip: F32  # a gear's error, in m or rad
    phase_a: F32  # and the values of its sides that this was found from
    phase_b: F32
    tension: F32  # N or N m, of a transmission
    drag: F32  # and of its friction
    stop_a: F32  # and of the pulleys on bodies that have reached them
    stop_b: F32
    stall_share: F32  # of its island's bound, for its motors in this pass; see `solver/jams.py`
    rotor_force: F32  # N more, to move its own body


class JointPose(Record, align=32):
    """A joint as the step begins, in world axes."""

    arm_a: Vec32
    arm_b: Vec32
    gap: Vec32  # from A's anchor to B's
    frame_a: Quat32
    frame_b: Quat32
    break_force: F32
    break_torque: F32
    length: F32
    winch_speed: F32
    is_radial: F32
    has_cone: F32
    is_swept: F32  # 0 if a system solves its friction, else 1
    angles: F32


class JointRow(Record):
    """One axis's Jacobian in a substep: J v = linear · (vB - vA) + angular_b · ωB - angular_a · ωA."""

    linear: Vec32
    angular_a: Vec32
    angular_b: Vec32
    value: F32  # m or rad
    curvature: F32  # ½ h J' v: what rotation adds to the value's mean rate over the substep
    impulse: F32  # accumulated
    delta_impulse: F32
    inverse_mass: F32  # J M⁻¹ Jᵀ, with no other axis held
    masses: Annotated[Span[F32], AXES]  # its row of that matrix, with the locked axes swept out


class JointBlock(Record):
    inverse_mass_a: InverseMass
    inverse_mass_b: InverseMass
    pose: JointPose
    load: JointLoad
    opening: F32  # m outside its limits, as the pass began
    max_impulse: F32  # N s in a substep, past which it is in a jam
    max_angular_impulse: F32
    frame: Quat32  # A's, in this substep
    transmitted: Vec32  # the impulses on B of its transmission
    transmitted_angular: Vec32
    rows: Annotated[Span[JointRow], AXES]
    axes: Annotated[Span[JointAxis], AXES]
    axis_impulses: Annotated[Span[AxisForce], AXES]


class TransmissionSide(Record, align=32):
    """The motion of one pair of bodies. Its rate is linear · (vB - vA) + angular_b · ωB - angular_a · ωA."""

    joint: Joint  # only its bodies, anchors and frames
    pose: JointPose
    linear: Vec64
    angular_a: Vec64
    angular_b: Vec64
    curvature: F64  # as in `JointRow`
    factor: F64
    gap: F64  # m to its pulley
    stop_impulse: F64
    slots: Ends
    source: I32  # the joint that must hold for it to act
    motion: I8


class Transmission(Record, align=32):
    """A gear or a pulley: Σ factor × value over its two sides is constant, or for a rope at most `length`.

    It has a joint whose axes are all free, which stands for it in the constraint graph and keeps its loads.
    """

    sides: Annotated[Span[TransmissionSide], 2]
    length: F64
    friction: F64  # on the second side
    error: F64  # in this substep, as are the impulses
    impulse: F64
    friction_impulse: F64
    joint: I32
    is_rope: Flag


class Gearing(Record):
    """A body in a train of gears. Speeds are in m/s, with turning taken at its island's extent."""

    pass_number: I64  # that this row is valid for
    parent: I32  # in union-find
    speed: F64  # over its parent's
    slowest: F64  # in a root: of the whole train, over its own
    fastest: F64
