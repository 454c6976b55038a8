"""Two colliders' relative motion over the step, and when in it they must be looked at.

A pair that will hit is advanced to the moment it does, and its contact is found there. The solver gets that
contact with the gap that is still to be closed. So fast bodies meet the face they really hit, or miss.
"""

from __future__ import annotations

from typing import NamedTuple

from ..constants import speculative_distance
from ..runtime.jit import inline
from ..runtime.maths import Pose, conjugate, cross, dot, length, matrix, transposed, turned, unit, unrotate
from ..runtime.vectors import ZERO, Quat, Vec
from ..state import NONE, SPHERE, Collider, Pair, State

NO_HIT = 2.0  # times run from 0 to 1 over the step
MAX_ADVANCES = 12
SLACK = 0.5  # sizes
CROSSING = 0.25  # sizes


class PairQuery(NamedTuple):
    a: Collider
    b: Collider
    size: float  # m, of the smaller
    slop: float  # m
    margin: float  # within which they get a contact
    give: float  # the same without any slack: how far into each other they may seem to be
    side: Vec  # the normal of their last contact, if they have one


class Sweep(NamedTuple):
    """B as A sees it, at one time. Motions are for the whole step."""

    time: float
    frame: Quat  # A's rotation
    turn: Quat
    pose: Pose
    linear: Vec
    angular: Vec
    bow: float  # the most that A's turning bends B's path
    radius: float  # how far from its centre B's turning can move its surface


@inline
def _slack(a: Collider, b: Collider) -> float:
    """More margin for bodies that may be linked, since either may be stopped short."""
    if not (a.is_concave and b.is_concave):
        return 0.0
    return min(max(length(a.coast), length(b.coast)), SLACK * min(a.size, b.size))


@inline
def meeting_of(state: State, a: Collider, b: Collider, pair: Pair) -> PairQuery:
    size = min(a.size, b.size)
    side = ZERO if pair.manifold == NONE else state.manifolds[pair.manifold].normal
    give = speculative_distance(state, size, max(a.acceleration_magnitude, b.acceleration_magnitude))
    margin = give + _slack(a, b) if pair.active else give  # CCD knows their true paths
    return PairQuery(a, b, size, state.tuning.slop * size, margin, give, side)


@inline
def sweep_at(meeting: PairQuery, time: float) -> Sweep:
    a, b = meeting.a, meeting.b
    frame, rotation, travel = a.rotation, b.rotation, b.travel - a.travel
    offset = b.position - a.position
    if time > 0.0:
        frame, rotation = turned(frame, a.spin * time), turned(rotation, b.spin * time)
        offset += travel * time
    into_a, turn = transposed(matrix(frame)), conjugate(frame) * rotation
    linear, angular = into_a * (travel - cross(a.spin, offset)), into_a * (b.spin - a.spin)
    radius = 0.0 if b.shape_kind == SPHERE else b.radius
    bow = length(a.spin) * (0.5 * length(cross(a.spin, offset)) + length(travel))
    return Sweep(time, frame, turn, Pose(matrix(turn), into_a * offset), linear, angular, bow, radius)


@inline
def longest_move(sweep: Sweep) -> float:
    return length(sweep.linear) + length(sweep.angular) * sweep.radius


@inline
def advance_toi(meeting: PairQuery, sweep: Sweep, gap: float, normal: Vec) -> float:
    """From a gap along a normal from A to B: now if they need a contact, NEVER if not, or when to look again."""
    rate = length(cross(sweep.angular, normal)) * sweep.radius - dot(sweep.linear, normal)
    rate += sweep.bow * (1.0 - sweep.time)
    closing = max(rate, 0.0) * (1.0 - sweep.time)
    if gap <= meeting.slop:
        return sweep.time
    if closing <= gap:
        return sweep.time if sweep.time == 0.0 and gap - closing <= meeting.margin else NO_HIT
    # A sphere's normal swings as it goes by, so an early one would deflect it; a face's stays.
    if closing - gap <= (meeting.slop if sweep.radius == 0.0 else meeting.margin) and sweep.time == 0.0:
        return sweep.time
    return sweep.time + gap / rate


@inline
def has_crossed(meeting: PairQuery, normal: Vec, overshoot: float) -> bool:
    """Whether a body as thin as a card has only sagged through a surface, and still belongs on its old side."""
    return dot(normal, meeting.side) < -0.5 and overshoot < CROSSING * meeting.size


@inline
def coasting(meeting: PairQuery, sweep: Sweep) -> Vec:
    """B's travel if nothing pulled on either, as when one rests on a floor."""
    return unrotate(sweep.frame, meeting.b.coast - meeting.a.coast)


@inline
def up_axis(meeting: PairQuery, sweep: Sweep) -> Vec:
    """Against B's acceleration, in A's frame. Zero if nothing pulls on B."""
    return unit(unrotate(sweep.frame, meeting.b.coast - meeting.b.travel))


@inline
def stays_above(meeting: PairQuery, sweep: Sweep, normal: Vec, height: float) -> bool:
    """Whether B, at this height over a plane of A, would keep out of it for the whole step by coasting."""
    at_start = height - sweep.time * dot(normal, unrotate(sweep.frame, meeting.b.travel - meeting.a.travel))
    return at_start + min(dot(normal, coasting(meeting, sweep)), 0.0) > -meeting.slop


@inline
def reach(meeting: PairQuery, sweep: Sweep) -> float:
    """Points with a wider gap than this cannot touch in the rest of the step."""
    return meeting.margin + longest_move(sweep) * (1.0 - sweep.time)


@inline
def nearness(meeting: PairQuery, sweep: Sweep) -> float:
    """Points within this of the deepest are as likely to be needed. A tumbling body may land on any."""
    return meeting.slop + longest_move(sweep)


@inline
def opening(sweep: Sweep, normal: Vec, arm: Vec) -> float:
    """By how much the gap at a point of B has grown since the step began."""
    return sweep.time * dot(normal, sweep.linear + cross(sweep.angular, arm))


@inline
def has_passed(meeting: PairQuery, sweep: Sweep, gap: float, normal: Vec, arm: Vec) -> bool:
    """Whether a point could only have come to this gap through the surface."""
    return sweep.time > 0.0 and opening(sweep, normal, arm) - gap > meeting.give


@inline
def gap_at_start(sweep: Sweep, gap: float, normal: Vec, arm: Vec) -> float:
    """The gap that the solver, which takes motion as straight, must start from to see `gap` at the sweep's time."""
    if sweep.time == 0.0:
        return gap
    return max(gap - opening(sweep, normal, arm), 0.0)
