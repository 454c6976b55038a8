"""Undoing the collisions that the contacts did not prevent (Bridson, Fedkiw and Anderson, 2002).

Inelastic impulses come first. What they leave is merged into impact zones, whose particles all take one path and so
keep their distances. That ends, at worst, with one zone. Pins go their own ways, so a zone with several takes the
affine motion that fits them, under which nothing crosses either.
"""

from __future__ import annotations

from ...runtime.decorators import inline, kernel
from ...runtime.maths import dot, inverse, reciprocal, scaled
from ...runtime.records import WIDTH
from ...runtime.vectors import ZERO, Sym, Vec
from ...state import NONE, UNPINNED, PinSums, SelfContact, State
from ..rows import end_of, kick_particle, owner_of
from .pairs import MIN_DISTANCE
from .search import searching_blocks

CLEARANCE = 2.0  # times the least distance: where an impulse leaves a pair
SUPPORTED_MASS = 1e3  # times its own, for a particle on a collider that cannot yield, or on a fast one
PINNED_MASS = 1e12
MIN_FREE_WEIGHT = 0.1  # of a hit's weights; with less, an impulse would fling what can move
LEAST_SPREAD = 0.01  # of the spacing: pins that lie closer than this to a line say nothing of turning about it


@inline
def _is_pinned(state: State, index: int) -> bool:
    return state.soft.particles[index].holder != UNPINNED


@inline
def _mass(state: State, index: int) -> float:
    mass = state.soft.particles[index].mass_fraction * owner_of(state, index).mass
    is_supported = state.soft.solver_particles[index].layer != 0.0
    return mass * (PINNED_MASS if _is_pinned(state, index) else SUPPORTED_MASS if is_supported else 1.0)


@inline
def _deflect(state: State, index: int, shift: Vec, delta_v: Vec) -> None:
    """Shift where a particle ends this substep, and change its velocity."""
    if not _is_pinned(state, index):
        particle, sweep = state.soft.solver_particles[index], state.soft.sweeps[index]
        particle.displacement += shift - delta_v * state.substep
        kick_particle(state, index, delta_v)
        sweep.path, sweep.moved_in = sweep.path + shift, state.soft.search.round


@inline
def _push_apart(state: State, hit: SelfContact) -> None:
    distance, speed, inverse_mass, free = 0.0, 0.0, 0.0, 0.0
    for i in range(4):
        index, weight = hit.particles[i], hit.weights[i]
        sweep = state.soft.sweeps[index]
        distance += dot(hit.normal, sweep.start + sweep.path) * weight
        speed += dot(hit.normal, state.soft.solver_particles[index].velocity) * weight
        inverse_mass += weight * weight * reciprocal(_mass(state, index))
        free += abs(weight) * (not _is_pinned(state, index))
    depth = max(CLEARANCE * MIN_DISTANCE * hit.thickness - distance, 0.0)
    for i in range(4):
        share = hit.weights[i] * reciprocal(_mass(state, hit.particles[i]) * inverse_mass) * (free >= MIN_FREE_WEIGHT)
        _deflect(state, hit.particles[i], hit.normal * (share * depth), hit.normal * (share * max(-speed, 0.0)))


@inline
def _outer(x: Vec) -> Sym:
    return Sym(x.x * x.x, x.y * x.y, x.z * x.z, x.x * x.y, x.x * x.z, x.y * x.z)


@inline
def _begin_sums(sums: PinSums, count: float, start: Vec, path: Vec) -> None:
    x, d = start * count, path * count
    sums.count, sums.start, sums.path, sums.spread = count, x, d, _outer(x)
    sums.along_x, sums.along_y, sums.along_z = d * x.x, d * x.y, d * x.z


@inline
def _add_sums(sums: PinSums, more: PinSums) -> None:
    sums.count, sums.start, sums.path = sums.count + more.count, sums.start + more.start, sums.path + more.path
    sums.spread, sums.along_x = sums.spread + more.spread, sums.along_x + more.along_x
    sums.along_y, sums.along_z = sums.along_y + more.along_y, sums.along_z + more.along_z


@inline
def _fitted_path(pins: PinSums, start: Vec, spacing: float) -> Vec:
    """d̄ + cov(d, x) cov(x, x)⁻¹ (x − x̄)."""
    center, mean, least = pins.start / pins.count, pins.path / pins.count, (LEAST_SPREAD * spacing) ** 2
    spread = scaled(pins.spread, 1.0 / pins.count) + scaled(_outer(center), -1.0)
    u = inverse(spread + Sym(least, least, least, 0.0, 0.0, 0.0)) * (start - center)
    return mean * (1.0 - dot(center, u)) + (pins.along_x * u.x + pins.along_y * u.y + pins.along_z * u.z) / pins.count


@inline
def _root(state: State, index: int) -> int:
    zones = state.soft.zones
    while zones[index].parent != index:
        zones[index].parent = zones[zones[index].parent].parent
        index = zones[index].parent
    return index


@inline
def _merge(state: State, hit: SelfContact) -> bool:
    """Returns whether it joined any zones."""
    has_grown = False
    for i in range(1, 4):
        one, other = _root(state, hit.particles[0]), _root(state, hit.particles[i])
        if one != other:
            kept, gone = state.soft.zones[min(one, other)], state.soft.zones[max(one, other)]
            kept.mass, kept.path, kept.momentum = (
                kept.mass + gone.mass,
                kept.path + gone.path,
                kept.momentum + gone.momentum,
            )
            _add_sums(kept.pins, gone.pins)
            gone.parent, kept.has_grown, has_grown = min(one, other), True, True
    return has_grown


@kernel
def begin_zones(state: State, first: int) -> None:
    """Each particle of a group is a zone of its own."""
    while first != NONE:
        soft = state.soft.bodies[first]
        for index in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
            zone, mass = state.soft.zones[index], _mass(state, index)
            zone.parent, zone.has_grown, zone.mass = index, False, mass
            zone.path = state.soft.sweeps[index].path * mass
            zone.momentum = state.soft.solver_particles[index].velocity * mass
            sweep = state.soft.sweeps[index]
            _begin_sums(zone.pins, 1.0 * _is_pinned(state, index), sweep.start + ZERO, sweep.path + ZERO)
        first = soft.next_in_group


@inline
def _move_zones(state: State, first: int) -> None:
    """Give those that have just grown their mean path and velocity. A zone's root is its first particle."""
    world = state.soft
    while first != NONE:
        soft = world.bodies[first]
        for index in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
            root = _root(state, index)
            zone = world.zones[root]
            if (zone.has_grown and root == index) or (
                root != index and world.sweeps[root].moved_in == world.search.round
            ):
                zone.has_grown, world.sweeps[root].moved_in = False, world.search.round
                sweep, path = world.sweeps[index], zone.path / zone.mass
                if zone.pins.count > 1.0:
                    path = _fitted_path(zone.pins, sweep.start + ZERO, world.bodies[world.particles[root].soft].spacing)
                shift = path - sweep.path
                _deflect(state, index, shift, zone.momentum / zone.mass - world.solver_particles[index].velocity)
        first = soft.next_in_group


@kernel
def respond_to_hits(state: State, first: int, has_zones: int) -> int:
    """One round, for a group. Returns 0 if it can do no more: pins that are driven through each other must cross."""
    world, index, has_changed = state.soft, first, not has_zones
    while index != NONE:
        begin, end = searching_blocks(world.bodies[index])
        for block in range(begin, end):
            hits = world.hit_ranges[block]
            for i in range(hits.first, hits.first + hits.count):
                if has_zones:
                    has_changed |= _merge(state, world.hits[i])
                else:
                    _push_apart(state, world.hits[i])
        index = world.bodies[index].next_in_group
    if has_zones:
        _move_zones(state, first)
    return has_changed
