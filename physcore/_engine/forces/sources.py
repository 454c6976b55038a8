"""Where a field comes from, as seen from one place, and what stands in between."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..bodies.motion import own_rotation
from ..bvh.build import build_nodes
from ..bvh.nearest import next_nearest, query_box, start_nearest
from ..bvh.tree import ROUNDING, rounded_out
from ..geometry.hull import hull_of
from ..geometry.raycast import ray_convex, ray_triangle
from ..geometry.triangles import Facet, closest_on_facet, facet_of, mesh_of, segment_fraction
from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import part
from ..runtime.maths import dot, highest, length, length_squared, lowest, matrix, rotate, unit, unrotate
from ..runtime.records import Span
from ..runtime.vectors import ONES, ZERO, Vec
from ..state import (
    FROM_PLANE,
    FROM_POINT,
    FROM_POINTS,
    FROM_SURFACE,
    MESH,
    NONE,
    REMOVED,
    TREE_STACK,
    Body,
    Collider,
    Emitter,
    Field,
    StackEntry,
    State,
)


class Source(NamedTuple):
    """In world axes. Along a curve, its nearest point and its direction there stand for the field's origin and z."""

    away: Vec  # from its nearest point
    normal: Vec  # there
    offset: Vec  # from the field's origin
    axis: Vec  # the field's z
    weight: float


@kernel
def build_field_trees(state: State) -> None:
    """For the surfaces that have changed. `state.leaves` must hold the largest."""
    for index in range(state.field_count):
        field = state.force_fields[index]
        if field.source == FROM_SURFACE and field.emitter_count and not field.node_count:
            for i in range(field.emitter_count):
                emitter, leaf = state.emitters[field.first_emitter + i], state.leaves[i]
                low, high = lowest(emitter.a, emitter.b), highest(emitter.a, emitter.b)
                leaf.low, leaf.high = rounded_out(lowest(low, emitter.c), highest(high, emitter.c))
                leaf.item = i
            nodes = part(state.emitter_nodes, field.first_emitter, field.emitter_count)
            field.node_count = build_nodes(nodes, part(state.leaves, 0, field.emitter_count))
    state.any_stale_field = False


@inline
def _stack(state: State, worker: int) -> Span[StackEntry]:
    return part(state.nearest_stacks, worker * TREE_STACK, TREE_STACK)


@inline
def _closest(field: Field, emitter: Emitter, point: Vec) -> Vec:
    if field.is_curve:
        return emitter.a + (emitter.b - emitter.a) * segment_fraction(emitter.a, emitter.b, point)
    distance, direction, _, _ = closest_on_facet(Facet(emitter.a, emitter.b, emitter.c, emitter.normal), point)
    return point - direction * distance


@routine
def _nearest_emitter(state: State, field: Field, point: Vec, worker: int) -> int:
    """To a point in the field's frame. Of two as near, the first."""
    nodes, stack = part(state.emitter_nodes, field.first_emitter, field.node_count), _stack(state, worker)
    box, top, best, reach = query_box(point, ZERO, ZERO, False), start_nearest(stack), 0, inf
    while top:
        item, top = next_nearest(nodes, box, reach, stack, top)
        if item != NONE:
            distance = length(point - _closest(field, state.emitters[field.first_emitter + item], point))
            if distance < reach or (distance == reach and item < best):
                best, reach = item, distance
    return best


@inline
def source_count(field: Field) -> int:
    return (
        field.emitter_count if field.source == FROM_POINTS else field.source != FROM_SURFACE or field.emitter_count > 0
    )


@inline
def source_at(state: State, field: Field, which: int, position: Vec, velocity: Vec, worker: int) -> Source:
    """`which` is under `source_count`."""
    offset, axis = position - field.position, matrix(field.rotation).z
    if field.source < FROM_SURFACE:
        along = axis * dot(axis, offset)
        away = offset if field.source == FROM_POINT else along if field.source == FROM_PLANE else offset - along
        return Source(away, axis, offset, axis, 1.0)
    ahead = unrotate(field.rotation, offset + velocity * field.lead)
    place = which if field.source == FROM_POINTS else _nearest_emitter(state, field, ahead, worker)
    emitter = state.emitters[field.first_emitter + place]
    nearest = emitter.a if field.source == FROM_POINTS else _closest(field, emitter, ahead)
    away, normal = offset - rotate(field.rotation, nearest), rotate(field.rotation, emitter.normal)
    return Source(away, normal, away if field.is_curve else offset, normal if field.is_curve else axis, emitter.weight)


@inline
def _is_hit(state: State, body: Body, collider: Collider, start: Vec, path: Vec, worker: int) -> bool:
    rotation, reach = own_rotation(collider, body.rotation), length(path)
    origin = unrotate(rotation, start - body.center - rotate(body.rotation, collider.offset))
    direction = unrotate(rotation, unit(path))
    if collider.shape_kind != MESH:
        return ray_convex(hull_of(state, collider.shape), origin, direction)[0] < reach
    mesh, stack = mesh_of(state, collider), _stack(state, worker)
    box, top = query_box(origin, ONES * (ROUNDING * collider.radius), direction, True), start_nearest(stack)
    while top:
        triangle, top = next_nearest(mesh.nodes, box, reach, stack, top)
        if triangle != NONE:
            facet = facet_of(mesh, triangle)
            if ray_triangle(facet.a, facet.b, facet.c, origin, direction)[0] < reach:
                return True
    return False


@routine
def exposure(state: State, field: Field, own: int, position: Vec, away: Vec, worker: int) -> float:
    """The share of a field that passes the absorbing bodies on its way to the body `own`."""
    share = 1.0
    for i in range(len(state.absorbers) if length_squared(away) > 0.0 else 0):
        index, is_hit = state.absorbers[i], False
        body = state.bodies[index]
        if index == own or index == field.carrier or body.role == REMOVED:
            continue
        for k in range(body.first_collider, body.first_collider + body.collider_count):
            collider = state.colliders[k]
            is_hit = is_hit or (not collider.is_shapeless and _is_hit(state, body, collider, position, -away, worker))
        share *= 1.0 - body.absorption * is_hit
    return share
