"""Contact between a hull and one triangle of a mesh, by SAT in the hull's frame.

In an `Axis` the triangle is A. An axis through an inactive edge or vertex gives way to the triangle's own normal.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...geometry.features import IDENTITY_POSE
from ...geometry.hull import Hull, face_distance, support_distance
from ...geometry.patches import edge_slope, hull_patch, polygon_patch
from ...geometry.sat import Axis, may_separate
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
from ...runtime.decorators import inline, routine
from ...runtime.maths import dot, highest, length, minimum, transform, transposed, unit
from ...runtime.records import Span
from ...runtime.vectors import Vec
from ...state import EDGES, FACE_A, FACE_B, ROUND, ManifoldCandidate
from ..convex.hulls import AXIS_HYSTERESIS
from ..overlay import overlay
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
from .segments import cross_mesh
from .sidedness import LastContacts
from .valleys import Valley, brought_nearer, leads_under, valley_of

ALONG_EDGE_SINE = 0.05  # of the angle within which a face lies on a triangle's edge, not on its end
MAX_DEPTH_RATIO = 4.0  # how much deeper than the true overlap the triangle's normal may find a point


class Axes(NamedTuple):
    """Which axes of a mesh's triangle to try."""

    only_active: bool
    valley: Valley
    mesh: Mesh
    number: int
    query: PairQuery
    sweep: Sweep


@routine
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
def _may_use(facet: Facet, axis: Axis, axes: Axes) -> bool:
    if axes.valley.sag > 0.0 and leads_under(axes.valley, axis, axes.sweep):
        return False
    return not axes.only_active or axis_is_active(axes.mesh, axes.number, facet, axis, axes.query, axes.sweep)


@inline
def _better_face(facet: Facet, hull: Hull, heights: Span[Vec], best: Axis, floor: float, axes: Axes) -> Axis:
    """The hull's best face, if one beats `floor`. Leaves the corners' heights over each face in `heights`."""
    for i in range(len(hull.faces)):
        face = hull.faces[i]
        above = Vec(face_distance(face, facet.a), face_distance(face, facet.b), face_distance(face, facet.c))
        heights[i] = above
        axis = Axis(FACE_B, i, 0, min(above.x, above.y, above.z), -face.normal)
        if axis.separation > floor and _may_use(facet, axis, axes):
            best, floor = axis, axis.separation
    return best


@inline
def _better_edges(facet: Facet, hull: Hull, scratch: Scratch, best: Axis, floor: float, axes: Axes) -> Axis:
    """The best pair of edges, if one beats `floor`. The corners' heights bound each, and give the Gauss map test."""
    heights, shortlist, count = scratch.corner_heights, scratch.b.indices, 0
    for i in range(len(hull.edges)):
        edge, shortlist[count] = hull.edges[i], i
        above = highest(heights[edge.left], heights[edge.right])
        count += may_separate(edge, minimum(above.x, minimum(above.y, above.z)), floor)
    for k in range(count):
        i = shortlist[k]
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
                axis = Axis(EDGES, side, i, component(blend, side) / length(normal), -unit(normal))
                if _may_use(facet, axis, axes):
                    best, floor = axis, axis.separation
    return best


@conservative_advancement
def _advance(
    shapes: tuple[Mesh, int, Facet, Hull, Valley, Scratch], query: PairQuery, sweep: Sweep, _: Vec
) -> tuple[float, Vec, tuple[Facet, Axis, Axis]]:
    """Finds the posed triangle, its own axis and the best of all. Stops at the first axis that rules out contact."""
    mesh, index, original, hull, valley, scratch = shapes
    facet = posed_facet(original, mesh_pose(query, sweep))
    normal, bias = triangle_normal(facet), AXIS_HYSTERESIS * query.slop
    plane = best = Axis(FACE_A, 0, 0, -support_distance(hull, -normal) - dot(normal, facet.a), normal)
    if may_hit(query, sweep, best.separation, best.normal):
        axes = Axes(False, valley, mesh, index, query, sweep)
        best = _better_face(facet, hull, scratch.corner_heights, best, best.separation + bias, axes)
        if may_hit(query, sweep, best.separation, best.normal):
            best = _better_edges(facet, hull, scratch, best, best.separation + bias, axes)
    return best.separation, from_a_to_b(query, sweep, best.normal), (facet, plane, best)


@routine
def _contact(
    corners: Span[int], facet: Facet, hull: Hull, axis: Axis, query: PairQuery, sweep: Sweep, scratch: Scratch
) -> None:
    """Fill the spare candidate with points on the hull."""
    criteria = convex_criteria(query, sweep, axis.normal)
    for i in range(3):
        scratch.a.points[i].position, scratch.a.points[i].feature = corner(facet, i), corners[i]
    slope = edge_slope(axis.separation, query.margin)
    patch = hull_patch(hull, IDENTITY_POSE, -axis.normal, criteria.reach - axis.separation, slope, scratch.b)
    overlay(
        polygon_patch(3, axis.normal, scratch.a), patch, axis.normal, criteria, scratch.point, scratch.spare_candidate
    )


@inline
def is_beside(found: ManifoldCandidate, gap: float, query: PairQuery) -> bool:
    """Whether points under a triangle belong to a shape that passes beside it, not through it."""
    least = inf
    for i in range(found.count):
        least = min(least, found.points[i].separation)
    return least < MAX_DEPTH_RATIO * min(gap, 0.0) - query.base_margin


@inline
def is_in_sight(mesh: Mesh, point: Vec, sweep: Sweep, scratch: Scratch) -> bool:
    """Whether no triangle of the mesh A lies between B's centre and a point in B's frame."""
    return cross_mesh(mesh, sweep.pose.origin, transform(sweep.pose, point), 0.0, scratch.outer_stack)[0] == inf


@inline
def reaches_under(
    mesh: Mesh, found: ManifoldCandidate, way_out: Vec, query: PairQuery, sweep: Sweep, scratch: Scratch
) -> bool:
    """Whether points under a triangle belong to a shape that got there round a rim, as through a hole.

    Its shortest way out is then on that side, and its deepest point is in sight of its centre.
    """
    if mesh_is_b(query) or found.count == 0 or dot(way_out, found.normal) >= 0.0:
        return False
    deepest = found.points[0]
    for i in range(1, found.count):
        deepest = found.points[i] if found.points[i].separation < deepest.separation else deepest
    return deepest.separation < 0.0 and is_in_sight(mesh, deepest.position, sweep, scratch)


@inline
def collide_triangle_hull(
    mesh: Mesh, index: int, hull: Hull, query: PairQuery, start: Sweep, last: LastContacts, scratch: Scratch, count: int
) -> int:
    """Add the contact points at the TOI, if there are any, and return the new number of candidates."""
    original, found = facet_of(mesh, index), scratch.spare_candidate
    valley = valley_of(mesh, index, original, hull, query, last)
    shapes = mesh, index, original, hull, valley, scratch
    is_hit, sweep, (facet, plane, axis) = _advance(shapes, query, start, deformation_at(mesh, index, start.pose.origin))
    if not is_hit:
        return count
    found.count = 0
    if axis.kind == FACE_A or axis_is_active(mesh, index, facet, axis, query, sweep):
        _contact(mesh.triangles[index].corners, facet, hull, axis, query, sweep, scratch)
    elif axis.separation < -query.slop and not mesh_is_b(query):  # on a sharp edge, the best way out is an active one
        axes = Axes(True, valley, mesh, index, query, sweep)
        floor = max(plane.separation + query.slop, MAX_DEPTH_RATIO * axis.separation - query.base_margin)
        active = _better_face(facet, hull, scratch.corner_heights, plane, floor, axes)
        active = _better_edges(facet, hull, scratch, active, max(floor, active.separation), axes)
        if active.kind != FACE_A:
            _contact(mesh.triangles[index].corners, facet, hull, active, query, sweep, scratch)
    # A dynamic mesh's slanted triangle over a floor would make a ramp of it.
    if found.count == 0 and (axis.kind == EDGES or (axis.kind == FACE_B and not mesh_is_b(query))):
        _contact(mesh.triangles[index].corners, facet, hull, plane, query, sweep, scratch)
        if is_beside(found, axis.separation, query) or reaches_under(mesh, found, axis.normal, query, sweep, scratch):
            found.count = 0
    if found.count == 0 and valley.sag > 0.0:
        _contact(mesh.triangles[index].corners, brought_nearer(facet, query, sweep), hull, plane, query, sweep, scratch)
        found.count *= not is_beside(found, axis.separation, query)
    if found.count == 0 or is_far_side(query, last, found.normal, axis.separation):
        scratch.result.is_unexplained |= plane.separation < -query.base_margin and axis.separation < -query.slop
        return count
    return add_points(mesh, index, found, query, sweep, scratch.candidates, count)
