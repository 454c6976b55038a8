"""Contact between a hull and one triangle of a mesh, worked out in the hull's frame."""

from __future__ import annotations

from math import inf

from ...geometry.clipping import (
    CLIP_SLACK,
    UNMOVED,
    blend_features,
    closest_on_segments,
    cut,
    keep_within,
    load_face,
    measure,
)
from ...geometry.hull import Hull, corners_of, extent, facing, height
from ...geometry.sat import Axis
from ...geometry.scratch import Scratch
from ...geometry.triangles import (
    LEANING,
    LEVEL,
    Facet,
    Mesh,
    corner,
    edge_is_exposed,
    edge_vector,
    facet_of,
    flow_at,
    following,
    moved,
    outward,
    pick,
    vertex_is_exposed,
)
from ...runtime.access import part
from ...runtime.jit import inline
from ...runtime.maths import dot, length, transposed, unit
from ...runtime.records import Span
from ...runtime.vectors import Vec
from ...state import EDGES, FACE_A, FACE_B, ROUND, PointCandidate
from ..convex.hulls import FACE_FAVOUR
from ..toi import MAX_ADVANCES, NO_HIT, PairQuery, Sweep, coasting, reach, stays_above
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

LYING_ALONG = 0.05  # sine of the angle within which a face lies on a triangle's edge, not on its end
STEEPEST = 4.0  # how much deeper than the true overlap the triangle's own normal may find a point


@inline
def _better_face(facet: Facet, hull: Hull, heights: Span[Vec], best: Axis, floor: float) -> Axis:
    """Leaves the corners' heights over each face in `heights`."""
    for i in range(len(hull.faces)):
        face = hull.faces[i]
        above = Vec(height(face, facet.a), height(face, facet.b), height(face, facet.c))
        heights[i] = above
        if min(above.x, above.y, above.z) > floor:
            floor = min(above.x, above.y, above.z)
            best = Axis(FACE_B, i, 0, floor, -face.normal)
    return best


@inline
def _better_edges(facet: Facet, hull: Hull, heights: Span[Vec], best: Axis, floor: float) -> Axis:
    for i in range(len(hull.edges)):
        edge = hull.edges[i]
        left, right = heights[edge.left], heights[edge.right]
        for side in range(3):
            rise_left = pick(left, following(side)) - pick(left, side)
            rise_right = pick(right, following(side)) - pick(right, side)
            if rise_left * rise_right >= 0.0:
                continue
            # The blend of the two face normals that is square to the triangle's edge.
            on_left, on_right = abs(rise_right), abs(rise_left)
            blend = left * on_left + right * on_right
            if pick(blend, following(following(side))) < pick(blend, side):
                continue
            normal = hull.faces[edge.left].normal * on_left + hull.faces[edge.right].normal * on_right
            if pick(blend, side) > floor * length(normal):
                floor = pick(blend, side) / length(normal)
                best = Axis(EDGES, side, i, floor, -unit(normal))
    return best


@inline
def _search(facet: Facet, hull: Hull, meeting: PairQuery, sweep: Sweep, heights: Span[Vec]) -> tuple[Axis, Axis, float]:
    """The triangle's own axis, the best of all, and when to look next."""
    normal, has_sunk = triangle_normal(facet, hull, meeting, sweep)
    plane = best = Axis(FACE_A, 0, 0, -extent(hull, -normal) - dot(normal, facet.a), normal)
    if has_sunk:
        return plane, plane, sweep.time
    favour = FACE_FAVOUR * meeting.slop
    time = when_to_look(meeting, sweep, best.separation, best.normal)
    if time != NO_HIT:
        best = _better_face(facet, hull, heights, best, best.separation + favour)
        time = when_to_look(meeting, sweep, best.separation, best.normal)
    if time != NO_HIT:
        best = _better_edges(facet, hull, heights, best, best.separation + favour)
        time = when_to_look(meeting, sweep, best.separation, best.normal)
    return plane, best, time


@inline
def is_exposed(mesh: Mesh, index: int, facet: Facet, axis: Axis, meeting: PairQuery, sweep: Sweep) -> bool:
    triangle, normal = mesh.triangles[index], transposed(mesh_pose(meeting, sweep).axes) * axis.normal
    if axis.kind == EDGES:
        return edge_is_exposed(mesh, triangle, axis.first, normal, LEVEL)
    lean = LEANING + length(sweep.angular) if mesh_is_b(meeting) else LEVEL
    rises = Vec(dot(axis.normal, facet.a), dot(axis.normal, facet.b), dot(axis.normal, facet.c))
    top = 0 if rises.x >= max(rises.y, rises.z) else 1 if rises.y >= rises.z else 2
    for edge in (top, following(following(top))):
        along = edge_vector(facet, edge)
        # A round shape's normal follows every edge, and over a flat one leans along the others.
        across = dot(axis.normal, outward(facet, edge)) if meeting.b.shape_kind == ROUND else length(along)
        is_level = abs(dot(axis.normal, along)) < LYING_ALONG * across
        if is_level and edge_is_exposed(mesh, triangle, edge, normal, lean):
            return True
    return vertex_is_exposed(mesh, triangle.corners[top], normal, lean)


@inline
def _only_skims(hull: Hull, axis: Axis, meeting: PairQuery, sweep: Sweep, heights: Span[Vec]) -> bool:
    """Whether a loose mesh's triangle stays level with another face, as from one tile to the next."""
    for i in range(len(hull.faces) if mesh_is_b(meeting) and dot(axis.normal, coasting(meeting, sweep)) > 0.0 else 0):
        normal, above = hull.faces[i].normal, heights[i]
        is_across = abs(dot(normal, axis.normal)) < 0.5
        if is_across and stays_above(meeting, sweep, normal, min(above.x, above.y, above.z)):
            return True
    return False


@inline
def _face_points(
    facet: Facet, hull: Hull, axis: Axis, slop: float, limit: float, scratch: Scratch
) -> Span[PointCandidate]:
    """The points of the hull's surface where one's face lies over the other's."""
    polygon, spare, on_hull = scratch.polygon, scratch.spare_polygon, axis.kind == FACE_B
    corners, count = corners_of(hull, axis.first), 3
    if on_hull:
        for i in range(3):
            polygon[i].position, polygon[i].feature = corner(facet, i), i
    else:
        count = load_face(polygon, hull, facing(hull, -axis.normal), UNMOVED)
    for i in range(len(corners) if on_hull else 3):
        side = corners[i].side if on_hull else unit(outward(facet, i))
        start = hull.vertices[corners[i].vertex].position if on_hull else corner(facet, i)
        if count and measure(polygon, count, side, dot(side, start))[1] > CLIP_SLACK * slop:
            count = cut(polygon, count, spare, CLIP_SLACK * slop, i)
            polygon, spare = spare, polygon
    if on_hull:
        measure(polygon, count, -axis.normal, hull.faces[axis.first].offset)
        for i in range(count):
            polygon[i].position += axis.normal * polygon[i].separation
    else:
        measure(polygon, count, axis.normal, dot(axis.normal, facet.a))
    return keep_within(polygon, count, limit)


@inline
def _edge_point(facet: Facet, hull: Hull, axis: Axis, polygon: Span[PointCandidate]) -> Span[PointCandidate]:
    """Where the two edges cross, if they do."""
    edge, start, along = hull.edges[axis.second], corner(facet, axis.first), edge_vector(facet, axis.first)
    hull_start = hull.vertices[edge.start].position
    hull_along = hull.vertices[edge.end].position - hull_start
    share = closest_on_segments(hull_start, hull_along, start, along)
    polygon[0].position, polygon[0].separation = hull_start + hull_along * share, axis.separation
    polygon[0].feature = blend_features(axis.first, axis.second)
    crosses = 0.0 <= share <= 1.0 and 0.0 <= closest_on_segments(start, along, hull_start, hull_along) <= 1.0
    return part(polygon, 0, 1 if crosses else 0)


@inline
def is_beside(points: Span[PointCandidate], gap: float, meeting: PairQuery) -> bool:
    """Whether points under a triangle belong to a shape that passes beside it, not through it."""
    least = inf
    for i in range(len(points)):
        least = min(least, points[i].separation)
    return least < STEEPEST * min(gap, 0.0) - meeting.give


@inline
def hull_on_triangle(
    mesh: Mesh, index: int, hull: Hull, meeting: PairQuery, sweep: Sweep, history: History, scratch: Scratch, count: int
) -> int:
    """Add the contact points, if there are any, and return the new number of patches."""
    original, flow = facet_of(mesh, index), flow_at(mesh, index, sweep.pose.origin)
    sweep = carried(sweep, flow)
    for attempt in range(MAX_ADVANCES):
        facet = moved(original, mesh_pose(meeting, sweep))
        plane, axis, time = _search(facet, hull, meeting, sweep, scratch.corner_heights)
        if time == NO_HIT:
            return count
        if time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep = advanced(meeting, flow, time)
    if _only_skims(hull, axis, meeting, sweep, scratch.corner_heights):
        return count

    gap, limit, points = axis.separation, reach(meeting, sweep), part(scratch.polygon, 0, 0)
    if axis.kind == FACE_A or is_exposed(mesh, index, facet, axis, meeting, sweep):
        if axis.kind == EDGES:
            points = _edge_point(facet, hull, axis, scratch.polygon)
        else:
            points = _face_points(facet, hull, axis, meeting.slop, limit, scratch)
    # A dynamic mesh's slanted triangle over a floor would make a ramp of it.
    if len(points) == 0 and (axis.kind == EDGES or (axis.kind == FACE_B and not mesh_is_b(meeting))):
        axis = plane
        points = _face_points(facet, hull, plane, meeting.slop, limit, scratch)
        if is_beside(points, gap, meeting):
            return count
    if is_far_side(meeting, history, axis.normal, gap):
        return count
    return add_points(mesh, index, points, axis.normal, meeting, sweep, scratch.candidates, count)
