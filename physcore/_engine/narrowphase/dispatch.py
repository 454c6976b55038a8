"""Colliding any two colliders. Each combination of shapes has a kernel, called by address."""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline
from ..runtime.intrinsics import call, part
from ..runtime.maths import cross, dot, rotate
from ..runtime.records import Span
from ..runtime.vectors import Quat
from ..state import (
    HULL,
    MAX_CANDIDATES,
    MESH,
    NO_AXIS,
    NONE,
    PROBING,
    ROUND,
    SPHERE,
    Collider,
    ManifoldCandidate,
    Pair,
    PointCandidate,
    State,
)


@inline
def _kernel_for(state: State, a: Collider, b: Collider) -> int:
    stages = state.stages
    if a.shape_kind != MESH and b.shape_kind != MESH:
        is_plain = not (a.uses_gjk or b.uses_gjk) or (a.shape_kind >= HULL and b.shape_kind == SPHERE)
        return stages.collide_convex if is_plain else stages.collide_round
    if a.shape_kind == b.shape_kind:
        return stages.collide_meshes
    return stages.collide_mesh_round if min(a.shape_kind, b.shape_kind) == ROUND else stages.collide_mesh_convex


@inline
def find_manifolds(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> Span[ManifoldCandidate]:
    """A must be first by `goes_first`. The worker's `CollideResult` has the rest of the answer."""
    state.collide_results[worker].is_unexplained = False
    call(_kernel_for(state, a, b), state, a, b, pair, worker)
    return part(state.candidates, worker * MAX_CANDIDATES, state.collide_results[worker].count)


@inline
def find_without_pair(
    state: State, a: Collider, b: Collider, worker: int, ignored_gap: float = inf
) -> Span[ManifoldCandidate]:
    """The same for two colliders that have no pair, and so no cached axis or last normal. It stops at a wider gap."""
    pair = state.collide_results[worker].spare_pair
    pair.manifold, pair.axis = NONE, NO_AXIS
    pair.filter, pair.separation = PROBING, ignored_gap
    return find_manifolds(state, a, b, pair, worker)


@inline
def closing(a: Collider, b: Collider, frame: Quat, candidate: ManifoldCandidate, point: PointCandidate) -> float:
    """By how much a point's gap shrinks over the step, in m: n · (motion of A's surface - motion of B's)."""
    on_a, on_b = rotate(frame, point.position), rotate(frame, point.arm)
    moves = a.travel + cross(a.spin, on_a) - b.travel - cross(b.spin, on_b)
    return dot(rotate(frame, candidate.normal), moves) + dot(candidate.normal, candidate.deformation)


@inline
def least_gap(a: Collider, b: Collider, frame: Quat, candidate: ManifoldCandidate) -> float:
    """Of any point at any time in the step, in m."""
    least = inf
    for i in range(candidate.count):
        point = candidate.points[i]
        least = min(least, point.separation - max(closing(a, b, frame, candidate, point), 0.0))
    return least
