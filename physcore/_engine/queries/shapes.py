"""Shape casts, closest points and overlaps: each convex piece of the query shape against each within reach."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..bvh.nearest import ROUND_DOWN, QueryBox, next_nearest, query_box, start_nearest
from ..geometry.gjk import Separation
from ..geometry.hull import Hull, hull_of
from ..geometry.triangles import Facet, triangle_hull_of
from ..runtime.decorators import inline, kernel, routine
from ..runtime.maths import Pose, absolute, box_reach, highest, length, transform, transposed
from ..runtime.records import WIDTH
from ..runtime.vectors import AXIS, ONES, ZERO, Mat, Vec
from ..state import MESH, NONE, SPHERE, Soft, State, TriangleHull
from ..state.queries import CAST, OVERLAP, QueryHit, QueryInput, QueryState
from .colliders import mesh_nodes, pose_of, present_pose, relative_pose, triangle_of
from .distance import shape_cast, shape_distance
from .filters import new_hit, part_of, passes_filter, take_if_nearer
from .soft_faces import face_corners, is_whole, soft_nodes, soft_passes_filter


class QueryPiece(NamedTuple):
    """One convex piece of the query shape."""

    hull: Hull
    pose: Pose
    direction: Vec
    part: int
    triangle: int


@routine
def _triangle_piece(a: Vec, b: Vec, c: Vec, skin: float, record: TriangleHull) -> tuple[Hull, Vec]:
    """As a hull about its centre, and that centre."""
    center = (a + b + c) / 3.0
    a, b, c = a - center, b - center, c - center
    half = highest(absolute(a), highest(absolute(b), absolute(c)))
    record.shape.half, record.shape.radius, record.shape.skin = half + ONES * skin, length(half) + skin, skin
    return triangle_hull_of(record, Facet(a, b, c, ZERO)), center


@routine
def _piece_of(state: State, shape: int, triangle: int, record: TriangleHull) -> tuple[Hull, Vec]:
    """A convex shape or else one triangle, and its centre in the shape's frame."""
    if triangle == NONE:
        return hull_of(state, shape), ZERO
    a, b, c = triangle_of(state, state.shapes[shape], triangle)
    return _triangle_piece(a, b, c, 0.0, record)


@inline
def _face_piece(state: State, soft: Soft, face: int, record: TriangleHull) -> tuple[Hull, Vec]:
    a, b, c = face_corners(state, soft, face)
    return _triangle_piece(a, b, c, soft.radius, record)


@inline
def _box_of(queries: QueryState, hull: Hull, pose: Pose, direction: Vec) -> QueryBox:
    half = ONES * hull.shape.radius if hull.shape.kind == SPHERE else box_reach(pose.axes, hull.shape.half)
    return query_box(transform(pose, hull.shape.middle), half, direction, queries.mode == CAST)


@inline
def _overlap_hit(queries: QueryState, query: int, body: int) -> QueryHit:
    """The one row for a body that this query overlaps."""
    row = queries.hit_rows[body]
    if row < queries.hit_count and queries.hits[row].query == query and queries.hits[row].body == body:
        return queries.hits[row]
    queries.hit_rows[body] = queries.hit_count
    return new_hit(queries, query, 0.0)


@inline
def _measure(queries: QueryState, hull: Hull, piece: Hull, pose: Pose, direction: Vec, reach: float) -> Separation:
    """The cast or the distance that the mode asks for, with the point on `hull`."""
    if queries.mode == CAST:
        return shape_cast(hull, piece, pose, direction, max(reach, 0.0), queries.workspace)
    if ROUND_DOWN * length(pose.origin) > hull.shape.radius + piece.shape.radius + max(reach, 0.0):
        return Separation(inf, ZERO, ZERO)
    gap = shape_distance(hull, piece, pose, queries.workspace)
    return Separation(gap.distance, gap.normal, gap.point - gap.normal * gap.distance)


@routine
def _try_collider(state: State, queries: QueryState, piece: QueryPiece, index: int, best: QueryHit) -> None:
    collider = state.colliders[index]
    frame = present_pose(state, collider)
    pose, direction = relative_pose(frame, piece.pose), transposed(frame.axes) * piece.direction
    box, triangle, top = _box_of(queries, piece.hull, pose, direction), NONE, start_nearest(queries.mesh_stack)
    while top:
        if collider.shape_kind == MESH:
            nodes = mesh_nodes(queries, collider.shape)
            triangle, top = next_nearest(nodes, box, best.distance, queries.mesh_stack, top)
            if triangle == NONE:
                return
        else:
            top = 0
        hull, center = _piece_of(state, collider.shape, triangle, queries.triangle_hull)
        gap = _measure(queries, hull, piece.hull, Pose(pose.axes, pose.origin - center), direction, best.distance)
        if gap.distance <= best.distance and gap.distance < inf:
            hit = _overlap_hit(queries, best.query, collider.body) if queries.mode == OVERLAP else best
            if take_if_nearer(hit, collider.body, part_of(state, index), triangle, gap.distance):
                hit.point, hit.normal = transform(frame, gap.point + center), frame.axes * gap.normal
                hit.own_part, hit.own_triangle = piece.part, piece.triangle


@routine
def _try_soft_body(state: State, queries: QueryState, piece: QueryPiece, index: int, best: QueryHit) -> None:
    body, nodes = state.body_count + index, soft_nodes(state, queries, index)
    box, top = _box_of(queries, piece.hull, piece.pose, piece.direction), start_nearest(queries.mesh_stack)
    while top:
        face, top = next_nearest(nodes, box, best.distance, queries.mesh_stack, top)
        if face == NONE:
            return
        hull, center = _face_piece(state, state.soft.bodies[index], face, queries.triangle_hull)
        pose = Pose(piece.pose.axes, piece.pose.origin - center)
        gap = _measure(queries, hull, piece.hull, pose, piece.direction, best.distance)
        if gap.distance <= best.distance and gap.distance < inf:
            hit = _overlap_hit(queries, best.query, body) if queries.mode == OVERLAP else best
            if take_if_nearer(hit, body, 0, face, gap.distance):
                hit.point, hit.normal = gap.point + center, gap.normal
                hit.own_part, hit.own_triangle = piece.part, piece.triangle


@routine
def _query_piece(state: State, queries: QueryState, request: QueryInput, piece: QueryPiece, best: QueryHit) -> None:
    if request.target >= state.body_count:
        _try_soft_body(state, queries, piece, request.target - state.body_count, best)
        return
    if request.target != NONE:
        body = state.bodies[request.target]
        for index in range(body.first_collider, body.first_collider + body.collider_count):
            _try_collider(state, queries, piece, index, best)
        return
    box, top = _box_of(queries, piece.hull, piece.pose, piece.direction), start_nearest(queries.stack)
    while top:
        index, top = next_nearest(queries.tree.nodes, box, best.distance, queries.stack, top)
        if index != NONE and passes_filter(state, queries, state.colliders[index]):
            _try_collider(state, queries, piece, index, best)
    for index in range(state.soft.body_count):
        if soft_passes_filter(state, queries, index):
            _try_soft_body(state, queries, piece, index, best)


@inline
def _query_faces(state: State, queries: QueryState, request: QueryInput, best: QueryHit) -> None:
    """With a soft body, where it is, as the query shape."""
    soft = state.soft.bodies[request.soft]
    for face in range(WIDTH * soft.faces.count):
        if is_whole(state, soft, face):
            hull, center = _face_piece(state, soft, face, queries.own_triangle_hull)
            pose = Pose(Mat(Vec(1.0, 0.0, 0.0), Vec(0.0, 1.0, 0.0), AXIS), center)
            _query_piece(state, queries, request, QueryPiece(hull, pose, request.direction, 0, face), best)


@kernel
def query_shapes(state: State, queries: QueryState, source: State, count: int) -> int:
    """`source` holds the query shapes. Returns how many inputs were answered before the table of hits was full.

    An overlap's own row stays a miss, and is followed by one for each body.
    """
    for query in range(count):
        if queries.mode == OVERLAP and queries.hit_count + state.body_count + state.soft.body_count >= len(
            queries.hits
        ):
            return query
        request = queries.inputs[query]
        best = new_hit(queries, query, request.reach)
        if request.soft != NONE:
            _query_faces(state, queries, request, best)
        for part in range(request.collider_count):
            collider = source.colliders[request.first_collider + part]
            pose, is_mesh = pose_of(collider, request.position, request.rotation), collider.shape_kind == MESH
            for i in range(source.shapes[collider.shape].face_count if is_mesh else 1):
                triangle = i if is_mesh else NONE
                hull, center = _piece_of(source, collider.shape, triangle, queries.own_triangle_hull)
                piece = QueryPiece(hull, Pose(pose.axes, transform(pose, center)), request.direction, part, triangle)
                _query_piece(state, queries, request, piece, best)
    return count
