"""The manifold of two hulls: SAT gives the normal, and the overlay of their patches the points."""

from __future__ import annotations

from math import inf

from ...geometry.features import IDENTITY_POSE
from ...geometry.hull import Hull, face_distance, projects_onto_face, support_distance
from ...geometry.patches import STEEP_COSINE, edge_slope, face_patch, hull_patch
from ...geometry.sat import NULL_AXIS, Axis, best_edges, best_face, edge_pair, face_separation
from ...geometry.scratch import Scratch
from ...runtime.decorators import inline, routine
from ...runtime.maths import Pose, cross, dot, inverted, length, transposed, unrotate
from ...runtime.vectors import ZERO, Vec
from ...state import EDGES, FACE_A, FACE_B, NO_AXIS, PLANE, Pair
from ..overlay import overlay
from ..reduction import reduce_candidate
from ..toi import (
    NO_HIT,
    PairQuery,
    Sweep,
    advance_toi,
    coasting_travel,
    conservative_advancement,
    criteria_along,
)

AXIS_HYSTERESIS = 0.2  # slops by which B's face must beat A's, or a pair of edges both


@inline
def _face_axis(a: Hull, b: Hull, pose: Pose, kind: int, face: int, separation: float) -> Axis:
    normal = a.faces[face].normal if kind == FACE_A else -(pose.axes * b.faces[face].normal)
    return Axis(kind, face, 0, separation, normal)


@inline
def cached_axis(a: Hull, b: Hull, pose: Pose, pair: Pair) -> Axis:
    first = pair.features[0]
    if pair.axis == FACE_A:
        return _face_axis(a, b, pose, FACE_A, first, face_separation(a, first, b, pose))
    if pair.axis == FACE_B:
        return _face_axis(a, b, pose, FACE_B, first, face_separation(b, first, a, inverted(pose)))
    return edge_pair(a, first, b, pair.features[1], pose) if pair.axis == EDGES else NULL_AXIS


@inline
def _find_axis(a: Hull, b: Hull, query: PairQuery, sweep: Sweep, scratch: Scratch) -> Axis:
    """The axis that separates best, or the first that rules out contact."""
    pose, bias = sweep.pose, AXIS_HYSTERESIS * query.slop
    face, separation = best_face(a, b, pose, scratch.a, -inf)
    best = _face_axis(a, b, pose, FACE_A, face, separation)
    if a.shape.kind == PLANE or advance_toi(query, sweep, separation, best.normal) == NO_HIT:
        return best
    face, separation = best_face(b, a, inverted(pose), scratch.b, best.separation + bias)
    if separation > best.separation + bias:
        best = _face_axis(a, b, pose, FACE_B, face, separation)
        if advance_toi(query, sweep, separation, best.normal) == NO_HIT:
            return best
    edges = best_edges(a, b, pose, scratch, best.separation + bias)
    return best if edges.kind == NO_AXIS else edges


@conservative_advancement
def _advance(shapes: tuple[Hull, Hull, Scratch], query: PairQuery, sweep: Sweep, _: Vec) -> tuple[float, Vec, Axis]:
    axis = _find_axis(shapes[0], shapes[1], query, sweep, shapes[2])
    return axis.separation, axis.normal, axis


@inline
def _only_rims_meet(hull: Hull, other: Hull, pose: Pose, normal: Vec, coast: Vec, spin: Vec, slop: float) -> bool:
    """Whether the other hull stays beside this one. Bricks that meet at a corner would double a wall's contacts."""
    for i in range(len(hull.faces)):
        side = hull.faces[i]
        if abs(dot(side.normal, normal)) < STEEP_COSINE:
            height, inward = face_distance(side, pose.origin), -(transposed(pose.axes) * side.normal)
            gap = height - support_distance(other, inward) + min(dot(side.normal, coast), 0.0)
            stays_out = (
                height > 0.0 and gap > -slop and gap - length(cross(spin, side.normal)) * other.shape.radius > -slop
            )
            if stays_out and height + support_distance(other, -inward) > slop:
                return True
    return False


@routine
def _contact(a: Hull, b: Hull, axis: Axis, query: PairQuery, sweep: Sweep, scratch: Scratch) -> None:
    """Fill the first candidate."""
    pose, normal, criteria, candidate = (
        sweep.pose,
        axis.normal,
        criteria_along(query, sweep, axis.normal),
        scratch.candidates[0],
    )
    is_on_floor = axis.kind == FACE_A and projects_onto_face(a, axis.first, pose.origin, b.shape.radius)
    depth, slope = criteria.reach - axis.separation, 0.0 if is_on_floor else edge_slope(axis.separation, query.margin)
    if is_on_floor:
        patch_a = face_patch(a, axis.first, scratch.a)
    else:
        coast = coasting_travel(query, sweep) - cross(unrotate(sweep.frame, query.a.spin), pose.origin)
        if _only_rims_meet(a, b, pose, normal, coast, sweep.angular, query.slop):
            return
        patch_a = hull_patch(a, IDENTITY_POSE, normal, depth, slope, scratch.a)
    overlay(
        patch_a,
        hull_patch(b, pose, -normal, depth, slope, scratch.b),
        normal,
        criteria,
        scratch.point,
        candidate,
    )
    reduce_candidate(candidate, criteria)


@inline
def collide_hulls(
    a: Hull, b: Hull, pair: Pair, query: PairQuery, sweep: Sweep, scratch: Scratch
) -> tuple[Sweep, float]:
    """Fill the first candidate, trying last step's axis first. Returns the sweep at the TOI, and a bound on the gap."""
    cached = cached_axis(a, b, sweep.pose, pair)
    if cached.kind != NO_AXIS:
        time = advance_toi(query, sweep, cached.separation, cached.normal)
        if time == NO_HIT:
            return sweep, cached.separation
        if time == 0.0 and abs(cached.separation - pair.separation) < query.slop:
            _contact(a, b, cached, query, sweep, scratch)
            if scratch.candidates[0].count:
                return sweep, cached.separation
    is_hit, sweep, axis = _advance((a, b, scratch), query, sweep, ZERO)
    if is_hit:
        _contact(a, b, axis, query, sweep, scratch)
    pair.axis, pair.features[0], pair.features[1] = axis.kind, axis.first, axis.second
    pair.separation = axis.separation if sweep.time == 0.0 else inf
    return sweep, axis.separation
