"""Manifold reduction across the parts of compounds.

Where several parts of two bodies press the same way, only the four points that span their footprint are solved. A table
on four flat feet has sixteen. Solved one foot after another, they set a stack of tables rocking.
"""

from __future__ import annotations

from math import inf

import numpy as np

from ..graph.pairs import pair_key
from ..runtime.decorators import callback, inline, kernel
from ..runtime.intrinsics import part
from ..runtime.maths import dot, length_squared, rotate, sqrt, swing
from ..runtime.records import Span
from ..runtime.tables import Tables
from ..runtime.vectors import ZERO, Vec
from ..state import MAX_POINTS, NONE, ActivePair, ManifoldCandidate, PointCandidate, State
from .contact_loads import breadth_of
from .reduction import LOADS_GIVEN, Criteria, add_point, reduce_candidate

FOOTPRINT_COSINE = 0.9999  # between the normals of manifolds that share a footprint
MERGED = NONE  # in place of a pair that has joined a footprint


@inline
def _normal(state: State, entry: ActivePair) -> Vec:
    """Away from the body with the lower index."""
    manifold = state.manifolds[entry.manifold]
    return rotate(manifold.frame, manifold.normal) * (1.0 if entry.body_a < entry.body_b else -1.0)


@inline
def _load_point(state: State, entry: ActivePair, k: int, point: PointCandidate) -> bool:
    """Fill in a manifold's point, from the centre of the body with the lower index. Returns whether it touches."""
    manifold, old = state.manifolds[entry.manifold], state.points[MAX_POINTS * entry.manifold + k]
    point.position = point.arm = rotate(manifold.frame, old.anchor_a if entry.body_a < entry.body_b else old.anchor_b)
    point.separation = old.separation + dot(manifold.normal, manifold.drift + swing(manifold.turn, old.anchor_b))
    point.is_tip = False
    point.feature, point.load = MAX_POINTS * entry.manifold + k, state.forces[entry.manifold].normal[k]
    return abs(point.separation) < state.tuning.slop * manifold.size


@inline
def _mute_point(state: State, point: PointCandidate, candidate: ManifoldCandidate) -> None:
    """Mute a point that is not a corner of the footprint, and give its force to the nearest that is."""
    corner, nearest = 0, inf
    for i in range(candidate.count):
        if candidate.points[i].feature == point.feature:
            return
        if length_squared(candidate.points[i].position - point.position) < nearest:
            corner, nearest = candidate.points[i].feature, length_squared(candidate.points[i].position - point.position)
    manifold, k = point.feature // MAX_POINTS, point.feature % MAX_POINTS
    state.forces[corner // MAX_POINTS].normal[corner % MAX_POINTS] += state.forces[manifold].normal[k]
    state.forces[manifold].normal[k], state.concave_anchors[manifold].muted[k] = 0.0, 1.0


@inline
def _reduce_footprint(state: State, pairs: Span[int]) -> None:
    """For two bodies' pairs that press as the first does: one pass gathers their points, the next mutes the rest."""
    candidate, point, first = state.candidates[0], state.collide_results[0].spare_point, state.active[pairs[0]]
    normal, slop = _normal(state, first), state.tuning.slop * state.manifolds[first.manifold].size
    criteria, candidate.count, feet = Criteria(slop, slop, slop, ZERO, ZERO, state, LOADS_GIVEN), 0, 0
    for is_reduced in range(2):
        for i in range(len(pairs)):
            entry = state.active[max(pairs[i], 0)]
            if pairs[i] == MERGED or dot(normal, _normal(state, entry)) < FOOTPRINT_COSINE:
                continue
            for k in range(state.manifold_nodes[entry.manifold].points):
                if not _load_point(state, entry, k, point):
                    continue
                if is_reduced:
                    _mute_point(state, point, candidate)
                else:
                    add_point(candidate, point, normal, criteria)
            if not is_reduced:
                feet += 1
                continue
            pairs[i], load = MERGED, state.contact_loads[entry.manifold]
            if load.breadth > 0.0 and candidate.count > 2:
                load.breadth = max(load.breadth, breadth_of(candidate) / sqrt(1.0 * feet))
        if feet < 2:
            return
        reduce_candidate(candidate, criteria)


@kernel
def list_compound_pairs(state: State) -> int:
    """List the touching pairs of compounds that are not impacts, keyed by their two bodies. Returns how many."""
    count = 0
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        if entry.has_siblings and entry.manifold != NONE:
            for k in range(MAX_POINTS):
                state.concave_anchors[entry.manifold].muted[k] = 0.0
            if state.contact_loads[entry.manifold].hit_time == inf:
                state.sibling_keys[count] = pair_key(entry.body_a, entry.body_b)
                state.siblings[count] = state.touches[i]
                count += 1
    return count


@kernel
def reduce_compound_pairs(state: State, count: int) -> None:
    """Reduce each run of pairs that join the same two bodies. The list must be sorted by key."""
    end = 0
    for i in range(count):
        while end < count and state.sibling_keys[end] <= state.sibling_keys[i]:
            end += 1
        if state.siblings[i] != MERGED and end > i + 1:
            _reduce_footprint(state, part(state.siblings, i, end - i))


@callback
def reduce_compound_contacts(tables: Tables) -> None:
    count = list_compound_pairs(tables.address)
    keys, siblings = tables["sibling_keys"][:count], tables["siblings"][:count]
    order = np.argsort(keys, kind="stable")
    keys[:], siblings[:] = keys[order], siblings[order]
    reduce_compound_pairs(tables.address, count)
