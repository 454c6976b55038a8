"""Which colliders a query may find, and which of two finds it prefers."""

from __future__ import annotations

from ..runtime.jit import inline
from ..state import NONE, Collider, State
from ..state.queries import Answer, Search


@inline
def is_wanted(state: State, search: Search, collider: Collider) -> bool:
    kind = 1 << state.bodies[collider.body].kind
    return collider.layers & search.mask != 0 and kind & search.kinds != 0 and not search.excluded[collider.body]


@inline
def new_answer(search: Search, query: int, reach: float) -> Answer:
    """A miss, until something within reach takes its place."""
    answer = search.answers[search.answer_count]
    answer.query, answer.body, answer.distance = query, NONE, reach
    search.answer_count += 1
    return answer


@inline
def claim(state: State, answer: Answer, collider: int, triangle: int, distance: float) -> bool:
    """Take the answer over if this find is nearer. Ties go to the lowest indices, so the tree's form has no say."""
    if not distance <= answer.distance:
        return False
    body = state.colliders[collider].body
    part = collider - state.bodies[body].first_collider
    is_tie = distance == answer.distance and answer.body != NONE
    if is_tie and (body, part, triangle) >= (answer.body, answer.part, answer.triangle):
        return False
    answer.body, answer.part, answer.triangle, answer.distance = body, part, triangle, distance
    return True
