"""The manifold of two hulls: SAT, then the incident face clipped to the reference face, or one point between edges."""

from __future__ import annotations

from math import inf

from ...geometry.clipping import (
    CLIP_SLACK,
    clip_polygon,
    closest_on_lines,
    hash_features,
    keep_within,
    load_face,
    plane_distances,
    reduce_points,
)
from ...geometry.hull import Hull, corners_of, support_face, support_index
from ...geometry.sat import NULL_AXIS, Axis, best_edges, best_face, edge_pair, face_separation
from ...geometry.scratch import Scratch
from ...runtime.access import part
from ...runtime.jit import inline, routine
from ...runtime.maths import Pose, clamp, dot, inverted, transform, transposed
from ...runtime.records import Span
from ...runtime.vectors import Vec
from ...state import EDGES, FACE_A, FACE_B, NO_AXIS, PLANE, ManifoldCandidate, Pair, PointCandidate
from ..reduction import set_single_point
from ..toi import (
    MAX_ADVANCES,
    NO_HIT,
    PairQuery,
    Sweep,
    advance_toi,
    coasting_travel,
    contact_reach,
    depth_band,
    has_sunk_through,
    sweep_at,
)

AXIS_HYSTERESIS = 0.2  # slops by which B's face must beat A's, or a pair of edges both


@inline
def _face_axis(a: Hull, b: Hull, pose: Pose, kind: int, face: int, separation: float) -> Axis:
    normal = a.faces[face].normal if kind == FACE_A else -(pose.axes * b.faces[face].normal)
    return Axis(kind, face, 0, separation, normal)


@inline
def _cached_axis(a: Hull, b: Hull, pose: Pose, pair: Pair) -> Axis:
    first = pair.features[0]
    if pair.axis == FACE_A:
        return _face_axis(a, b, pose, FACE_A, first, face_separation(a, first, b, pose))
    if pair.axis == FACE_B:
        return _face_axis(a, b, pose, FACE_B, first, face_separation(b, first, a, inverted(pose)))
    return edge_pair(a, first, b, pair.features[1], pose) if pair.axis == EDGES else NULL_AXIS


@inline
def _find_axes(a: Hull, b: Hull, query: PairQuery, sweep: Sweep, scratch: Scratch) -> tuple[Axis, Axis]:
    """The best face, and the best pair of edges if it is better. Stops at the first axis that rules out contact."""
    pose, bias = sweep.pose, AXIS_HYSTERESIS * query.slop
    face, separation = best_face(a, b, pose, scratch.heights_a, -inf)
    best = _face_axis(a, b, pose, FACE_A, face, separation)
    if a.shape.kind == PLANE or advance_toi(query, sweep, separation, best.normal) == NO_HIT:
        return best, NULL_AXIS
    face, separation = best_face(b, a, inverted(pose), scratch.heights_b, best.separation + bias)
    if separation > best.separation + bias:
        best = _face_axis(a, b, pose, FACE_B, face, separation)
        if advance_toi(query, sweep, separation, best.normal) == NO_HIT:
            return best, NULL_AXIS
    return best, best_edges(a, b, pose, scratch.heights_a, scratch.heights_b, scratch.edges, best.separation + bias)


@inline
def _clip_to_face(
    hull: Hull, face: int, other: Hull, pose: Pose, coast: Vec, slop: float, limit: float, scratch: Scratch
) -> Span[PointCandidate]:
    """The other hull's points over this face and within `limit` of it, in this hull's frame."""
    polygon, spare, plane = scratch.polygon, scratch.spare_polygon, hull.faces[face]
    count = load_face(polygon, other, support_face(other, -(transposed(pose.axes) * plane.normal)), pose)
    corners = corners_of(hull, face)
    for i in range(len(corners)):
        side = corners[i].side
        least, greatest = plane_distances(polygon, count, side, dot(side, hull.vertices[corners[i].vertex].position))
        if least + min(dot(side, coast), 0.0) > -slop and greatest > slop:
            return part(polygon, 0, 0)  # a ghost contact: only the rims graze, as at a seam in a floor
        if greatest > CLIP_SLACK * slop:
            count = clip_polygon(polygon, count, spare, CLIP_SLACK * slop, i)
            polygon, spare = spare, polygon
            if count == 0:
                break
    plane_distances(polygon, count, plane.normal, plane.offset)
    return keep_within(polygon, count, limit)


@inline
def _face_contact(a: Hull, b: Hull, axis: Axis, query: PairQuery, sweep: Sweep, scratch: Scratch) -> float:
    """Fill the first candidate, and return its least separation."""
    candidate, pose, on_b = scratch.candidates[0], sweep.pose, axis.kind == FACE_B
    coast = coasting_travel(query, sweep)
    if on_b:
        a, b, pose, coast = b, a, inverted(pose), -(transposed(pose.axes) * coast)
    points = _clip_to_face(a, axis.first, b, pose, coast, query.slop, contact_reach(query, sweep), scratch)
    normal, least = a.faces[axis.first].normal, inf
    candidate.normal, candidate.count = axis.normal, reduce_points(points, normal, depth_band(query, sweep))
    for i in range(candidate.count):
        point = candidate.points[i]
        point.position, point.separation = points[i].position, points[i].separation
        point.feature = hash_features(points[i].feature, 2 * axis.first + on_b)
        if on_b:
            point.position = transform(sweep.pose, point.position - normal * point.separation)
        least = min(least, point.separation)
    return least


@inline
def _single_contact(candidate: ManifoldCandidate, axis: Axis, position: Vec) -> None:
    feature = hash_features(hash_features(axis.first, axis.second), axis.kind)
    set_single_point(candidate, axis.normal, position, axis.separation, feature)


@inline
def _edge_contact(a: Hull, b: Hull, axis: Axis, pose: Pose, candidate: ManifoldCandidate) -> bool:
    """One point where two edges are closest. Returns whether they really cross, and do not merely point that way."""
    edge_a, edge_b = a.edges[axis.first], b.edges[axis.second]
    start_a, start_b = a.vertices[edge_a.start].position, transform(pose, b.vertices[edge_b.start].position)
    along_a = a.vertices[edge_a.end].position - start_a
    along_b = transform(pose, b.vertices[edge_b.end].position) - start_b
    t_a = closest_on_lines(start_a, along_a, start_b, along_b)
    t_b = closest_on_lines(start_b, along_b, start_a, along_a)
    if 0.0 <= t_a <= 1.0:
        _single_contact(candidate, axis, start_b + along_b * clamp(t_b, 0.0, 1.0))
    else:
        _single_contact(candidate, axis, start_a + along_a * clamp(t_a, 0.0, 1.0) + axis.normal * axis.separation)
    return 0.0 <= t_a <= 1.0 and 0.0 <= t_b <= 1.0


@inline
def _vertex_contact(a: Hull, b: Hull, axis: Axis, pose: Pose, candidate: ManifoldCandidate) -> None:
    """The support vertex, for an overlap of which clipping left nothing."""
    if axis.kind == FACE_A:
        deepest = transform(pose, b.vertices[support_index(b, -(transposed(pose.axes) * axis.normal))].position)
    else:
        deepest = a.vertices[support_index(a, axis.normal)].position + axis.normal * axis.separation
    _single_contact(candidate, axis, deepest)


@routine
def _contact(a: Hull, b: Hull, face: Axis, edges: Axis, query: PairQuery, sweep: Sweep, scratch: Scratch) -> bool:
    """Fill the first candidate from the face if that is nearly as good as the edges. Returns whether it was."""
    least = inf if face.kind == NO_AXIS else _face_contact(a, b, face, query, sweep, scratch)
    candidate = scratch.candidates[0]
    if edges.kind != NO_AXIS and (least == inf or abs(edges.separation - least) > query.slop):
        if not _edge_contact(a, b, edges, sweep.pose, candidate) and face.kind == NO_AXIS:
            candidate.count = 0
        return False
    return True


@inline
def collide_hulls(
    a: Hull, b: Hull, pair: Pair, query: PairQuery, sweep: Sweep, scratch: Scratch
) -> tuple[Sweep, float]:
    """Fill the first candidate, trying last step's axis first. Returns the sweep at the TOI, and a bound on the gap."""
    candidate, axis = scratch.candidates[0], _cached_axis(a, b, sweep.pose, pair)
    if axis.kind != NO_AXIS:
        time = advance_toi(query, sweep, axis.separation, axis.normal)
        if time == NO_HIT:
            return sweep, axis.separation
        if time == 0.0 and abs(axis.separation - pair.separation) < query.slop:
            is_face = axis.kind != EDGES
            _contact(a, b, axis if is_face else NULL_AXIS, NULL_AXIS if is_face else axis, query, sweep, scratch)
            if candidate.count:
                return sweep, axis.separation

    face = edges = NULL_AXIS
    before = axis
    for attempt in range(MAX_ADVANCES):
        face, edges = _find_axes(a, b, query, sweep, scratch)
        was_face = before.kind in (FACE_A, FACE_B)
        if was_face and sweep.time == 0.0 and has_sunk_through(query, face.normal, -before.separation):
            face, edges = before, NULL_AXIS
        axis = face if edges.kind == NO_AXIS else edges
        time = advance_toi(query, sweep, axis.separation, axis.normal)
        if time == NO_HIT or time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep = sweep_at(query, time)
    gap = axis.separation
    if time != NO_HIT and _contact(a, b, face, edges, query, sweep, scratch):
        axis = face
        if candidate.count == 0 and gap < -2.0 * query.slop:
            _vertex_contact(a, b, face, sweep.pose, candidate)
    pair.axis, pair.features[0], pair.features[1] = axis.kind, axis.first, axis.second
    pair.separation = axis.separation if sweep.time == 0.0 else inf
    return sweep, gap
