"""The order of the soft bodies' jobs in a substep. It calls them by address, so each is compiled alone."""

from __future__ import annotations

from ..runtime.atomics import call
from ..runtime.jit import inline, kernel, routine
from ..state import Soft, State
from .bend import BENDIEST, LONGEST_INTERVAL
from .collision.bvh import refit
from .collision.refresh import list_due, order_partners
from .regions import sweep
from .rows import end_of, is_large, run, run_for
from .volume import is_inflated


@inline
def _awake(state: State, place: int) -> tuple[Soft, bool]:
    """And whether it is on the rung being solved."""
    soft = state.soft.bodies[state.soft.awake[place]]
    return soft, soft.substep_level == state.soft.substep_level


@inline
def _each_particle(state: State, soft: Soft, job: int) -> None:
    run_for(state, soft, job, soft.blocks.first, end_of(soft.blocks))


@kernel
def load_soft(state: State) -> None:
    stages, state.soft.substep = state.stages, 0
    for place in range(state.soft.awake_count):
        soft, is_here = _awake(state, place)
        if is_here:
            soft.bend_interval, soft.gas_impulse, soft.volume_error = (
                LONGEST_INTERVAL,
                soft.gas_pressure * state.substep,
                0.0,
            )
            longest = min(BENDIEST / soft.bend_pace, 1.5 * state.timestep)
            while soft.bend_interval > 1 and soft.bend_interval * state.substep > longest:
                soft.bend_interval //= 2
            _each_particle(state, soft, stages.load_particles)
            sweep(state, soft, stages.load_edges, soft.edge_regions)


@routine
def _move(state: State, place: int) -> None:
    stages, soft = state.stages, _awake(state, place)[0]
    if state.soft.substep % soft.bend_interval:
        _each_particle(state, soft, stages.drift_and_kick)
        if is_inflated(soft):
            _each_particle(state, soft, stages.sample)
    else:
        _each_particle(state, soft, stages.drift)
        if soft.bending > 0.0:
            sweep(state, soft, stages.bend, soft.hinge_regions)
        _each_particle(state, soft, stages.kick)
    if is_inflated(soft):
        _each_particle(state, soft, stages.find_bulges)
    if state.is_fresh_start:
        sweep(state, soft, stages.warm_edges, soft.edge_regions)
        if is_inflated(soft):
            call(stages.inflate, state, state.soft.awake[place], 1)


@routine
def _flex(state: State, place: int) -> None:
    soft = _awake(state, place)[0]
    sweep(state, soft, state.stages.pull_edges, soft.edge_regions)
    if is_inflated(soft):
        call(state.stages.inflate, state, state.soft.awake[place], 0)


@kernel
def move_small(state: State, begin: int, end: int, worker: int) -> None:
    for place in range(begin, end):
        soft, is_here = _awake(state, place)
        if is_here and not is_large(soft):
            _move(state, place)


@kernel
def flex_small(state: State, begin: int, end: int, worker: int) -> None:
    for place in range(begin, end):
        soft, is_here = _awake(state, place)
        if is_here and not is_large(soft):
            _flex(state, place)


@inline
def _search(state: State, soft: Soft) -> bool:
    """Returns whether any contacts are new."""
    due = list_due(state, soft)
    if due and state.soft.substep:
        if state.soft.substep % soft.bend_interval:
            _each_particle(state, soft, state.stages.sample)
        refit(state, soft)
    run(state, state.stages.find_soft_contacts, 0, due, 1)
    if due or not state.soft.substep:
        order_partners(state, soft)
    return due > 0


@kernel
def begin_soft_substep(state: State) -> None:
    """After the rigid bodies' forces and warm start, and before their contacts push."""
    stages, count = state.stages, state.soft.awake_count
    run(state, stages.move_small, 0, count, 2)
    for place in range(count):
        soft, is_here = _awake(state, place)
        if is_here:
            if is_large(soft):
                _move(state, place)
            if soft.has_holders and state.is_fresh_start:
                call(stages.hold_pins, state, state.soft.awake[place], 1)
            if _search(state, soft) or state.is_fresh_start:
                sweep(state, soft, stages.warm_soft_contacts, soft.pair_regions)
            if is_large(soft):
                _flex(state, place)
    run(state, stages.flex_small, 0, count, 2)


@kernel
def end_soft_substep(state: State) -> None:
    """Just before the rigid bodies move, so that these contacts have the last word."""
    for place in range(state.soft.awake_count):
        soft, is_here = _awake(state, place)
        if is_here:
            if soft.has_holders:
                call(state.stages.hold_pins, state, state.soft.awake[place], 0)
            sweep(state, soft, state.stages.press, soft.pair_regions)
    state.soft.substep += 1
