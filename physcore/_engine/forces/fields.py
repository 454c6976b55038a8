"""The force of a field on a body."""

from __future__ import annotations

from math import inf, pi
from typing import NamedTuple

from ..runtime.decorators import inline, routine
from ..runtime.elementary import atan2, power
from ..runtime.maths import cross, dot, length, length_squared, nearest_whole, rotate, unit, unrotate
from ..runtime.vectors import ZERO, Vec
from ..state import (
    BACK,
    DRAG,
    FRONT,
    HARMONIC,
    LENNARD_JONES,
    MAGNETIC,
    RADIAL,
    SAMPLED,
    SPHERICAL,
    TUBULAR,
    TURBULENCE,
    VORTEX,
    WAVES,
    WIND,
    Field,
    State,
)
from .grids import sample_grid
from .sources import Source, exposure, source_at, source_count

DEGREE = pi / 180.0
MIN_RADIAL_DISTANCE = 0.01  # of the falloff scale: an inverse square grows no further within this
MAX_REPULSION = 2.0  # strengths for each falloff scale of distance


class Effect(NamedTuple):
    """Of one field, on a whole body or on each kilogram."""

    force: Vec  # N
    drag: float  # N s/m
    magnetism: Vec  # N s/m: the force is velocity × this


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
def _force(field: Field, source: Source, share: float, time: float) -> Vec:
    """Before falloff, in N, or m/s² if the field acts per mass."""
    away = source.away
    if field.kind == WIND:
        return source.normal * field.strength
    if field.kind == RADIAL:
        scale = field.falloff_scale
        falloff = scale / max(length(away), MIN_RADIAL_DISTANCE * scale) if field.shaping else 1.0
        return unit(away) * (field.strength * falloff * falloff)
    if field.kind == VORTEX:
        around = cross(source.axis, source.offset)
        around = unit(cross(source.normal, away)) * length(away) if field.from_center else around
        inflow = field.shaping * power(share, field.inflow_falloff) if field.inflow_falloff else field.shaping
        return around * field.strength + cross(source.axis, around) * inflow
    if field.kind == HARMONIC:
        return (unit(away) * field.shaping - away) * field.strength
    if field.kind == LENNARD_JONES:
        distance = max(length(away), MIN_RADIAL_DISTANCE * field.shaping)
        square = (field.shaping / distance) * (field.shaping / distance)
        sixth = square * square * square
        return unit(away) * (
            field.strength * min(sixth * (sixth - 1.0), MAX_REPULSION * distance / field.falloff_scale)
        )
    if field.kind == TURBULENCE:
        gust = _turbulence(field, unrotate(field.rotation, source.offset), time)
        return rotate(field.rotation, gust) * field.strength
    return ZERO


@inline
def _falloff(distance: float, least: float, most: float, scale: float, rate: float) -> float:
    """1 up to `least`, then (1 + (distance - least) / scale)^-rate, and 0 beyond `most`."""
    if distance > most:
        return 0.0
    return power(1.0 + (distance - least) / scale, -rate) if rate != 0.0 and distance > least else 1.0


@inline
def _falloff_at(field: Field, source: Source) -> float:
    height, aside = dot(source.normal, source.offset), length(cross(source.normal, source.offset))
    if (field.side == FRONT and height < 0.0) or (field.side == BACK and height > 0.0):
        return 0.0
    distance, scale = length(source.away) if field.spread == SPHERICAL else abs(height), field.falloff_scale
    share = _falloff(distance, field.min_distance, field.max_distance, scale, field.falloff)
    if field.spread == SPHERICAL:
        return share
    radius, scale = (aside, scale) if field.spread == TUBULAR else (atan2(aside, height), DEGREE)
    return share * _falloff(radius, field.min_radius, field.max_radius, scale, field.radial_falloff)


@routine
def effect_of(state: State, field: Field, own: int, position: Vec, velocity: Vec, time: float, worker: int) -> Effect:
    """On the body `own`, summed over the field's points."""
    force, drag, magnetism = ZERO, 0.0, ZERO
    for which in range(source_count(field)):
        source = source_at(state, field, which, position, velocity, worker)
        share = _falloff_at(field, source) * source.weight
        if field.sheltering and share > 0.0:
            share *= exposure(state, field, own, position, source.away, worker)
        if share == 0.0:
            continue
        density = 1.0
        if field.kind == SAMPLED:
            vector, density = sample_grid(state, field.grid, position)
            force += vector * (field.strength * density * share)
        elif field.kind == MAGNETIC:
            direction = unit(cross(source.normal, source.away)) if field.shaping else source.normal
            magnetism += direction * (field.strength * share)
        elif field.kind == DRAG:
            drag += (field.strength + field.shaping * length(velocity)) * share
        else:
            force += _force(field, source, share, time) * share
        drag += field.drag * density * share + field.steady_drag
    return Effect(force, drag, magnetism)


@inline
def magnetic_acceleration(velocity: Vec, magnetism: Vec, timestep: float) -> Vec:
    """Boris's rotation of the velocity, spread over the step. It keeps the speed at any strength."""
    half_turn = magnetism * (0.5 * timestep)
    return cross(velocity + cross(velocity, half_turn), magnetism) / (1.0 + length_squared(half_turn))


@inline
def apply_fields(state: State, index: int, lookahead: float, worker: int) -> None:
    """Sampled `lookahead` seconds ahead. Drag joins the damping, which is exact for any strength."""
    body, magnetism = state.bodies[index], ZERO
    velocity, layers = body.linear_velocity, body.layers
    position = body.center + velocity * lookahead
    for i in range(state.field_count):
        field = state.force_fields[i]
        if not (field.enabled and field.mask & layers) or field.carrier == index:
            continue
        effect = effect_of(state, field, index, position, velocity, state.time + lookahead, worker)
        scale = body.field_scale if field.per_mass else body.field_scale / body.mass
        body.acceleration += effect.force * scale
        body.linear_drag += effect.drag * scale
        magnetism += effect.magnetism * scale
        if field.kind == TURBULENCE and length_squared(effect.force) > 0.0:
            body.path = inf  # the next gust may be the one that moves it
    if length_squared(magnetism) > 0.0:
        coming = velocity + body.acceleration * (0.5 * state.timestep)
        body.acceleration += magnetic_acceleration(coming, magnetism, state.timestep)
