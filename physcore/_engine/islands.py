"""Groups of awake bodies that touch. They are found again only when something begins or ends touching."""

from __future__ import annotations

from .runtime.jit import inline, kernel
from .runtime.records import Span
from .state import DYNAMIC, NONE, Member, State


@inline
def _root(members: Span[Member], index: int) -> int:
    while members[index].island != index:
        members[index].island = members[members[index].island].island
        index = members[index].island
    return index


@inline
def is_solved(member: Member) -> bool:
    return member.kind == DYNAMIC and not member.asleep


@kernel
def find_islands(state: State) -> None:
    """Give each island the highest rung that any of its bodies needs. The awake list must be sorted."""
    members = state.members
    for i in range(state.awake_count):
        member = members[state.awake[i]]
        member.island, member.rung = state.awake[i], member.need
    for i in range(state.active_count):
        entry = state.active[i]
        if entry.manifold != NONE and is_solved(members[entry.body_a]) and is_solved(members[entry.body_b]):
            one, other = _root(members, entry.body_a), _root(members, entry.body_b)
            members[max(one, other)].island = min(one, other)
    state.island_count = 0
    for i in range(state.awake_count):
        member = members[state.awake[i]]
        member.island = members[member.island].island  # a parent is lower, so it is already done
        members[member.island].rung = max(members[member.island].rung, member.need)
        state.island_count += member.kind == DYNAMIC and member.island == state.awake[i]
    for i in range(state.awake_count):
        member = members[state.awake[i]]
        member.rung = members[member.island].rung
    state.touches_stale, state.layout_stale = False, True
