"""The colliders that each soft body may touch in a step, and the islands that this puts it in."""

from __future__ import annotations

from ...broadphase.search import share_layers
from ...bvh.tree import next_hit, rounded_out, start_search
from ...geometry.scratch import scratch_of
from ...graph.waking import wake
from ...narrowphase.manifolds import combine
from ...runtime.jit import inline, kernel, routine
from ...runtime.maths import clamp, cross, highest_lane, inverse, length, lowest_lane, point_inertia, rotate, scaled
from ...runtime.records import WIDTH
from ...runtime.vectors import NO_INERTIA, ONES, ZERO, Sym, Vec
from ...state import (
    DYNAMIC,
    KEYED,
    MAX_FACE_CONTACTS,
    MESH,
    NONE,
    REMOVED,
    ROUND,
    UNPINNED,
    Collider,
    Soft,
    SoftPair,
    State,
)
from ..bend import BENDIEST
from ..rows import end_of, nodes_of, particles_of
from ..stretch import STRETCHIEST
from .bvh import refit

SKIN = 0.5  # of the spacing, or of a smaller body's radius
SHORTEST_STRIDE = 0.25  # of its radius; a rigid body may go this far in a substep, or as far as it is thick
SURGE = 1.5  # of the speeds at the start of a step: the most that is foreseen within it
CONTACTS_PER_FACE = 2


@inline
def _seat_pins(state: State, soft: Soft) -> None:
    """Their bodies may have been moved or removed."""
    for pin in range(soft.pins.first, end_of(soft.pins) if soft.has_holders else 0):
        particle = state.soft.particles[state.soft.pins[pin]]
        if particle.holder >= 0:
            body = state.bodies[particle.holder]
            if body.kind == REMOVED:
                particle.holder, particle.pin_force = UNPINNED, ZERO
            else:
                particle.position = body.center + rotate(body.rotation, particle.anchor)


@inline
def _measure(state: State, soft: Soft) -> None:
    """Its motion as a whole, and its tree."""
    particles, first = particles_of(state, soft), WIDTH * soft.blocks.first
    base, offset, velocity = particles[0].position, ZERO, ZERO
    for i in range(len(particles)):
        offset += (particles[i].position - base) * particles[i].share
        velocity += particles[i].velocity * particles[i].share
    soft.origin, soft.linear_velocity, soft.measured, soft.is_gusty = base + offset, velocity, state.step, False
    inertia, momentum, fastest = NO_INERTIA, ZERO, 0.0
    for i in range(len(particles)):
        particle = particles[i]
        arm, drift = particle.position - soft.origin, particle.velocity - velocity
        if particle.holder == KEYED:
            fastest = max(fastest, length((particle.anchor - particle.position) / state.timestep - velocity))
        inertia += scaled(point_inertia(arm), particle.share)
        momentum += cross(arm, drift) * particle.share
        state.soft.samples[first + i].place, fastest = arm, max(fastest, length(drift) * (particle.share > 0.0))
    rounding = 1e-9 * soft.size * soft.size
    soft.angular_velocity, soft.fastest = (
        inverse(inertia + Sym(rounding, rounding, rounding, 0.0, 0.0, 0.0)) * momentum,
        fastest,
    )
    refit(state, soft)


@inline
def bounds_of(state: State, soft: Soft, padding: float) -> tuple[Vec, Vec]:
    root, reach = state.soft.nodes[soft.nodes.first].bounds, ONES * padding
    return rounded_out(soft.origin + lowest_lane(root.low) - reach, soft.origin + highest_lane(root.high) + reach)


@inline
def resting_reach(soft: Soft) -> float:
    return soft.radius + SKIN * soft.spacing


@routine
def faces_near(state: State, soft: Soft, collider: Collider, padding: float, most: int) -> tuple[int, int]:
    """How many lie within its bounds, up to `most`, and the last of them."""
    low, high = collider.low - soft.origin - ONES * padding, collider.high - soft.origin + ONES * padding
    stack, count, last = scratch_of(state, 0).stack, 0, NONE
    top = start_search(stack, 1)
    while count < most:
        face, top = next_hit(nodes_of(state, soft), low, high, stack, top)
        if face == NONE:
            break
        count, last = count + 1, max(last, face)
    return count, last


@inline
def _swell_of(state: State, collider: Collider) -> float:
    shape, most = state.shapes[collider.shape], 0.0
    if shape.kind == MESH and state.bodies[collider.body].deforms:
        for i in range(shape.first_move, shape.first_move + shape.vertex_count):
            most = max(most, length(state.moves[i]))
    return most / state.timestep


@inline
def _fill(state: State, partner: SoftPair, index: int, found: int, faces: int, last: int) -> None:
    soft, collider = state.soft.bodies[index], state.colliders[found]
    partner.soft, partner.collider, partner.first_face = index, found, last
    partner.room, partner.swell = CONTACTS_PER_FACE * faces + 2 * MAX_FACE_CONTACTS, _swell_of(state, collider)
    partner.friction = combine(state.tuning.friction_rule, soft.friction, collider.friction)
    partner.widest_skin, partner.is_full = SKIN * min(soft.spacing, collider.radius), False
    partner.shows_spin = collider.shape_kind > ROUND or state.bodies[collider.body].collider_count > 1


@routine
def _search(state: State, index: int, padding: float, is_listing: bool) -> float:
    """Returns the farthest that any collider near it goes in the step. The count runs on past a full table."""
    world, soft, farthest = state.soft, state.soft.bodies[index], 0.0
    (low, high), stack = bounds_of(state, soft, padding), scratch_of(state, 0).outer_stack
    for tree in (state.static_tree, state.moving_tree):
        top = start_search(stack, tree.node_count)
        while True:
            found, top = next_hit(tree.nodes, low, high, stack, top)
            if found == NONE:
                break
            collider = state.colliders[found]
            if not share_layers(soft, collider):
                continue
            faces, last = faces_near(state, soft, collider, padding, WIDTH * soft.faces.count if is_listing else 1)
            if faces and state.bodies[collider.body].awake:
                travel = length(collider.travel) + min(length(collider.spin), 2.0) * collider.radius
                farthest = max(farthest, travel + _swell_of(state, collider) * state.timestep)
            if faces and is_listing:
                if world.pair_count < len(world.pairs):
                    _fill(state, world.pairs[world.pair_count], index, found, faces, last)
                world.pair_count += 1
    return farthest


@kernel
def list_partners(state: State) -> None:
    """Whatever hits a soft body may drag it as far as it goes itself."""
    world, dt = state.soft, state.timestep
    world.pair_count = 0
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        if soft.measured != state.step:
            _seat_pins(state, soft)
            _measure(state, soft)
        own = (soft.fastest + length(soft.linear_velocity) + length(state.gravity) * dt) * dt
        dragged = _search(state, world.awake[place], resting_reach(soft) + SURGE * own, False)
        soft.pairs.first = world.pair_count
        _search(state, world.awake[place], resting_reach(soft) + SURGE * max(own, dragged), True)
        soft.pairs.count = world.pair_count - soft.pairs.first


@inline
def _tie(state: State, soft: Soft, body: int, count: int) -> int:
    """Returns the new count of ties."""
    world = state.soft
    if state.bodies[body].role != DYNAMIC or (soft.leader != NONE and world.island_links[count - 1].body == body):
        return count
    wake(state, body)
    soft.leader, tie = body if soft.leader == NONE else soft.leader, world.island_links[count]
    state.touches_stale |= tie.body != body or tie.leader != soft.leader
    tie.body, tie.leader, tie.demand = body, soft.leader, soft.demand
    return count + 1


@inline
def _substeps_for(state: State, soft: Soft) -> float:
    """Enough for its stiffness, and to follow a small body that strikes it and is set spinning."""
    needed = max(soft.stretch_pace / STRETCHIEST, soft.bend_pace / BENDIEST) * state.timestep
    for index in range(soft.pairs.first, end_of(soft.pairs)):
        collider = state.colliders[state.soft.pairs[index].collider]
        travel = (
            length(collider.travel - soft.linear_velocity * state.timestep) + length(collider.spin) * collider.radius
        )
        stride = clamp(collider.size, SHORTEST_STRIDE * collider.radius, collider.radius)
        needed = max(needed, travel / stride if collider.role == DYNAMIC else 0.0)
    return needed


@kernel
def tie_bodies(state: State) -> None:
    world, count = state.soft, 0
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        soft.leader, soft.demand = NONE, max((_substeps_for(state, soft) / state.tuning.substeps) ** 2, soft.squeeze)
        for pin in range(soft.pins.first, end_of(soft.pins) if soft.has_holders else 0):
            holder = world.particles[world.pins[pin]].holder
            count = _tie(state, soft, holder, count) if holder >= 0 else count
        for index in range(soft.pairs.first, end_of(soft.pairs)):
            count = _tie(state, soft, state.colliders[world.pairs[index].collider].body, count)
    state.touches_stale |= count != world.island_link_count
    world.island_link_count = count
