"""Taking a step's result out of the solver's tables. It comes before the rigid bodies are moved."""

from __future__ import annotations

from math import inf

from ..graph.waking import add_edit
from ..runtime.jit import inline, kernel
from ..runtime.lanes import gather, scatter_front
from ..runtime.maths import length, length_squared, splat
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO
from ..state import PLACED, UNPINNED, WAITING, Soft, SoftPair, State
from .collision.refresh import note_gaps
from .load import goal_of, is_free
from .regions import rows_in
from .rows import contacts_in, end_of, key_of
from .volume import goal_at, is_inflated

SQUEEZE_HALF_LIFE = 2.0  # s


@inline
def _finish(state: State, soft: Soft, h: float) -> bool:
    """Drift through the last substep. Returns whether nothing has overflowed."""
    total = 0.0
    for index in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
        mote = state.soft.solver_particles[index]
        mote.shift += mote.velocity * h
        total += length_squared(mote.shift)
    return total < inf


@inline
def _keep_edges(state: State, soft: Soft, h: float) -> None:
    """From here on `bends` sums every force on a particle, for its pin."""
    world, (first, end) = state.soft, rows_in(state, soft, soft.edge_regions)
    for index in range(first, end):
        ends, force = world.edge_ends[index], world.edge_blocks[index].impulse / h
        world.stretch_constraints[index].force = force
        if soft.pins.count:
            a, b = gather(world.bends, ends.a), gather(world.bends, ends.b)
            a.value, b.value = a.value - force, b.value + force
            scatter_front(world.bends, ends.a, a, WIDTH)
            scatter_front(world.bends, ends.b, b, WIDTH)
    first, end = rows_in(state, soft, soft.hinge_regions)
    for index in range(first, end):
        world.hinges[index].torque = world.hinges[index].new_torque if soft.bending > 0.0 else splat(0.0)


@inline
def _keep_contacts(state: State, partner: SoftPair, h: float, first: int) -> int:
    """Those that bear on the next step. Returns where the next partner's go."""
    note_gaps(state, partner, state.timestep)
    world, contacts, body, count = (
        state.soft,
        contacts_in(state, partner.contacts),
        state.colliders[partner.collider].body,
        0,
    )
    for i in range(len(contacts)):
        if contacts[i].impulse > 0.0 or contacts[i].slack < 0.0:
            world.kept_contacts[first + count] = contacts[i]
            kept, count = world.kept_contacts[first + count], count + 1
            kept.impulse, kept.friction = kept.impulse / h, kept.friction / h
            for k in range(kept.count):
                world.bends[kept.particles[k]].value += (kept.normal * kept.impulse + kept.friction) * kept.weights[k]
    partner.old.first, partner.old.count = first, count
    if count:
        state.sleep_states[body].cradled = state.step
        if state.bodies[body].role == WAITING:
            state.bodies[body].waits = 0
            add_edit(state, body, PLACED)
    return first + count


@inline
def _keep_particles(state: State, soft: Soft, h: float) -> None:
    world, farthest = state.soft, 0.0
    for index in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
        particle, mote, urge = world.particles[index], world.solver_particles[index], world.particle_forces[index]
        if is_free(state, particle):
            particle.position += mote.shift
            particle.pin_force = ZERO if particle.holder == UNPINNED else particle.pin_impulse / h
        else:
            load = world.bends[index].value + urge.kick * (particle.share * soft.mass / h)
            load += world.bulges[index].value * soft.gas_pressure if is_inflated(soft) else ZERO
            particle.position, particle.pin_force = goal_of(state, particle), -load
        if particle.holder >= 0:
            state.sleep_states[particle.holder].cradled = state.step
        particle.velocity, farthest = mote.velocity, max(farthest, length(mote.shift))
    soft.path = inf if soft.is_gusty else soft.path + farthest


@kernel
def keep_softs(state: State) -> None:
    world, first = state.soft, 0
    world.kept_pair_count = world.pair_count
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        h = state.timestep / (state.tuning.substeps << soft.substep_level)
        is_sound = _finish(state, soft, h)
        for index in range(soft.pairs.first, end_of(soft.pairs)):
            partner, kept = world.pairs[index], world.kept_pairs[index]
            partner.contacts.count *= is_sound
            first = _keep_contacts(state, partner, h, first)
            kept.key, kept.contacts, kept.room = key_of(partner), partner.old, 2 * partner.contacts.count
        if not is_sound:
            soft.has_overflowed = state.any_trouble = True
            continue
        soft.gas_pressure = soft.gas_impulse / h if is_inflated(soft) else 0.0
        soft.goal_volume, fading = goal_at(soft, state.timestep), 1.0 + 0.693 * state.timestep / SQUEEZE_HALF_LIFE
        soft.squeeze = max(soft.squeeze / fading, soft.volume_error * (1 << 2 * soft.substep_level))
        _keep_edges(state, soft, h)
        _keep_particles(state, soft, h)
