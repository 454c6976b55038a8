"""What the kernels that look at a finished step write. None of it feeds back into the world."""

from __future__ import annotations

from ..runtime.records import F64, I32, I64, Ends, Flag, Record, Span, Vec64
from .joints import JointPose


class ContactRow(Record):
    body_a: I64
    body_b: I64
    part_a: I64
    part_b: I64
    point: Vec64
    normal: Vec64
    separation: F64
    force: Vec64
    impulse: Vec64


class ContactSheet(Record):
    pairs: Span[I32]  # those to list
    rows: Span[ContactRow]


class Account(Record):
    """What a monitor knows of one body. Steps count from 1, so 0 stands for never."""

    center: Vec64
    kinetic: F64  # J
    seen: I64  # the step at the end of which those were taken
    edited: I64  # the last step before which the user changed it
    driven: I64  # in an island's row: the last step in which something did work on it
    anchored: I64  # the same for touching, or being joined to, something that cannot fall
    known: I64  # the same for being starved while holding a body that was starved before
    worst_body: I32  # and its body with the greatest error ratio
    error_ratio: F64
    starved_at: F64  # when it was first in a starved island
    starved_substeps: I64  # what that island had, if this body names it
    was_starved: Flag
    unmet_at: F64  # when it first had the worst error of a cluster that had no more passes
    was_unmet: Flag
    jam_steps: I64  # in a row, in which a kinematic body was deep in it
    jam_step: I64  # the last of those
    jammed_at: F64  # when it was first in a jam that it names
    jam_joint: I32  # the joint that gave way or stalled, or NONE
    jam_body: I32  # or else that kinematic body's serial number
    names_jam: Flag
    was_jammed: Flag  # in an island with a jam, whoever names it
    jammed: I64  # in an island's row: the last step in which it held such a body
    fell_at: F64
    has_fallen: Flag


class Extreme(Record):
    """The worst of something so far."""

    value: F64
    share: F64  # of the smaller body's size
    time: F64
    bodies: Ends  # their serial numbers
    joint: I32


class Shortfall(Record):
    """A soft body's first step with too few substeps, and how it was crossed when it was first seen."""

    time: F64
    substeps: I64
    is_seen: Flag
    seen_at: F64
    crossings: I64
    crossed_with: I64


class MonitorState(Record):
    shortfalls: Span[Shortfall]  # by soft body
    accounts: Span[Account]
    known_colliders: I64
    any_conveyor: Flag  # or another surface that does work
    low: Vec64  # an AABB around all that cannot fall, and around the rest as it was added
    high: Vec64
    deepest: Extreme
    deepest_share: Extreme
    widest: Extreme
    widest_share: Extreme
    gained: Extreme  # J
    sharpest: F64  # the most that was gained in one step
    balance: F64  # J gained, less those lost
    crest: F64  # its highest in this window of time
    window_end: F64
    trough: F64  # the lowest of those highs
    most_energy: F64  # that the bodies have had at once
    pose: JointPose  # scratch space
