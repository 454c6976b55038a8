"""The order of the solver's jobs. It calls them by address, so each is compiled alone."""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.jobs import Board, share
from ..runtime.records import WIDTH
from ..state import COLOURS, OVERFLOW, RUNGS, Rung, State

GRAIN = 8  # blocks; fewer are not worth handing to another thread
ALONE = 1 << 40  # a grain that keeps a job on one thread
MAX_BOUNCE_SWEEPS = 64  # in a substep; what still approaches after that is stopped like any contact


@inline
def _sweep(board: Board, job: int, address: int, rung: Rung) -> None:
    starts = rung.colour_starts
    share(board, job, address, starts[OVERFLOW], starts[OVERFLOW + 1], ALONE)
    for colour in range(OVERFLOW):
        if starts[colour + 1] > starts[colour]:
            share(board, job, address, starts[colour], starts[colour + 1], GRAIN)


@inline
def _solve_rung(state: State, board: Board, address: int, rung: Rung, substeps: int) -> None:
    stages, kinematic = state.stages, state.first_dynamic_slot // WIDTH
    first, end = rung.first_slot // WIDTH, rung.end_slot // WIDTH
    state.substep, state.any_bouncy, state.any_landing = state.timestep / substeps, False, False
    share(board, stages.load_bodies, address, 0, kinematic, GRAIN)
    share(board, stages.load_bodies, address, first, end, GRAIN)
    share(board, stages.prepare_contacts, address, rung.colour_starts[0], rung.colour_starts[COLOURS], GRAIN)
    for substep in range(substeps):
        share(board, stages.integrate_velocities, address, first, end, 2 * GRAIN)
        if substep == 0:
            _sweep(board, stages.warm_start, address, rung)
        for sweep in range(MAX_BOUNCE_SWEEPS if state.any_bouncy else state.any_landing):
            state.bounce_sweep, state.bounce_count.value = sweep, 0
            _sweep(board, stages.bounce, address, rung)
            if state.bounce_count.value == 0:
                break
        _sweep(board, stages.push, address, rung)
        share(board, stages.integrate_positions, address, 0, kinematic, 4 * GRAIN)
        share(board, stages.integrate_positions, address, first, end, 4 * GRAIN)
        _sweep(board, stages.relax, address, rung)
    share(board, stages.store_contacts, address, rung.colour_starts[0], rung.colour_starts[COLOURS], GRAIN)
    share(board, stages.store_bodies, address, first, end, GRAIN)


@kernel
def solve(state: State, board: Board, address: int) -> None:
    """`address` is the state's. Rungs share no dynamic body, so each takes its whole step in turn."""
    for rung in range(RUNGS):
        if state.rungs[rung].bodies:
            _solve_rung(state, board, address, state.rungs[rung], state.tuning.substeps << rung)
    share(board, state.stages.store_bodies, address, 0, state.first_dynamic_slot // WIDTH, GRAIN)
