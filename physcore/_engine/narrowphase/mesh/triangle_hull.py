"""Contact between a hull and one triangle of a mesh, by SAT and clipping in the hull's frame.

In an `Axis` the triangle is A. An axis through an inactive edge or vertex gives way to the triangle's own normal.
"""

from __future__ import annotations

from math import inf

from ...geometry.clipping import (
    CLIP_SLACK,
    IDENTITY_POSE,
    clip_polygon,
    closest_on_lines,
    hash_features,
    keep_within,
    load_face,
    plane_distances,
)
from ...geometry.hull import Hull, corners_of, face_distance, support_distance, support_face
from ...geometry.sat import Axis
from ...geometry.scratch import Scratch
from ...geometry.triangles import (
    ACTIVE_SINE,
    ROCKING_SINE,
    Facet,
    Mesh,
    component,
    corner,
    deformation_at,
    edge_normal,
    edge_vector,
    facet_of,
    is_active_edge,
    is_active_vertex,
    next_corner,
    posed_facet,
)
from ...runtime.access import part
from ...runtime.jit import inline
from ...runtime.maths import dot, length, transposed, unit
from ...runtime.records import Span
from ...runtime.vectors import Vec
from ...state import EDGES, FACE_A, FACE_B, ROUND, PointCandidate
from ..convex.hulls import AXIS_HYSTERESIS
from ..toi import MAX_ADVANCES, NO_HIT, PairQuery, Sweep, coasting_travel, contact_reach, stays_above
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

ALONG_EDGE_SINE = 0.05  # of the angle within which a face lies on a triangle's edge, not on its end
MAX_DEPTH_RATIO = 4.0  # how much deeper than the true overlap the triangle's normal may find a point


@inline
def _better_face(facet: Facet, hull: Hull, heights: Span[Vec], best: Axis, floor: float) -> Axis:
    """The hull's best face, if one beats `floor`. Leaves the corners' heights over each face in `heights`."""
    for i in range(len(hull.faces)):
        face = hull.faces[i]
        above = Vec(face_distance(face, facet.a), face_distance(face, facet.b), face_distance(face, facet.c))
        heights[i] = above
        if min(above.x, above.y, above.z) > floor:
            floor = min(above.x, above.y, above.z)
            best = Axis(FACE_B, i, 0, floor, -face.normal)
    return best


@inline
def _better_edges(facet: Facet, hull: Hull, heights: Span[Vec], best: Axis, floor: float) -> Axis:
    """The best pair of edges, if one beats `floor`. The corners' heights give the Gauss map test for free."""
    for i in range(len(hull.edges)):
        edge = hull.edges[i]
        left, right = heights[edge.left], heights[edge.right]
        for side in range(3):
            rise_left = component(left, next_corner(side)) - component(left, side)
            rise_right = component(right, next_corner(side)) - component(right, side)
            if rise_left * rise_right >= 0.0:
                continue
            # The blend of the two face normals that is square to the triangle's edge.
            on_left, on_right = abs(rise_right), abs(rise_left)
            blend = left * on_left + right * on_right
            if component(blend, next_corner(next_corner(side))) < component(blend, side):
                continue
            normal = hull.faces[edge.left].normal * on_left + hull.faces[edge.right].normal * on_right
            if component(blend, side) > floor * length(normal):
                floor = component(blend, side) / length(normal)
                best = Axis(EDGES, side, i, floor, -unit(normal))
    return best


@inline
def _find_axes(
    facet: Facet, hull: Hull, query: PairQuery, sweep: Sweep, heights: Span[Vec]
) -> tuple[Axis, Axis, float]:
    """The triangle's own axis, the best of all, and the next time from `advance_toi`."""
    normal, has_sunk = triangle_normal(facet, hull, query, sweep)
    plane = best = Axis(FACE_A, 0, 0, -support_distance(hull, -normal) - dot(normal, facet.a), normal)
    if has_sunk:
        return plane, plane, sweep.time
    bias = AXIS_HYSTERESIS * query.slop
    time = mesh_toi(query, sweep, best.separation, best.normal)
    if time != NO_HIT:
        best = _better_face(facet, hull, heights, best, best.separation + bias)
        time = mesh_toi(query, sweep, best.separation, best.normal)
    if time != NO_HIT:
        best = _better_edges(facet, hull, heights, best, best.separation + bias)
        time = mesh_toi(query, sweep, best.separation, best.normal)
    return plane, best, time


@inline
def axis_is_active(mesh: Mesh, index: int, facet: Facet, axis: Axis, query: PairQuery, sweep: Sweep) -> bool:
    """Whether the triangle's edge or vertex that lies farthest along an axis is active."""
    triangle, normal = mesh.triangles[index], transposed(mesh_pose(query, sweep).axes) * axis.normal
    if axis.kind == EDGES:
        return is_active_edge(mesh, triangle, axis.first, normal, ACTIVE_SINE)
    max_rise = ROCKING_SINE + length(sweep.angular) if mesh_is_b(query) else ACTIVE_SINE
    rises = Vec(dot(axis.normal, facet.a), dot(axis.normal, facet.b), dot(axis.normal, facet.c))
    top = 0 if rises.x >= max(rises.y, rises.z) else 1 if rises.y >= rises.z else 2
    for edge in (top, next_corner(next_corner(top))):
        along = edge_vector(facet, edge)
        # A round shape's normal follows every edge, and over a flat one leans along the others.
        across = dot(axis.normal, edge_normal(facet, edge)) if query.b.shape_kind == ROUND else length(along)
        is_level = abs(dot(axis.normal, along)) < ALONG_EDGE_SINE * across
        if is_level and is_active_edge(mesh, triangle, edge, normal, max_rise):
            return True
    return is_active_vertex(mesh, triangle.corners[top], normal, max_rise)


@inline
def _is_ghost_contact(hull: Hull, axis: Axis, query: PairQuery, sweep: Sweep, heights: Span[Vec]) -> bool:
    """Whether a dynamic mesh's triangle stays level with another face of the hull, as at a seam in a floor."""
    is_approaching = mesh_is_b(query) and dot(axis.normal, coasting_travel(query, sweep)) > 0.0
    for i in range(len(hull.faces) if is_approaching else 0):
        normal, above = hull.faces[i].normal, heights[i]
        is_across = abs(dot(normal, axis.normal)) < 0.5
        if is_across and stays_above(query, sweep, normal, min(above.x, above.y, above.z)):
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
        count = load_face(polygon, hull, support_face(hull, -axis.normal), IDENTITY_POSE)
    for i in range(len(corners) if on_hull else 3):
        side = corners[i].side if on_hull else unit(edge_normal(facet, i))
        start = hull.vertices[corners[i].vertex].position if on_hull else corner(facet, i)
        if count and plane_distances(polygon, count, side, dot(side, start))[1] > CLIP_SLACK * slop:
            count = clip_polygon(polygon, count, spare, CLIP_SLACK * slop, i)
            polygon, spare = spare, polygon
    if on_hull:
        plane_distances(polygon, count, -axis.normal, hull.faces[axis.first].offset)
        for i in range(count):
            polygon[i].position += axis.normal * polygon[i].separation
    else:
        plane_distances(polygon, count, axis.normal, dot(axis.normal, facet.a))
    return keep_within(polygon, count, limit)


@inline
def _edge_point(facet: Facet, hull: Hull, axis: Axis, polygon: Span[PointCandidate]) -> Span[PointCandidate]:
    """Where the two edges cross, if they do."""
    edge, start, along = hull.edges[axis.second], corner(facet, axis.first), edge_vector(facet, axis.first)
    hull_start = hull.vertices[edge.start].position
    hull_along = hull.vertices[edge.end].position - hull_start
    t = closest_on_lines(hull_start, hull_along, start, along)
    polygon[0].position, polygon[0].separation = hull_start + hull_along * t, axis.separation
    polygon[0].feature = hash_features(axis.first, axis.second)
    crosses = 0.0 <= t <= 1.0 and 0.0 <= closest_on_lines(start, along, hull_start, hull_along) <= 1.0
    return part(polygon, 0, 1 if crosses else 0)


@inline
def is_beside(points: Span[PointCandidate], gap: float, query: PairQuery) -> bool:
    """Whether points under a triangle belong to a shape that passes beside it, not through it."""
    least = inf
    for i in range(len(points)):
        least = min(least, points[i].separation)
    return least < MAX_DEPTH_RATIO * min(gap, 0.0) - query.base_margin


@inline
def collide_triangle_hull(
    mesh: Mesh, index: int, hull: Hull, query: PairQuery, sweep: Sweep, last: LastContacts, scratch: Scratch, count: int
) -> int:
    """Add the contact points at the TOI, if there are any, and return the new number of candidates."""
    original, deformation = facet_of(mesh, index), deformation_at(mesh, index, sweep.pose.origin)
    sweep = deformed_sweep(sweep, deformation)
    for attempt in range(MAX_ADVANCES):
        facet = posed_facet(original, mesh_pose(query, sweep))
        plane, axis, time = _find_axes(facet, hull, query, sweep, scratch.corner_heights)
        if time == NO_HIT:
            return count
        if time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep = deformed_sweep_at(query, deformation, time)
    if _is_ghost_contact(hull, axis, query, sweep, scratch.corner_heights):
        return count

    gap, limit, points = axis.separation, contact_reach(query, sweep), part(scratch.polygon, 0, 0)
    if axis.kind == FACE_A or axis_is_active(mesh, index, facet, axis, query, sweep):
        if axis.kind == EDGES:
            points = _edge_point(facet, hull, axis, scratch.polygon)
        else:
            points = _face_points(facet, hull, axis, query.slop, limit, scratch)
    # A dynamic mesh's slanted triangle over a floor would make a ramp of it.
    if len(points) == 0 and (axis.kind == EDGES or (axis.kind == FACE_B and not mesh_is_b(query))):
        axis = plane
        points = _face_points(facet, hull, plane, query.slop, limit, scratch)
        if is_beside(points, gap, query):
            return count
    if is_far_side(query, last, axis.normal, gap):
        return count
    return add_points(mesh, index, points, axis.normal, query, sweep, scratch.candidates, count)
