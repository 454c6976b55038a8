"""A body keeps the side of a thin surface that its centre was last on.

Nothing in the shapes says which side that is, once a card has sagged or swung through a sheet. So it is lifted back
out, collided as it comes down from there, and the lift is taken off the separations.
"""

from __future__ import annotations

from math import inf

from ..geometry.hull import hull_of
from ..geometry.raycast import ray_convex
from ..geometry.scratch import scratch_of
from ..geometry.support import support_point
from ..geometry.triangles import mesh_of
from ..graph.adjacency import first_manifold, next_manifold
from ..runtime.decorators import inline, routine
from ..runtime.intrinsics import part
from ..runtime.maths import conjugate, dot, length, rotate, swing, unit, unrotate
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import (
    DYNAMIC,
    MAX_POINTS,
    MESH,
    NO_CACHED_POSE,
    NONE,
    PLANE,
    SPHERE,
    Collider,
    ManifoldCandidate,
    Pair,
    State,
)
from .dispatch import find_manifolds
from .manifolds import is_loaded, was_just_placed
from .mesh.segments import cross_mesh

THIN = 0.25  # of a body's radius: an inner radius, its own or a surface's, up to which it may pass through
LIFT_CLEARANCE = 0.02  # sizes
MAX_LIFT = 4.0  # radii of the body
MAX_DYNAMIC_LIFT = 0.25  # sizes; two dynamic bodies that are deeper in each other may have passed round instead
OPPOSED_COSINE = -0.5


@inline
def is_thin_surface(state: State, a: Collider, b: Collider) -> bool:
    """Whether B could come out on A's far side."""
    if a.shape_kind in (PLANE, SPHERE):
        return False
    return a.shape_kind == MESH or state.shapes[a.shape].inner_radius < THIN * b.radius


@inline
def _keeps_its_side(state: State, a: Collider, b: Collider) -> bool:
    """A mesh's centre may rightly cross a surface, as a ring's does a peg."""
    return b.shape_kind != MESH and is_thin_surface(state, a, b)


@routine
def first_crossing(
    state: State, surface: Collider, start: Vec, end: Vec, duration: float, worker: int
) -> tuple[float, Vec, Vec]:
    """The fraction of a path at which it enters a collider, or infinity, and the normal and deformation there.

    It is in the collider's frame, and takes this fraction of the collider's sweep, in which a mesh may deform.
    """
    if surface.shape_kind == MESH:
        return cross_mesh(mesh_of(state, surface), start, end, duration, scratch_of(state, worker).stack)
    span = length(end - start)
    distance, normal = ray_convex(hull_of(state, surface.shape), start, unit(end - start)) if span else (inf, ZERO)
    return distance / span if 0.0 < distance <= span else inf, normal, ZERO


@inline
def _first_lift(state: State, a: Collider, b: Collider, pair: Pair) -> Vec:
    """A card that was placed in a surface has no last side, and belongs on the one that holds it against its fall."""
    slop, card = state.tuning.slop * min(a.size, b.size), state.shapes[a.shape if a.role == DYNAMIC else b.shape]
    if (a.role == DYNAMIC) == (b.role == DYNAMIC) or card.inner_radius >= slop or not was_just_placed(state, pair):
        return ZERO
    return unit((b.travel - b.coast) - (a.travel - a.coast)) * -slop


@inline
def _lift_over(state: State, a: Collider, b: Collider, normal: Vec, height: float) -> Vec:
    """That takes all of B clear of a plane of A, which its centre is at this height over. Zero if that is too far."""
    hull, size, down = hull_of(state, b.shape), min(a.size, b.size), -unrotate(b.rotation, rotate(a.rotation, normal))
    depth = dot(down, support_point(hull, down)) + hull.shape.skin - height
    is_near = depth < (MAX_DYNAMIC_LIFT * size if a.role == b.role else MAX_LIFT * b.radius)
    return normal * (depth + LIFT_CLEARANCE * size if is_near else 0.0)


@inline
def lift_to_last_side(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> Vec:
    """How far B must move to be back on its side of A, in the world. Zero unless its centre is crossing.

    It may cross A's surface, or, where it bridges a hole, the plane of a contact that carries it. That plane may be
    B's own face, as when a stick tips over a rim, so it must be crossed whether or not it turns with B.
    """
    if pair.recycle_limit == NO_CACHED_POSE:
        return _first_lift(state, a, b, pair)
    if not _keeps_its_side(state, a, b):
        return ZERO
    origin, size, index = unrotate(a.rotation, b.position - a.position), min(a.size, b.size), pair.manifold
    fraction, normal, _ = first_crossing(state, a, pair.origin, origin, 0.0, worker)
    lift = ZERO
    if fraction < inf and state.shapes[a.shape].first_move == NONE:  # a deforming mesh was elsewhere then
        lift = _lift_over(state, a, b, normal, dot(normal, origin - pair.origin) * (1.0 - fraction))
    turn = conjugate(a.rotation) * b.rotation * conjugate(pair.turn)
    while index != NONE:
        normal = state.manifolds[index].normal + ZERO
        on_a = state.points[MAX_POINTS * index].anchor_a - unrotate(a.rotation, a.arm)
        was_above, offset = dot(normal, pair.origin - on_a) > -LIFT_CLEARANCE * size, origin + lift - on_a
        height = dot(normal, offset) + state.manifolds[index].normal_speed * state.timestep
        is_under = height + max(dot(swing(turn, normal), offset), 0.0) < state.tuning.slop * size
        if is_under and was_above and is_loaded(state.forces[index]):
            lift += _lift_over(state, a, b, normal, height)
        index = state.manifold_nodes[index].next
    return rotate(a.rotation, lift)


@inline
def lift_against(state: State, a: Collider, b: Collider, pair: Pair, found: ManifoldCandidate, worker: int) -> Vec:
    """The lift if a contact would push B's centre through a convex A, as the least overlap of a lopsided B may."""
    depth = 0.0
    for k in range(found.count):
        depth = max(depth, -found.points[k].separation)
    if depth <= state.shapes[b.shape].inner_radius or a.shape_kind == MESH or not _keeps_its_side(state, a, b):
        return ZERO
    push = unrotate(a.rotation, rotate(state.collide_results[worker].frame, found.normal))
    fraction, normal, _ = first_crossing(state, a, pair.origin, pair.origin + push * depth, 0.0, worker)
    if fraction == inf or dot(normal, push) > OPPOSED_COSINE:
        return ZERO
    return rotate(a.rotation, _lift_over(state, a, b, normal, -dot(normal, push) * fraction * depth))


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


@inline
def without_far_side(
    state: State, a: Collider, b: Collider, origin: Vec, candidates: Span[ManifoldCandidate], worker: int
) -> Span[ManifoldCandidate]:
    """Drop the contacts on the side of a mesh that B's centre, at `origin`, cannot see.

    Near a ridge, the centre of a flat body lies under the plane of the next triangle, which would pull it through.
    """
    if a.shape_kind != MESH or b.shape_kind == MESH or state.shapes[b.shape].inner_radius > THIN * b.radius:
        return candidates
    kept = 0
    for i in range(len(candidates)):
        before = candidates[i].points[0].position + candidates[i].normal * (LIFT_CLEARANCE * b.size)
        fraction, normal, _ = first_crossing(state, a, origin, before, 0.0, worker)
        if fraction == inf or dot(normal, candidates[i].normal) > OPPOSED_COSINE:
            if kept < i:
                candidates[kept] = candidates[i]
            kept += 1
    return part(candidates, 0, kept)


@inline
def is_sunk(state: State, pair: Pair, index: int) -> bool:
    """Whether B's centre was at or through a thin A when one of their manifolds was found."""
    a, b = state.colliders[pair.colliders[0]], state.colliders[pair.colliders[1]]
    manifold, point = state.manifolds[index], state.points[MAX_POINTS * index]
    height = point.separation - dot(manifold.normal, point.anchor_b - unrotate(manifold.frame, b.arm))
    return height < LIFT_CLEARANCE * manifold.size and _keeps_its_side(state, a, b)


@inline
def _is_through(state: State, pair: Pair, index: int) -> bool:
    """Whether some of B may be on A's far side: it is sunk, or else deep and concave or lopsided."""
    a, b = state.colliders[pair.colliders[0]], state.colliders[pair.colliders[1]]
    depth = -state.points[MAX_POINTS * index].separation - state.tuning.margin * state.manifolds[index].size
    if b.is_concave and a.role != DYNAMIC and depth > 0.0:
        return True
    is_deep = a.shape_kind != MESH and depth > state.shapes[b.shape].inner_radius
    return is_sunk(state, pair, index) or (is_deep and _keeps_its_side(state, a, b))


@routine
def is_from_far_side(state: State, one: int, other: int, normal: Vec) -> bool:
    """For CCD: whether a hit between two colliders opposes the contact that is pushing one back out of the other."""
    edge, index = first_manifold(state, state.bodies[state.colliders[one].body].first_edge)
    while index != NONE:
        pair = state.pairs[edge >> 1]
        is_theirs = pair.colliders[edge & 1] == one and pair.colliders[1 - (edge & 1)] == other
        is_opposed = is_theirs and dot(state.manifolds[index].normal, normal) < OPPOSED_COSINE
        if is_opposed and _is_through(state, pair, index):
            return True
        edge, index = next_manifold(state, edge, index)
    return False
