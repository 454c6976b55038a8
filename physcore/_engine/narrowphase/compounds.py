"""Where several parts of two bodies press the same way, only the four points that span their footprint are solved.

A table on four flat feet has sixteen. Solved one foot after another, they set a stack of tables rocking.
"""

from __future__ import annotations

from math import inf

import numpy as np

from ..graph.pairs import pair_key
from ..runtime.access import part
from ..runtime.jit import inline, kernel
from ..runtime.maths import dot, length_squared, rotate, sqrt, swing
from ..runtime.records import Span
from ..runtime.tables import Tables
from ..runtime.vectors import Vec
from ..state import MAX_POINTS, NONE, ActivePair, ManifoldCandidate, PointCandidate, State
from .contact_loads import breadth_of
from .reduction import add_point, shrink

ALIGNED = 0.9999  # cosine
TAKEN = NONE  # in place of a touch that has joined a footprint


@inline
def _normal(state: State, entry: ActivePair) -> Vec:
    """Away from the body with the lower index."""
    manifold = state.manifolds[entry.manifold]
    return rotate(manifold.frame, manifold.normal) * (1.0 if entry.body_a < entry.body_b else -1.0)


@inline
def _touches(state: State, entry: ActivePair, k: int, point: PointCandidate) -> bool:
    """Fills in the point, from the centre of the body with the lower index."""
    manifold, old = state.manifolds[entry.manifold], state.points[MAX_POINTS * entry.manifold + k]
    point.position = point.arm = rotate(manifold.frame, old.anchor_a if entry.body_a < entry.body_b else old.anchor_b)
    point.separation = old.separation + dot(manifold.normal, manifold.drift + swing(manifold.turn, old.anchor_b))
    point.feature = MAX_POINTS * entry.manifold + k
    return abs(point.separation) < state.tuning.slop * manifold.size


@inline
def _hand_over(state: State, point: PointCandidate, patch: ManifoldCandidate) -> None:
    """Mute a point that is not a corner of the footprint, and give its force to the nearest that is."""
    heir, nearest = 0, inf
    for i in range(patch.count):
        if patch.points[i].feature == point.feature:
            return
        if length_squared(patch.points[i].position - point.position) < nearest:
            heir, nearest = patch.points[i].feature, length_squared(patch.points[i].position - point.position)
    manifold, k = point.feature // MAX_POINTS, point.feature % MAX_POINTS
    state.forces[heir // MAX_POINTS].normal[heir % MAX_POINTS] += state.forces[manifold].normal[k]
    state.forces[manifold].normal[k], state.concave_anchors[manifold].muted[k] = 0.0, 1.0


@inline
def _share(state: State, touches: Span[int]) -> None:
    """Among the touches of two bodies, for those that press as the first does."""
    patch, point, first = state.candidates[0], state.polygons[0], state.active[touches[0]]
    normal, slop = _normal(state, first), state.tuning.slop * state.manifolds[first.manifold].size
    patch.count = feet = 0
    for is_spanned in range(2):
        for i in range(len(touches)):
            entry = state.active[max(touches[i], 0)]
            if touches[i] == TAKEN or dot(normal, _normal(state, entry)) < ALIGNED:
                continue
            for k in range(state.manifold_nodes[entry.manifold].points):
                if not _touches(state, entry, k, point):
                    continue
                if is_spanned:
                    _hand_over(state, point, patch)
                else:
                    add_point(patch, point, normal, slop, slop)
            if not is_spanned:
                feet += 1
                continue
            touches[i], bearing = TAKEN, state.contact_loads[entry.manifold]
            if bearing.breadth > 0.0 and patch.count > 2:
                bearing.breadth = max(bearing.breadth, breadth_of(patch) / sqrt(1.0 * feet))
        if feet < 2:
            return
        shrink(patch, slop)


@kernel
def list_siblings(state: State) -> int:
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
def thin_siblings(state: State, count: int) -> None:
    """They are in order of their bodies."""
    end = 0
    for i in range(count):
        while end < count and state.sibling_keys[end] <= state.sibling_keys[i]:
            end += 1
        if state.siblings[i] != TAKEN and end > i + 1:
            _share(state, part(state.siblings, i, end - i))


def share_footprints(tables: Tables) -> None:
    count = list_siblings(tables.address)
    keys, siblings = tables["sibling_keys"][:count], tables["siblings"][:count]
    order = np.argsort(keys, kind="stable")
    keys[:], siblings[:] = keys[order], siblings[order]
    thin_siblings(tables.address, count)
