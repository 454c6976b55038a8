"""What choosing an island's rung works with."""

from __future__ import annotations

from ..runtime.records import F32, F64, I32, Flag, Record


class ContactLoad(Record):
    """How a manifold carries weight."""

    level: F32  # cosine between its normal and the vertical: positive if B rests on A
    rise: F32  # from the lower centre of mass to the upper
    breadth: F32  # 0 unless it is a level face
    hit_time: F32  # the share of the step at which it blocks the predicted path, or infinity
    haste: F32  # and their closing speed, in sizes a step
    thrust_a: F32  # the speed at which each body drives into the other
    thrust_b: F32


class Support(Record):
    body: I32  # the one below
    next: I32
    spring: F32
    rise: F32


class StackLoad(Record):
    """What rests on a body, itself included."""

    first_support: I32
    next: I32  # in the queue of those that are ready to pass their load down
    above: I32  # supports on it that have yet to pass their load down
    braces: I32  # loaded contacts that are not level faces
    landings: I32  # faces that are about to hit the ground
    heaviest: F32
    carried: F32  # mass
    moment: F32  # that mass x its height over the centre
    spring: F32  # of its supports together
    rocking: F32
    buckling: F32
    sag: F32  # sizes
    blow: F32  # demands
    demand: F32


class IslandStats(Record):
    """Sums over an island."""

    strain: F64  # of the roots of its contacts' sags
    typical: F64  # their demand, averaged over time
    gap: F64
    worst_gap: F32
    heaviest: F32
    lightest: F32
    demand: F32
    held: F32  # the demand that it has been keeping up
    bend: F32
    reach: F32  # radii
    bodies: I32
    contacts: I32
    joints: I32
    new_welds: I32
    substep_level: I32
    is_starved: Flag  # it needs more than the top rung
