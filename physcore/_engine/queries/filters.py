"""Which colliders a query may hit, and which of two hits it prefers."""

from __future__ import annotations

from ..runtime.decorators import inline
from ..state import NONE, Collider, State
from ..state.queries import QueryHit, QueryState


@inline
def passes_filter(state: State, queries: QueryState, collider: Collider) -> bool:
    kind = 1 << state.bodies[collider.body].kind
    is_wanted = collider.layers & queries.mask != 0 and kind & queries.kinds != 0
    return is_wanted and not (collider.is_shapeless or queries.excluded[collider.body])


@inline
def new_hit(queries: QueryState, query: int, reach: float) -> QueryHit:
    """A miss, until something within reach takes its place."""
    hit = queries.hits[queries.hit_count]
    hit.query, hit.body, hit.distance = query, NONE, reach
    queries.hit_count += 1
    return hit


@inline
def part_of(state: State, collider: int) -> int:
    return collider - state.bodies[state.colliders[collider].body].first_collider


@inline
def take_if_nearer(hit: QueryHit, body: int, part: int, triangle: int, distance: float) -> bool:
    """Overwrite the hit if this one is nearer. Ties go to the lowest indices, so the BVH's form has no say."""
    if not distance <= hit.distance:
        return False
    is_tie = distance == hit.distance and hit.body != NONE
    if is_tie and (body, part, triangle) >= (hit.body, hit.part, hit.triangle):
        return False
    hit.body, hit.part, hit.triangle, hit.distance = body, part, triangle, distance
    return True
