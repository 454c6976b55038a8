"""A parallel for loop, with work stealing.

A job is a kernel `(state, begin, end, worker)` and a range. Each worker has a ticket for its own share of the range,
which keeps the same data in the same core's cache, and steals from the others' when that is used up. A job ends when
its work is done, not when every thread has come, so a descheduled idle worker stalls nobody.
"""

from __future__ import annotations

from .decorators import inline, kernel
from .intrinsics import acquire, call, fetch_add, pause, release
from .records import I64, Atomic, Record, Span

ALONE = 1 << 40  # a grain that keeps a job on one thread
CHUNKS_PER_WORKER = 8
SPINS_PER_YIELD = 512
IDLE_SPINS = 20_000  # about half a millisecond, then a worker goes back to sleep
LOW_HALF = (1 << 32) - 1


class Board(Record, align=64):
    """The job being run, as all threads see it."""

    done: Atomic  # chunks finished
    busy: Atomic  # nonzero during a step, when more jobs are sure to come
    tickets: Span[Atomic]  # a worker's share: its end in the high half, its next chunk in the low
    yield_thread: I64  # addresses
    run_job: I64
    workers: I64
    function: I64
    state: I64
    begin: I64
    end: I64
    chunk_size: I64


@inline
def _has_work(ticket: int) -> bool:
    return ticket & LOW_HALF < ticket >> 32


@inline
def _wait(board: Board, spins: int) -> None:
    if spins % SPINS_PER_YIELD == SPINS_PER_YIELD - 1:
        call(board.yield_thread)
    else:
        pause()


@inline
def _take_chunks(board: Board, worker: int) -> None:
    finished, workers = 0, len(board.tickets)
    for offset in range(workers):
        share = board.tickets[(worker + offset) % workers]
        while _has_work(acquire(share)):
            ticket = fetch_add(share, 1)
            if _has_work(ticket):  # the job cannot end before this chunk is reported, so the board holds still
                begin = board.begin + (ticket & LOW_HALF) * board.chunk_size
                call(board.function, board.state, begin, min(begin + board.chunk_size, board.end), worker)
                finished += 1
    if finished:
        fetch_add(board.done, finished)


@kernel
def run_job(board: Board, function: int, state: int, begin: int, end: int, grain: int) -> None:
    """Run `function` over a range, in chunks of at least `grain`, and return when all of it is done."""
    count, workers = end - begin, board.workers
    if workers == 1 or count < 2 * grain:
        if count > 0:
            call(function, state, begin, end, 0)
        return
    board.function, board.state, board.begin, board.end = function, state, begin, end
    board.chunk_size = -(-count // min(count // grain, workers * CHUNKS_PER_WORKER))
    chunks = -(-count // board.chunk_size)
    release(board.done, 0)
    for worker in range(workers):
        release(board.tickets[worker], chunks * (worker + 1) // workers << 32 | chunks * worker // workers)
    _take_chunks(board, 0)
    spins = 0
    while acquire(board.done) < chunks:
        _wait(board, spins)
        spins += 1


@inline
def share(board: Board, function: int, state: int, begin: int, end: int, grain: int) -> None:
    """`run_job`, for kernels."""
    call(board.run_job, board, function, state, begin, end, grain)


@kernel
def work(board: Board, worker: int) -> None:
    """A worker's loop. Returns when no job has come for a while."""
    spins = 0
    while spins < IDLE_SPINS or acquire(board.busy):
        if _has_work(acquire(board.tickets[worker])):
            _take_chunks(board, worker)
            spins = 0
        _wait(board, spins)
        spins += 1
