"""Blows that are too heavy for the contacts, whose one sweep gives a body only its particles' worth of resistance.

Both cures are inelastic impulses, and stay out of the warm start.
"""

from __future__ import annotations

from ..bvh.tree import next_overlap, rounded_out, start_traversal
from ..geometry.scratch import scratch_of
from ..runtime.decorators import inline, kernel
from ..runtime.maths import (
    clamp,
    cross,
    dot,
    highest,
    largest_row,
    length,
    length_squared,
    lowest,
    reciprocal,
    shortened,
)
from ..runtime.records import WIDTH
from ..runtime.vectors import ONES, ZERO, Vec
from ..state import MESH, NONE, OWNS_INSIDE, SoftContact, SoftPair, State
from .collision.candidates import collider_frame, corners_of, position_of
from .contacts import PairMotion, motion_since, separation_of
from .rows import contacts_in, end_of, kick_particle, nodes_of
from .self_collision.closest import Corners, advanced, blend
from .self_collision.pairs import first_approach

SUPPORT_COSINE = 0.9  # between the normals of contacts that pass a load straight on
MAX_SINKING = 0.02  # of half the thickness, in a substep
MAX_SHOCK_SWEEPS = 8
CORE_RADIUS = 0.2  # of a collider's size
MAX_CORE_SWEEPS, SLIDING_SWEEPS = 16, 6


@inline
def _kick_body(state: State, pair: SoftPair, impulse: Vec, angular_impulse: Vec) -> None:
    inverse_mass = state.inverse_masses[pair.slot]
    for velocity in (state.velocities[pair.slot], state.free_velocities[pair.slot]):
        velocity.linear += inverse_mass.linear * impulse
        velocity.angular += inverse_mass.angular * angular_impulse


@inline
def _is_on_layers(state: State, contact: SoftContact) -> bool:
    """Whether it presses its particles on to others that lie on a collider that cannot yield."""
    top = 0.0
    for i in range(contact.count):
        layer, support = (
            state.soft.solver_particles[contact.particles[i]].layer,
            state.soft.supports[contact.particles[i]],
        )
        if layer <= 0.0 or dot(contact.normal, support.normal) > -SUPPORT_COSINE:
            return False
        top = max(top, layer)
    return top > 1.0


@inline
def _excess_speed(state: State, pair: SoftPair, contact: SoftContact, motion: PairMotion) -> float:
    """At which the body closes on what is under a contact's layers, or 0.

    It may still sink slowly by half their thickness, so that they take up some load, and friction holds them.
    """
    if not _is_on_layers(state, contact):
        return 0.0
    radius, velocity, gap = (
        state.soft.bodies[pair.soft].radius,
        state.velocities[pair.slot],
        separation_of(state, contact, motion),
    )
    own, support = velocity.linear + cross(velocity.angular, contact.arm), state.soft.supports[contact.particles[0]]
    allowed = max(gap, 0.0) + MAX_SINKING * clamp(gap + radius, 0.0, radius)
    return max(dot(contact.normal, own - support.normal * support.speed) - allowed / state.substep, 0.0)


@inline
def _stopping_friction(state: State, pair: SoftPair, contact: SoftContact) -> Vec:
    """The impulse that would end the slip at one contact, or less."""
    velocity, inverse_mass, normal = state.velocities[pair.slot], state.inverse_masses[pair.slot], contact.normal
    slip = (
        velocity.linear
        + cross(velocity.angular, contact.arm)
        - state.soft.solver_particles[contact.particles[0]].velocity
    )
    turning = length_squared(contact.arm) * largest_row(inverse_mass.angular)
    return (normal * dot(normal, slip) - slip) * reciprocal(length(inverse_mass.linear) + turning)


@inline
def _propagate_shock(state: State, pair: SoftPair) -> None:
    """Pass a body's blow on layers of cloth straight to what is under them.

    It is steepest descent on all the contacts at once, so that a face that lands flat stays flat. A single layer needs
    none of this, since a body that crushes it meets the collider itself.
    """
    contacts, motion = contacts_in(state, pair.contacts), motion_since(state, pair, state.substep * state.soft.substep)
    inverse_mass = state.inverse_masses[pair.slot]
    for _ in range(MAX_SHOCK_SWEEPS):
        linear, angular, squares, count = ZERO, ZERO, 0.0, 0.0
        for i in range(len(contacts)):
            excess = _excess_speed(state, pair, contacts[i], motion)
            linear, angular = (
                linear + contacts[i].normal * excess,
                angular + cross(contacts[i].arm, contacts[i].normal) * excess,
            )
            squares, count = squares + excess * excess, count + (excess > 0.0)
        if not count:
            return
        mass = squares * reciprocal(
            dot(linear, inverse_mass.linear * linear) + dot(angular, inverse_mass.angular * angular)
        )
        mass = min(mass, reciprocal(max(inverse_mass.linear.x, inverse_mass.linear.y, inverse_mass.linear.z)))
        linear, angular = linear * -mass, angular * -mass
        for i in range(len(contacts)):
            push = mass * _excess_speed(state, pair, contacts[i], motion)
            if push > 0.0:
                friction = shortened(_stopping_friction(state, pair, contacts[i]) / count, pair.friction * push)
                linear, angular, pair.impulse = (
                    linear + friction,
                    angular + cross(contacts[i].arm, friction),
                    pair.impulse + push,
                )
        _kick_body(state, pair, linear, angular)


@inline
def _keep_core_from(
    state: State, pair: SoftPair, face: tuple[int, int, int], core: Vec, radius: float, sticks: bool
) -> bool:
    """Returns whether it had to. A face that `sticks` goes along with the core, which cannot fail in a deep pocket."""
    solved, h, inverse_mass = state.soft.solver_particles, state.substep, state.inverse_masses[pair.slot].linear
    a, b, c = solved[face[0]], solved[face[1]], solved[face[2]]
    starts = Corners(core, position_of(state, face[0]), position_of(state, face[1]), position_of(state, face[2]))
    paths = Corners(state.velocities[pair.slot].linear * h, a.velocity * h, b.velocity * h, c.velocity * h)
    is_hit, weights, normal = first_approach(starts, paths, False, radius)
    before, after = dot(normal, blend(starts, weights)), dot(normal, blend(advanced(starts, paths, 1.0), weights))
    if before < state.colliders[pair.collider].radius:
        for corner in face:
            solved[corner].layer = solved[corner].layer if solved[corner].layer > 0.0 else -1.0  # for impact zones
    if not is_hit and after > 0.5 * radius:  # a face that contacts have pushed nearer goes back out
        return False
    if sticks and is_hit:
        for corner in face:
            relative = state.velocities[pair.slot].linear - solved[corner].velocity
            impulse = relative * reciprocal(solved[corner].inverse_mass + length(inverse_mass))
            _kick_body(state, pair, -impulse, ZERO)
            kick_particle(state, corner, impulse * solved[corner].inverse_mass)
        return True
    own = a.inverse_mass * weights.b**2 + b.inverse_mass * weights.c**2 + c.inverse_mass * weights.d**2
    shortfall = max(min(1.5 * radius, max(before, radius)) - after, 0.0)
    impulse = normal * (shortfall / h * reciprocal(own + dot(normal, inverse_mass * normal)))
    _kick_body(state, pair, impulse, ZERO)
    for corner, weight in ((face[0], weights.b), (face[1], weights.c), (face[2], weights.d)):
        kick_particle(state, corner, impulse * (solved[corner].inverse_mass * weight))
    return True


@inline
def _guard_core(state: State, pair: SoftPair) -> None:
    """Sweep a small ball at a convex collider's centre against the faces, so that it stays on its side.

    However deep the rest of it is driven, the contacts then know which way is out.
    """
    world, soft, collider = state.soft, state.soft.bodies[pair.soft], state.colliders[pair.collider]
    core, radius, stack = (
        collider_frame(state, pair).pose.origin,
        CORE_RADIUS * collider.size,
        scratch_of(state, 0).stack,
    )
    now = core - soft.origin
    then, padding = now + pair.offset - state.delta_poses[pair.slot].offset, ONES * (radius + 2.0 * pair.travel)
    low, high = rounded_out(lowest(now, then) - padding, highest(now, then) + padding)  # the BVH is of some time since
    for sweep in range(MAX_CORE_SWEEPS):
        top, is_hit = start_traversal(stack, 1), False
        while True:
            number, top = next_overlap(nodes_of(state, soft), low, high, stack, top)
            if number == NONE:
                break
            if world.faces[soft.faces.first + number // WIDTH].owns[number % WIDTH] & OWNS_INSIDE:
                is_hit |= _keep_core_from(
                    state, pair, corners_of(state, pair, number), core, radius, sweep >= SLIDING_SWEEPS
                )
        if not is_hit:
            return


@kernel
def propagate_shocks(state: State, index: int) -> None:
    """For a soft body's dynamic colliders, before their contacts."""
    soft = state.soft.bodies[index]
    for i in range(soft.pairs.first, end_of(soft.pairs)):
        if state.soft.pairs[i].is_dynamic:
            _propagate_shock(state, state.soft.pairs[i])


@kernel
def guard_cores(state: State, index: int) -> None:
    """For those that are fast for their size or too heavy for the substeps, after their contacts."""
    soft = state.soft.bodies[index]
    for i in range(soft.pairs.first, end_of(soft.pairs)):
        pair, collider = state.soft.pairs[i], state.colliders[state.soft.pairs[i].collider]
        is_at_risk = soft.is_starved or pair.closing_speed * state.whole_step > collider.size
        if is_at_risk and pair.is_dynamic and collider.shape_kind != MESH:
            _guard_core(state, pair)
