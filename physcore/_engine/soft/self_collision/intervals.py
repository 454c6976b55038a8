"""A group's step, as intervals of some substeps each.

As one begins, the pairs that the particles' predicted paths bring near become contacts. It ends when a particle has
gone about an edge's length, or has strayed from its prediction. The paths that were really taken are then swept, and
any collision is undone. So the contacts need only be good, and it is the sweep that lets nothing cross.
"""

from __future__ import annotations

from math import inf

from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import address_of
from ...runtime.maths import length, sqrt
from ...runtime.records import WIDTH
from ...runtime.vectors import ZERO
from ...state import NONE, SoftGroup, State
from ..rows import end_of, run_for
from .contacts import contacts_of, linearize, relinearize, warm_start_self_contacts
from .groups import may_collide, thickness_between
from .pairs import bodies_of
from .primitives import measure_deviations, predict_paths, record_paths, refit_trees
from .response import begin_zones, respond_to_hits
from .search import search_group, searching_blocks

MAX_TRAVEL = 1.0  # spacings, in an interval
MIN_PADDING = 0.15  # of the thickness
MAX_PADDING = 0.1  # of the spacing
PADDING_PER_TRAVEL = 0.1
IMPULSE_ROUNDS = 8  # before impact zones


@inline
def _each_member(state: State, first: int, job: int) -> None:
    while first != NONE:
        soft = state.soft.bodies[first]
        run_for(state, soft, job, soft.blocks.first, end_of(soft.blocks))
        first = soft.next_in_group


@inline
def _search(state: State, first: int) -> int:
    index = first
    while index != NONE:
        refit_trees(state, index)
        index = state.soft.bodies[index].next_in_group
    return search_group(state, first)


@inline
def _substep_count(state: State) -> int:
    return int(state.timestep / state.substep + 0.5)


@inline
def _plan_interval(state: State, first: int, group: SoftGroup, substep: int) -> None:
    """Before the forces of its first `substep`, which the constraints have yet to balance."""
    world, index, duration = state.soft, first, state.timestep
    fastest, spacing, thickness = 0.0, inf, inf
    while index != NONE:
        soft, squared = world.bodies[index], 0.0
        for block in range(soft.blocks.first, end_of(soft.blocks)):
            squared = max(squared, world.squared_speeds[block])
        speed = (sqrt(squared) if substep else soft.max_relative_speed) + length(soft.linear_velocity - group.velocity)
        duration = min(duration, MAX_TRAVEL * soft.spacing / speed)
        fastest, spacing = max(fastest, speed), min(spacing, soft.spacing)
        thickness, index = min(thickness, thickness_between(state, index, index)), soft.next_in_group
    group.began, group.length = substep, min(max(int(duration / state.substep), 1), _substep_count(state) - substep)
    travel = fastest * group.length * state.substep
    group.padding = max(MIN_PADDING * thickness, min(PADDING_PER_TRAVEL * travel, MAX_PADDING * spacing))
    group.max_deviation = group.padding + 0.5 * thickness
    _each_member(state, first, address_of(predict_paths))


@inline
def _keep_pushing_contacts(state: State, first: int, group: SoftGroup) -> None:
    """Drop the others, and list these by particle, so that the search can pass them over."""
    world, contacts, index = state.soft, contacts_of(state, group), first
    while index != NONE:
        blocks = world.bodies[index].blocks
        for particle in range(WIDTH * blocks.first, WIDTH * end_of(blocks)):
            world.first_contacts[particle] = NONE
        index = world.bodies[index].next_in_group
    group.count = 0
    for i in range(len(contacts)):
        if contacts[i].impulse > 0.0:
            contacts[group.count] = contacts[i]
            kept, particle = contacts[group.count], contacts[i].particles[0]
            kept.next, world.first_contacts[particle] = world.first_contacts[particle], group.first + group.count
            group.count += 1
            if world.substep:
                relinearize(state, kept)


@inline
def _add_contacts(state: State, first: int, group: SoftGroup, count: int) -> None:
    world = state.soft
    group.needed = max(group.needed, group.count + count)
    if group.count + count > group.capacity:
        world.full_count.value += 1
        return
    while first != NONE and count:
        begin, end = searching_blocks(world.bodies[first])
        for block in range(begin, end):
            hits = world.hit_ranges[block]
            for i in range(hits.first, hits.first + hits.count):
                world.self_contacts[group.first + group.count] = world.hits[i]
                group.count += 1
        first = world.bodies[first].next_in_group


@kernel
def begin_self_collision(state: State, first: int) -> None:
    """A group's part of the start of a substep, once its particles have been integrated."""
    group, search = state.soft.groups[first], state.soft.search
    if state.is_full_warm_start:
        warm_start_self_contacts(state, first)
    if group.is_due:
        group.is_due, group.intervals, search.is_predictive, search.round = False, group.intervals + 1, True, 0
        _keep_pushing_contacts(state, first, group)
        _add_contacts(state, first, group, _search(state, first))


@inline
def _has_strayed(state: State, first: int, group: SoftGroup) -> bool:
    _each_member(state, first, address_of(measure_deviations))
    squared = 0.0
    while first != NONE:
        soft = state.soft.bodies[first]
        for block in range(soft.blocks.first, end_of(soft.blocks)):
            squared = max(squared, state.soft.deviations[block])
        first = soft.next_in_group
    return squared > group.max_deviation**2


@kernel
def end_self_collision(state: State, first: int) -> None:
    """A group's part of the end of a substep. Nothing else may move its particles after this."""
    group, search = state.soft.groups[first], state.soft.search
    group.is_due = state.soft.substep + 1 == group.began + group.length or _has_strayed(state, first, group)
    if not group.is_due:
        return
    search.is_predictive, search.round = False, 0
    _each_member(state, first, address_of(record_paths))
    while _search(state, first):
        if search.round == IMPULSE_ROUNDS:
            begin_zones(state, first)
        search.round += 1
        group.rounds, group.zone_rounds = group.rounds + 1, group.zone_rounds + (search.round > IMPULSE_ROUNDS)
        if not respond_to_hits(state, first, int(search.round > IMPULSE_ROUNDS)):
            break
    if state.soft.substep + 1 < _substep_count(state):
        _plan_interval(state, first, group, state.soft.substep + 1)


@inline
def _begin_group(state: State, first: int, group: SoftGroup) -> None:
    """Its frame moves with the mean of its particles, so that sweeps are as short at any speed."""
    momentum, blocks, index = ZERO, 0, first
    group.origin, group.count, group.is_due = state.soft.bodies[first].origin, 0, True
    group.intervals = group.rounds = group.zone_rounds = 0
    while index != NONE:
        soft = state.soft.bodies[index]
        momentum, blocks = momentum + soft.linear_velocity * float(soft.blocks.count), blocks + soft.blocks.count
        index = soft.next_in_group
    group.velocity = momentum / float(blocks)
    if group.collides:
        _plan_interval(state, first, group, 0)


@kernel
def load_self_contacts(state: State) -> None:
    """Before a level's first substep: give its groups the contacts that pushed as the last step ended."""
    world = state.soft
    for place in range(world.awake_count):
        index = world.awake[place]
        if world.bodies[index].group == index and world.bodies[index].substep_level == state.substep_group:
            _begin_group(state, index, world.groups[index])
    for i in range(world.kept_self_contact_count):
        one, other = bodies_of(state, world.kept_self_contacts[i])
        a, b = world.bodies[one], world.bodies[other]
        is_here = a.enabled and a.awake and a.substep_level == state.substep_group
        if is_here and b.enabled and b.awake and a.group == b.group and may_collide(state, one, other):
            group = world.groups[a.group]
            if group.count == group.capacity:
                group.needed = world.kept_self_contact_count
                world.full_count.value += 1
                return
            world.self_contacts[group.first + group.count] = world.kept_self_contacts[i]
            contact, group.count = world.self_contacts[group.first + group.count], group.count + 1
            contact.impulse, contact.friction_impulse = (
                contact.impulse * state.substep,
                contact.friction_impulse * state.substep,
            )
            linearize(state, contact)
