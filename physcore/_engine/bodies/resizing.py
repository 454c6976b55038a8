"""Bodies whose scale is keyed. An affine map keeps a shape's faces and edges, so only their numbers are redone."""

from __future__ import annotations

from ..bvh.build import build_meshes, refit_triangles
from ..runtime.decorators import callback, inline, kernel
from ..runtime.intrinsics import part
from ..runtime.maths import (
    absolute,
    cross,
    highest,
    length,
    length_squared,
    lowest,
    matrix,
    rotate,
    unit,
    unrotate,
)
from ..runtime.tables import Tables
from ..runtime.vectors import ONES, ZERO, Mat, Quat, Sym, Vec
from ..state import (
    DYNAMIC,
    FAR,
    HULL,
    MESH,
    MIN_COMPOUND_SIZE,
    REMOVED,
    ROUND,
    SHARPEST,
    THINNEST,
    Body,
    Resizing,
    Shape,
    State,
)
from .tracks import key_before


@inline
def _scale_at(state: State, resizing: Resizing, time: float) -> Vec:
    keys = part(state.scale_keys, resizing.first_key, resizing.key_count)
    low = key_before(keys, time)
    if low + 1 == len(keys) or time <= keys[low].time:
        return keys[low].scale
    share = (time - keys[low].time) / (keys[low + 1].time - keys[low].time)
    return keys[low].scale + (keys[low + 1].scale - keys[low].scale) * share


@inline
def _inverses(v: Vec) -> Vec:
    return Vec(1.0 / v.x, 1.0 / v.y, 1.0 / v.z)


@inline
def _stretch(turn: Quat, scale: Vec) -> Mat:
    """A scale along the body's axes, as a part that is turned so sees it."""
    axes = matrix(turn)
    return Mat(unrotate(turn, axes.x * scale), unrotate(turn, axes.y * scale), unrotate(turn, axes.z * scale))


@inline
def _stretched_inertia(inertia: Sym, s: Vec) -> Sym:
    """By way of the second moments, which scale as the products of the factors."""
    half_trace = 0.5 * (inertia.xx + inertia.yy + inertia.zz)
    m = Vec(half_trace - inertia.xx, half_trace - inertia.yy, half_trace - inertia.zz) * s * s
    return Sym(m.y + m.z, m.x + m.z, m.x + m.y, inertia.xy * s.x * s.y, inertia.xz * s.x * s.z, inertia.yz * s.y * s.z)


@inline
def _map_vertices(state: State, source: Shape, shape: Shape, stretch: Mat) -> None:
    """And the bounds. A round shape's stretch keeps it round."""
    low, high, farthest = ONES * FAR, ONES * -FAR, 0.0
    for i in range(shape.vertex_count):
        point = stretch * state.vertices[source.first_vertex + i].position
        if shape.kind <= ROUND:
            point = Vec(point.x, 0.0, point.z)
        state.vertices[shape.first_vertex + i].position = point
        low, high, farthest = lowest(low, point), highest(high, point), max(farthest, length(point))
    if shape.kind <= ROUND:
        low, high = Vec(-high.x, -high.x, low.z), Vec(high.x, high.x, high.z)
    shape.skin = source.skin * stretch.x.x
    shape.middle, shape.half = (high + low) * 0.5, (high - low) * 0.5 + ONES * shape.skin
    shape.radius = farthest + shape.skin


@inline
def _map_hull(state: State, source: Shape, shape: Shape, stretch: Mat, shrink: Mat) -> None:
    """Normals take the inverse transpose, which is `shrink`."""
    faces, nearest = part(state.faces, shape.first_face, shape.face_count), FAR
    for i in range(len(faces)):
        old, face = state.faces[source.first_face + i], faces[i]
        normal = shrink * old.normal
        face.normal, face.offset = unit(normal), old.offset / length(normal)
        nearest = min(nearest, face.offset)
        for k in range(face.first_corner, face.first_corner + face.corner_count):
            along = stretch * cross(old.normal, state.corners[source.first_corner + k].side)
            state.corners[shape.first_corner + k].side = unit(cross(along, face.normal))
    for i in range(shape.edge_count):
        edge = state.edges[shape.first_edge + i]
        edge.direction = unit(stretch * state.edges[source.first_edge + i].direction)
        edge.bulge = 2.0 / max(length(faces[edge.left].normal + faces[edge.right].normal), SHARPEST)
    shape.inner_radius = max(nearest, 0.0)


@inline
def _map_shapes(state: State, resizing: Resizing, body: Body) -> None:
    scale = resizing.scale
    for i in range(body.collider_count):
        collider = state.colliders[body.first_collider + i]
        source, shape = state.shapes[state.resized_parts[resizing.first_part + i].shape], state.shapes[collider.shape]
        _map_vertices(state, source, shape, _stretch(collider.turn, scale))
        shape.inner_radius = source.inner_radius * min(scale.x, scale.y, scale.z)
        if shape.kind == HULL:
            _map_hull(state, source, shape, _stretch(collider.turn, scale), _stretch(collider.turn, _inverses(scale)))
        elif shape.kind == MESH:
            refit_triangles(state, shape, part(state.mesh_nodes, shape.first_node, shape.node_count), False)
        collider.radius, collider.size = shape.radius, max(2.0 * shape.inner_radius, THINNEST * shape.radius)


@inline
def _move_center(resizing: Resizing, body: Body, is_in_step: bool) -> None:
    """A dynamic body grows about its centre of mass, and any other about its origin."""
    local_center = resizing.local_center * resizing.scale
    if length_squared(local_center - body.local_center) == 0.0:
        return
    if body.role == DYNAMIC:
        body.local_center, body.position = local_center, body.center - rotate(body.rotation, local_center)
    elif not is_in_step:  # a step has planned the path of its old centre
        body.local_center, body.center = local_center, body.position + rotate(body.rotation, local_center)


@inline
def _place_parts(state: State, resizing: Resizing, body: Body, change: Vec) -> None:
    """`change` is that of the scale within the pass, as a share of it."""
    radius, size, most = 0.0, FAR, max(change.x, change.y, change.z)
    for i in range(body.collider_count):
        collider, center = state.colliders[body.first_collider + i], state.resized_parts[resizing.first_part + i].center
        collider.offset = center * resizing.scale - body.local_center
        lever = collider.offset if body.role == DYNAMIC else center * resizing.scale
        collider.swell = most * (length(lever) + collider.radius)
        radius, size = max(radius, length(collider.offset) + collider.radius), min(size, collider.size)
    body.radius, body.size = radius, max(size, MIN_COMPOUND_SIZE * radius * (body.collider_count > 1))


@kernel
def resize_bodies(state: State, is_in_step: int) -> None:
    """Give each its scale at the present time. In a step, also the rate at which that changes in the pass."""
    for i in range(1, state.resizing_count):
        resizing = state.resizings[i]
        body = state.bodies[resizing.body]
        if body.resizing != i or body.kind == REMOVED:
            continue
        if is_in_step and not (body.deforms and not state.body_nodes[resizing.body].is_parked):
            continue
        scale = _scale_at(state, resizing, state.time)
        if length_squared(scale - resizing.scale) > 0.0:
            resizing.scale, body.unit_inertia = scale, _stretched_inertia(resizing.unit_inertia, scale)
            _map_shapes(state, resizing, body)
        elif not body.deforms:
            continue
        change = _scale_at(state, resizing, state.time + state.timestep) - scale if is_in_step else ZERO
        change *= _inverses(scale)
        resizing.rate = change / state.timestep if is_in_step else ZERO
        _move_center(resizing, body, is_in_step != 0)
        _place_parts(state, resizing, body, absolute(change))


@callback
def fit_sizes(tables: Tables) -> None:
    """Between steps. A mesh's BVH is built before it is first scaled, so that its shape never depends on when."""
    if tables.head["resizing_count"]:
        build_meshes(tables)
        resize_bodies(tables.address, False)
