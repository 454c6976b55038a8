"""Writing the solver's schedule down as commands. It runs as ever, on a board that records each job."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import address_of
from ..runtime.jobs import ALONE, Board, run_job
from ..solver.schedule import solve
from ..state import COLORS, CONTACTS, SUBSTEP_LEVELS, State


@inline
def _append(state: State, job: int, begin: int, end: int) -> None:
    gpu = state.gpu
    if gpu.command_count < len(gpu.commands):
        command = gpu.commands[gpu.command_count]
        command.job, command.begin, command.end = job, begin, end
        command.substep, command.since_middle = state.substep, state.since_middle
        command.restitution_sweep, command.is_first_substep = state.restitution_sweep, state.is_first_substep
        command.is_full_warm_start, command.is_depenetrating = state.is_full_warm_start, state.is_depenetrating
    gpu.command_count += 1


@kernel
def record_job(board: Board, job: int, state: State, begin: int, end: int, grain: int) -> None:
    """In place of `run_job`. It runs the jobs that read float64, and guesses what the others will tell the schedule."""
    stages, gpu = state.stages, state.gpu
    if job == stages.load_bodies or job == stages.prepare_joints:
        run_job(stages.board, job, state, begin, end, grain)
    elif job == stages.prepare_contacts and end > begin:
        state.any_overlapped, state.any_concave = gpu.any_overlapped, gpu.any_concave
        state.any_restitution = gpu.restitution_sweeps > 0
    elif job == stages.apply_restitution:
        state.bounce_count.value = state.restitution_sweep + 1 < gpu.restitution_sweeps
    if grain == ALONE:
        for index in range(begin, end):
            _append(state, job, index, index + 1)
    elif end > begin:
        _append(state, job, begin, end)


@kernel
def record_pass(state: State, recorder: Board) -> None:
    """The GPU's part of it, and then the update of the contact cache, which the CPU takes over if the pass stands."""
    state.gpu.command_count, recorder.run_job = 0, address_of(record_job)
    solve(state, recorder, state, SUBSTEP_LEVELS)
    for level in range(SUBSTEP_LEVELS):
        starts = state.substep_groups[SUBSTEP_LEVELS + level].batches[CONTACTS].starts
        state.substep = state.whole_step / (state.tuning.substeps << level)
        record_job(recorder, state.stages.store_contacts, state, starts[0], starts[COLORS], 1)
