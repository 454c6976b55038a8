"""What the tests of a triangle against a convex shape share. They work in the convex one's frame, A or B.

The mesh is A unless it is dynamic and the smaller of the two. Normals point from the mesh to the convex shape.
"""

from __future__ import annotations

from math import inf

from ...geometry.triangles import Facet, Mesh, deformation_at, has_rim
from ...runtime.decorators import inline
from ...runtime.maths import Pose, dot, inverted, length, length_squared, transform, transposed
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Vec
from ...state import MESH, ManifoldCandidate
from ..reduction import MERGE_COSINE, Criteria, add_point, candidate_for
from ..toi import (
    NO_HIT,
    PairQuery,
    Sweep,
    advance_toi,
    criteria_along,
    criteria_at,
    gap_at_start,
    has_tunneled,
)
from .sidedness import LastContacts, compare_normal


@inline
def mesh_is_b(query: PairQuery) -> bool:
    return query.a.shape_kind != MESH


@inline
def mesh_pose(query: PairQuery, sweep: Sweep) -> Pose:
    """The mesh's frame, as the convex shape sees it."""
    return sweep.pose if mesh_is_b(query) else inverted(sweep.pose)


@inline
def from_a_to_b(query: PairQuery, sweep: Sweep, normal: Vec) -> Vec:
    return -normal if mesh_is_b(query) else sweep.pose.axes * normal


@inline
def convex_criteria(query: PairQuery, sweep: Sweep, normal: Vec) -> Criteria:
    """For points in the convex shape's frame."""
    slop, reach, band, spin, fall, state, last = criteria_along(query, sweep, from_a_to_b(query, sweep, normal))
    into_b = transposed(sweep.pose.axes)
    spin, fall = (-spin, -fall) if mesh_is_b(query) else (into_b * spin, into_b * fall)
    return Criteria(slop, reach, band, spin, fall, state, last)


@inline
def may_hit(query: PairQuery, sweep: Sweep, gap: float, normal: Vec) -> bool:
    """Whether a gap along a normal in the convex shape's frame fails to rule out contact."""
    return advance_toi(query, sweep, gap, from_a_to_b(query, sweep, normal)) != NO_HIT


@inline
def triangle_normal(facet: Facet) -> Vec:
    """The normal on the side of the convex shape's centre."""
    return facet.normal if dot(facet.normal, facet.a) <= 0.0 else -facet.normal


@inline
def is_far_side(query: PairQuery, last: LastContacts, normal: Vec, gap: float) -> bool:
    """Whether a dynamic mesh has only sagged through a thin shape, whose far side must not hold it there."""
    if not mesh_is_b(query) or gap > query.slop + 2.0 * last.overlap:
        return False
    agrees, opposes = compare_normal(last, -normal)
    return opposes and not agrees


@inline
def add_points(
    mesh: Mesh,
    index: int,
    found: ManifoldCandidate,
    query: PairQuery,
    sweep: Sweep,
    candidates: Span[ManifoldCandidate],
    count: int,
) -> int:
    """Add points of the convex shape's surface that touch a triangle, and return the new number of candidates."""
    normal, criteria = from_a_to_b(query, sweep, found.normal), criteria_at(query, sweep)
    chosen, deformation, is_on_rim = -1, ZERO, has_rim(mesh, index)
    # At a time of impact they only just touch, but for a fall that a floor will prevent.
    least = -inf if sweep.time == 0.0 else -query.slop - length(query.b.travel - query.b.coast)
    for i in range(found.count):
        point = found.points[i]
        if mesh_is_b(query):
            point.arm = point.position + normal * point.separation - sweep.pose.origin
        else:
            point.arm = sweep.pose.axes * point.position
            point.position = transform(sweep.pose, point.position) - normal * point.separation
            deformation = deformation_at(mesh, index, point.position)
        if has_tunneled(query, sweep, point.separation, normal, point.arm):
            continue
        if chosen < 0 or length_squared(deformation) > 0.0:
            chosen = candidate_for(candidates, count, normal, MERGE_COSINE, deformation, query.slop)
        point.separation = gap_at_start(sweep, max(point.separation, least), normal, point.arm)
        add_point(candidates[chosen], point, normal, criteria)
        candidates[chosen].is_on_rim |= is_on_rim
        count = max(count, chosen + 1)
    return count
