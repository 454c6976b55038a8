"""Taking a step's result out of the solver's tables. It comes before the rigid bodies are moved."""

from __future__ import annotations

from math import inf

from ..graph.waking import add_edit
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import bits
from ..runtime.maths import length, length_squared, splat, where
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO
from ..state import PLACED, UNPINNED, WAITING, Soft, SoftGroup, SoftPair, State
from .collision.refresh import update_separations
from .errors import hold_errors
from .load import is_free, pin_target
from .regions import rows_in
from .rows import add_forces, contacts_in, end_of, key_of, substep_of
from .self_collision.contacts import contacts_of, impulse_of
from .volume import is_inflated, target_at


@inline
def _integrate_last(state: State, soft: Soft, h: float) -> bool:
    """Move the particles through the last substep. Returns whether all are finite."""
    total = 0.0
    for index in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
        solved = state.soft.solver_particles[index]
        solved.displacement += solved.velocity * h
        total += length_squared(solved.displacement)
    return total < inf


@inline
def _store_constraints(state: State, soft: Soft, h: float) -> None:
    """Keep the edges' forces and the hinges' torques. From here on the particles' force sums are for their pins."""
    world, (first, end) = state.soft, rows_in(state, soft, soft.edge_regions)
    for index in range(first, end):
        ends, force = world.edge_ends[index], world.edge_blocks[index].impulse / h
        constraint, is_broken = world.stretch_constraints[index], world.edge_blocks[index].is_broken > 0.0
        constraint.force = force
        if bits(is_broken):
            constraint.stiffness_scale = where(is_broken, 0.0, constraint.stiffness_scale)
            soft.has_torn = state.any_trouble = True
        if soft.pins.count:
            add_forces(state, ends.a, -force)
            add_forces(state, ends.b, force)
    first, end = rows_in(state, soft, soft.hinge_regions)
    for index in range(first, end):
        world.hinges[index].torque = world.hinges[index].new_torque if soft.bend_stiffness > 0.0 else splat(0.0)


@inline
def _store_contacts(state: State, pair: SoftPair, h: float, first: int) -> int:
    """Keep those that push or overlap, as forces, to warm-start the next step. Returns where the next pair's go."""
    update_separations(state, pair, state.timestep)
    world, contacts, body, count = state.soft, contacts_in(state, pair.contacts), state.colliders[pair.collider].body, 0
    for i in range(len(contacts)):
        if contacts[i].impulse > 0.0 or contacts[i].separation < 0.0:
            world.kept_contacts[first + count] = contacts[i]
            kept, count = world.kept_contacts[first + count], count + 1
            kept.impulse, kept.friction_impulse = kept.impulse / h, kept.friction_impulse / h
            force = kept.normal * kept.impulse + kept.friction_impulse
            for k in range(kept.count):
                world.force_sums[kept.particles[k]].value += force * kept.weights[k]
    pair.old.first, pair.old.count = first, count
    if count:
        state.sleep_states[body].soft_contact_step = state.step
        if state.bodies[body].role == WAITING:
            state.bodies[body].waits = 0
            add_edit(state, body, PLACED)
    return first + count


@inline
def _store_self_contacts(state: State, group: SoftGroup, h: float) -> None:
    """The same for a group's own."""
    world, contacts = state.soft, contacts_of(state, group)
    for i in range(len(contacts)):
        if 0.0 < contacts[i].impulse < inf:
            world.kept_self_contacts[world.kept_self_contact_count] = contacts[i]
            kept = world.kept_self_contacts[world.kept_self_contact_count]
            kept.impulse, kept.friction_impulse = kept.impulse / h, kept.friction_impulse / h
            world.kept_self_contact_count += 1
            for k in range(4):
                world.force_sums[kept.particles[k]].value += impulse_of(kept) * kept.weights[k]


@inline
def _store_particles(state: State, soft: Soft, h: float) -> None:
    """The force of an immovable pin is the reaction to all the other forces on its particle."""
    world, farthest = state.soft, 0.0
    for index in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
        particle, solved, forces = world.particles[index], world.solver_particles[index], world.particle_forces[index]
        if is_free(state, particle):
            particle.position += solved.displacement
            particle.pin_force = ZERO if particle.holder == UNPINNED else particle.pin_impulse / h
        else:
            load = world.force_sums[index].value + forces.delta_v * (particle.mass_fraction * soft.mass / h)
            if is_inflated(soft):
                load += world.volume_gradients[index].value * world.chambers[particle.chamber].pressure
            particle.position, particle.pin_force = pin_target(state, particle), -load
        if particle.holder >= 0:
            state.sleep_states[particle.holder].soft_contact_step = state.step
        particle.velocity, farthest = solved.velocity, max(farthest, length(solved.displacement))
    soft.path = inf if soft.in_turbulence else soft.path + farthest


@kernel
def store_soft_bodies(state: State) -> None:
    """Keep the pass's result. A body that has overflowed stays as it was, and is reported."""
    world, first = state.soft, 0
    world.kept_pair_count = world.kept_self_contact_count = 0
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        h = substep_of(state, soft)
        is_finite = _integrate_last(state, soft, h)
        if soft.group == world.awake[place] and world.groups[soft.group].collides:
            _store_self_contacts(state, world.groups[soft.group], h)
        for index in range(soft.pairs.first, end_of(soft.pairs)):
            pair, kept = world.pairs[index], world.kept_pairs[world.kept_pair_count]
            world.kept_pair_count, pair.step_impulse = world.kept_pair_count + 1, pair.step_impulse + pair.impulse
            if not is_finite:
                pair.contacts.count = 0
            first = _store_contacts(state, pair, h, first)
            kept.key, kept.contacts, kept.capacity = key_of(pair), pair.old, 2 * pair.contacts.count
        if not is_finite:
            soft.has_overflowed = state.any_trouble = True
            continue
        for i in range(soft.chambers.first, end_of(soft.chambers)):
            world.chambers[i].pressure = world.chambers[i].impulse / h if is_inflated(soft) else 0.0
        soft.ramped_volume = target_at(soft, state.timestep)
        hold_errors(state, soft)
        _store_constraints(state, soft, h)
        _store_particles(state, soft, h)
