"""The narrow phase's pass over the active pairs: the cheapest answer that will do for each."""

from __future__ import annotations

from ..bvh.tree import overlap
from ..graph.joints import is_collision_disabled
from ..graph.pairs import LOW_HALF
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import fetch_add, part, prefetch, prefetch_bytes
from ..runtime.maths import length, length_squared
from ..runtime.records import Span
from ..runtime.vectors import ZERO
from ..state import (
    COLLIDING,
    ESCAPE_FEATURE,
    LOOKAHEAD,
    MAX_CANDIDATES,
    MAX_POINTS,
    MESH,
    MUTED,
    NO_CACHED_POSE,
    NONE,
    PARTED,
    RESHAPED,
    UNCHANGED,
    UNDECIDED,
    WAITING,
    ActivePair,
    Collider,
    ManifoldCandidate,
    Pair,
    State,
)
from .dispatch import find_manifolds
from .ground import meet_ground
from .manifolds import flag_tangle, recycle, store_manifolds
from .thin_surfaces import find_from_last_side, is_sunk, lift_against, lift_to_last_side, without_far_side
from .toi import PairQuery, pair_query, sweep_at

COLLIDER_BYTES = Collider.fields["layers"].offset  # all that `_try_early_out` reads


@inline
def _try_early_out(state: State, entry: ActivePair, pair: Pair, query: PairQuery) -> bool:
    """Whether the AABBs have parted, the bounding spheres cannot meet, or the manifolds could be recycled."""
    a, b = query.a, query.b
    may_be_under = pair.manifold != NONE and a.role != b.role  # the AABBs part under a sheet too
    if not overlap(a.low, a.high, b.low, b.high) and not (may_be_under and is_sunk(state, pair, pair.manifold)):
        entry.change = PARTED
        return True
    if pair.filter == UNDECIDED:
        pair.filter = MUTED if is_collision_disabled(state, entry.body_a, entry.body_b) else COLLIDING
    if pair.manifold == NONE:
        gap = length(b.position - a.position) - a.radius - b.radius
        if pair.filter == MUTED or gap > query.margin + length(b.travel - a.travel):
            pair.recycle_limit = NO_CACHED_POSE  # B may come back from any side
            return True
    return pair.recycle_limit > 0.0 and a.swell + b.swell == 0.0 and recycle(state, pair, query, sweep_at(query, 0.0))


@inline
def _is_escaping(state: State, pair: Pair) -> bool:
    """Whether its bodies are tangled and on their way out, so that `untangle` keeps its manifolds."""
    if not (state.compound_count or state.dynamic_mesh_count):
        return False
    may_be = pair.recycle_limit <= 0.0 and pair.manifold != NONE and pair.filter == COLLIDING
    return may_be and state.points[MAX_POINTS * pair.manifold].feature == ESCAPE_FEATURE


@inline
def _is_dormant(state: State, body: int) -> bool:
    return state.body_nodes[body].asleep or state.body_nodes[body].role == WAITING


@inline
def _prefetch_manifold(state: State, index: int) -> None:
    """Asked for early if its pair cannot be recycled, and otherwise while the new contact is found."""
    if index != NONE:
        prefetch(state.manifold_nodes, index)
        prefetch(state.forces, index)
        prefetch(state.contact_loads, index)
        prefetch(state.points, MAX_POINTS * index)
        prefetch(state.points, MAX_POINTS * index + 2)


@inline
def _collide_pair(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> Span[ManifoldCandidate]:
    if pair.filter == MUTED:
        return part(state.candidates, 0, 0)
    lift = lift_to_last_side(state, a, b, pair, worker)
    if length_squared(lift) == 0.0:
        candidates = find_manifolds(state, a, b, pair, worker)
        lift = lift_against(state, a, b, pair, candidates[0], worker) if len(candidates) else ZERO
    if length_squared(lift) > 0.0:
        candidates = find_from_last_side(state, a, b, pair, lift, worker)
    if a.role == b.role and a.shape_kind != MESH:
        return candidates
    count = len(without_far_side(state, a, b, pair.origin, candidates, worker))
    if a.role != b.role:
        count = meet_ground(state, a, b, pair, count, worker)
    return part(state.candidates, worker * MAX_CANDIDATES, count)


@kernel
def collide(state: State, begin: int, end: int, worker: int) -> None:
    """Update the manifolds of a range of the active pairs, and mark those that the constraint graph must visit."""
    examined, changes, stamp = 0, 0, state.pass_number & (LOW_HALF >> 1)
    for i in range(begin, end):
        coming = state.active[min(i + LOOKAHEAD, end - 1)]
        prefetch(state.pairs, coming.pair)
        prefetch(state.manifolds, coming.manifold)
        prefetch_bytes(state.colliders, coming.key & LOW_HALF, 0, COLLIDER_BYTES)
        nearer = state.active[min(i + LOOKAHEAD // 2, end - 1)]
        _prefetch_manifold(state, nearer.manifold if state.pairs[nearer.pair].recycle_limit <= 0.0 else NONE)
        entry = state.active[i]
        pair = state.pairs[entry.pair]
        if pair.stamp == stamp:
            continue
        a, b = state.colliders[pair.colliders[0]], state.colliders[pair.colliders[1]]
        if _is_escaping(state, pair):
            flag_tangle(state, entry)
        elif not _try_early_out(state, entry, pair, pair_query(state, a, b, pair)):
            _prefetch_manifold(state, pair.manifold)
            origin, has_pose = pair.origin, pair.recycle_limit != NO_CACHED_POSE
            candidates = _collide_pair(state, a, b, pair, worker)
            has_work = len(candidates) > 0 or pair.manifold != NONE
            if has_work and not store_manifolds(state, entry, a, b, state.collide_results[worker].frame, candidates):
                pair.origin, pair.recycle_limit = origin, 0.0 if has_pose else NO_CACHED_POSE
                continue  # until the pool of manifolds has grown
            if a.swell + b.swell > 0.0:  # these points are for a size that will not last
                pair.recycle_limit = min(pair.recycle_limit, 0.0)
            examined += 1
        pair.stamp = stamp
        may_wake = pair.manifold != NONE and (_is_dormant(state, entry.body_a) or _is_dormant(state, entry.body_b))
        if may_wake and entry.change == UNCHANGED:
            entry.change = RESHAPED
        changes += entry.change != UNCHANGED
    fetch_add(state.examined_count, examined)
    fetch_add(state.change_count, changes)
