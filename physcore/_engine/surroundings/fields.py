"""The force of a field on a body."""

from __future__ import annotations

from math import inf

from ..runtime.jit import inline
from ..runtime.maths import cross, length, matrix, nearest_whole, rotate, unit, unrotate
from ..runtime.vectors import ZERO, Vec
from ..state import DRAG, HARMONIC, RADIAL, TURBULENCE, VORTEX, WAVES, WIND, Body, Field, State


@inline
def _turbulence(field: Field, offset: Vec, time: float) -> Vec:
    total = ZERO
    for i in range(WAVES):
        wave = field.waves[i]
        phase = wave.number.x * offset.x + wave.number.y * offset.y + wave.number.z * offset.z
        phase += wave.frequency * time + wave.phase
        phase -= nearest_whole(phase)
        total += wave.push * (16.0 * phase * (0.5 - abs(phase)))  # nearly a sine, with the same bits everywhere
    return total


@inline
def _force(field: Field, offset: Vec, time: float) -> Vec:
    axis = matrix(field.rotation).z
    if field.kind == WIND:
        return axis * field.strength
    if field.kind == RADIAL:
        return unit(offset) * field.strength
    if field.kind == VORTEX:
        return cross(axis, offset) * field.strength + cross(axis, cross(axis, offset)) * field.shaping
    if field.kind == HARMONIC:
        return (unit(offset) * field.shaping - offset) * field.strength
    if field.kind == TURBULENCE:
        return rotate(field.rotation, _turbulence(field, unrotate(field.rotation, offset), time)) * field.strength
    return ZERO


@inline
def feel_fields(state: State, body: Body, lead: float) -> None:
    """Sampled `lead` seconds ahead. Drag joins the damping, which is exact for any strength."""
    position, layers = body.center + body.linear_velocity * lead, state.colliders[body.first_collider].layers
    for i in range(state.field_count):
        field = state.force_fields[i]
        distance = length(position - field.position)
        if not (field.enabled and field.mask & layers and distance <= field.max_distance):
            continue
        share = 1.0 if field.per_mass else 1.0 / body.mass
        if field.falloff > 0.0 and distance > field.min_distance:
            share *= (1.0 + (distance - field.min_distance) / field.falloff_scale) ** -field.falloff
        body.acceleration += _force(field, position - field.position, state.time + lead) * share
        resistance = field.strength + field.shaping * length(body.linear_velocity) if field.kind == DRAG else 0.0
        body.linear_drag += (field.drag + resistance) * share
        if field.kind == TURBULENCE and field.strength != 0.0:
            body.path = inf  # the next gust may be the one that moves it
