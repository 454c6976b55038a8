"""Wedges: contacts at rest that bear far more than their island weighs, as where a blow has tilted a shard in its hole.

That force comes of the overlap, so stiffer contacts would only raise it. The overlap is removed by position instead.
"""

from __future__ import annotations

from ..constants import bounce_speed
from ..graph.islands import Islands, is_among
from ..runtime.decorators import inline
from ..state import KINEMATIC, IslandStats, State

WEDGE_FORCE = 30.0  # times the weight of its island


@inline
def _is_drive(state: State, index: int) -> bool:
    return state.body_nodes[index].role == KINEMATIC and state.bodies[index].kind == KINEMATIC


@inline
def note_presses(state: State, islands: Islands) -> None:
    """A kinematic body may grip with any force."""
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        if is_among(state.touch_islands[i], islands) and (
            _is_drive(state, entry.body_a) or _is_drive(state, entry.body_b)
        ):
            state.island_stats[state.touch_islands[i]].is_pressed = True


@inline
def frees_wedge(state: State, stats: IslandStats, index: int, size: float) -> bool:
    """Whether a manifold is one. If so, all but the slop of its depth becomes start overlap."""
    result, force = state.contact_results[index], state.forces[index]
    if stats.is_pressed or result.depth <= state.tuning.slop * size:
        return False
    load = force.normal[0] + force.normal[1] + force.normal[2] + force.normal[3]
    is_still = result.speed < bounce_speed(state, size, state.manifolds[index].acceleration_magnitude)
    if is_still and load > WEDGE_FORCE * stats.weight:
        force.start_overlap = max(force.start_overlap, result.depth - state.tuning.slop * size)
        return True
    return False
