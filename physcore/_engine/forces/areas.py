"""Finding the areas that a body is in, and what they do to it."""

from __future__ import annotations

from ..bodies.following import is_following
from ..bodies.motion import place
from ..broadphase.search import share_layers
from ..bvh.tree import overlap
from ..graph.pairs import goes_first
from ..narrowphase.dispatch import find_without_pair, least_gap
from ..runtime.decorators import inline
from ..runtime.intrinsics import fetch_add
from ..runtime.maths import length, unit
from ..runtime.vectors import ONES, ZERO, Vec
from ..state import Area, Body, Collider, State


@inline
def _overlaps(state: State, zone: Collider, collider: Collider, worker: int) -> bool:
    """Whether they overlap now or will within the step, so that a thin area catches a fast body."""
    reach = ONES * (collider.radius + length(collider.travel))
    low, high = collider.position - reach, collider.position + reach
    if not (overlap(zone.low, zone.high, low, high) and share_layers(zone, collider)):
        return False
    a, b = (zone, collider) if goes_first(zone, collider) else (collider, zone)
    candidates, result = find_without_pair(state, a, b, worker), state.collide_results[worker]
    overlaps = result.gap <= 0.0
    for i in range(len(candidates)):
        overlaps |= least_gap(a, b, result.frame, candidates[i]) <= 0.0
    return overlaps


@inline
def gravity_in(area: Area, inward: Vec) -> Vec:
    """An area's uniform gravity, plus its attraction × min(surface / r, 1)², in m/s²."""
    falloff = min(area.surface / length(inward), 1.0) ** 2
    return area.gravity + unit(inward) * (area.attraction * falloff)


@inline
def _apply_area(area: Area, body: Body, lookahead: float) -> None:
    gravity = gravity_in(area, area.origin - body.center - body.linear_velocity * lookahead)
    body.acceleration = body.acceleration * area.keeps_gravity + gravity * body.gravity_scale
    body.linear_drag = body.linear_drag * area.keeps_linear_damping + area.linear_damping
    body.angular_drag = body.angular_drag * area.keeps_angular_damping + area.angular_damping
    if area.lets_go and is_following(body):
        body.has_let_go = True


@inline
def apply_areas(state: State, index: int, lookahead: float, worker: int) -> None:
    """Apply the areas that hold the body, by rising priority. The count of hits runs on past a full table."""
    body = state.bodies[index]
    colliders = range(body.first_collider, body.first_collider + body.collider_count)
    for collider in colliders:
        place(state, state.colliders[collider], body, ZERO, state.timestep)
    for rank in range(len(state.area_order)):
        area, is_inside = state.areas[state.area_order[rank]], False
        for collider in colliders:
            is_inside = is_inside or _overlaps(state, area.collider, state.colliders[collider], worker)
        if is_inside:
            _apply_area(area, body, lookahead)
            row = fetch_add(state.area_hit_count, 1)
            if row < len(state.area_hits):
                state.area_hits[row] = index << 32 | state.area_order[rank]
