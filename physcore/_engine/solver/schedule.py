"""The order of the solver's jobs. It calls them by address, so each is compiled alone."""

from __future__ import annotations

from ..runtime.atomics import call
from ..runtime.jit import inline, kernel
from ..runtime.jobs import ALONE, Board, share
from ..runtime.lanes import lowest_bit
from ..runtime.records import WIDTH
from ..state import COLORS, CONTACTS, FRESH_START, JOINTS, OVERFLOW, SUBSTEP_LEVELS, Batches, State, SubstepGroup

GRAIN = 8  # blocks; fewer are not worth handing to another thread
EASING_SWEEPS = 12
MAX_BOUNCE_SWEEPS = 64  # in a substep; what still approaches after that is stopped like any contact


@inline
def _each_block(board: Board, job: int, address: int, batches: Batches) -> None:
    share(board, job, address, batches.starts[0], batches.starts[COLORS], GRAIN)


@inline
def _sweep(board: Board, job: int, address: int, batches: Batches) -> None:
    """Colour by colour, after the overflow."""
    starts = batches.starts
    if starts[COLORS] == starts[0]:
        return
    share(board, job, address, starts[OVERFLOW], starts[OVERFLOW + 1], ALONE)
    colors = batches.colors
    while colors:
        color = lowest_bit(colors)
        share(board, job, address, starts[color], starts[color + 1], GRAIN)
        colors &= colors - 1


@inline
def _substep(state: State, board: Board, address: int, rung: SubstepGroup) -> None:
    """Joints come before contacts, so that it is the joint that gives when the two disagree."""
    stages, contacts, joints = state.stages, rung.batches[CONTACTS], rung.batches[JOINTS]
    kinematic, first, end = state.first_dynamic_slot // WIDTH, rung.first_slot // WIDTH, rung.end_slot // WIDTH
    share(board, stages.integrate_velocities, address, first, end, 2 * GRAIN)
    if state.is_fresh_start:
        _sweep(board, stages.warm_start, address, contacts)
    _sweep(board, stages.linearize_joints, address, joints)
    if rung.softs:
        call(stages.begin_soft_substep, address)
    for sweep in range(MAX_BOUNCE_SWEEPS if state.any_bouncy else state.any_landing):
        state.bounce_sweep, state.bounce_count.value = sweep, 0
        _sweep(board, stages.apply_restitution, address, contacts)
        if state.bounce_count.value == 0:
            break
    _sweep(board, stages.solve_joints_biased, address, joints)
    _sweep(board, stages.solve_biased, address, contacts)
    if rung.softs:
        call(stages.end_soft_substep, address)
    share(board, stages.integrate_positions, address, 0, kinematic, 4 * GRAIN)
    share(board, stages.integrate_positions, address, first, end, 4 * GRAIN)
    _sweep(board, stages.relax_joints, address, joints)
    _sweep(board, stages.relax, address, contacts)


@inline
def _ease_apart(state: State, board: Board, address: int, rung: SubstepGroup) -> None:
    stages, contacts, joints = state.stages, rung.batches[CONTACTS], rung.batches[JOINTS]
    kinematic, first, end = state.first_dynamic_slot // WIDTH, rung.first_slot // WIDTH, rung.end_slot // WIDTH
    state.is_depenetrating = True
    share(board, stages.begin_depenetration, address, 0, kinematic, 4 * GRAIN)
    share(board, stages.begin_depenetration, address, first, end, 4 * GRAIN)
    _each_block(board, stages.prepare_joints, address, joints)
    _sweep(board, stages.linearize_joints, address, joints)
    for _ in range(EASING_SWEEPS):
        _sweep(board, stages.depenetrate, address, contacts)
        _sweep(board, stages.relax_joints, address, joints)
    share(board, stages.end_depenetration, address, 0, kinematic, 4 * GRAIN)
    share(board, stages.end_depenetration, address, first, end, 4 * GRAIN)
    _each_block(board, stages.allow_start_overlap, address, contacts)
    state.is_depenetrating = False


@inline
def _solve_rung(state: State, board: Board, address: int, rung: SubstepGroup, substeps: int) -> None:
    stages, first, end = state.stages, rung.first_slot // WIDTH, rung.end_slot // WIDTH
    state.substep = state.timestep / substeps
    state.any_bouncy = state.any_landing = state.any_overlapped = state.any_concave = False
    share(board, stages.load_bodies, address, 0, state.first_dynamic_slot // WIDTH, GRAIN)
    share(board, stages.load_bodies, address, first, end, GRAIN)
    _each_block(board, stages.prepare_contacts, address, rung.batches[CONTACTS])
    if state.any_overlapped:
        _ease_apart(state, board, address, rung)
    _each_block(board, stages.prepare_joints, address, rung.batches[JOINTS])
    if rung.softs:
        call(stages.load_soft, address)
    for substep in range(substeps):
        state.is_fresh_start = substep % FRESH_START == 0
        if state.is_fresh_start and state.any_concave and substeps > FRESH_START:
            _each_block(board, stages.rotate_anchors, address, rung.batches[CONTACTS])
        _substep(state, board, address, rung)


@kernel
def solve(state: State, board: Board, address: int) -> None:
    """`address` is the state's. Rungs share no dynamic body, so each takes its whole step in turn."""
    for rung in range(SUBSTEP_LEVELS):
        if state.substep_groups[rung].bodies or state.substep_groups[rung].softs:
            state.soft.substep_level = rung
            _solve_rung(state, board, address, state.substep_groups[rung], state.tuning.substeps << rung)


@kernel
def store_results(state: State, board: Board, address: int) -> None:
    """Until now the result is only in the solver's own tables, so the step can still be solved again."""
    stages = state.stages
    for i in range(SUBSTEP_LEVELS):
        rung = state.substep_groups[i]
        if rung.bodies:
            state.substep = state.timestep / (state.tuning.substeps << i)
            _each_block(board, stages.store_contacts, address, rung.batches[CONTACTS])
            _each_block(board, stages.store_joints, address, rung.batches[JOINTS])
            share(board, stages.store_bodies, address, rung.first_slot // WIDTH, rung.end_slot // WIDTH, GRAIN)
    share(board, stages.store_bodies, address, 0, state.first_dynamic_slot // WIDTH, GRAIN)
