"""Contact between two triangles of different meshes, in A's frame: SAT for the TOI, then their active features."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...geometry.features import IDENTITY_POSE, closest_on_lines, hash_features
from ...geometry.scratch import Scratch
from ...geometry.triangles import ROCKING_SINE, Facet, Mesh, corner, deformation_at, edge_vector, facet_of, posed_facet
from ...runtime.decorators import inline, routine
from ...runtime.maths import cross, dot, length, length_squared, unit
from ...runtime.vectors import Vec
from ..reduction import MERGE_COSINE, add_point, candidate_for
from ..toi import (
    NO_HIT,
    PairQuery,
    Sweep,
    advance_toi,
    conservative_advancement,
    criteria_at,
    gap_at_start,
    has_tunneled,
    up_axis,
)
from .active_features import (
    PosedTriangle,
    Rim,
    crossing_is_on_edge,
    is_support_edge,
    is_support_vertex,
    vertex_meets_face,
)
from .sidedness import LastContacts, compare_normal
from .triangle_hull import MAX_DEPTH_RATIO

SHEET_SKIN = 0.02  # sizes at which a dynamic sheet rests on a mesh; with no thickness it could not tell its side
INWARD_COSINE = -0.1  # from which a normal points into a solid
MAX_LOOKAHEAD = 0.5  # sizes past a valley
COPLANAR_GAP = 1e-3  # slops
MIN_EDGE_SINE = 0.005  # edges at a smaller angle touch at their ends, which the vertices find


class MeshQuery(NamedTuple):
    query: PairQuery
    last: LastContacts
    depth: float  # m, the deepest overlap to search for
    crossing: float  # how deep triangles are known to cross with no contact to explain it, or 0
    is_filled: bool  # A's closed parts are solids, as B's always are


class FacetPair(NamedTuple):
    """Two triangles at their TOI."""

    a: PosedTriangle
    b: PosedTriangle
    sweep: Sweep
    deformation: Vec
    gap: float  # along the axis that separates them best
    skin: float


@inline
def _project(facet: Facet, direction: Vec) -> tuple[float, float]:
    a, b, c = dot(direction, facet.a), dot(direction, facet.b), dot(direction, facet.c)
    return min(a, b, c), max(a, b, c)


@inline
def _better_axis(a: Facet, b: Facet, axis: Vec, gap: float, normal: Vec) -> tuple[float, Vec]:
    (low_a, high_a), (low_b, high_b) = _project(a, axis), _project(b, axis)
    if low_b - high_a > gap:
        gap, normal = low_b - high_a, axis
    return (low_a - high_b, -axis) if low_a - high_b > gap else (gap, normal)


@inline
def _cross_axis(one: Vec, other: Vec) -> tuple[Vec, bool]:
    """The unit normal of two edges, and whether they are far enough from parallel to have one."""
    normal, least = cross(one, other), MIN_EDGE_SINE * MIN_EDGE_SINE * length_squared(one) * length_squared(other)
    return unit(normal), length_squared(normal) > least


@conservative_advancement
def _advance(
    shapes: tuple[Facet, Facet, float], query: PairQuery, sweep: Sweep, _: Vec
) -> tuple[float, Vec, tuple[Facet, float]]:
    """SAT, for triangles grown by a slack. Finds B's posed triangle and their own gap."""
    a, b, slack = shapes[0], posed_facet(shapes[1], sweep.pose), shapes[2]
    gap, normal = _better_axis(a, b, a.normal, -inf, a.normal)
    gap, normal = _better_axis(a, b, b.normal, gap, normal)
    for i in range(3):
        if advance_toi(query, sweep, gap - slack, normal) == NO_HIT:
            break
        for j in range(3):
            axis, is_axis = _cross_axis(edge_vector(a, i), edge_vector(b, j))
            if is_axis:
                gap, normal = _better_axis(a, b, axis, gap, normal)
    return gap - slack, normal, (b, gap)


@inline
def _encloses(side: PosedTriangle) -> bool:
    return side.mesh.triangles[side.number].encloses


@inline
def _is_near_side(search: MeshQuery, pair: FacetPair, normal: Vec, gap: float, point: Vec) -> bool:
    """Features at a small or negative gap may be the surfaces' far sides.

    The winding of a solid decides, or else the last contacts, or else which way is up.
    """
    query, slop = search.query, search.query.slop
    doubt = slop + pair.skin + 2.0 * search.last.overlap
    if gap > doubt:
        return True
    solid_a, solid_b = search.is_filled and _encloses(pair.a), query.b.is_concave and _encloses(pair.b)
    is_inward = solid_a and dot(normal, pair.a.facet.normal) < INWARD_COSINE
    is_inward |= solid_b and -dot(normal, pair.b.facet.normal) < INWARD_COSINE
    agrees, opposes = compare_normal(search.last, normal)
    if is_inward:  # any deeper, it is simply outside the solid
        return agrees and not opposes and gap > -min(doubt, search.depth)
    if gap > -slop and (solid_a or solid_b):
        return gap >= 0.0 or agrees or not opposes
    if agrees or opposes:
        return agrees and gap > (-COPLANAR_GAP * slop if opposes and not (solid_a or solid_b) else -search.depth)
    up = up_axis(query, pair.sweep)
    if abs(gap) < COPLANAR_GAP * slop:  # sheets in one plane
        return dot(normal, up) >= 0.0
    is_way_out = (solid_a and solid_b) or dot(normal, pair.sweep.pose.origin + up * query.margin - point) > -gap
    if search.crossing < 0.0 and is_way_out:
        return gap > -search.depth
    crossing = min(pair.gap, search.crossing)
    return gap > 0.0 or (crossing < 0.0 and gap > MAX_DEPTH_RATIO * crossing - slop)


@routine
def _add(
    search: MeshQuery, pair: FacetPair, normal: Vec, gap: float, on_b: Vec, feature: int, scratch: Scratch, count: int
) -> int:
    if not _is_near_side(search, pair, normal, gap, on_b):
        return count
    query, sweep, point = search.query, pair.sweep, scratch.point
    if has_tunneled(query, sweep, gap, normal, on_b - sweep.pose.origin):
        return count
    point.position, point.arm, point.feature = on_b - normal * gap, on_b - sweep.pose.origin, feature
    point.separation, point.is_tip = gap_at_start(sweep, gap - pair.skin, normal, point.arm), False
    chosen = candidate_for(scratch.candidates, count, normal, MERGE_COSINE, pair.deformation, query.slop)
    scratch.candidates[chosen].is_on_rim = True
    add_point(scratch.candidates[chosen], point, normal, criteria_at(query, sweep))
    return max(count, chosen + 1)


@inline
def _limits(search: MeshQuery, pair: FacetPair) -> tuple[float, float, Rim, float]:
    """The least and greatest gap to test, how features end, and the most rise."""
    query, greatest = search.query, criteria_at(search.query, pair.sweep).reach
    least = min(-search.depth, MAX_DEPTH_RATIO * pair.gap - query.slop)
    ahead, max_rise = min(greatest, MAX_LOOKAHEAD * query.size), ROCKING_SINE + length(pair.sweep.angular)
    return least, greatest, Rim(query.slop + search.last.overlap, query.slop, ahead), min(max_rise, 0.5)


@inline
def _vertices_on_faces(search: MeshQuery, pair: FacetPair, scratch: Scratch, count: int) -> int:
    """Each of the six vertices against both sides of the other triangle."""
    least, greatest, rim, max_rise = _limits(search, pair)
    for case in range(12):
        which, sign, on_b = case % 3, 1.0 - 2.0 * (case // 3 % 2), case >= 6
        owner, face = (pair.a, pair.b) if on_b else (pair.b, pair.a)
        point, normal = corner(owner.facet, which), face.facet.normal * sign
        gap = dot(normal, point - face.facet.a)
        is_near = least < gap < greatest and vertex_meets_face(owner, which, face, normal, gap, rim)
        if is_near and is_support_vertex(owner, which, -normal, max_rise):
            feature = 2 * owner.mesh.triangles[owner.number].corners[which] + on_b
            point, normal = (point - normal * gap, -normal) if on_b else (point, normal)
            count = _add(search, pair, normal, gap, point, feature, scratch, count)
    return count


@inline
def _edges_on_edges(search: MeshQuery, pair: FacetPair, scratch: Scratch, count: int) -> int:
    """Each of the nine pairs of edges, along both senses of their normal."""
    least, greatest, rim, max_rise = _limits(search, pair)
    a, b = pair.a, pair.b
    for case in range(9):
        i, j = case // 3, case % 3
        start_a, along_a = corner(a.facet, i), edge_vector(a.facet, i)
        start_b, along_b = corner(b.facet, j), edge_vector(b.facet, j)
        axis, is_axis = _cross_axis(along_a, along_b)
        for side in range(2 if is_axis else 0):
            normal = -axis if side else axis
            gap = dot(normal, start_b - start_a)
            is_near = least < gap < greatest
            if not (is_near and is_support_edge(a, i, normal, max_rise) and is_support_edge(b, j, -normal, max_rise)):
                continue
            on_a = closest_on_lines(start_a, along_a, start_b, along_b)
            on_b = closest_on_lines(start_b, along_b, start_a, along_a)
            is_on_a = crossing_is_on_edge(a, i, on_a, normal, gap, rim)
            if is_on_a and crossing_is_on_edge(b, j, on_b, -normal, gap, rim):
                feature = hash_features(3 * a.number + i, 3 * b.number + j)
                count = _add(search, pair, normal, gap, start_b + along_b * on_b, feature, scratch, count)
    return count


@inline
def _is_behind(facet: Facet, other: Facet, depth: float) -> bool:
    return _project(other, facet.normal)[1] < dot(facet.normal, facet.a) - depth


@inline
def collide_triangles(
    mesh_a: Mesh, one: int, mesh_b: Mesh, other: int, search: MeshQuery, sweep: Sweep, scratch: Scratch, count: int
) -> tuple[int, float]:
    """Add the contact points, if there are any. Returns the new number of candidates, and the triangles' gap."""
    query, a, original = search.query, facet_of(mesh_a, one), facet_of(mesh_b, other)
    is_sheet = not mesh_b.triangles[other].encloses or (query.a.is_concave and not mesh_a.triangles[one].encloses)
    skin = SHEET_SKIN * query.size if is_sheet else 0.0
    b, hidden = posed_facet(original, sweep.pose), search.depth + length(sweep.angular) * sweep.radius
    is_solid = query.a.is_concave and mesh_a.triangles[one].encloses
    if (is_solid and _is_behind(a, b, hidden)) or (mesh_b.triangles[other].encloses and _is_behind(b, a, hidden)):
        return count, inf  # another triangle of that solid is in the way
    deformation = deformation_at(mesh_a, one, b.a)
    slack = skin + (search.depth if search.crossing else search.last.overlap)
    is_hit, sweep, (b, gap) = _advance((a, original, slack), query, sweep, deformation)
    if not is_hit:
        return count, inf
    of_a, of_b = PosedTriangle(mesh_a, one, a, IDENTITY_POSE.axes), PosedTriangle(mesh_b, other, b, sweep.pose.axes)
    pair = FacetPair(of_a, of_b, sweep, deformation, gap, skin)
    return _edges_on_edges(search, pair, scratch, _vertices_on_faces(search, pair, scratch, count)), gap
