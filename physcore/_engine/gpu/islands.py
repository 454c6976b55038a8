"""Choosing the islands that a GPU solves. No choice looks beyond its island."""

from __future__ import annotations

from ..graph.chunks import leader_of
from ..graph.islands import is_solved
from ..graph.joints import solved_end
from ..runtime.decorators import inline, kernel
from ..state import OVERFLOW, State

MAX_UNCOLORED, BODIES_PER_UNCOLORED = 16, 256  # a GPU takes as long for one such constraint as a CPU for those bodies


@inline
def _keep_on_cpu(state: State, body: int) -> None:
    node = state.body_nodes[leader_of(state, body)]
    if is_solved(node):
        state.island_stats[node.island].is_on_gpu = False


@kernel
def choose_gpu_islands(state: State) -> None:
    """Those that are large enough, and need only the sweeps. Systems, transmissions and soft bodies need float64.

    A body with more constraints than there are colors has the rest solved one by one, which a GPU cannot do quickly.
    """
    for i in range(state.awake_count):
        node, stats = state.body_nodes[state.awake[i]], state.island_stats[state.awake_islands[i]]
        if state.awake_islands[i] == state.awake[i]:  # an island's lowest body comes first
            stats.is_on_gpu = stats.bodies >= state.gpu.min_island
        if node.constraints > OVERFLOW + MAX_UNCOLORED + stats.bodies // BODIES_PER_UNCOLORED:
            stats.is_on_gpu = False
    for i in range(state.system_count):
        _keep_on_cpu(state, state.system_nodes[state.systems[i].first_node].body)
    for i in range(state.awake_transmission_count):
        _keep_on_cpu(state, solved_end(state, state.joints[state.transmissions[state.awake_transmissions[i]].joint]))
    for i in range(state.soft.island_link_count):
        _keep_on_cpu(state, state.soft.island_links[i].body)
    for i in range(state.awake_count):
        node = state.body_nodes[state.awake[i]]
        if is_solved(node) and node.is_on_gpu != state.island_stats[node.island].is_on_gpu:
            node.is_on_gpu, state.layout_stale = not node.is_on_gpu, True
