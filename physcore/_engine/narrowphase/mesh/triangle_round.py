"""Contact between a round shape and one triangle of a mesh, by GJK in the round shape's frame."""

from __future__ import annotations

from ...geometry.features import IDENTITY_POSE, hash_features
from ...geometry.gjk import DEEP_OVERLAP, Separation, separation_along, signed_distance
from ...geometry.hull import Hull
from ...geometry.sat import Axis
from ...geometry.scratch import Scratch
from ...geometry.support import flat_normal
from ...geometry.triangles import Facet, Mesh, deformation_at, facet_of, is_over, posed_facet, triangle_hull_of
from ...runtime.decorators import inline
from ...runtime.maths import dot, length_squared
from ...runtime.vectors import Vec
from ...state import FACE_B
from ..convex.round import EXACT_COSINE, contact_points, overlay_shapes
from ..toi import PairQuery, Sweep, conservative_advancement
from .frames import (
    add_points,
    convex_criteria,
    from_a_to_b,
    is_far_side,
    may_hit,
    mesh_is_b,
    mesh_pose,
    triangle_normal,
)
from .sidedness import LastContacts
from .triangle_hull import axis_is_active, is_beside, is_in_sight, reaches_under


@conservative_advancement
def _advance(
    shapes: tuple[Facet, Hull, Scratch], query: PairQuery, sweep: Sweep, _: Vec
) -> tuple[float, Vec, tuple[Facet, Hull, Separation, Separation]]:
    """Finds the posed triangle, the same as a hull, the separation from its plane, and that from itself."""
    facet, hull, scratch = posed_facet(shapes[0], mesh_pose(query, sweep)), shapes[1], shapes[2]
    triangle = triangle_hull_of(scratch.triangle_hull, facet)
    plane = gap = separation_along(triangle, hull, IDENTITY_POSE, triangle_normal(facet))
    if may_hit(query, sweep, gap.distance, gap.normal):
        is_plain = gap.distance > -DEEP_OVERLAP * query.size and is_over(facet, gap.point)
        if mesh_is_b(query) or not is_plain:
            gap = signed_distance(triangle, hull, IDENTITY_POSE, gap, query.size, scratch.simplex)
    return gap.distance, from_a_to_b(query, sweep, gap.normal), (facet, triangle, plane, gap)


@inline
def collide_triangle_round(
    mesh: Mesh, index: int, hull: Hull, query: PairQuery, start: Sweep, last: LastContacts, scratch: Scratch, count: int
) -> int:
    """Add the contact points at the TOI, if there are any, and return the new number of candidates."""
    shapes, deformation = (facet_of(mesh, index), hull, scratch), deformation_at(mesh, index, start.pose.origin)
    is_hit, sweep, (facet, triangle, plane, gap) = _advance(shapes, query, start, deformation)
    if not is_hit:
        return count
    is_sunk = not mesh_is_b(query) and gap.distance < -query.slop and dot(gap.normal, plane.normal) > 0.0
    if is_sunk and is_in_sight(mesh, gap.point, sweep, scratch):  # round a rim, so the far side may be nearer
        under = separation_along(triangle, hull, IDENTITY_POSE, -plane.normal)
        under = signed_distance(triangle, hull, IDENTITY_POSE, under, query.size, scratch.simplex)
        gap = under if under.distance > gap.distance else gap
    criteria, found, axis = (
        convex_criteria(query, sweep, gap.normal),
        scratch.spare_candidate,
        Axis(FACE_B, 0, 0, gap.distance, gap.normal),
    )
    if abs(dot(gap.normal, facet.normal)) > EXACT_COSINE or axis_is_active(mesh, index, facet, axis, query, sweep):
        contact_points(triangle, hull, IDENTITY_POSE, gap, query.size, criteria, scratch, found)
    else:
        on_cap = mesh_is_b(query) and length_squared(flat_normal(hull, -gap.normal) + gap.normal) < 1.0 - EXACT_COSINE
        overlay_shapes(triangle, hull, IDENTITY_POSE, plane, criteria, scratch, found)
        if (
            on_cap
            or is_beside(found, gap.distance, query)
            or reaches_under(mesh, found, gap.normal, query, sweep, scratch)
        ):
            scratch.result.is_unexplained |= plane.distance < -query.base_margin and gap.distance < -query.slop
            return count
    if is_far_side(query, last, found.normal, gap.distance):
        return count
    for i in range(found.count):
        found.points[i].feature = hash_features(found.points[i].feature, index)
    return add_points(mesh, index, found, query, sweep, scratch.candidates, count)
