"""Where the contact blocks lie, and asking for the next while one is solved.

A block takes room only for the points that it has. In a large world, waiting for memory is most of a sweep.
"""

from __future__ import annotations

from ...runtime.access import at_byte, prefetch, prefetch_bytes
from ...runtime.jit import inline
from ...runtime.records import CACHE_LINE, WIDTH
from ...state import BlockIndices, BlockPoint, ContactBlock, State


def _stretch(first: str, end: str) -> tuple[int, int]:
    """The bytes of a block from one field up to another."""
    begin = WIDTH * ContactBlock.fields[first].offset
    return begin - begin % CACHE_LINE, WIDTH * ContactBlock.fields[end].offset


FOR_PUSH, FOR_RELAX = _stretch("speed", "roll_mass"), _stretch("restitution", "bias_rate")
FOR_ALL = _stretch("restitution", "points")
HEAD_BYTES = FOR_ALL[1]
CACHED_BLOCKS = 2500  # fewer stay in the processor's caches
POINT_BYTES, SWEPT_BYTES = WIDTH * BlockPoint.dtype.itemsize, WIDTH * BlockPoint.fields["approach"].offset


@inline
def place_blocks(state: State) -> None:
    """One after another, and then the spare."""
    seating, line = state.contact_layout, 0
    for index in range(seating.block_count):
        seating.indices[index].line = line
        line += (HEAD_BYTES + seating.indices[index].form * POINT_BYTES) // CACHE_LINE
    seating.indices[seating.block_count].line = line


@inline
def block_of(state: State, index: int) -> tuple[ContactBlock, BlockIndices]:
    seats = state.contact_layout.indices[index]
    return at_byte(state.blocks, CACHE_LINE * seats.line), seats


@inline
def fetch_block(state: State, index: int, stretch: tuple[int, int]) -> None:
    """There is always a spare block after the last."""
    if state.contact_layout.block_count < CACHED_BLOCKS:
        return
    seats = state.contact_layout.indices[index]
    start = CACHE_LINE * seats.line
    prefetch_bytes(state.blocks, 0, start + stretch[0], start + stretch[1])
    for i in range(seats.form):
        point = start + HEAD_BYTES + i * POINT_BYTES
        prefetch_bytes(state.blocks, 0, point, point + SWEPT_BYTES)


@inline
def fetch_manifolds(state: State, index: int) -> None:
    seats = state.contact_layout.indices[index]
    for lane in range(WIDTH):
        prefetch(state.manifolds, seats.constraint[lane])
        prefetch(state.forces, seats.constraint[lane])
        prefetch(state.points, seats.first_row[lane])
        prefetch(state.points, seats.first_row[lane] + seats.form - 1)
        prefetch(state.inverse_masses, seats.a[lane])
        prefetch(state.inverse_masses, seats.b[lane])


@inline
def fetch_results(state: State, index: int) -> None:
    seats = state.contact_layout.indices[index]
    for lane in range(WIDTH):
        prefetch(state.forces, seats.constraint[lane])
        prefetch(state.contact_results, seats.constraint[lane])
