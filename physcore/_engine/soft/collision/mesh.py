"""Contacts of a face with a mesh, one triangle at a time. Each pushes only where it is exposed."""

from __future__ import annotations

from math import inf

from ...bvh.tree import next_hit, rounded_out, start_search
from ...geometry.hull import Hull
from ...geometry.scratch import scratch_of
from ...geometry.triangles import (
    LEANING,
    LEVEL,
    Facet,
    Mesh,
    corner,
    edge_is_exposed,
    facet_of,
    flow_at,
    following,
    has_area,
    mesh_of,
    tile_of,
    vertex_is_exposed,
)
from ...runtime.jit import inline, kernel, routine
from ...runtime.maths import dot, highest, length, lowest, unit
from ...runtime.vectors import ONES, Vec
from ...state import NONE, OWNS_CORNER, OWNS_INSIDE, OWNS_SIDE, SoftPair, State
from .candidates import Face, View, face_of, offer, seen, view_of
from .convex import INSIDE, meet, weights_on_side, weights_under
from .distances import distance_to, nearest_between
from .warm_start import begin_face, begin_search, end_face, next_face

SQUARE = 1.0 - 1e-9  # cosine between a normal and a triangle's own
IN_PLANE = 0.02  # sine of the angle within which an edge lies in a contact's plane
Triple = tuple[Vec, Vec, Vec]


@routine
def _is_exposed(mesh: Mesh, index: int, facet: Facet, along: Vec, normal: Vec, edge_lean: float) -> bool:
    """Whether the edge or the corner that reaches farthest `along` a direction has no neighbour above a plane."""
    top, triangle = 0, mesh.triangles[index]
    for i in range(1, 3):
        top = i if dot(along, corner(facet, i) - corner(facet, top)) > 0.0 else top
    for edge in (top, following(following(top))):
        side = corner(facet, following(edge)) - corner(facet, edge)
        if abs(dot(along, side)) < IN_PLANE * length(side):
            return edge_is_exposed(mesh, triangle, edge, normal, edge_lean)
    return vertex_is_exposed(mesh, triangle.corners[top], normal, LEVEL)


@inline
def _flow(state: State, mesh: Mesh, index: int, point: Vec) -> Vec:
    return flow_at(mesh, index, point) / state.timestep


@routine
def _offer_segment(
    state: State,
    partner: SoftPair,
    view: View,
    face: Face,
    feature: int,
    mesh: Mesh,
    index: int,
    tile: Hull,
    a: Vec,
    b: Vec,
    path: Vec,
) -> None:
    facet, flow, near = facet_of(mesh, index), _flow(state, mesh, index, a), distance_to(tile, a)
    if feature >= 3:
        start, end = near, distance_to(tile, b)
        near = nearest_between(tile, a, b, start, end, view.slop)
        if near.distance >= min(start.distance, end.distance) - view.slop and length(path) < partner.skin:
            return
    near, point, gap = meet(tile, view, a, b, path - flow * view.horizon, near, face.normal)
    if gap == inf or (feature >= 3 and not 0.0 < near.share < 1.0):
        return
    normal = near.normal
    if abs(dot(normal, facet.normal)) < SQUARE and not _is_exposed(mesh, index, facet, normal, normal, LEVEL):
        # On the flat or in a valley, the particle will slide on to this triangle's plane.
        normal = facet.normal if dot(facet.normal, a - facet.a) >= 0.0 else -facet.normal
        gap = dot(normal, a - facet.a) - view.radius
        aside = unit(near.normal - normal * dot(normal, near.normal))
        if feature >= 3 or gap < -view.slop or _is_exposed(mesh, index, facet, aside, normal, -LEVEL):
            return
    offer(state, partner, view, face, feature, weights_on_side(feature % 3, near.share), point, normal, gap, flow)


@inline
def _offer_inside(
    state: State, partner: SoftPair, view: View, face: Face, mesh: Mesh, index: int, points: Triple, path: Vec
) -> None:
    (a, b, c), facet = points, facet_of(mesh, index)
    for i in range(3):
        point, normal = corner(facet, i), face.normal
        normal, flow = -normal if dot(normal, a - point) < 0.0 else normal, _flow(state, mesh, index, point)
        gap, own_path = dot(normal, a - point) - view.radius, path - flow * view.horizon
        if gap + min(dot(normal, own_path), 0.0) < view.reach:
            weights = weights_under(a, b, c, own_path, normal, gap, point)
            if min(weights.x, weights.y, weights.z) >= 0.0 and vertex_is_exposed(
                mesh, mesh.triangles[index].corners[i], normal, LEANING
            ):
                offer(state, partner, view, face, INSIDE, weights, point, normal, gap, flow)


@inline
def _offer_face(state: State, partner: SoftPair, view: View, face: Face, mesh: Mesh, worker: int) -> None:
    (a, path_a), (b, path_b) = (
        seen(state, partner, view, face.particles[0]),
        seen(state, partner, view, face.particles[1]),
    )
    c, path_c = seen(state, partner, view, face.particles[2])
    points, paths, scratch, reach = (
        (a, b, c),
        (path_a, path_b, path_c),
        scratch_of(state, worker),
        view.reach + view.radius,
    )
    low, high = rounded_out(lowest(a, lowest(b, c)) - ONES * reach, highest(a, highest(b, c)) + ONES * reach)
    top = start_search(scratch.stack, len(mesh.nodes))
    while True:
        index, top = next_hit(mesh.nodes, low, high, scratch.stack, top)
        if index == NONE:
            return
        facet = facet_of(mesh, index)
        heights = Vec(dot(facet.normal, a - facet.a), dot(facet.normal, b - facet.a), dot(facet.normal, c - facet.a))
        if (
            not has_area(mesh, index)
            or max(min(heights.x, heights.y, heights.z), -max(heights.x, heights.y, heights.z)) > reach
        ):
            continue
        tile = tile_of(scratch.tile, facet)
        for i in range(3):
            j = following(i)
            if face.owns & OWNS_CORNER << i:
                _offer_segment(state, partner, view, face, i, mesh, index, tile, points[i], points[i], paths[i])
            if face.owns & OWNS_SIDE << i:
                path = (paths[i] + paths[j]) * 0.5
                _offer_segment(state, partner, view, face, 3 + i, mesh, index, tile, points[i], points[j], path)
        if face.owns & OWNS_INSIDE:
            _offer_inside(state, partner, view, face, mesh, index, points, (path_a + path_b + path_c) / 3.0)


@kernel
def find_on_triangles(state: State, partner: SoftPair, worker: int) -> None:
    view, whole = view_of(state, partner), mesh_of(state, state.colliders[partner.collider])
    phase = state.soft.substep * state.substep / state.timestep
    mesh = Mesh(whole.vertices, whole.triangles, whole.neighbours, whole.nodes, whole.moves, phase, 1.0)
    search, top = begin_search(state, partner, view, worker)
    cursor = 0
    while True:
        number, top = next_face(search, top)
        if not begin_face(state, partner, number):
            return
        face = face_of(state, partner, view, number)
        _offer_face(state, partner, view, face, mesh, worker)
        cursor = end_face(state, partner, face, cursor)
