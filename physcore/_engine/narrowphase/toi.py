"""Two colliders' relative motion over the step, their time of impact (TOI), and speculative contacts.

A pair that will hit is advanced to its TOI, and its manifold is found there. The solver gets it as a speculative
contact, with the gap that is still to be closed. So fast bodies meet the face they really hit, or miss.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import NamedTuple, TypeVar

from ..constants import speculative_distance
from ..runtime.decorators import inline
from ..runtime.maths import Pose, conjugate, cross, dot, length, matrix, transposed, turned, unit, unrotate
from ..runtime.vectors import ZERO, Quat, Vec
from ..state import NONE, PROBING, SPHERE, Collider, Pair, State
from .reduction import Criteria

Shapes = TypeVar("Shapes")
Found = TypeVar("Found")

NO_HIT = 2.0  # times run from 0 to 1 over the step
HOVER_BAND = 4.0  # slops; the depth band of a body at rest
MAX_ADVANCES = 128  # a corner that whirls past at a gap g takes about π √(2 r / g)
FEW_ADVANCES, MIN_ADVANCE = 12, 1e-3  # after so many, it goes on only if each has gained this share of the step
MAX_FORESEEN_TURN = 3.0  # rad in a step; over more, a tumbling body strays from its steady spin
MAX_CONCAVE_MARGIN = 0.5  # sizes
MAX_NEAR_MISS_MOTION = 0.4  # sizes; the plane of a faster one would stop a body that should pass


class PairQuery(NamedTuple):
    a: Collider
    b: Collider
    size: float  # m, of the smaller
    slop: float  # m
    margin: float  # m; the speculative distance, within which they get a contact
    base_margin: float  # the same without concavity or growth: how far into each other they may seem to be
    ignored_gap: float  # m; a probe has no use for a wider one
    keeps_near_misses: bool
    side: Vec  # the normal of their last contact, if they have one
    state: State
    last: int  # that contact's manifold, or NONE


class Sweep(NamedTuple):
    """B as A sees it, at one time. Motions are for the whole step."""

    time: float
    frame: Quat  # A's rotation
    turn: Quat  # B's, in A's frame
    pose: Pose
    linear: Vec
    angular: Vec
    bend: float  # m, the most that A's turning bends B's path
    radius: float  # how far from its centre B's turning can move its surface


@inline
def _concave_margin(a: Collider, b: Collider) -> float:
    """More speculative distance for concave bodies, which may be linked, so that either may be stopped short."""
    if not (a.is_concave and b.is_concave):
        return 0.0
    return min(max(length(a.coast), length(b.coast)), MAX_CONCAVE_MARGIN * min(a.size, b.size))


@inline
def pair_query(state: State, a: Collider, b: Collider, pair: Pair) -> PairQuery:
    size = min(a.size, b.size)
    side = ZERO if pair.manifold == NONE else state.manifolds[pair.manifold].normal
    base_margin = speculative_distance(state, size, max(a.acceleration_magnitude, b.acceleration_magnitude))
    margin = base_margin + _concave_margin(a, b) if pair.active else base_margin  # CCD knows their true paths
    margin += a.swell + b.swell
    slop, ignored_gap = state.tuning.slop * size, pair.separation if pair.filter == PROBING else inf
    return PairQuery(a, b, size, slop, margin, base_margin, ignored_gap, pair.active, side, state, pair.manifold)


@inline
def sweep_at(query: PairQuery, time: float) -> Sweep:
    a, b = query.a, query.b
    frame, rotation, travel = a.rotation, b.rotation, b.travel - a.travel
    offset = b.position - a.position
    if time > 0.0:
        frame, rotation = turned(frame, a.spin * time), turned(rotation, b.spin * time)
        offset += travel * time
    into_a, turn = transposed(matrix(frame)), conjugate(frame) * rotation
    linear, angular = into_a * (travel - cross(a.spin, offset)), into_a * (b.spin - a.spin)
    radius = 0.0 if b.shape_kind == SPHERE else b.radius
    bend = length(a.spin) * (0.5 * length(cross(a.spin, offset)) + length(travel))
    return Sweep(time, frame, turn, Pose(matrix(turn), into_a * offset), linear, angular, bend, radius)


@inline
def max_motion(sweep: Sweep) -> float:
    """A bound on how far any point of B's surface moves in a whole step: |v| + |ω| r."""
    return length(sweep.linear) + length(sweep.angular) * sweep.radius


@inline
def closing_rate(sweep: Sweep, normal: Vec) -> float:
    """The most that a gap along a normal n from A to B closes in a whole step: |ω × n| r - v · n + bend."""
    turning = length(cross(sweep.angular, normal)) * sweep.radius
    return turning - dot(sweep.linear, normal) + sweep.bend * (1.0 - sweep.time)


@inline
def advance_toi(query: PairQuery, sweep: Sweep, gap: float, normal: Vec) -> float:
    """One step of conservative advancement (Mirtich), from a gap along a normal n from A to B.

    They cannot touch before t + gap / `closing_rate`. Returns that time, or t itself to make a contact now, or NO_HIT.
    """
    rate = closing_rate(sweep, normal)
    closing = max(rate, 0.0) * (1.0 - sweep.time)
    if gap > query.ignored_gap:
        return NO_HIT
    if gap <= query.slop:
        return sweep.time
    if closing <= gap:
        return sweep.time if sweep.time == 0.0 and gap - closing <= query.margin else NO_HIT
    # A sphere's normal swings as it goes by, so an early one would deflect it; a face's stays.
    if closing - gap <= (query.slop if sweep.radius == 0.0 else query.margin) and sweep.time == 0.0:
        return sweep.time
    return sweep.time + gap / rate


@inline
def _deformed(sweep: Sweep, deformation: Vec) -> Sweep:
    """B as a part of A's surface sees it, if that moves by `deformation` in the step."""
    pose, linear = Pose(sweep.pose.axes, sweep.pose.origin - deformation * sweep.time), sweep.linear - deformation
    return Sweep(sweep.time, sweep.frame, sweep.turn, pose, linear, sweep.angular, sweep.bend, sweep.radius)


@inline
def _is_near(query: PairQuery, start: Sweep, gap: float, normal: Vec) -> bool:
    """Whether they need a contact even if foreseen to miss, since a touch elsewhere may bring them together."""
    is_slow = max_motion(start) < MAX_NEAR_MISS_MOTION * query.size and -dot(start.linear, normal) - gap <= query.margin
    return query.keeps_near_misses and start.radius > 0.0 and gap <= query.margin and is_slow


@inline
def _gives_up(query: PairQuery, sweep: Sweep, time: float, advances: int) -> bool:
    """And makes a contact where it has got to. That does no harm to two that touch already, or to a probe."""
    is_futile = query.last != NONE or not query.keeps_near_misses or time < MIN_ADVANCE * advances
    is_unsure = length(sweep.angular) > MAX_FORESEEN_TURN
    return advances == MAX_ADVANCES or (advances >= FEW_ADVANCES and (is_futile or is_unsure))


def conservative_advancement(
    measure: Callable[[Shapes, PairQuery, Sweep, Vec], tuple[float, Vec, Found]],
) -> Callable[[Shapes, PairQuery, Sweep, Vec], tuple[bool, Sweep, Found]]:
    """Make a search for the TOI from a distance function.

    `measure` takes the shapes, the query, a sweep and a guess at the normal. It returns a lower bound on the gap, its
    normal from A to B, and what else it found. The search takes the sweep at the start and the deformation of A's
    surface. It returns whether they need a contact, and the last sweep and finding.
    """
    distance = inline(measure)

    @inline
    def search(shapes: Shapes, query: PairQuery, start: Sweep, deformation: Vec) -> tuple[bool, Sweep, Found]:
        sweep, normal, advances = _deformed(start, deformation), query.side, 1
        is_near = False
        while True:
            gap, normal, found = distance(shapes, query, sweep, normal)
            time = advance_toi(query, sweep, gap, normal)
            if time == NO_HIT and is_near:  # so the contact is the one at the start
                time, normal, advances, is_near = 0.0, query.side, MAX_ADVANCES - 1, False
            elif time == NO_HIT or time == sweep.time or _gives_up(query, sweep, time, advances):
                return time != NO_HIT, sweep, found
            is_near |= advances == 1 and _is_near(query, sweep, gap, normal)
            sweep, advances = _deformed(sweep_at(query, time), deformation), advances + 1

    return search


@inline
def coasting_travel(query: PairQuery, sweep: Sweep) -> Vec:
    """B's travel relative to A if nothing pulled on either, as when one rests on a floor."""
    return unrotate(sweep.frame, query.b.coast - query.a.coast)


@inline
def up_axis(query: PairQuery, sweep: Sweep) -> Vec:
    """Against B's acceleration, in A's frame. Zero if nothing pulls on B."""
    return unit(unrotate(sweep.frame, query.b.coast - query.b.travel))


@inline
def criteria_at(query: PairQuery, sweep: Sweep) -> Criteria:
    """For points in A's frame. Speed widens the depth band, since a landing may bring any point down."""
    rest, speed = 1.0 - sweep.time, length(query.b.coast - query.a.coast)
    reach, band = query.margin + max_motion(sweep) * rest, HOVER_BAND * query.slop + speed
    fall = unit(unrotate(sweep.frame, (query.b.travel - query.b.coast) - (query.a.travel - query.a.coast)))
    return Criteria(query.slop, reach, band, sweep.angular * rest, fall, query.state, query.last)


@inline
def _gap_growth(sweep: Sweep, normal: Vec, arm: Vec) -> float:
    """By how much the gap at a point of B has grown since the step began."""
    return sweep.time * dot(normal, sweep.linear + cross(sweep.angular, arm))


@inline
def has_tunneled(query: PairQuery, sweep: Sweep, gap: float, normal: Vec, arm: Vec) -> bool:
    """Whether a point could only have come to this gap through the surface."""
    return sweep.time > 0.0 and _gap_growth(sweep, normal, arm) - gap > query.base_margin


@inline
def gap_at_start(sweep: Sweep, gap: float, normal: Vec, arm: Vec) -> float:
    """The gap that the solver, which takes motion as straight, must start from to see `gap` at the sweep's time."""
    if sweep.time == 0.0:
        return gap
    return max(gap - _gap_growth(sweep, normal, arm), 0.0)


@inline
def criteria_along(query: PairQuery, sweep: Sweep, normal: Vec) -> Criteria:
    """The same for one normal, along which less of the motion closes the gap."""
    slop, _, band, spin, fall, state, last = criteria_at(query, sweep)
    reach = query.margin + max(closing_rate(sweep, normal), 0.0) * (1.0 - sweep.time)
    return Criteria(slop, reach, band, spin, fall, state, last)
