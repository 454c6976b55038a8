"""Contact between a round shape and one triangle of a mesh."""

from __future__ import annotations

from ...geometry.clipping import UNMOVED, keep_within
from ...geometry.gjk import DOUBT, gap_along, refine
from ...geometry.hull import Hull
from ...geometry.sat import Axis
from ...geometry.scratch import Scratch
from ...geometry.support import flat_side
from ...geometry.triangles import Mesh, facet_of, flow_at, is_over, moved, tile_of
from ...runtime.access import part
from ...runtime.jit import inline
from ...runtime.maths import dot, length_squared
from ...state import FACE_B
from ..convex.round import EXACT, clip_outlines, touching_points
from ..toi import MAX_ADVANCES, NO_HIT, PairQuery, Sweep, reach
from .frames import (
    add_points,
    advanced,
    carried,
    is_far_side,
    mesh_is_b,
    mesh_pose,
    triangle_normal,
    when_to_look,
)
from .sidedness import History
from .triangle_hull import is_beside, is_exposed


@inline
def curve_on_triangle(
    mesh: Mesh, index: int, hull: Hull, meeting: PairQuery, sweep: Sweep, history: History, scratch: Scratch, count: int
) -> int:
    """Add the contact points, if there are any, and return the new number of patches."""
    original, size = facet_of(mesh, index), meeting.size
    flow = flow_at(mesh, index, sweep.pose.origin)
    sweep = carried(sweep, flow)
    for attempt in range(MAX_ADVANCES):
        facet = moved(original, mesh_pose(meeting, sweep))
        tile = tile_of(scratch.tile, facet)
        plane = gap = gap_along(tile, hull, UNMOVED, triangle_normal(facet, hull, meeting, sweep)[0])
        if when_to_look(meeting, sweep, gap.distance, gap.normal) == NO_HIT:
            return count
        has_sunk = dot(gap.normal, facet.a) > 0.0
        is_plain = (has_sunk or gap.distance > -DOUBT * size) and is_over(facet, gap.point)
        if mesh_is_b(meeting) or not is_plain:
            gap = refine(tile, hull, UNMOVED, gap, size, scratch.simplex)
        time = when_to_look(meeting, sweep, gap.distance, gap.normal)
        if time == NO_HIT:
            return count
        if time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep = advanced(meeting, flow, time)

    limit, axis = reach(meeting, sweep), Axis(FACE_B, 0, 0, gap.distance, gap.normal)
    if abs(dot(gap.normal, facet.normal)) > EXACT or is_exposed(mesh, index, facet, axis, meeting, sweep):
        points, normal = touching_points(tile, hull, UNMOVED, gap, size, meeting.slop, limit, scratch)
    else:
        normal = plane.normal
        on_cap = mesh_is_b(meeting) and length_squared(flat_side(hull, -gap.normal) + gap.normal) < 1.0 - EXACT
        points = clip_outlines(tile, hull, UNMOVED, normal, normal, False, meeting.slop, scratch)
        points = keep_within(points, len(points), limit)
        points = part(points, 0, 0 if on_cap or is_beside(points, gap.distance, meeting) else len(points))
    if is_far_side(meeting, history, normal, gap.distance):
        return count
    return add_points(mesh, index, points, normal, meeting, sweep, scratch.candidates, count)
