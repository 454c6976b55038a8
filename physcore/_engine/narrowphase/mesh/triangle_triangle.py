"""Contact between two triangles of different meshes, in A's frame."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...geometry.clipping import UNMOVED, blend_features, closest_on_segments
from ...geometry.sat import PARALLEL
from ...geometry.scratch import Scratch
from ...geometry.triangles import LEANING, Facet, Mesh, corner, edge_vector, facet_of, flow_at, moved
from ...runtime.jit import inline, routine
from ...runtime.maths import cross, dot, length, length_squared, unit
from ...runtime.vectors import Vec
from ...state import Collider
from ..reduction import SAME_DIRECTION, add_point, patch_for
from ..toi import (
    MAX_ADVANCES,
    NO_HIT,
    PairQuery,
    Sweep,
    advance_toi,
    gap_at_start,
    has_passed,
    nearness,
    reach,
    up_axis,
)
from .features import Side, crosses_within, edge_sticks_out, lands_on, vertex_sticks_out
from .frames import advanced, carried
from .sidedness import History, recall
from .triangle_hull import STEEPEST

SKIN = 0.02  # sizes at which a loose sheet rests on another mesh; with no thickness it could not tell its side
INWARD = -0.1  # cosine from which a normal points into a solid
AHEAD = 0.5  # sizes
TIE = 1e-3  # slops


class Search(NamedTuple):
    meeting: PairQuery
    history: History
    depth: float  # to which overlaps are looked for
    crossing: float  # how deep triangles are known to cross with no contact to explain it, or 0


class Touch(NamedTuple):
    """Two triangles, when they are about to meet."""

    a: Side
    b: Side
    sweep: Sweep
    flow: Vec
    gap: float  # along the axis that separates them best
    skin: float


@inline
def _heights(facet: Facet, direction: Vec) -> tuple[float, float]:
    a, b, c = dot(direction, facet.a), dot(direction, facet.b), dot(direction, facet.c)
    return min(a, b, c), max(a, b, c)


@inline
def _better(a: Facet, b: Facet, axis: Vec, gap: float, normal: Vec) -> tuple[float, Vec]:
    (low_a, high_a), (low_b, high_b) = _heights(a, axis), _heights(b, axis)
    if low_b - high_a > gap:
        gap, normal = low_b - high_a, axis
    return (low_a - high_b, -axis) if low_a - high_b > gap else (gap, normal)


@inline
def _square_to(one: Vec, other: Vec) -> tuple[Vec, bool]:
    normal = cross(one, other)
    return unit(normal), length_squared(normal) > PARALLEL * PARALLEL * length_squared(one) * length_squared(other)


@inline
def _separate(a: Facet, b: Facet, meeting: PairQuery, sweep: Sweep, slack: float) -> tuple[float, float]:
    """The widest gap along any axis, and when to look next. Stops at the first axis that rules out contact."""
    gap, normal = _better(a, b, a.normal, -inf, a.normal)
    gap, normal = _better(a, b, b.normal, gap, normal)
    for i in range(3):
        if advance_toi(meeting, sweep, gap - slack, normal) == NO_HIT:
            break
        for j in range(3):
            axis, is_axis = _square_to(edge_vector(a, i), edge_vector(b, j))
            if is_axis:
                gap, normal = _better(a, b, axis, gap, normal)
    return gap, advance_toi(meeting, sweep, gap - slack, normal)


@inline
def _is_solid(collider: Collider, side: Side) -> bool:
    """Only a loose mesh is taken to be filled: a static one may as well be a room."""
    return collider.is_concave and side.mesh.triangles[side.number].encloses


@inline
def _is_real(search: Search, touch: Touch, normal: Vec, gap: float, point: Vec) -> bool:
    """A pair of features at a small or negative gap may be the far sides of the two surfaces."""
    meeting, slop = search.meeting, search.meeting.slop
    if gap > slop + 2.0 * search.history.dent:
        return True
    solid_a, solid_b = _is_solid(meeting.a, touch.a), _is_solid(meeting.b, touch.b)
    is_inward = solid_a and dot(normal, touch.a.facet.normal) < INWARD
    is_inward |= solid_b and -dot(normal, touch.b.facet.normal) < INWARD
    agrees, opposes = recall(search.history, normal)
    if is_inward:
        return agrees and not opposes and gap > -search.depth
    if gap > -slop and (solid_a or solid_b):
        return gap >= 0.0 or agrees or not opposes
    if agrees or opposes:
        return agrees and gap > (-TIE * slop if opposes and not (solid_a or solid_b) else -search.depth)
    up = up_axis(meeting, touch.sweep)
    if abs(gap) < TIE * slop:  # sheets in one plane
        return dot(normal, up) >= 0.0
    if search.crossing < 0.0 and dot(normal, touch.sweep.pose.origin + up * meeting.margin - point) > -gap:
        return gap > -search.depth
    crossing = min(touch.gap, search.crossing)
    return gap > 0.0 or (crossing < 0.0 and gap > STEEPEST * crossing - slop)


@routine
def _add(
    search: Search, touch: Touch, normal: Vec, gap: float, on_b: Vec, feature: int, scratch: Scratch, count: int
) -> int:
    if not _is_real(search, touch, normal, gap, on_b):
        return count
    meeting, sweep, point = search.meeting, touch.sweep, scratch.polygon[0]
    if has_passed(meeting, sweep, gap, normal, on_b - sweep.pose.origin):
        return count
    point.position, point.arm, point.feature = on_b - normal * gap, on_b - sweep.pose.origin, feature
    point.separation = gap_at_start(sweep, gap - touch.skin, normal, point.arm)
    chosen = patch_for(scratch.candidates, count, normal, SAME_DIRECTION, touch.flow, meeting.slop)
    add_point(scratch.candidates[chosen], point, normal, meeting.slop, nearness(meeting, sweep))
    return max(count, chosen + 1)


@inline
def _bounds(search: Search, touch: Touch) -> tuple[float, float, float, float, float]:
    """The least and greatest gap worth a look, the width of a rim, how far past a valley to look, and the most lean."""
    meeting, greatest = search.meeting, reach(search.meeting, touch.sweep)
    least = min(-search.depth, STEEPEST * touch.gap - meeting.slop)
    ahead, lean = min(greatest, AHEAD * meeting.size), LEANING + length(touch.sweep.angular)
    return least, greatest, meeting.slop + search.history.dent, ahead, min(lean, 0.5)


@inline
def _vertices_on_faces(search: Search, touch: Touch, scratch: Scratch, count: int) -> int:
    least, greatest, band, ahead, lean = _bounds(search, touch)
    for case in range(12):
        which, sign, on_b = case % 3, 1.0 - 2.0 * (case // 3 % 2), case >= 6
        tips, face = (touch.a, touch.b) if on_b else (touch.b, touch.a)
        point, normal = corner(tips.facet, which), face.facet.normal * sign
        gap = dot(normal, point - face.facet.a)
        is_near = least < gap < greatest and lands_on(tips, which, face, normal, band, gap, ahead)
        if is_near and vertex_sticks_out(tips, which, -normal, lean):
            feature = 2 * tips.mesh.triangles[tips.number].corners[which] + on_b
            point, normal = (point - normal * gap, -normal) if on_b else (point, normal)
            count = _add(search, touch, normal, gap, point, feature, scratch, count)
    return count


@inline
def _edges_on_edges(search: Search, touch: Touch, scratch: Scratch, count: int) -> int:
    least, greatest, band, ahead, lean = _bounds(search, touch)
    a, b = touch.a, touch.b
    for case in range(9):
        i, j = case // 3, case % 3
        start_a, along_a = corner(a.facet, i), edge_vector(a.facet, i)
        start_b, along_b = corner(b.facet, j), edge_vector(b.facet, j)
        axis, is_axis = _square_to(along_a, along_b)
        for side in range(2 if is_axis else 0):
            normal = -axis if side else axis
            gap = dot(normal, start_b - start_a)
            is_near = least < gap < greatest
            if not (is_near and edge_sticks_out(a, i, normal, lean) and edge_sticks_out(b, j, -normal, lean)):
                continue
            on_a = closest_on_segments(start_a, along_a, start_b, along_b)
            on_b = closest_on_segments(start_b, along_b, start_a, along_a)
            is_on_a = crosses_within(a, i, on_a, normal, band, gap, ahead)
            if is_on_a and crosses_within(b, j, on_b, -normal, band, gap, ahead):
                feature = blend_features(3 * a.number + i, 3 * b.number + j)
                count = _add(search, touch, normal, gap, start_b + along_b * on_b, feature, scratch, count)
    return count


@inline
def _is_behind(facet: Facet, other: Facet, depth: float) -> bool:
    return _heights(other, facet.normal)[1] < dot(facet.normal, facet.a) - depth


@inline
def facet_on_facet(
    mesh_a: Mesh, one: int, mesh_b: Mesh, other: int, search: Search, sweep: Sweep, scratch: Scratch, count: int
) -> tuple[int, float]:
    """Add the contact points, if there are any. Returns the new number of patches, and the triangles' gap."""
    meeting, a, original = search.meeting, facet_of(mesh_a, one), facet_of(mesh_b, other)
    is_sheet = not mesh_b.triangles[other].encloses or (meeting.a.is_concave and not mesh_a.triangles[one].encloses)
    skin = SKIN * meeting.size if is_sheet else 0.0
    b, hidden = moved(original, sweep.pose), search.depth + length(sweep.angular) * sweep.radius
    is_solid = meeting.a.is_concave and mesh_a.triangles[one].encloses
    if (is_solid and _is_behind(a, b, hidden)) or (mesh_b.triangles[other].encloses and _is_behind(b, a, hidden)):
        return count, inf  # another triangle of that solid is in the way
    flow = flow_at(mesh_a, one, b.a)
    sweep = carried(sweep, flow)
    for attempt in range(MAX_ADVANCES):
        b = moved(original, sweep.pose)
        gap, time = _separate(a, b, meeting, sweep, skin + (search.depth if search.crossing else search.history.dent))
        if time == NO_HIT:
            return count, inf
        if time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep = advanced(meeting, flow, time)
    touch = Touch(Side(mesh_a, one, a, UNMOVED.axes), Side(mesh_b, other, b, sweep.pose.axes), sweep, flow, gap, skin)
    return _edges_on_edges(search, touch, scratch, _vertices_on_faces(search, touch, scratch, count)), gap
