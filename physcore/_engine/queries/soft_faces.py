"""Soft bodies as queries see them: each face that has not torn, grown by half the thickness.

Here a soft body is numbered after the rigid ones, so hits, filters and ties treat both alike.
"""

from __future__ import annotations

from math import inf

from ..bvh.build import build_nodes
from ..bvh.tree import ROUNDING, rounded_out
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import part
from ..runtime.maths import cross, dot, highest, length, length_squared, lowest, sqrt, unit
from ..runtime.records import WIDTH, Span
from ..runtime.vectors import ONES, ZERO, Vec
from ..state import OWNS_INSIDE, BvhNode, Soft, State
from ..state.queries import SOFT_KIND, QueryState

SLIVER_SINE = 1e-8  # of a face's angle, under which its normal is only rounding


@inline
def is_whole(state: State, soft: Soft, face: int) -> bool:
    """Neither a torn face nor a spare lane is."""
    return state.soft.faces[soft.faces.first + face // WIDTH].owns[face % WIDTH] & OWNS_INSIDE != 0


@inline
def face_corners(state: State, soft: Soft, face: int) -> tuple[Vec, Vec, Vec]:
    block, lane, particles = state.soft.faces[soft.faces.first + face // WIDTH], face % WIDTH, state.soft.particles
    return particles[block.a[lane]].position, particles[block.b[lane]].position, particles[block.c[lane]].position


@inline
def soft_nodes(state: State, queries: QueryState, index: int) -> Span[BvhNode]:
    faces = state.soft.bodies[index].faces
    return part(queries.soft_nodes, WIDTH * faces.first, WIDTH * faces.count)


@inline
def soft_passes_filter(state: State, queries: QueryState, index: int) -> bool:
    soft = state.soft.bodies[index]
    is_wanted = soft.enabled and soft.layers & queries.mask != 0 and queries.kinds & SOFT_KIND != 0
    return is_wanted and not queries.excluded[state.body_count + index]


@kernel
def build_query_soft(state: State, queries: QueryState, index: int) -> None:
    """A soft body's BVH, in the world's frame. It is built anew each time, as folding would wear it out."""
    soft, count = state.soft.bodies[index], 0
    for face in range(WIDTH * soft.faces.count):
        if is_whole(state, soft, face):
            a, b, c = face_corners(state, soft, face)
            low, high, leaf = lowest(a, lowest(b, c)), highest(a, highest(b, c)), queries.leaves[count]
            padding = ONES * (soft.radius + ROUNDING * (soft.radius + length(high - low)))
            leaf.low, leaf.high = rounded_out(low - padding, high + padding)
            leaf.item, count = face, count + 1
    build_nodes(soft_nodes(state, queries, index), part(queries.leaves, 0, count))


@inline
def _time_within(start: Vec, velocity: Vec, radius: float) -> float:
    """When a moving point is first within `radius` of the origin. From its nearest point, so no digits are lost."""
    if length_squared(start) <= radius * radius:
        return 0.0
    nearest = -dot(start, velocity) / length_squared(velocity)
    room = radius * radius - length_squared(start + velocity * nearest)
    return max(nearest - sqrt(room / length_squared(velocity)), 0.0) if nearest > 0.0 and room >= 0.0 else inf


@inline
def _ray_edge(a: Vec, b: Vec, radius: float, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    """The cylinder around an edge, and the ball at its start."""
    start, axis = origin - a, unit(b - a)
    spoke, drift = start - axis * dot(axis, start), direction - axis * dot(axis, direction)
    to_side, to_ball = _time_within(spoke, drift, radius), _time_within(start, direction, radius)
    if to_side < to_ball and 0.0 < dot(axis, start + direction * to_side) < length(b - a):
        return to_side, unit(spoke + drift * to_side)
    return to_ball, unit(start + direction * to_ball)


@inline
def ray_thick_triangle(a: Vec, b: Vec, c: Vec, radius: float, origin: Vec, direction: Vec) -> tuple[float, Vec]:
    """The distance and the normal, as in `geometry/raycast.py`. A ray enters by a flat side, or else by the rim."""
    area = cross(b - a, c - a)
    if length(area) > SLIVER_SINE * length(b - a) * length(c - a):
        up = unit(area if dot(area, origin - a) >= 0.0 else -area)
        gap, closing = dot(up, origin - a) - radius, -dot(up, direction)
        if gap > 0.0 and closing <= 0.0:
            return inf, ZERO
        distance = gap / closing if gap > 0.0 else 0.0
        point = origin + direction * distance
        u, v = dot(area, cross(b - a, point - a)), dot(area, cross(c - b, point - b))
        if u >= 0.0 and v >= 0.0 and dot(area, cross(a - c, point - c)) >= 0.0:
            return distance, up
    least, normal = inf, ZERO
    for _ in range(3):
        to_edge, on_edge = _ray_edge(a, b, radius, origin, direction)
        if to_edge < least:
            least, normal = to_edge, on_edge
        a, b, c = b, c, a
    return least, normal
