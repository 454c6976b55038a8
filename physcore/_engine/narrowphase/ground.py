"""The ground: all colliders that no blow can move, taken as one surface.

A body that is sunk in it has its shortest way out of each triangle or tile sideways, into the next, and those contacts
would hold it there. So where the ground reaches farther round the body than the body is deep, the way out is upwards.
"""

from __future__ import annotations

from math import inf, pi
from typing import NamedTuple

from ..broadphase.search import share_layers
from ..bvh.tree import next_overlap, rounded_out, start_traversal
from ..geometry.hull import hull_of
from ..geometry.scratch import scratch_of
from ..geometry.support import support_point
from ..geometry.triangles import Mesh, mesh_of
from ..graph.joints import is_collision_disabled
from ..runtime.decorators import inline, routine
from ..runtime.elementary import cos, sin
from ..runtime.maths import cross, dot, highest, length, lowest, perpendicular, rotate, unit, unrotate
from ..runtime.vectors import ONES, ZERO, Quat, Vec
from ..state import (
    CROSSING_FEATURE,
    DYNAMIC,
    MAX_CANDIDATES,
    MESH,
    NONE,
    PLANE,
    Collider,
    ManifoldCandidate,
    Pair,
    State,
)
from .mesh.sidedness import compare_normal, last_contacts
from .reduction import set_single_point
from .thin_surfaces import OPPOSED_COSINE, find_from_last_side, first_crossing

PROBES = 6  # rays in a ring
SUNK_FEATURE = -2
UPWARD_COSINE = 0.5  # from which a contact helps a sunk body out
LEVEL_COSINE = 1.0 - 1e-4


class Plane(NamedTuple):
    point: Vec
    normal: Vec


@inline
def is_ground(collider: Collider) -> bool:
    return collider.role < DYNAMIC and not collider.is_anchored


@inline
def down_for(state: State, body: Collider) -> Vec:
    """The direction of its acceleration, or zero."""
    return unit(state.bodies[body.body].acceleration)


@routine
def cast_on_ground(state: State, body: Collider, start: Vec, path: Vec, worker: int) -> tuple[bool, Plane]:
    """Whether a segment enters any ground that a body collides with, and where it first does."""
    low, high = rounded_out(lowest(start, start + path), highest(start, start + path))
    first, normal, which, stack = inf, ZERO, NONE, scratch_of(state, worker).outer_stack
    for is_moving in range(2):
        tree = state.moving_tree if is_moving else state.static_tree
        index, top = next_overlap(tree.nodes, low, high, stack, start_traversal(stack, tree.node_count))
        while index != NONE:
            tile = state.colliders[index]
            if is_ground(tile) and share_layers(body, tile):
                origin = unrotate(tile.rotation, start - tile.position)
                end = origin + unrotate(tile.rotation, path)
                fraction, facing, _ = first_crossing(state, tile, origin, end, 0.0, worker)
                if (fraction, index) < (first, which) and not is_collision_disabled(state, body.body, tile.body):
                    first, normal, which = fraction, rotate(tile.rotation, facing), index
            index, top = next_overlap(tree.nodes, low, high, stack, top)
    return first < inf, Plane(start + path * min(first, 1.0), normal)


@inline
def _lowest_vertex(mesh: Mesh, down: Vec) -> int:
    best = 0
    for i in range(len(mesh.vertices)):
        best = i if dot(down, mesh.vertices[i].position - mesh.vertices[best].position) > 0.0 else best
    return best


@routine
def _lowest_point(state: State, body: Collider, down: Vec) -> Vec:
    """From its centre, in world axes."""
    local = unrotate(body.rotation, down)
    if body.shape_kind == MESH:
        mesh = mesh_of(state, body)
        return rotate(body.rotation, mesh.vertices[_lowest_vertex(mesh, local)].position)
    hull = hull_of(state, body.shape)
    return rotate(body.rotation, support_point(hull, local)) + down * hull.shape.skin


@inline
def _climb(mesh: Mesh, up: Vec, level: float) -> tuple[bool, Vec]:
    """Whether the edges that rise most lead from the lowest vertex through a level, and where."""
    vertex = mesh.vertices[_lowest_vertex(mesh, -up)]
    while True:
        best = vertex
        for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
            other = mesh.vertices[mesh.neighbours[i]]
            best = other if dot(up, other.position - best.position) > 0.0 else best
        edge = best.position - vertex.position
        if dot(up, edge) <= 0.0:
            return False, vertex.position + ZERO
        if dot(up, best.position) > level:
            return True, vertex.position + edge * ((level - dot(up, vertex.position)) / dot(up, edge))
        vertex = best


@routine
def goes_through(state: State, body: Collider, center: Vec, ground: Plane, worker: int) -> bool:
    """Whether a body with this centre passes through the ground at a plane, and not round it or through a hole."""
    (point, up), margin = ground, state.tuning.margin * body.size
    depth = dot(up, point - center - _lowest_point(state, body, -up))
    if body.shape_kind == MESH and depth > margin:
        crosses, local = _climb(mesh_of(state, body), unrotate(body.rotation, up), dot(up, point - center))
        if not crosses:
            return False
        point = center + rotate(body.rotation, local)
    reach, across = depth + margin, perpendicular(up)
    for i in range(PROBES + 1):
        angle = 2.0 * pi * i / PROBES
        spoke = (across * cos(angle) + cross(up, across) * sin(angle)) * (reach if i else 0.0)
        if not cast_on_ground(state, body, point + spoke + up * reach, up * (-1.5 * reach), worker)[0]:
            return False
    return True


@inline
def _has_other_ground(state: State, body: Collider, tile: Collider) -> bool:
    edge = state.bodies[body.body].first_edge
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        other = state.colliders[pair.colliders[1 - (edge & 1)]]
        if is_ground(other) and (other.leaf, other.tree) != (tile.leaf, tile.tree):
            return True
        edge = pair.next_edge[edge & 1]
    return False


@inline
def _belongs_above(state: State, body: Collider, top: Vec, pair: Pair, ground: Plane, sign: float) -> bool:
    """Its centre is, or was by the pair's last contacts. A part that sticks out goes with its body's centre of mass."""
    up, margin = ground.normal, state.tuning.margin * body.size
    towards_b = unrotate(state.colliders[pair.colliders[0]].rotation, up * sign)
    agrees, opposes = compare_normal(last_contacts(state, pair), towards_b)
    height = dot(up, body.position - ground.point)
    follows = height > dot(up, body.arm) and height + dot(up, top) > margin
    return height > 0.0 or (not opposes and (agrees or height > -margin or follows))


@inline
def _holds_down(found: ManifoldCandidate, tile: Collider, frame: Quat, ground: Plane, sign: float) -> bool:
    """Whether a contact is inside the ground, and does not push upwards. `sign` is 1 if the tile is A."""
    height = -inf
    for k in range(found.count):
        point = tile.position + rotate(frame, found.points[k].position if sign > 0.0 else found.points[k].arm)
        height = max(height, dot(ground.normal, point - ground.point))
    is_upward = sign * dot(ground.normal, rotate(frame, found.normal)) > UPWARD_COSINE
    return (height <= 0.0 and not is_upward) or found.points[0].feature == CROSSING_FEATURE


@inline
def _ground_through(state: State, body: Collider, pair: Pair, sign: float, worker: int) -> tuple[bool, Plane]:
    """Whether ground that a body could lie on passes between its top and its bottom, and where."""
    down = down_for(state, body)
    top, bottom = _lowest_point(state, body, -down), _lowest_point(state, body, down)
    start = top - down * (state.tuning.margin * body.size)
    end = bottom + down * (state.tuning.slop * body.size)
    is_hit, ground = cast_on_ground(state, body, body.position + start, end - start, worker)
    is_floor = is_hit and -dot(down, ground.normal) > UPWARD_COSINE
    return is_floor and _belongs_above(state, body, top, pair, ground, sign), ground


@inline
def _hold_up_tip(a: Collider, b: Collider, tip: Vec, ground: Plane, frame: Quat, found: ManifoldCandidate) -> None:
    up, depth = ground.normal, dot(ground.normal, ground.point - tip)
    on_a, on_b, normal = (tip + up * depth, tip, up) if b.role == DYNAMIC else (tip, tip + up * depth, -up)
    set_single_point(found, unrotate(frame, normal), unrotate(frame, on_a - a.position), -depth, SUNK_FEATURE)
    found.points[0].arm, found.deformation, found.is_on_rim = unrotate(frame, on_b - b.position), ZERO, False


@routine
def _replace_by_ground(state: State, a: Collider, b: Collider, pair: Pair, count: int, worker: int) -> int:
    """Returns the new number of candidates."""
    tile, body, sign = (a, b, 1.0) if b.role == DYNAMIC else (b, a, -1.0)
    is_through, ground = _ground_through(state, body, pair, sign, worker)
    if not is_through:
        return count
    result, candidates, up = state.collide_results[worker], scratch_of(state, worker).candidates, ground.normal
    slop, tip = state.tuning.slop * body.size, body.position + _lowest_point(state, body, -up)
    skin, is_sunk = Plane(ground.point + up * slop, up), dot(up, ground.point - tip) > slop
    is_held, is_under = result.is_unexplained, False
    for i in range(count):
        if _holds_down(candidates[i], tile, result.frame, skin, sign):
            is_held = True
            is_under |= sign * dot(up, rotate(result.frame, candidates[i].normal)) < OPPOSED_COSINE
    if tile.shape_kind not in (MESH, PLANE):
        rise = dot(up, tile.position + _lowest_point(state, tile, up) - skin.point)
        if rise > 0.0:  # a wall, whose underside is no way out for a card: collide them higher up
            lift = up * (sign * min(0.5 * rise, body.radius))
            return len(find_from_last_side(state, a, b, pair, lift, worker)) if is_under else count
    if not ((is_under or (is_held and is_sunk)) and goes_through(state, body, body.position, ground, worker)):
        return count
    kept, pair.recycle_limit = 0, 0.0
    for i in range(min(count, MAX_CANDIDATES - 1)):
        if not _holds_down(candidates[i], tile, result.frame, skin, sign):
            candidates[kept] = candidates[i]
            kept += 1
    _hold_up_tip(a, b, tip, ground, result.frame, candidates[kept])
    return kept + 1


@inline
def _may_be_on_rim(state: State, tile: Collider, body: Collider, point: Vec) -> bool:
    """For a convex tile, and a point from its centre. Only a box says otherwise: far from its edges."""
    shape, local = state.shapes[tile.shape], unrotate(tile.rotation, point)
    inner = shape.half - ONES * (2.0 * body.radius + length(body.travel))
    return not shape.is_box or (abs(local.x) > inner.x) + (abs(local.y) > inner.y) + (abs(local.z) > inner.z) > 1


@routine
def meet_ground(state: State, a: Collider, b: Collider, pair: Pair, count: int, worker: int) -> int:
    """For a pair with one dynamic body: mark its candidates that are on a rim, and return their new number.

    If the body is sunk, one contact at its lowest point replaces those that would hold it down.
    """
    (tile, body), result = (a, b) if b.role == DYNAMIC else (b, a), state.collide_results[worker]
    candidates, is_odd = scratch_of(state, worker).candidates, result.is_unexplained
    for i in range(count):
        found = candidates[i]
        if tile.shape_kind != MESH:
            point = found.points[0].position if b.role == DYNAMIC else found.points[0].arm
            found.is_on_rim = _may_be_on_rim(state, tile, body, rotate(result.frame, point))
        if found.is_on_rim:
            level = dot(down_for(state, body), rotate(result.frame, found.normal))
            is_odd |= (-level if b.role == DYNAMIC else level) < LEVEL_COSINE
    is_odd &= is_ground(tile) and body.role == DYNAMIC
    if is_odd and (tile.shape_kind == MESH or _has_other_ground(state, body, tile)):
        return _replace_by_ground(state, a, b, pair, count, worker)
    return count
