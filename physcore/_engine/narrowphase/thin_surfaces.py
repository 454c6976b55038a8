"""A body keeps the side of a thin surface that it was last on.

Nothing in the shapes says which side that is, once a card has sagged or swung through a sheet. So it is lifted back
along the last contact's normal, collided as it comes down from there, and the lift is taken off the separations.
"""

from __future__ import annotations

from ..geometry.hull import hull_of
from ..geometry.support import support_point
from ..runtime.jit import inline, routine
from ..runtime.maths import conjugate, dot, rotate, unit, unrotate
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import (
    DISABLED_SEPARATION,
    DYNAMIC,
    MAX_POINTS,
    MESH,
    NONE,
    PLANE,
    SPHERE,
    Collider,
    ManifoldCandidate,
    Pair,
    State,
)
from .dispatch import find_manifolds
from .manifolds import was_just_placed

MAX_DYNAMIC_LIFT = 0.25  # sizes; two dynamic bodies that are deeper in each other may have passed round instead
THIN_SURFACE = 0.25  # of the body's radius: the inner radius up to which it can pass through


@inline
def _first_lift(state: State, a: Collider, b: Collider, pair: Pair) -> Vec:
    """A card that was placed in a surface has no last side, and belongs on the one that holds it against its fall."""
    slop, card = state.tuning.slop * min(a.size, b.size), state.shapes[a.shape if a.role == DYNAMIC else b.shape]
    if (a.role == DYNAMIC) == (b.role == DYNAMIC) or card.inner_radius >= slop or not was_just_placed(state, pair):
        return ZERO
    return unit((b.travel - b.coast) - (a.travel - a.coast)) * -slop


@inline
def _last_plane(
    state: State, a: Collider, b: Collider, pair: Pair, index: int, body_is_b: bool
) -> tuple[Vec, Vec, float]:
    """A manifold's normal towards the body and a point on the surface, in the world, and the body's last height."""
    normal, point = state.manifolds[index].normal + ZERO * 1.0, state.points[MAX_POINTS * index]
    if body_is_b:
        on_a = point.anchor_a - unrotate(a.rotation, a.arm)
        return rotate(a.rotation, normal), a.position + rotate(a.rotation, on_a), dot(normal, pair.origin - on_a)
    frame = b.rotation * conjugate(pair.turn)  # A's, had it not turned against B since
    on_b = point.anchor_b - unrotate(frame, b.arm)
    return -rotate(frame, normal), b.position + rotate(frame, on_b), dot(normal, pair.origin + on_b)


@inline
def lift_to_last_side(state: State, a: Collider, b: Collider, pair: Pair) -> Vec:
    """How far B must move against A, in the world, to be back on its side. Zero unless a centre is crossing."""
    if pair.manifold == NONE:
        return _first_lift(state, a, b, pair)
    body_is_b, lift, index = b.role == DYNAMIC and b.shape_kind != MESH, ZERO, pair.manifold
    body, surface = (b, a) if body_is_b else (a, b)
    is_thick = surface.shape_kind != MESH and state.shapes[surface.shape].inner_radius > THIN_SURFACE * body.radius
    if is_thick or body.role != DYNAMIC or body.shape_kind == MESH or surface.shape_kind in (PLANE, SPHERE):
        return lift
    hull, size = hull_of(state, body.shape), min(a.size, b.size)
    level = 0.5 * hull.shape.inner_radius
    while index != NONE:
        if (
            state.manifold_nodes[index].points
            and state.points[MAX_POINTS * index].separation < 0.5 * DISABLED_SEPARATION
        ):
            up, point, last_height = _last_plane(state, a, b, pair, index, body_is_b)
            height = dot(up, body.position + lift - point)
            if height < level <= last_height:
                down = unrotate(body.rotation, -up)
                depth = dot(down, support_point(hull, down)) + hull.shape.skin - height
                if depth < (MAX_DYNAMIC_LIFT * size if surface.role == DYNAMIC else 2.0 * body.radius):
                    lift += up * (depth + 0.5 * state.tuning.slop * size)
        index = state.manifold_nodes[index].next
    return lift if body_is_b else -lift


@routine
def find_from_last_side(
    state: State, a: Collider, b: Collider, pair: Pair, lift: Vec, worker: int
) -> Span[ManifoldCandidate]:
    """The pair's cached pose is then the lifted one, which is how the side outlasts the step."""
    result = state.collide_results[worker]
    spares = result.spare_colliders
    spares[0] = b
    spares[0].position += lift
    spares[0].travel -= lift
    candidates = find_manifolds(state, a, spares[0], pair, worker)
    for i in range(len(candidates)):
        for k in range(candidates[i].count):
            candidates[i].points[k].separation -= dot(candidates[i].normal, unrotate(result.frame, lift))
    pair.recycle_limit = 0.0
    return candidates
