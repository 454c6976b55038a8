"""Islands: the connected components of awake dynamic bodies, under contacts and joints."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.records import Span
from ..state import DYNAMIC, LOOKAHEAD, NONE, BodyNode, State
from .chunks import has_glue, leader_of

Islands = tuple[int, int]  # a range of them: the lowest and the highest


@inline
def is_among(island: int, islands: Islands) -> bool:
    return islands[0] <= island <= islands[1]


@inline
def _root(nodes: Span[BodyNode], index: int) -> int:
    """Union-find's find, with path halving."""
    while nodes[index].island != index:
        nodes[index].island = nodes[nodes[index].island].island
        index = nodes[index].island
    return index


@inline
def is_solved(node: BodyNode) -> bool:
    return node.role == DYNAMIC and not node.asleep


@inline
def is_pair_solved(a: BodyNode, b: BodyNode) -> bool:
    is_due = (a.role == DYNAMIC and not a.is_parked) or (b.role == DYNAMIC and not b.is_parked)
    return is_due and not (a.asleep or b.asleep)


@inline
def manifold_ahead(state: State, i: int, end: int) -> int:
    """The manifold to prefetch at place `i` of a loop over `touches`."""
    return state.active[state.touches[min(i + LOOKAHEAD, end - 1)]].manifold


@inline
def _unite(nodes: Span[BodyNode], a: int, b: int) -> None:
    if is_solved(nodes[a]) and is_solved(nodes[b]):
        one, other = _root(nodes, a), _root(nodes, b)
        nodes[max(one, other)].island = min(one, other)


@kernel
def list_touches(state: State) -> None:
    """List the active pairs that have a manifold and are solved. Counting, not branching, avoids mispredictions."""
    count = 0
    for i in range(state.active_count):
        state.touches[count] = i
        count += state.active[i].manifold != NONE
    state.touch_count = 0
    for i in range(count):
        entry = state.active[state.touches[i]]
        state.touches[state.touch_count] = state.touches[i]
        state.touch_count += is_pair_solved(state.body_nodes[entry.body_a], state.body_nodes[entry.body_b])


@kernel
def find_islands(state: State) -> None:
    """Union-find, with each island's lowest body as its root. The awake list must be sorted.

    Chunks and joints are united first, which gives the assemblies; then soft bodies' links and contacts.
    """
    nodes = state.body_nodes
    for i in range(state.awake_count):
        nodes[state.awake[i]].island = state.awake[i]
    for i in range(state.awake_count if has_glue(state) else 0):
        _unite(nodes, state.awake[i], leader_of(state, state.awake[i]))
    for i in range(state.awake_joint_count):
        bodies = state.joints[state.awake_joints[i]].bodies
        _unite(nodes, bodies[0], bodies[1])
    for i in range(state.awake_count if state.awake_joint_count else 0):
        node = nodes[state.awake[i]]
        node.assembly, node.assembly_size = _root(nodes, state.awake[i]), 0
        nodes[node.assembly].assembly_size += leader_of(state, state.awake[i]) == state.awake[i]
    for i in range(state.soft.island_link_count):
        _unite(nodes, state.soft.island_links[i].body, state.soft.island_links[i].leader)
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        _unite(nodes, entry.body_a, entry.body_b)
    state.island_count = state.largest_island = 0
    for i in range(state.awake_count):
        node = nodes[state.awake[i]]
        node.island = nodes[node.island].island  # a parent is lower, so it is already done
        state.awake_islands[i] = node.island
        stats, is_lowest = state.island_stats[node.island], node.island == state.awake[i]
        stats.bodies = 1 if is_lowest else stats.bodies + 1
        state.island_count += node.role == DYNAMIC and is_lowest
        state.largest_island = max(state.largest_island, stats.bodies)
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        state.touch_islands[i] = nodes[entry.body_a if nodes[entry.body_a].role == DYNAMIC else entry.body_b].island
    state.touches_stale, state.layout_stale = False, True
