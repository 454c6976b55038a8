"""The force of a field on a body."""

from __future__ import annotations

from math import atan2, inf, pi

from ..runtime.jit import inline
from ..runtime.maths import cross, dot, length, matrix, nearest_whole, rotate, unit, unrotate
from ..runtime.vectors import ZERO, Vec
from ..state import (
    BACK,
    DRAG,
    FROM_PLANE,
    FROM_POINT,
    FRONT,
    HARMONIC,
    RADIAL,
    SPHERICAL,
    TUBULAR,
    TURBULENCE,
    VORTEX,
    WAVES,
    WIND,
    Body,
    Field,
    State,
)

DEGREE = pi / 180.0
MIN_RADIAL_DISTANCE = 0.01  # of the falloff scale: an inverse square grows no further within this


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
def _from_source(field: Field, offset: Vec) -> Vec:
    """The offset from the nearest point of the field's point, line or plane."""
    axis = matrix(field.rotation).z
    along = axis * dot(axis, offset)
    return offset if field.source == FROM_POINT else along if field.source == FROM_PLANE else offset - along


@inline
def force_of(field: Field, offset: Vec, time: float) -> Vec:
    """Before falloff, at an offset from the field's origin: in N, or m/s² if the field acts per mass."""
    axis, away = matrix(field.rotation).z, _from_source(field, offset)
    if field.kind == WIND:
        return axis * field.strength
    if field.kind == RADIAL:
        scale = field.falloff_scale
        falloff = scale / max(length(away), MIN_RADIAL_DISTANCE * scale) if field.shaping else 1.0
        return unit(away) * (field.strength * falloff * falloff)
    if field.kind == VORTEX:
        return cross(axis, offset) * field.strength + cross(axis, cross(axis, offset)) * field.shaping
    if field.kind == HARMONIC:
        return (unit(away) * field.shaping - away) * field.strength
    if field.kind == TURBULENCE:
        return rotate(field.rotation, _turbulence(field, unrotate(field.rotation, offset), time)) * field.strength
    return ZERO


@inline
def _falloff(distance: float, least: float, most: float, scale: float, power: float) -> float:
    """1 up to `least`, then (1 + (distance - least) / scale)^-power, and 0 beyond `most`."""
    if distance > most:
        return 0.0
    return (1.0 + (distance - least) / scale) ** -power if power > 0.0 and distance > least else 1.0


@inline
def falloff_at(field: Field, offset: Vec) -> float:
    """The field's falloff at this offset, from 0 to 1."""
    axis = matrix(field.rotation).z
    height, aside, scale = dot(axis, offset), length(cross(axis, offset)), field.falloff_scale
    if (field.side == FRONT and height < 0.0) or (field.side == BACK and height > 0.0):
        return 0.0
    distance = length(_from_source(field, offset)) if field.spread == SPHERICAL else abs(height)
    share = _falloff(distance, field.min_distance, field.max_distance, scale, field.falloff)
    if field.spread == SPHERICAL:
        return share
    radius, scale = (aside, scale) if field.spread == TUBULAR else (atan2(aside, height), DEGREE)
    return share * _falloff(radius, field.min_radius, field.max_radius, scale, field.radial_falloff)


@inline
def apply_fields(state: State, body: Body, lookahead: float) -> None:
    """Sampled `lookahead` seconds ahead. Drag joins the damping, which is exact for any strength."""
    position, layers = body.center + body.linear_velocity * lookahead, state.colliders[body.first_collider].layers
    for i in range(state.field_count):
        field = state.force_fields[i]
        share = falloff_at(field, position - field.position) if field.enabled and field.mask & layers else 0.0
        if share == 0.0:
            continue
        share *= 1.0 if field.per_mass else 1.0 / body.mass
        body.acceleration += force_of(field, position - field.position, state.time + lookahead) * share
        resistance = field.strength + field.shaping * length(body.linear_velocity) if field.kind == DRAG else 0.0
        body.linear_drag += (field.drag + resistance) * share
        if field.kind == TURBULENCE and field.strength != 0.0:
            body.path = inf  # the next gust may be the one that moves it
