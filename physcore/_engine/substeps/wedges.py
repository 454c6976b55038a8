"""Wedges: contacts at rest that bear far more than their island weighs, as where a blow has tilted a shard in its hole.

That force comes of the overlap, so stiffer contacts would only raise it. The overlap is removed by position instead,
unless the island is pressed by what may grip with any force.
"""

from __future__ import annotations

from ..constants import bounce_speed
from ..graph.islands import Islands, is_among
from ..narrowphase.manifolds import normal_force
from ..runtime.decorators import inline
from ..state import NONE, IslandStats, State

WEDGE_FORCE = 30.0  # times the weight of its island


@inline
def may_be_wedge(state: State, stats: IslandStats, index: int) -> bool:
    result, manifold, load = state.contact_results[index], state.manifolds[index], normal_force(state.forces[index])
    is_still = result.speed < bounce_speed(state, manifold.size, manifold.acceleration_magnitude)
    return is_still and result.depth > state.tuning.slop * manifold.size and load > WEDGE_FORCE * stats.weight


@inline
def free_wedges(state: State, islands: Islands) -> None:
    """All but the slop of their depth becomes start overlap."""
    for i in range(state.touch_count):
        stats, index = state.island_stats[state.touch_islands[i]], state.active[state.touches[i]].manifold
        has_wedge = is_among(state.touch_islands[i], islands) and stats.wedge_error_ratio > 0.0 and not stats.is_pressed
        while has_wedge and index != NONE:
            if may_be_wedge(state, stats, index):
                excess = state.contact_results[index].depth - state.tuning.slop * state.manifolds[index].size
                state.forces[index].start_overlap = max(state.forces[index].start_overlap, excess)
            index = state.manifold_nodes[index].next
