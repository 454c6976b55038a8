"""Casts, closest points and overlaps: each convex piece of a shape against each piece of the world within reach."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..bvh.nearest import SHORT, Region, next_leaf, region_of, start_walk
from ..geometry.gjk import Gap
from ..geometry.hull import Hull, hull_of
from ..geometry.triangles import Facet, tile_of
from ..runtime.jit import inline, kernel, routine
from ..runtime.maths import Pose, absolute, box_reach, highest, length, transform, transposed
from ..runtime.vectors import ONES, ZERO, Vec
from ..state import MESH, NONE, SPHERE, State, TriangleHull
from ..state.queries import CAST, OVERLAP, Answer, Question, Search
from .distance import advance, gap_between
from .filters import claim, is_wanted, new_answer
from .pieces import mesh_nodes, pose_of, present_pose, seen_from, triangle_of


class Seeker(NamedTuple):
    """One convex piece of the shape that asks."""

    hull: Hull
    pose: Pose
    direction: Vec
    part: int
    triangle: int


@routine
def _piece_of(state: State, shape: int, triangle: int, tile: TriangleHull) -> tuple[Hull, Vec]:
    """A convex shape or else one triangle, and its centre in the shape's frame."""
    if triangle == NONE:
        return hull_of(state, shape), ZERO
    a, b, c = triangle_of(state, state.shapes[shape], triangle)
    center = (a + b + c) / 3.0
    a, b, c = a - center, b - center, c - center
    tile.shape.half = highest(absolute(a), highest(absolute(b), absolute(c)))
    tile.shape.radius = length(tile.shape.half)
    return tile_of(tile, Facet(a, b, c, ZERO)), center


@inline
def _region(search: Search, hull: Hull, pose: Pose, direction: Vec) -> Region:
    half = ONES * hull.shape.radius if hull.shape.kind == SPHERE else box_reach(pose.axes, hull.shape.half)
    return region_of(transform(pose, hull.shape.middle), half, direction, search.mode == CAST)


@inline
def _overlap_answer(search: Search, query: int, body: int) -> Answer:
    """The one row for a body that this query overlaps."""
    row = search.answer_rows[body]
    if row < search.answer_count and search.answers[row].query == query and search.answers[row].body == body:
        return search.answers[row]
    search.answer_rows[body] = search.answer_count
    return new_answer(search, query, 0.0)


@inline
def _measure(search: Search, hull: Hull, seeker: Hull, pose: Pose, direction: Vec, reach: float) -> Gap:
    """With the point on `hull`."""
    if search.mode == CAST:
        return advance(hull, seeker, pose, direction, max(reach, 0.0), search.workspace)
    if SHORT * length(pose.origin) > hull.shape.radius + seeker.shape.radius + max(reach, 0.0):
        return Gap(inf, ZERO, ZERO)
    gap = gap_between(hull, seeker, pose, search.workspace)
    return Gap(gap.distance, gap.normal, gap.point - gap.normal * gap.distance)


@routine
def _try_collider(state: State, search: Search, seeker: Seeker, index: int, best: Answer) -> None:
    collider = state.colliders[index]
    frame = present_pose(state, collider)
    pose, direction = seen_from(frame, seeker.pose), transposed(frame.axes) * seeker.direction
    region, triangle, top = _region(search, seeker.hull, pose, direction), NONE, start_walk(search.mesh_stack)
    while top:
        if collider.shape_kind == MESH:
            triangle, top = next_leaf(mesh_nodes(search, collider.shape), region, best.distance, search.mesh_stack, top)
            if triangle == NONE:
                return
        else:
            top = 0
        hull, center = _piece_of(state, collider.shape, triangle, search.tile)
        gap = _measure(search, hull, seeker.hull, Pose(pose.axes, pose.origin - center), direction, best.distance)
        if gap.distance <= best.distance and gap.distance < inf:
            answer = _overlap_answer(search, best.query, collider.body) if search.mode == OVERLAP else best
            if claim(state, answer, index, triangle, gap.distance):
                answer.point, answer.normal = transform(frame, gap.point + center), frame.axes * gap.normal
                answer.own_part, answer.own_triangle = seeker.part, seeker.triangle


@inline
def _seek(state: State, search: Search, question: Question, seeker: Seeker, best: Answer) -> None:
    if question.target != NONE:
        body = state.bodies[question.target]
        for index in range(body.first_collider, body.first_collider + body.collider_count):
            _try_collider(state, search, seeker, index, best)
        return
    region, top = _region(search, seeker.hull, seeker.pose, seeker.direction), start_walk(search.stack)
    while top:
        index, top = next_leaf(search.tree.nodes, region, best.distance, search.stack, top)
        if index != NONE and is_wanted(state, search, state.colliders[index]):
            _try_collider(state, search, seeker, index, best)


@kernel
def seek_shapes(state: State, search: Search, source: State, count: int) -> int:
    """`source` holds the shapes that ask. Returns how many questions there was room to answer.

    An overlap's own answer stays a miss, and is followed by one for each body.
    """
    for query in range(count):
        if search.mode == OVERLAP and search.answer_count + state.body_count >= len(search.answers):
            return query
        question = search.questions[query]
        best = new_answer(search, query, question.reach)
        for part in range(question.collider_count):
            collider = source.colliders[question.first_collider + part]
            pose, is_mesh = pose_of(collider, question.position, question.rotation), collider.shape_kind == MESH
            for i in range(source.shapes[collider.shape].face_count if is_mesh else 1):
                triangle = i if is_mesh else NONE
                hull, center = _piece_of(source, collider.shape, triangle, search.own_tile)
                seeker = Seeker(hull, Pose(pose.axes, transform(pose, center)), question.direction, part, triangle)
                _seek(state, search, question, seeker, best)
    return count
