"""Contacts of a face with a mesh, one triangle at a time. Only active edges and vertices may tilt a normal."""

from __future__ import annotations

from math import inf

from ...bvh.tree import next_overlap, rounded_out, start_traversal
from ...geometry.hull import Hull
from ...geometry.scratch import scratch_of
from ...geometry.triangles import (
    ACTIVE_SINE,
    ROCKING_SINE,
    Facet,
    Mesh,
    closest_on_facet,
    corner,
    deformation_at,
    edge_normal,
    facet_of,
    has_area,
    is_active_edge,
    is_active_vertex,
    mesh_of,
    next_corner,
    triangle_hull_of,
    wing_of,
)
from ...runtime.decorators import inline, kernel, routine
from ...runtime.intrinsics import part
from ...runtime.maths import dot, highest, length, lowest
from ...runtime.records import Span
from ...runtime.vectors import ONES, Vec
from ...state import NONE, OWNS_CORNER, OWNS_INSIDE, OWNS_SIDE, STACKS, TREE_STACK, SoftPair, State
from .candidates import ColliderFrame, Face, add_contact, collider_frame, face_of, to_collider_frame
from .convex import FIRST_SIDE, INSIDE, predict_contact, weights_on_side, weights_under
from .distances import Closest, advance_to_impact, closest_on_segment, crossing_fraction, distance_to
from .warm_start import begin_face, begin_search, end_face, least_dip, next_face, old_contacts_of

FACE_COSINE = 1.0 - 1e-9  # between a normal and a triangle's own, for the two to count as the same
IN_PLANE_SINE = 0.02  # of the angle within which an edge lies in a contact's plane
INACTIVE_RADIUS = 0.6  # of half the thickness
Triple = tuple[Vec, Vec, Vec]


@routine
def _is_active(mesh: Mesh, index: int, facet: Facet, normal: Vec) -> bool:
    """Whether the edge or the vertex that reaches farthest along a normal has no neighbour above it."""
    top, triangle = 0, mesh.triangles[index]
    for i in range(1, 3):
        top = i if dot(normal, corner(facet, i) - corner(facet, top)) > 0.0 else top
    for edge in (top, next_corner(next_corner(top))):
        side = corner(facet, next_corner(edge)) - corner(facet, edge)
        if abs(dot(normal, side)) < IN_PLANE_SINE * length(side):
            return is_active_edge(mesh, triangle, edge, normal, ACTIVE_SINE)
    return is_active_vertex(mesh, triangle.corners[top], normal, ACTIVE_SINE)


@inline
def _lies_before(mesh: Mesh, index: int, facet: Facet, point: Vec, plane: Vec) -> bool:
    """Whether a point is over a triangle, or over a neighbour that is flat with it or makes a valley.

    Beyond a ridge it is under the triangle's plane, and would take that for a valley's ceiling.
    """
    distance, away, edge, fraction = closest_on_facet(facet, point)
    if edge == NONE or not 0.0 < fraction < 1.0 or mesh.triangles[index].wings[edge] == NONE:
        return edge == NONE
    wing, outward = wing_of(mesh, mesh.triangles[index], edge), edge_normal(facet, edge)
    rise = dot(wing, plane)
    is_above = dot(away, plane) * dot(wing, outward) > rise * dot(away, outward)
    return rise > -ACTIVE_SINE * length(wing) and is_above and distance * dot(away, wing) < dot(wing, wing)


@routine
def _is_visible(mesh: Mesh, stack: Span[int], start: Vec, end: Vec) -> bool:
    """A path that dips into a ridge would come out through a farther triangle, and be caught there from behind."""
    (low, high), top = rounded_out(lowest(start, end), highest(start, end)), start_traversal(stack, len(mesh.nodes))
    while True:
        index, top = next_overlap(mesh.nodes, low, high, stack, top)
        if index == NONE:
            return True
        facet = facet_of(mesh, index)
        if crossing_fraction(start, end, facet.a, facet.b, facet.c, 0.0) < inf:
            return False


@inline
def _surface_velocity(state: State, mesh: Mesh, index: int, point: Vec) -> Vec:
    return deformation_at(mesh, index, point) / state.timestep


@inline
def _predict_crossing(
    hull: Hull, frame: ColliderFrame, a: Vec, b: Vec, path: Vec, near: Closest
) -> tuple[Closest, Vec, float]:
    """As `predict_contact`, for an edge or a vertex that is not active. It is met only well within the thickness.

    So what slides over it feels no bump, yet nothing slips between two triangles that each leave it to the other.
    """
    radius, time = INACTIVE_RADIUS * frame.radius, 0.0
    if near.distance - radius < -dot(near.normal, path):
        near, time = advance_to_impact(hull, a, b, path, near, radius, frame.slop)
    closing, point = -dot(near.normal, path), a + (b - a) * near.fraction + path * time - near.normal * near.distance
    gap = near.distance - radius + closing * time
    return near, point, gap if gap - max(closing, 0.0) < frame.slop else inf


@routine
def _collide_segment(
    state: State,
    pair: SoftPair,
    frame: ColliderFrame,
    face: Face,
    feature: int,
    mesh: Mesh,
    index: int,
    hull: Hull,
    a: Vec,
    b: Vec,
    path: Vec,
    dip: float,
    stack: Span[int],
) -> None:
    """A side of the soft face against one triangle, or a corner as a segment of no length."""
    facet, surface_velocity = facet_of(mesh, index), _surface_velocity(state, mesh, index, a)
    near = distance_to(hull, a)
    if feature >= FIRST_SIDE:
        start, end = near, distance_to(hull, b)
        near = closest_on_segment(hull, a, b, start, end, frame.slop)
        if near.distance >= min(start.distance, end.distance) - dip and length(path) < pair.margin:
            return
    path, closest = path - surface_velocity * frame.horizon, near
    near, point, gap = predict_contact(hull, frame, a, b, path, closest, face.normal)
    if gap == inf or (feature >= FIRST_SIDE and not 0.0 < near.fraction < 1.0):
        return
    normal, seen = near.normal, point
    if abs(dot(normal, facet.normal)) < FACE_COSINE and not _is_active(mesh, index, facet, normal):
        plane = facet.normal if dot(facet.normal, a - facet.a) >= 0.0 else -facet.normal
        if feature < FIRST_SIDE and _lies_before(mesh, index, facet, a, plane):
            # On the flat or in a valley, the particle will slide on to this plane.
            height, seen = dot(plane, a - facet.a), a - closest.normal * closest.distance
            normal, gap, point = plane, height - frame.radius, a - plane * height
        else:
            near, point, gap = _predict_crossing(hull, frame, a, b, path, closest)
            normal, seen = near.normal, point
    own, is_direct = a + (b - a) * near.fraction, dot(normal, closest.normal) > FACE_COSINE
    if gap < inf and (is_direct or _is_visible(mesh, stack, own, seen + normal * (0.5 * frame.radius))):
        weights = weights_on_side(feature % 3, near.fraction)
        add_contact(state, pair, frame, face, feature, weights, point, normal, gap, surface_velocity)


@inline
def _collide_inside(
    state: State, pair: SoftPair, frame: ColliderFrame, face: Face, mesh: Mesh, index: int, points: Triple, path: Vec
) -> None:
    """A triangle's active vertices against the inside of the soft face."""
    (a, b, c), facet = points, facet_of(mesh, index)
    for i in range(3):
        point, normal = corner(facet, i), face.normal
        normal = -normal if dot(normal, a - point) < 0.0 else normal
        surface_velocity = _surface_velocity(state, mesh, index, point)
        gap, own_path = dot(normal, a - point) - frame.radius, path - surface_velocity * frame.horizon
        if gap + min(dot(normal, own_path), 0.0) < frame.speculative_distance:
            weights = weights_under(a, b, c, own_path, normal, gap, point)
            vertex = mesh.triangles[index].corners[i]
            if min(weights.x, weights.y, weights.z) >= 0.0 and is_active_vertex(mesh, vertex, normal, ROCKING_SINE):
                add_contact(state, pair, frame, face, INSIDE, weights, point, normal, gap, surface_velocity)


@inline
def _collide_face(
    state: State, pair: SoftPair, frame: ColliderFrame, face: Face, mesh: Mesh, dip: float, worker: int
) -> None:
    """One soft face against the triangles that the mesh's BVH finds near it."""
    a, path_a = to_collider_frame(state, pair, frame, face.particles[0])
    b, path_b = to_collider_frame(state, pair, frame, face.particles[1])
    c, path_c = to_collider_frame(state, pair, frame, face.particles[2])
    points, paths = (a, b, c), (path_a, path_b, path_c)
    scratch, reach = scratch_of(state, worker), frame.speculative_distance + frame.radius
    low, high = rounded_out(lowest(a, lowest(b, c)) - ONES * reach, highest(a, highest(b, c)) + ONES * reach)
    top, inner = (
        start_traversal(scratch.stack, len(mesh.nodes)),
        part(state.stacks, STACKS * worker * TREE_STACK, TREE_STACK),
    )
    while True:
        index, top = next_overlap(mesh.nodes, low, high, scratch.stack, top)
        if index == NONE:
            return
        facet = facet_of(mesh, index)
        x, y, z = dot(facet.normal, a - facet.a), dot(facet.normal, b - facet.a), dot(facet.normal, c - facet.a)
        if not has_area(mesh, index) or max(min(x, y, z), -max(x, y, z)) > reach:
            continue
        hull = triangle_hull_of(scratch.triangle_hull, facet)
        for i in range(3):
            j = next_corner(i)
            if face.owns & OWNS_CORNER << i:
                _collide_segment(
                    state, pair, frame, face, i, mesh, index, hull, points[i], points[i], paths[i], dip, inner
                )
            if face.owns & OWNS_SIDE << i:
                side, path = FIRST_SIDE + i, (paths[i] + paths[j]) * 0.5
                _collide_segment(
                    state, pair, frame, face, side, mesh, index, hull, points[i], points[j], path, dip, inner
                )
        if face.owns & OWNS_INSIDE:
            _collide_inside(state, pair, frame, face, mesh, index, points, (path_a + path_b + path_c) / 3.0)


@kernel
def collide_soft_mesh(state: State, pair: SoftPair, worker: int) -> None:
    """Find a pair's speculative contacts face by face, with a deforming mesh as it is in this substep."""
    frame, whole = collider_frame(state, pair), mesh_of(state, state.colliders[pair.collider])
    phase = state.soft.substep * state.substep / state.timestep
    mesh = Mesh(whole.vertices, whole.triangles, whole.neighbours, whole.nodes, whole.moves, phase, 1.0)
    search, top = begin_search(state, pair, frame, worker)
    cursor = 0
    while True:
        number, top = next_face(search, top)
        if not begin_face(state, pair, number):
            return
        face = face_of(state, pair, frame, number)
        olds, cursor = old_contacts_of(state, pair, number, cursor)
        _collide_face(state, pair, frame, face, mesh, least_dip(frame, olds), worker)
        end_face(state, pair, face, olds)
