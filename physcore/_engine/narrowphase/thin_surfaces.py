"""A body keeps the side of a thin surface that it was last on.

Nothing in the shapes says which side that is, once a card has sagged or swung through a sheet. So it is lifted back
along the last contact's normal, collided as it comes down from there, and the lift is taken off the separations.
"""

from __future__ import annotations

from ..geometry.hull import hull_of
from ..geometry.support import support_point
from ..runtime.jit import inline, routine
from ..runtime.maths import dot, rotate, unit, unrotate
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
MAX_LIFT = 4.0  # radii of the body
OPPOSED_COSINE = -0.5
THIN_SURFACE = 0.25  # of the body's radius: the inner radius up to which it can pass through


@inline
def _first_lift(state: State, a: Collider, b: Collider, pair: Pair) -> Vec:
    """A card that was placed in a surface has no last side, and belongs on the one that holds it against its fall."""
    slop, card = state.tuning.slop * min(a.size, b.size), state.shapes[a.shape if a.role == DYNAMIC else b.shape]
    if (a.role == DYNAMIC) == (b.role == DYNAMIC) or card.inner_radius >= slop or not was_just_placed(state, pair):
        return ZERO
    return unit((b.travel - b.coast) - (a.travel - a.coast)) * -slop


@inline
def is_thin_surface(state: State, a: Collider, b: Collider) -> bool:
    """Whether a convex B could come out on A's far side."""
    if b.shape_kind == MESH or a.shape_kind in (PLANE, SPHERE):
        return False
    return a.shape_kind == MESH or state.shapes[a.shape].inner_radius < THIN_SURFACE * b.radius


@inline
def _is_active(state: State, index: int) -> bool:
    separation = state.points[MAX_POINTS * index].separation
    return state.manifold_nodes[index].points > 0 and separation < 0.5 * DISABLED_SEPARATION


@inline
def lift_to_last_side(state: State, a: Collider, b: Collider, pair: Pair) -> Vec:
    """How far B must move to be back on its side of A. Zero unless its centre is crossing a last contact's plane."""
    if pair.manifold == NONE:
        return _first_lift(state, a, b, pair)
    if not is_thin_surface(state, a, b):
        return ZERO
    hull, size, lift, index = hull_of(state, b.shape), min(a.size, b.size), ZERO, pair.manifold
    origin, level = unrotate(a.rotation, b.position - a.position), 0.5 * hull.shape.inner_radius
    while index != NONE:
        normal, point = state.manifolds[index].normal, state.points[MAX_POINTS * index]
        on_a = point.anchor_a - unrotate(a.rotation, a.arm)
        height = dot(normal, origin + lift - on_a)
        if _is_active(state, index) and height < level <= dot(normal, pair.origin - on_a):
            down = -unrotate(b.rotation, rotate(a.rotation, normal))
            depth = dot(down, support_point(hull, down)) + hull.shape.skin - height
            if depth < (MAX_DYNAMIC_LIFT * size if a.role == b.role else MAX_LIFT * b.radius):
                lift += normal * (depth + 0.5 * state.tuning.slop * size)
        index = state.manifold_nodes[index].next
    return rotate(a.rotation, lift)


@routine
def is_from_far_side(state: State, one: int, other: int, normal: Vec) -> bool:
    """For CCD: whether a hit between two colliders opposes the contact that is pushing one back out of the other."""
    edge = state.bodies[state.colliders[one].body].first_edge
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        index = pair.manifold if pair.colliders[edge & 1] == one and pair.colliders[1 - (edge & 1)] == other else NONE
        while index != NONE:
            is_sunk = state.points[MAX_POINTS * index].separation < 0.0
            if is_sunk and dot(state.manifolds[index].normal, normal) < OPPOSED_COSINE:
                return True
            index = state.manifold_nodes[index].next
        edge = pair.next_edge[edge & 1]
    return False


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
