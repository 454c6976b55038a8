"""The broad phase: the colliders that each soft body may touch in a step."""

from __future__ import annotations

from math import inf

from ...broadphase.search import share_layers
from ...bvh.tree import next_overlap, rounded_out, start_traversal
from ...geometry.scratch import scratch_of
from ...narrowphase.manifolds import combine
from ...runtime.decorators import inline, kernel, routine
from ...runtime.maths import cross, highest_lane, inverse, length, lowest_lane, point_inertia, rotate, scaled
from ...runtime.records import WIDTH
from ...runtime.vectors import NO_INERTIA, ONES, ZERO, Sym, Vec
from ...state import (
    DYNAMIC,
    MAX_FACE_CONTACTS,
    NONE,
    REMOVED,
    ROUND,
    UNPINNED,
    Collider,
    Soft,
    SoftPair,
    State,
)
from ..load import is_free, pin_target
from ..rows import body_pins_of, nodes_of, particles_of
from ..self_collision.groups import first_of_group, link_members, unite_overlapping
from ..self_collision.pairs import MIN_DISTANCE
from .bvh import refit

MAX_MARGIN = 0.5  # of the spacing, or of a smaller collider's radius
SPEED_ALLOWANCE = 1.5  # times the speeds at the start of a step: the most that is foreseen within it
CONTACTS_PER_FACE = 2  # for a first guess at a pair's capacity
MIN_INERTIA = 1e-9  # per kilogram, in sizes², so that it can always be inverted


@inline
def _move_pinned_particles(state: State, soft: Soft) -> None:
    """Their bodies may have been moved or removed.

    A jump here is not swept. So the solver closes its own gaps, if they are wide enough for a face to be in the way.
    """
    pins = body_pins_of(state, soft)
    for i in range(len(pins)):
        particle = state.soft.particles[pins[i]]
        if particle.holder >= 0:
            body = state.bodies[particle.holder]
            if body.kind == REMOVED:
                particle.holder, particle.pin_force = UNPINNED, ZERO
                continue
            target = body.center + rotate(body.rotation, particle.anchor)
            is_solved = body.role == DYNAMIC and state.body_nodes[particle.holder].placed_until < state.step
            if not (is_solved and MIN_DISTANCE * soft.radius < length(target - particle.position) < soft.spacing):
                particle.position = target


@routine
def measure(state: State, soft: Soft) -> None:
    """Find its centre of mass and its rigid motion, with ω = I⁻¹ L, and refit its BVH."""
    _move_pinned_particles(state, soft)
    particles, first = particles_of(state, soft), WIDTH * soft.blocks.first
    base, offset, velocity = particles[0].position, ZERO, ZERO
    for i in range(len(particles)):
        offset += (particles[i].position - base) * particles[i].mass_fraction
        velocity += particles[i].velocity * particles[i].mass_fraction
    soft.origin, soft.linear_velocity, soft.measured_step = base + offset, velocity, state.step
    soft.in_turbulence = False
    inertia, momentum, fastest = NO_INERTIA, ZERO, 0.0
    for i in range(len(particles)):
        particle = particles[i]
        arm, relative = particle.position - soft.origin, particle.velocity - velocity
        if not is_free(state, particle):
            fastest = max(
                fastest, length((pin_target(state, particle) - particle.position) / state.timestep - velocity)
            )
        inertia += scaled(point_inertia(arm), particle.mass_fraction)
        momentum += cross(arm, relative) * particle.mass_fraction
        state.soft.samples[first + i].position = arm
        fastest = max(fastest, length(relative) * (particle.mass_fraction > 0.0))
    rounding = MIN_INERTIA * soft.size * soft.size
    soft.angular_velocity = inverse(inertia + Sym(rounding, rounding, rounding, 0.0, 0.0, 0.0)) * momentum
    soft.max_relative_speed = fastest
    refit(state, soft)


@inline
def aabb_of(state: State, soft: Soft, padding: float) -> tuple[Vec, Vec]:
    root, reach = state.soft.nodes[soft.nodes.first].bounds, ONES * padding
    return rounded_out(soft.origin + lowest_lane(root.low) - reach, soft.origin + highest_lane(root.high) + reach)


@inline
def resting_distance(soft: Soft) -> float:
    return soft.radius + MAX_MARGIN * soft.spacing


@routine
def faces_near(state: State, soft: Soft, collider: Collider, padding: float, most: int) -> tuple[int, int]:
    """How many faces lie within a collider's padded AABB, up to `most`, and the highest of them."""
    low, high = collider.low - soft.origin - ONES * padding, collider.high - soft.origin + ONES * padding
    stack, count, last = scratch_of(state, 0).stack, 0, NONE
    top = start_traversal(stack, 1)
    while count < most:
        face, top = next_overlap(nodes_of(state, soft), low, high, stack, top)
        if face == NONE:
            break
        count, last = count + 1, max(last, face)
    return count, last


@inline
def _deform_speed(state: State, collider: Collider) -> float:
    shape, most = state.shapes[collider.shape], 1.0 * collider.swell
    if shape.first_move != NONE and state.bodies[collider.body].deforms:
        for i in range(shape.first_move, shape.first_move + shape.vertex_count):
            most = max(most, length(state.moves[i]))
    return most / state.timestep


@inline
def _make_pair(state: State, pair: SoftPair, index: int, found: int, faces: int, last: int) -> None:
    soft, collider = state.soft.bodies[index], state.colliders[found]
    pair.soft, pair.collider, pair.first_face, pair.step_impulse = index, found, last, 0.0
    pair.first, pair.contacts.count = NONE, 0
    pair.capacity, pair.deform_speed = CONTACTS_PER_FACE * faces + 2 * MAX_FACE_CONTACTS, _deform_speed(state, collider)
    pair.friction = combine(state.tuning.friction_rule, soft.friction, collider.friction)
    pair.max_margin, pair.is_full = MAX_MARGIN * min(soft.spacing, collider.radius), False
    pair.spin_moves_surface = collider.shape_kind > ROUND or state.bodies[collider.body].collider_count > 1


@routine
def _search(state: State, index: int, padding: float, is_listing: bool) -> float:
    """List the pairs if asked, and return the farthest that any collider near the body goes in the step.

    The count runs on past a full table, and so says what capacity is needed.
    """
    world, soft, farthest = state.soft, state.soft.bodies[index], 0.0
    (low, high), stack = aabb_of(state, soft, padding), scratch_of(state, 0).outer_stack
    for tree in (state.static_tree, state.moving_tree):
        top = start_traversal(stack, tree.node_count)
        while True:
            found, top = next_overlap(tree.nodes, low, high, stack, top)
            if found == NONE:
                break
            collider = state.colliders[found]
            if not share_layers(soft, collider):
                continue
            faces, last = faces_near(state, soft, collider, padding, WIDTH * soft.faces.count if is_listing else 1)
            if faces and state.bodies[collider.body].awake:
                travel = length(collider.travel) + min(length(collider.spin), 2.0) * collider.radius
                farthest = max(farthest, travel + _deform_speed(state, collider) * state.timestep)
            if faces and is_listing:
                if world.pair_count < len(world.pairs):
                    _make_pair(state, world.pairs[world.pair_count], index, found, faces, last)
                world.pair_count += 1
    return farthest


@inline
def _list_awake(state: State) -> None:
    world = state.soft
    world.awake_count = 0
    for index in range(world.body_count):
        if world.bodies[index].enabled and world.bodies[index].awake:
            world.awake[world.awake_count] = index
            world.awake_count += 1


@inline
def wake_soft_body(soft: Soft) -> None:
    soft.awake, soft.path, soft.last_path = True, inf, inf


@inline
def _find_reach(state: State, index: int) -> float:
    """Whatever hits a soft body may drag it as far as it goes itself."""
    soft, dt = state.soft.bodies[index], state.timestep
    if soft.measured_step != state.step:
        measure(state, soft)
    own = (soft.max_relative_speed + length(soft.linear_velocity) + length(state.gravity) * dt) * dt
    dragged = _search(state, index, resting_distance(soft) + SPEED_ALLOWANCE * own, False)
    return SPEED_ALLOWANCE * max(own, dragged)


@inline
def _find_groups(state: State) -> None:
    """A soft body may drag another too. So each takes its group's reach, until no more join."""
    world, is_growing = state.soft, True
    for index in range(world.body_count):
        world.bodies[index].group, world.bodies[index].reach = index, 0.0
        world.groups[index].first = world.groups[index].count = world.groups[index].capacity = 0
    while is_growing:
        for index in range(world.body_count):
            soft, first = world.bodies[index], first_of_group(state, index)
            if first == index:
                world.groups[first].reach = 0.0
            elif not (soft.awake and world.bodies[first].awake):
                wake_soft_body(soft)
                wake_soft_body(world.bodies[first])
        _list_awake(state)
        for place in range(world.awake_count):
            group = world.groups[first_of_group(state, world.awake[place])]
            group.reach = max(group.reach, _find_reach(state, world.awake[place]))
        for index in range(world.body_count):
            soft = world.bodies[index]
            soft.reach = world.groups[first_of_group(state, index)].reach
            soft.low, soft.high = aabb_of(state, soft, soft.radius + soft.reach)
        is_growing = unite_overlapping(state)
    link_members(state)


@kernel
def find_soft_pairs(state: State) -> None:
    """Group the soft bodies, and list the colliders within each one's reach."""
    world = state.soft
    _find_groups(state)
    world.pair_count = 0
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        soft.pairs.first = world.pair_count
        _search(state, world.awake[place], resting_distance(soft) + soft.reach, True)
        soft.pairs.count = world.pair_count - soft.pairs.first
