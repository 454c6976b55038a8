"""Asking where any two colliders touch. The work is in kernels of its own, called by address."""

from __future__ import annotations

from math import inf

from ..runtime.access import part
from ..runtime.atomics import call
from ..runtime.jit import inline
from ..runtime.maths import cross, dot, rotate
from ..runtime.records import Span
from ..runtime.vectors import Quat
from ..state import (
    HULL,
    MAX_CANDIDATES,
    MESH,
    NO_AXIS,
    NONE,
    ROUND,
    SPHERE,
    Collider,
    ManifoldCandidate,
    Pair,
    PointCandidate,
    State,
)


@inline
def _finder(state: State, a: Collider, b: Collider) -> int:
    stages = state.stages
    if a.shape_kind != MESH and b.shape_kind != MESH:
        is_plain = not (a.is_curved or b.is_curved) or (a.shape_kind >= HULL and b.shape_kind == SPHERE)
        return stages.collide_convex if is_plain else stages.collide_round
    if a.shape_kind == b.shape_kind:
        return stages.collide_meshes
    return stages.collide_mesh_round if min(a.shape_kind, b.shape_kind) == ROUND else stages.collide_mesh_convex


@inline
def find(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> Span[ManifoldCandidate]:
    """A must go first in the sense of `pairs.goes_first`. The worker's finding has the rest of the answer."""
    call(_finder(state, a, b), state, a, b, pair, worker)
    return part(state.candidates, worker * MAX_CANDIDATES, state.collide_results[worker].count)


@inline
def find_afresh(state: State, a: Collider, b: Collider, worker: int) -> Span[ManifoldCandidate]:
    pair = state.collide_results[worker].spare_pair
    pair.manifold, pair.axis = NONE, NO_AXIS
    return find(state, a, b, pair, worker)


@inline
def closing(a: Collider, b: Collider, frame: Quat, patch: ManifoldCandidate, point: PointCandidate) -> float:
    """By how much a point's gap shrinks over the step."""
    on_a, on_b = rotate(frame, point.position), rotate(frame, point.arm)
    moves = a.travel + cross(a.spin, on_a) - b.travel - cross(b.spin, on_b)
    return dot(rotate(frame, patch.normal), moves) + dot(patch.normal, patch.flow)


@inline
def least_gap(a: Collider, b: Collider, frame: Quat, patch: ManifoldCandidate) -> float:
    """At any time in the step."""
    least = inf
    for i in range(patch.count):
        least = min(least, patch.points[i].separation - max(closing(a, b, frame, patch, patch.points[i]), 0.0))
    return least
