"""Groups of awake bodies that touch or are joined. They are found again only when something begins or ends touching."""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.records import Span
from ..state import DYNAMIC, NONE, BodyNode, State
from .chunks import has_glue, leader_of

Islands = tuple[int, int]  # the lowest and the highest


@inline
def is_among(island: int, islands: Islands) -> bool:
    return islands[0] <= island <= islands[1]


@inline
def _root(members: Span[BodyNode], index: int) -> int:
    while members[index].island != index:
        members[index].island = members[members[index].island].island
        index = members[index].island
    return index


@inline
def is_solved(member: BodyNode) -> bool:
    return member.role == DYNAMIC and not member.asleep


@inline
def _unite(members: Span[BodyNode], a: int, b: int) -> None:
    if is_solved(members[a]) and is_solved(members[b]):
        one, other = _root(members, a), _root(members, b)
        members[max(one, other)].island = min(one, other)


@kernel
def list_touches(state: State) -> None:
    count = 0
    for i in range(state.active_count):
        state.touches[count] = i
        count += state.active[i].manifold != NONE
    state.touch_count = 0
    for i in range(count):
        entry = state.active[state.touches[i]]
        a, b = state.body_nodes[entry.body_a], state.body_nodes[entry.body_b]
        state.touches[state.touch_count] = state.touches[i]
        state.touch_count += (is_solved(a) or is_solved(b)) and not (a.asleep or b.asleep)


@kernel
def find_islands(state: State) -> None:
    """The awake list must be sorted."""
    members = state.body_nodes
    for i in range(state.awake_count):
        members[state.awake[i]].island = state.awake[i]
    for i in range(state.awake_count if has_glue(state) else 0):
        _unite(members, state.awake[i], leader_of(state, state.awake[i]))
    for i in range(state.awake_joint_count):
        bodies = state.joints[state.awake_joints[i]].bodies
        _unite(members, bodies[0], bodies[1])
    for i in range(state.awake_count if state.awake_joint_count else 0):
        member = members[state.awake[i]]
        member.assembly, member.assembly_size = _root(members, state.awake[i]), 0
        members[member.assembly].assembly_size += 1
    for i in range(state.soft.island_link_count):
        _unite(members, state.soft.island_links[i].body, state.soft.island_links[i].leader)
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        _unite(members, entry.body_a, entry.body_b)
    state.island_count = state.largest_island = 0
    for i in range(state.awake_count):
        member = members[state.awake[i]]
        member.island = members[member.island].island  # a parent is lower, so it is already done
        state.awake_islands[i] = member.island
        effort, is_lowest = state.island_stats[member.island], member.island == state.awake[i]
        effort.bodies = 1 if is_lowest else effort.bodies + 1
        state.island_count += member.role == DYNAMIC and is_lowest
        state.largest_island = max(state.largest_island, effort.bodies)
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        state.touch_islands[i] = members[entry.body_a if members[entry.body_a].role == DYNAMIC else entry.body_b].island
    state.touches_stale, state.layout_stale = False, True
