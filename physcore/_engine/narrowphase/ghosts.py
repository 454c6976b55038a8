"""Ghost contacts: those with the rim of a tile that lies flush with the floor that a body is on.

The rim is a real edge of its own collider, so no test of one pair can tell. But the floor can: the ground under the
body, or another of its contacts. If the tile lies wholly behind that plane, the floor keeps the body from it.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..bvh.tree import next_overlap, rounded_out, start_traversal
from ..geometry.hull import hull_of
from ..geometry.scratch import scratch_of
from ..geometry.support import support_point
from ..geometry.triangles import closest_on_facet, facet_of, has_area, mesh_of
from ..graph.adjacency import first_manifold, next_manifold
from ..runtime.decorators import inline, kernel, routine
from ..runtime.maths import cross, dot, length, rotate, unit, unrotate
from ..runtime.vectors import ONES, ZERO, Quat, Vec
from ..state import DYNAMIC, MAX_POINTS, MESH, NONE, PLANE, ActivePair, Collider, ManifoldCandidate, State
from .ground import cast_on_ground, down_for, is_ground
from .manifolds import disable_manifold, is_loaded
from .thin_surfaces import OPPOSED_COSINE

SAME_NORMAL_COSINE = 1.0 - 1e-6
MAX_TILT = 0.25  # sizes a step; a floor does not keep the far end of a body that tumbles from the next tile
NEAR_TRIANGLE = 2.0  # slops from a contact point, within which a triangle is part of the tile
RIDGE_LEAN = 0.5  # of a contact's lean: ground that falls away by so much past the rim makes it a real ridge

Points = tuple[Vec, Vec, Vec, Vec]  # the last is repeated if there are fewer


class Contact(NamedTuple):
    """A manifold between a body and a tile, in world axes."""

    body: Collider
    tile: Collider
    normal: Vec  # towards the body
    on_body: Points
    on_tile: Points


@inline
def _contact(a: Collider, b: Collider, normal: Vec, on_a: Points, on_b: Points, body_is_b: bool) -> Contact:
    return Contact(b, a, normal, on_b, on_a) if body_is_b else Contact(a, b, -normal, on_a, on_b)


@inline
def _stored_point(state: State, collider: Collider, index: int, k: int, on_b: bool) -> Vec:
    point = state.points[MAX_POINTS * index + min(k, state.manifold_nodes[index].points - 1)]
    anchor = point.anchor_b if on_b else point.anchor_a
    return collider.position - collider.arm + rotate(state.manifolds[index].frame, anchor)


@inline
def _stored_points(state: State, collider: Collider, index: int, on_b: bool) -> Points:
    first, second = _stored_point(state, collider, index, 0, on_b), _stored_point(state, collider, index, 1, on_b)
    return first, second, _stored_point(state, collider, index, 2, on_b), _stored_point(state, collider, index, 3, on_b)


@routine
def _stored_contact(state: State, edge: int, index: int) -> Contact:
    """As the body whose edge it is sees it."""
    pair = state.pairs[edge >> 1]
    a, b, manifold = state.colliders[pair.colliders[0]], state.colliders[pair.colliders[1]], state.manifolds[index]
    on_a, on_b = _stored_points(state, a, index, False), _stored_points(state, b, index, True)
    return _contact(a, b, rotate(manifold.frame, manifold.normal) + ZERO, on_a, on_b, edge & 1 == 1)


@inline
def _found_point(collider: Collider, frame: Quat, candidate: ManifoldCandidate, k: int, on_b: bool) -> Vec:
    point = candidate.points[min(k, candidate.count - 1)]
    return collider.position + rotate(frame, point.arm if on_b else point.position)


@inline
def _found_points(collider: Collider, frame: Quat, found: ManifoldCandidate, on_b: bool) -> Points:
    first, second = _found_point(collider, frame, found, 0, on_b), _found_point(collider, frame, found, 1, on_b)
    return first, second, _found_point(collider, frame, found, 2, on_b), _found_point(collider, frame, found, 3, on_b)


@inline
def _tile_top(state: State, contact: Contact, up: Vec, slop: float, worker: int) -> float:
    """The greatest height of the tile along a direction. Of a mesh, only the triangles that are touched count."""
    tile, top = contact.tile, -inf
    local = unrotate(tile.rotation, up)
    if tile.shape_kind != MESH:
        hull = hull_of(state, tile.shape)
        top = inf if tile.shape_kind == PLANE else dot(local, support_point(hull, local)) + hull.shape.skin
        return dot(up, tile.position) + top
    mesh, stack, near = mesh_of(state, tile), scratch_of(state, worker).stack, NEAR_TRIANGLE * slop
    for k in range(MAX_POINTS):
        point = unrotate(tile.rotation, contact.on_tile[k] - tile.position)
        low, high = rounded_out(point - ONES * near, point + ONES * near)
        index, waiting = next_overlap(mesh.nodes, low, high, stack, start_traversal(stack, len(mesh.nodes)))
        while index != NONE:
            facet = facet_of(mesh, index)
            if has_area(mesh, index) and closest_on_facet(facet, point)[0] < near:
                top = max(top, dot(local, facet.a), dot(local, facet.b), dot(local, facet.c))
            index, waiting = next_overlap(mesh.nodes, low, high, stack, waiting)
    return dot(up, tile.position) + top


@inline
def _is_beyond_doubt(contact: Contact, up: Vec) -> bool:
    """It has the floor's own normal, or may be on a concave body that reaches round under a thin floor."""
    cosine = dot(up, contact.normal)
    return cosine > SAME_NORMAL_COSINE or (contact.body.is_concave and cosine < OPPOSED_COSINE)


@routine
def _is_hidden(state: State, contact: Contact, floor: Contact, worker: int) -> bool:
    """Whether a contact's tile is flush with the plane of another, which the body touches first.

    A tile that is lower by a step's fall counts too, since the body is predicted to fall onto its rim.
    """
    up, body = floor.normal, contact.body
    slop, level, sunk = state.tuning.slop * min(body.size, contact.tile.size), inf, inf
    if _is_beyond_doubt(contact, up):
        return False
    for k in range(MAX_POINTS):
        level, sunk = min(level, dot(up, floor.on_tile[k])), min(sunk, dot(up, floor.on_body[k]))
    for k in range(MAX_POINTS):
        if dot(up, contact.on_body[k]) < sunk - slop:
            return False
        if dot(up, contact.on_tile[k]) > level + slop:
            return False
    return -length(body.travel - body.coast) - slop < _tile_top(state, contact, up, slop, worker) - level < slop


@inline
def _tumbles(body: Collider, up: Vec) -> bool:
    return length(cross(body.spin, up)) * body.radius > MAX_TILT * body.size


@inline
def _may_hide(state: State, contact: Contact, edge: int, index: int, max_descent: float) -> bool:
    """A quick test of a manifold as the floor: it is firm, and the contact lies about in its plane.

    A floor that can move or break is firm only once it carries the body. A blow may well go through it.
    """
    body_is_b, manifold = edge & 1 == 1, state.manifolds[index]
    floor = state.colliders[state.pairs[edge >> 1].colliders[1 - (edge & 1)]]
    if (floor.role == DYNAMIC or floor.is_anchored) and not is_loaded(state.forces[index]):
        return False
    up = rotate(manifold.frame, manifold.normal) * (1.0 if body_is_b else -1.0)
    body, height = contact.body, dot(up, contact.on_tile[0] - _stored_point(state, floor, index, 0, not body_is_b))
    if _tumbles(body, up):
        return False
    descent, margin = dot(up, contact.tile.travel - body.travel), state.tuning.margin * body.size
    return descent < max_descent and -margin - abs(descent) - length(body.travel - body.coast) < height < margin


@inline
def _is_real(state: State, floor: Contact, contact: Contact, bears_load: bool, worker: int) -> bool:
    """A floor that is a ghost hides nothing. Neither the contact nor one that carries the body may hide it."""
    edge, index = first_manifold(state, NONE if bears_load else state.bodies[floor.body.body].first_edge)
    while index != NONE:
        if is_loaded(state.forces[index]) and _is_hidden(state, floor, _stored_contact(state, edge, index), worker):
            return False
        edge, index = next_manifold(state, edge, index)
    return not _is_hidden(state, floor, contact, worker)


@routine
def _is_at_seam(state: State, contact: Contact, worker: int) -> bool:
    """Whether the tile is flush with the ground under the body's centre, and that goes on level past the rim."""
    body, slop = contact.body, state.tuning.slop * min(contact.body.size, contact.tile.size)
    down, margin = down_for(state, body), state.tuning.margin * body.size  # a card's centre sags under its floor
    reach = down * (body.radius + length(body.travel) + 2.0 * margin)
    is_hit, (origin, up) = cast_on_ground(state, body, body.position - down * margin, reach, worker)
    if not is_hit or _is_beyond_doubt(contact, up) or _tumbles(body, up):
        return False
    outward = unit(cross(cross(up, contact.normal), up))
    for k in range(MAX_POINTS):
        height = dot(up, contact.on_tile[k] - origin)
        start = contact.on_tile[k] + outward * (NEAR_TRIANGLE * slop) + up * (slop - height)
        if height > slop:
            return False
        goes_on, (_, beyond) = cast_on_ground(state, body, start, up * (-2.0 * slop), worker)
        if not goes_on or dot(beyond, outward) > RIDGE_LEAN * dot(contact.normal, outward):
            return False
    return abs(_tile_top(state, contact, up, slop, worker) - dot(up, origin)) < slop


@routine
def is_ghost_contact(state: State, contact: Contact, max_descent: float, worker: int) -> bool:
    """Whether a floor hides it. Contacts that the body nears by `max_descent` m do not count as floors."""
    body = contact.body
    if body.role == DYNAMIC and is_ground(contact.tile) and _is_at_seam(state, contact, worker):
        return True
    edge, index = first_manifold(state, state.bodies[body.body].first_edge if body.role == DYNAMIC else NONE)
    while index != NONE:
        if _may_hide(state, contact, edge, index, max_descent):
            floor, bears_load = _stored_contact(state, edge, index), is_loaded(state.forces[index])
            if _is_hidden(state, contact, floor, worker) and _is_real(state, floor, contact, bears_load, worker):
                return True
        edge, index = next_manifold(state, edge, index)
    return False


@inline
def is_ghost_hit(state: State, a: Collider, b: Collider, found: ManifoldCandidate, worker: int) -> bool:
    """For CCD, whose bodies no contact holds back: the floor counts only if the body moves along it."""
    frame, slop = state.collide_results[worker].frame, state.tuning.slop * min(a.size, b.size)
    on_a, on_b = _found_points(a, frame, found, False), _found_points(b, frame, found, True)
    contact = _contact(a, b, rotate(frame, found.normal), on_a, on_b, b.role == DYNAMIC)
    return contact.tile.role != DYNAMIC and is_ghost_contact(state, contact, slop, worker)


@inline
def _is_ghost_for(state: State, entry: ActivePair, side: int, index: int, worker: int) -> bool:
    is_dynamic = state.body_nodes[entry.body_b if side else entry.body_a].role == DYNAMIC
    return is_dynamic and is_ghost_contact(state, _stored_contact(state, 2 * entry.pair + side, index), inf, worker)


@kernel
def disable_ghosts(state: State, begin: int, end: int, worker: int) -> None:
    """For a range of the touching pairs. It changes nothing that the test of another pair reads."""
    for i in range(begin, end):
        entry = state.active[state.touches[i]]
        index = entry.manifold if entry.may_be_ghost else NONE
        while index != NONE:
            entry.may_be_ghost = False
            for side in range(0 if is_loaded(state.forces[index]) else 2):
                if _is_ghost_for(state, entry, 1 - side, index, worker):
                    load, state.pairs[entry.pair].recycle_limit = state.contact_loads[index], 0.0
                    load.hit_time, load.approach_a, load.approach_b = inf, 0.0, 0.0
                    disable_manifold(state, index)
                    break
            index = state.manifold_nodes[index].next
