"""Finding the areas that a body is in, and what they do to it."""

from __future__ import annotations

from ..bodies.motion import place
from ..broadphase.search import share_layers
from ..bvh.tree import overlap
from ..graph.pairs import goes_first
from ..narrowphase.dispatch import find_afresh, least_gap
from ..runtime.atomics import fetch_add
from ..runtime.jit import inline
from ..runtime.maths import length, unit
from ..runtime.vectors import ONES, ZERO, Vec
from ..state import Area, Body, Collider, State


@inline
def _meet(state: State, zone: Collider, collider: Collider, worker: int) -> bool:
    """Whether they overlap now or will within the step, so that a thin area catches a fast body."""
    reach = ONES * (collider.radius + length(collider.travel))
    if not (
        overlap(zone.low, zone.high, collider.position - reach, collider.position + reach)
        and share_layers(zone, collider)
    ):
        return False
    a, b = (zone, collider) if goes_first(zone, collider) else (collider, zone)
    patches, finding = find_afresh(state, a, b, worker), state.collide_results[worker]
    meets = finding.gap <= 0.0
    for i in range(len(patches)):
        meets |= least_gap(a, b, finding.frame, patches[i]) <= 0.0
    return meets


@inline
def gravity_in(area: Area, inward: Vec) -> Vec:
    weakening = min(area.surface / length(inward), 1.0) ** 2
    return area.gravity + unit(inward) * (area.attraction * weakening)


@inline
def _take_effect(area: Area, body: Body, lead: float) -> None:
    gravity = gravity_in(area, area.origin - body.center - body.linear_velocity * lead)
    body.acceleration = body.acceleration * area.keeps_gravity + gravity * body.gravity_scale
    body.linear_drag = body.linear_drag * area.keeps_linear_damping + area.linear_damping
    body.angular_drag = body.angular_drag * area.keeps_angular_damping + area.angular_damping


@inline
def feel_areas(state: State, index: int, lead: float, worker: int) -> None:
    """The count of sightings runs on past a full table, to say how much room is needed."""
    body = state.bodies[index]
    colliders = range(body.first_collider, body.first_collider + body.collider_count)
    for collider in colliders:
        place(state, state.colliders[collider], body, ZERO, state.timestep)
    for rank in range(len(state.area_order)):
        area, is_inside = state.areas[state.area_order[rank]], False
        for collider in colliders:
            is_inside = is_inside or _meet(state, area.collider, state.colliders[collider], worker)
        if is_inside:
            _take_effect(area, body, lead)
            row = fetch_add(state.area_hit_count, 1)
            if row < len(state.area_hits):
                state.area_hits[row] = index << 32 | state.area_order[rank]
