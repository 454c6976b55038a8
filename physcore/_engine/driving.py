"""What the stages of a step are written with: parallel jobs, callbacks to Python, and timing."""

from __future__ import annotations

from collections.abc import Callable

from .runtime.decorators import inline, kernel, number_of
from .runtime.intrinsics import abandon_unless, address_of, call, clock
from .runtime.jobs import run_job
from .state import STAGES, State, capacity

EDITS, FORCES, BROAD_PHASE, NARROW_PHASE, ISLANDS, SOLVER, PASSES, EVENTS, IMPACTS, SLEEP, GLUE, SOFT = range(
    len(STAGES)
)


@inline
def run(state: State, job: kernel, begin: int, end: int, grain: int) -> None:
    """Share a range among the threads, in chunks of at least `grain`."""
    run_job(state.stages.board, address_of(job), state, begin, end, grain)


@inline
def ask(state: State, function: Callable[..., int | None], argument: int = 0) -> int:
    """Run a callback, which may move any table. That takes microseconds, so a plain step needs none."""
    request = state.request
    request.argument, request.is_pending = argument, True
    call(request.address, number_of(function))
    abandon_unless(not request.is_pending)  # `Stepper` then raises the cause
    return request.result


@inline
def lap(state: State, stage: int) -> None:
    """Count the time since the last lap for a stage."""
    now = clock()
    state.stage_seconds[stage] += now - state.last_lap
    state.last_lap = now


@inline
def reserve_events(state: State) -> None:
    """Enough for whatever the stages can report before this is next called: a change in all that can change."""
    most = 2 * len(state.pairs) + 3 * state.body_count + state.joint_count + state.bond_count
    if state.event_count.value + most > len(state.events):
        ask(state, capacity.for_events, most)
