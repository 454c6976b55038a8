"""Manifold reduction: contact points merge into a few candidates by normal, and each keeps its best four."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.decorators import inline, routine
from ..runtime.maths import cross, dot, length, length_squared, perpendicular, unit
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import CANDIDATE_POINTS, MAX_POINTS, NONE, ManifoldCandidate, PointCandidate, State

MERGE_COSINE = 0.9986  # 3 degrees
DEPTH_TIE = 0.2  # slops within which points count as equally deep
ROUGH_HEIGHT = 8.0  # slops within which a rough contact may rock onto another point before it is found again
MAX_DIP = 0.04  # slops; a corner that is left out sinks in as far and is lifted out, which could keep a body rocking
MAX_LANDING_DIP = 1.0  # slops; a tumbling rock meets its next corner before any that spans more area
MAX_PIVOT_TURN = 0.02  # rad in a step; a body that turns faster rolls off the points that bore it
LEVEL_SINE = 0.02  # of the slope up to which a contact is level
LOADED_GAIN = 2.0  # how much more a point counts if it bore a load
LOADS_GIVEN = -2  # as `Criteria.last`: the points come with their loads
MAX_KEPT = 12  # points, when a full candidate makes room
GAIN_HYSTERESIS = 0.95  # a later point wins only if this much of its gain beats an earlier one's


class Criteria(NamedTuple):
    """By which a manifold's points are chosen."""

    slop: float  # m
    reach: float  # m: points with a wider gap cannot touch in the rest of the step
    depth_band: float  # m: points within this of the deepest are as likely to be needed
    spin: Vec  # rad: B's, relative to A, in the rest of the step
    fall: Vec  # the direction of B's acceleration, relative to A
    state: State
    last: int  # the pair's first manifold of the last step, or NONE


@inline
def candidate_for(
    candidates: Span[ManifoldCandidate], count: int, normal: Vec, cosine: float, deformation: Vec, slop: float
) -> int:
    """The candidate that deforms alike and has the nearest normal, if within `cosine`; else a new one, at `count`."""
    best, nearest = 0, -2.0
    for i in range(count):
        is_alike = count == len(candidates) or length_squared(candidates[i].deformation - deformation) < slop * slop
        if is_alike and dot(candidates[i].normal, normal) > nearest:
            best, nearest = i, dot(candidates[i].normal, normal)
    if nearest >= cosine or count == len(candidates):
        return best
    candidates[count].normal, candidates[count].deformation, candidates[count].count = normal, deformation, 0
    candidates[count].is_on_rim = False
    return count


@inline
def set_single_point(candidate: ManifoldCandidate, normal: Vec, position: Vec, separation: float, feature: int) -> None:
    candidate.normal, candidate.count, point = normal, 1, candidate.points[0]
    point.position, point.separation, point.feature = position, separation, feature


@inline
def add_point(candidate: ManifoldCandidate, point: PointCandidate, normal: Vec, criteria: Criteria) -> None:
    """The deepest point stays first, and gives the candidate its normal. A full candidate is reduced first."""
    if candidate.count == CANDIDATE_POINTS:
        _make_room(candidate, criteria)
    slot, tie = candidate.count, DEPTH_TIE * criteria.slop
    for i in range(candidate.count):
        other = candidate.points[i]
        if other.feature == point.feature or length_squared(other.arm - point.arm) < criteria.slop * criteria.slop:
            # The same point, from another feature or triangle. A vertex wins a tie, since its ID will last.
            if other.separation <= point.separation + (-tie if point.is_tip and not other.is_tip else tie):
                return
            slot = i
            break
    candidate.count = max(candidate.count, slot + 1)
    if slot > 0 and point.separation < candidate.points[0].separation - tie:
        candidate.points[slot] = candidate.points[0]
        slot = 0
    if slot == 0:
        candidate.normal = normal
    candidate.points[slot] = point


@inline
def _swap(one: PointCandidate, other: PointCandidate) -> None:
    one.position, other.position = other.position, one.position
    one.arm, other.arm = other.arm, one.arm
    one.separation, other.separation = other.separation, one.separation
    one.feature, other.feature = other.feature, one.feature
    one.load, other.load = other.load, one.load
    one.is_tip, other.is_tip = other.is_tip, one.is_tip


@inline
def _area(a: Vec, b: Vec, c: Vec, normal: Vec) -> float:
    return dot(cross(b - a, c - a), normal)


@inline
def _gain(points: Span[PointCandidate], chosen: int, point: Vec, normal: Vec) -> float:
    """What a point adds to the first `chosen`: length to one, area to two or three."""
    a, b, c = points[0].arm, points[1].arm, points[2].arm
    if chosen == 1:
        return length_squared(point - a)
    if chosen == 2:
        return abs(_area(a, b, point, normal))
    outward = normal * (-1.0 if _area(a, b, c, normal) > 0.0 else 1.0)
    return max(_area(a, b, point, outward), _area(b, c, point, outward), _area(c, a, point, outward))


@inline
def _last_load(criteria: Criteria, feature: int) -> float:
    """The force that a point bore in the last step."""
    state, index = criteria.state, criteria.last
    while index != NONE:
        for k in range(state.manifold_nodes[index].points):
            if state.points[MAX_POINTS * index + k].feature == feature:
                return state.forces[index].normal[k]
        index = state.manifold_nodes[index].next
    return 0.0


@inline
def downhill(normal: Vec, criteria: Criteria) -> Vec:
    """The direction along a contact in which a body would tip, or zero if it is level."""
    slope = criteria.fall - normal * dot(normal, criteria.fall)
    return unit(slope) if length_squared(slope) > LEVEL_SINE * LEVEL_SINE else ZERO


@inline
def _deepest(candidate: ManifoldCandidate, criteria: Criteria) -> int:
    """Of several that are as deep, the one with most load, or else the farthest downhill, or the same each time."""
    points, across, least = candidate.points, downhill(candidate.normal, criteria), inf
    across = across if length_squared(across) > 0.0 else perpendicular(candidate.normal)
    for i in range(candidate.count):
        least = min(least, points[i].separation)
    winner, best = 0, (-1.0, 0.0)
    for i in range(candidate.count):
        score = points[i].load, dot(across, points[i].arm)
        if points[i].separation <= least + DEPTH_TIE * criteria.slop and score > best:
            winner, best = i, score
    return winner


@inline
def _height(candidate: ManifoldCandidate, point: PointCandidate, criteria: Criteria) -> float:
    """A point's least height over the first, now or after the spin, in m."""
    first, tilt = candidate.points[0], cross(candidate.normal, criteria.spin)
    return point.separation - first.separation + min(dot(tilt, point.arm - first.arm), 0.0)


@inline
def _next_widest(candidate: ManifoldCandidate, chosen: int, criteria: Criteria) -> int:
    """The point that adds most, or NONE if none lies a slop outside the rest."""
    points, winner, best = candidate.points, NONE, 0.0
    depth = max(-points[0].separation, 0.0)  # pushing the first out may bring the far side down as much
    least = criteria.slop * length(points[1].arm - points[0].arm) if chosen > 1 else 0.0
    for i in range(chosen, candidate.count):
        gain = _gain(points, chosen, points[i].arm, candidate.normal)
        hover = 1.0 + max(_height(candidate, points[i], criteria) - 2.0 * depth, 0.0) / criteria.depth_band
        score = gain * (LOADED_GAIN if points[i].load > 0.0 else 1.0) / (hover * hover)
        if gain > least and score * GAIN_HYSTERESIS > best:
            winner, best = i, score
    return winner


@inline
def _on_gap_surface(point: PointCandidate, normal: Vec) -> Vec:
    """The point of the gap's graph, which is a plane between flat faces."""
    return point.arm + normal * (point.separation - dot(normal, point.arm))


@inline
def _next_bearing(candidate: ManifoldCandidate, chosen: int, criteria: Criteria, is_rough: bool) -> int:
    """The lowest point, now or after the spin, that is near touching and that the chosen ones cannot stand for.

    Off the plane of the first three, that is one that bore a load, or a vertex of a rough contact: one with more
    vertices than a manifold holds. On it, one that bore a load while a chosen one is in the air. Or NONE.
    """
    points, normal, winner, lowest = candidate.points, candidate.normal, NONE, ROUGH_HEIGHT * criteria.slop
    origin = _on_gap_surface(points[0], normal)
    across = cross(_on_gap_surface(points[1], normal) - origin, _on_gap_surface(points[2], normal) - origin)
    highest, tie = -inf, DEPTH_TIE * criteria.slop
    for i in range(chosen if length(criteria.spin) < MAX_PIVOT_TURN else 0):
        highest = max(highest, points[i].separation)
    for i in range(chosen, candidate.count):
        height = _height(candidate, points[i], criteria) + min(points[0].separation, 0.0)
        off_plane = abs(dot(across, _on_gap_surface(points[i], normal) - origin))
        is_needed = (points[i].load > 0.0 or (is_rough and points[i].is_tip)) and off_plane > tie * length(across)
        is_pivot = points[i].load > 0.0 and highest > max(points[i].separation, 0.0) + tie
        if (is_needed or is_pivot) and height < lowest:
            winner, lowest = i, height
    return winner


@inline
def _next_landing(candidate: ManifoldCandidate, chosen: int, criteria: Criteria) -> int:
    """The point that the spin would bring farthest under the chosen ones, if by more than is harmless. Or NONE.

    The spin may last the step, or only until one of those lands.
    """
    points, tilt, share = candidate.points, cross(candidate.normal, criteria.spin), 1.0
    for i in range(1, chosen):
        height, fall = points[i].separation - points[0].separation, -dot(tilt, points[i].arm - points[0].arm)
        share = min(share, max(height, 0.0) / fall) if fall > 0.0 else share
    winner, deepest = NONE, MAX_LANDING_DIP * criteria.slop
    for turn in (tilt, tilt * share):
        lowest = inf
        for i in range(candidate.count):
            gap = points[i].separation + dot(turn, points[i].arm)
            if i < chosen:
                lowest = min(lowest, gap)
            elif lowest - gap > deepest:
                winner, deepest = i, lowest - gap
    return winner


@inline
def _prefer_corners(candidate: ManifoldCandidate, chosen: int, criteria: Criteria) -> None:
    """A vertex that would dip under all the chosen points replaces the nearest, if that is no vertex."""
    points, winner, lowest, nearest = candidate.points, NONE, inf, 0
    for i in range(chosen):
        lowest = min(lowest, _height(candidate, points[i], criteria) - MAX_DIP * criteria.slop)
    for i in range(chosen, candidate.count):
        if points[i].is_tip and _height(candidate, points[i], criteria) < lowest:
            winner, lowest = i, _height(candidate, points[i], criteria)
    for i in range(chosen * (winner != NONE)):
        if length_squared(points[i].arm - points[winner].arm) < length_squared(
            points[nearest].arm - points[winner].arm
        ):
            nearest = i
    if winner != NONE and not points[nearest].is_tip:
        _swap(points[nearest], points[winner])


@routine
def _reduce(candidate: ManifoldCandidate, criteria: Criteria) -> int:
    for i in range(0 if criteria.last == LOADS_GIVEN else candidate.count):
        candidate.points[i].load = _last_load(criteria, candidate.points[i].feature)
    tips = 0
    for i in range(candidate.count):
        tips += candidate.points[i].is_tip
    _swap(candidate.points[0], candidate.points[_deepest(candidate, criteria)])
    for chosen in range(1, 2 * MAX_POINTS):
        winner = _next_widest(candidate, chosen, criteria) if chosen < MAX_POINTS else NONE
        if winner == NONE and chosen > 2:
            winner = _next_bearing(candidate, chosen, criteria, tips > MAX_POINTS)
        if winner == NONE:
            winner = _next_landing(candidate, chosen, criteria)
        if winner == NONE:
            _prefer_corners(candidate, chosen, criteria)
            return chosen
        _swap(candidate.points[chosen], candidate.points[winner])
    return 2 * MAX_POINTS


@routine
def _make_room(candidate: ManifoldCandidate, criteria: Criteria) -> None:
    """Reduce, but keep what bore a load: it may seem needless only because other points have yet to come."""
    kept = _reduce(candidate, criteria)
    for i in range(kept, candidate.count):
        if candidate.points[i].load > 0.0 and kept < MAX_KEPT:
            _swap(candidate.points[kept], candidate.points[i])
            kept += 1
    candidate.count = kept


@inline
def _order_round(points: Span[PointCandidate], normal: Vec) -> None:
    """Put four points clockwise round their outline. A sweep in any other order kicks a flat landing sideways."""
    for i in range(1, MAX_POINTS):
        one, other = points[i % 3 + 1].arm, points[(i + 1) % 3 + 1].arm
        if _area(points[0].arm, points[i].arm, one, normal) * _area(points[0].arm, points[i].arm, other, normal) < 0.0:
            _swap(points[2], points[i])
            break
    if _area(points[0].arm, points[1].arm, points[2].arm, normal) > 0.0:
        _swap(points[1], points[3])


@inline
def reduce_candidate(candidate: ManifoldCandidate, criteria: Criteria) -> None:
    """Keep the deepest point and the three that span most area with it.

    A point h in the air counts 1 / (1 + h / depth_band)² of its area, and one that bore a load counts more, so that the
    choice settles. Four points cannot stand for a rough contact, so that keeps its next four lowest too,
    and a turning one those that will come down first.
    """
    if candidate.count > MAX_POINTS:
        candidate.count = _reduce(candidate, criteria)
    elif candidate.count == MAX_POINTS:
        _order_round(candidate.points, candidate.normal)


@inline
def split_candidates(candidates: Span[ManifoldCandidate], count: int) -> int:
    """Move the points that do not fit in a manifold to new candidates, and return the new count."""
    for i in range(count):
        full = candidates[i]
        if full.count > MAX_POINTS and count < len(candidates):
            extra = candidates[count]
            extra.normal, extra.deformation, extra.count = full.normal, full.deformation, full.count - MAX_POINTS
            extra.is_on_rim = full.is_on_rim
            for k in range(extra.count):
                extra.points[k] = full.points[MAX_POINTS + k]
            count += 1
        full.count = min(full.count, MAX_POINTS)
    return count
