"""The order of the soft bodies' jobs in a substep. It calls them by address, so each is compiled alone."""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import address_of, call
from ..runtime.maths import sqrt
from ..state import NONE, Soft, State
from .bend import MAX_BEND_INTERVAL, MAX_BEND_PHASE
from .collision.bvh import refit
from .collision.refresh import list_stale_pairs, order_pairs
from .regions import sweep
from .rows import end_of, is_large, run, run_for
from .self_collision.contacts import solve_self_contacts
from .self_collision.intervals import begin_self_collision, end_self_collision, load_self_contacts
from .self_collision.support import spread_support
from .shocks import guard_cores, propagate_shocks
from .stretch import break_edges
from .volume import is_inflated

MAX_HINGE_STEPS = 1.5  # timesteps: the longest interval between solves of the hinges


@inline
def _awake(state: State, place: int) -> tuple[Soft, bool]:
    """The soft body at a place in the awake list, and whether it is on the substep level being solved."""
    soft = state.soft.bodies[state.soft.awake[place]]
    return soft, soft.substep_level == state.substep_group


@inline
def _leads_collisions(state: State, place: int) -> bool:
    """Whether it is the first of a group that is on this level, and in which anything can collide."""
    soft, is_here = _awake(state, place)
    return is_here and soft.group == state.soft.awake[place] and state.soft.groups[soft.group].collides


@inline
def _each_particle(state: State, soft: Soft, job: int) -> None:
    run_for(state, soft, job, soft.blocks.first, end_of(soft.blocks))


@kernel
def load_soft(state: State) -> None:
    """Before a level's first substep: choose how often hinges are solved, and fill the solver's particles and edges."""
    stages, state.soft.substep = state.stages, 0
    for place in range(state.soft.awake_count):
        soft, is_here = _awake(state, place)
        if is_here:
            soft.bend_interval, soft.volume_error = MAX_BEND_INTERVAL, 0.0
            for i in range(soft.chambers.first, end_of(soft.chambers)):
                state.soft.chambers[i].impulse = state.soft.chambers[i].pressure * state.substep
            longest = min(MAX_BEND_PHASE / soft.bend_frequency, MAX_HINGE_STEPS * state.timestep)
            longest = min(longest, state.whole_step / (state.tuning.substeps * sqrt(soft.held_bend_ratio)))
            while soft.bend_interval > 1 and soft.bend_interval * state.substep > longest:
                soft.bend_interval //= 2
            _each_particle(state, soft, stages.load_particles)
            sweep(state, soft, stages.load_edges, soft.edge_regions)
    load_self_contacts(state)


@routine
def _integrate(state: State, place: int) -> None:
    """Integrate one body's particles, solving its hinges if they are due, and warm-start its edges and its volume."""
    stages, soft = state.stages, _awake(state, place)[0]
    if state.soft.substep % soft.bend_interval:
        _each_particle(state, soft, stages.integrate_particles)
        if is_inflated(soft):
            _each_particle(state, soft, stages.sample_particles)
    else:
        _each_particle(state, soft, stages.move_particles)
        if soft.bend_stiffness > 0.0:
            sweep(state, soft, stages.solve_hinges, soft.hinge_regions)
        _each_particle(state, soft, stages.accelerate_particles)
    if is_inflated(soft):
        _each_particle(state, soft, stages.find_volume_gradients)
    if state.is_full_warm_start:
        sweep(state, soft, stages.warm_start_edges, soft.edge_regions)
        if is_inflated(soft):
            call(stages.solve_volume, state, state.soft.awake[place], 1)


@routine
def _solve_internal(state: State, place: int) -> None:
    """One sweep over a body's edges, and then its volume."""
    soft = _awake(state, place)[0]
    if soft.tear_stretch < inf:
        sweep(state, soft, address_of(break_edges), soft.edge_regions)
    sweep(state, soft, state.stages.solve_edges, soft.edge_regions)
    if is_inflated(soft):
        call(state.stages.solve_volume, state, state.soft.awake[place], 0)


@kernel
def integrate_small_bodies(state: State, begin: int, end: int, worker: int) -> None:
    """Small bodies are shared out whole between the threads."""
    for place in range(begin, end):
        soft, is_here = _awake(state, place)
        if is_here and not is_large(soft):
            _integrate(state, place)


@kernel
def solve_small_bodies(state: State, begin: int, end: int, worker: int) -> None:
    """Solve the edges and the volume of each small body."""
    for place in range(begin, end):
        soft, is_here = _awake(state, place)
        if is_here and not is_large(soft):
            _solve_internal(state, place)


@inline
def _refresh_contacts(state: State, soft: Soft) -> bool:
    """Find the contacts of the stale pairs again. Returns whether there were any such pairs."""
    stale = list_stale_pairs(state, soft)
    if stale:  # in the first substep too, as an earlier try at this step may have moved the BVH
        if state.soft.substep % soft.bend_interval:
            _each_particle(state, soft, state.stages.sample_particles)
        refit(state, soft)
    run(state, state.stages.find_soft_contacts, 0, stale, 1)
    if stale or not state.soft.substep:
        order_pairs(state, soft)
    return stale > 0


@kernel
def begin_soft_substep(state: State) -> None:
    """Integrate, refresh contacts, warm-start, and solve edges and volumes.

    It comes after the rigid bodies' forces and warm start, and before their biased solve.
    """
    stages, count = state.stages, state.soft.awake_count
    run(state, stages.integrate_small_bodies, 0, count, 2)
    for place in range(count):
        soft, is_here = _awake(state, place)
        if is_here and is_large(soft):
            _integrate(state, place)
    for place in range(count):
        soft, is_here = _awake(state, place)
        if is_here:
            if _leads_collisions(state, place):
                begin_self_collision(state, soft.group)
            if soft.has_body_pins and state.is_full_warm_start:
                call(stages.solve_pins, state, state.soft.awake[place], 1)
            if _refresh_contacts(state, soft) or state.is_full_warm_start:
                sweep(state, soft, stages.warm_start_soft_contacts, soft.pair_regions)
            if is_large(soft):
                _solve_internal(state, place)
    run(state, stages.solve_small_bodies, 0, count, 2)


@kernel
def end_soft_substep(state: State) -> None:
    """Solve pins and contacts just before the rigid bodies move, so that only the sweep of the paths comes after."""
    for place in range(state.soft.awake_count):
        if _leads_collisions(state, place):
            first = state.soft.awake[place]
            solve_self_contacts(state, first)
            if state.is_full_warm_start and state.soft.groups[first].leader != NONE:
                spread_support(state, first)
        soft, is_here = _awake(state, place)
        if is_here:
            if soft.has_body_pins:
                call(state.stages.solve_pins, state, state.soft.awake[place], 0)
            group = state.soft.groups[soft.group]
            if group.leader != NONE and group.count:
                propagate_shocks(state, state.soft.awake[place])
            sweep(state, soft, state.stages.solve_soft_contacts, soft.pair_regions)
            if group.leader != NONE:
                guard_cores(state, state.soft.awake[place])
    for place in range(state.soft.awake_count):
        if _leads_collisions(state, place):
            end_self_collision(state, state.soft.awake[place])
    state.soft.substep += 1
