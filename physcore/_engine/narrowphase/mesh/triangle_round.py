"""Contact between a round shape and one triangle of a mesh, by GJK in the round shape's frame."""

from __future__ import annotations

from ...geometry.clipping import IDENTITY_POSE, keep_within
from ...geometry.gjk import DEEP_OVERLAP, separation_along, signed_distance
from ...geometry.hull import Hull
from ...geometry.sat import Axis
from ...geometry.scratch import Scratch
from ...geometry.support import flat_normal
from ...geometry.triangles import Mesh, deformation_at, facet_of, is_over, posed_facet, triangle_hull_of
from ...runtime.access import part
from ...runtime.jit import inline
from ...runtime.maths import dot, length_squared
from ...state import FACE_B
from ..convex.round import EXACT_COSINE, clip_support_faces, contact_points
from ..toi import MAX_ADVANCES, NO_HIT, PairQuery, Sweep, contact_reach
from .frames import (
    add_points,
    deformed_sweep,
    deformed_sweep_at,
    is_far_side,
    mesh_is_b,
    mesh_pose,
    mesh_toi,
    triangle_normal,
)
from .sidedness import LastContacts
from .triangle_hull import axis_is_active, is_beside


@inline
def collide_triangle_round(
    mesh: Mesh, index: int, hull: Hull, query: PairQuery, sweep: Sweep, last: LastContacts, scratch: Scratch, count: int
) -> int:
    """Add the contact points at the TOI, if there are any, and return the new number of candidates."""
    original, size = facet_of(mesh, index), query.size
    deformation = deformation_at(mesh, index, sweep.pose.origin)
    sweep = deformed_sweep(sweep, deformation)
    for attempt in range(MAX_ADVANCES):
        facet = posed_facet(original, mesh_pose(query, sweep))
        triangle = triangle_hull_of(scratch.triangle_hull, facet)
        plane = gap = separation_along(triangle, hull, IDENTITY_POSE, triangle_normal(facet, hull, query, sweep)[0])
        if mesh_toi(query, sweep, gap.distance, gap.normal) == NO_HIT:
            return count
        has_sunk = dot(gap.normal, facet.a) > 0.0
        is_plain = (has_sunk or gap.distance > -DEEP_OVERLAP * size) and is_over(facet, gap.point)
        if mesh_is_b(query) or not is_plain:
            gap = signed_distance(triangle, hull, IDENTITY_POSE, gap, size, scratch.simplex)
        time = mesh_toi(query, sweep, gap.distance, gap.normal)
        if time == NO_HIT:
            return count
        if time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep = deformed_sweep_at(query, deformation, time)

    limit, axis = contact_reach(query, sweep), Axis(FACE_B, 0, 0, gap.distance, gap.normal)
    if abs(dot(gap.normal, facet.normal)) > EXACT_COSINE or axis_is_active(mesh, index, facet, axis, query, sweep):
        points, normal = contact_points(triangle, hull, IDENTITY_POSE, gap, size, query.slop, limit, scratch)
    else:
        normal = plane.normal
        on_cap = mesh_is_b(query) and length_squared(flat_normal(hull, -gap.normal) + gap.normal) < 1.0 - EXACT_COSINE
        points = clip_support_faces(triangle, hull, IDENTITY_POSE, normal, normal, False, query.slop, scratch)
        points = keep_within(points, len(points), limit)
        points = part(points, 0, 0 if on_cap or is_beside(points, gap.distance, query) else len(points))
    if is_far_side(query, last, normal, gap.distance):
        return count
    return add_points(mesh, index, points, normal, query, sweep, scratch.candidates, count)
