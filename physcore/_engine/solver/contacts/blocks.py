"""Where the contact blocks lie in memory, and prefetching the next while one is solved.

A block holds only the points that it has. In a large world, waiting for memory is most of a sweep.
"""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.intrinsics import at_byte, prefetch, prefetch_bytes
from ...runtime.records import CACHE_LINE, WIDTH
from ...state import BlockIndices, BlockPoint, ContactBlock, State


def _byte_range(first: str, end: str) -> tuple[int, int]:
    """The bytes of a block from one field up to another."""
    begin = WIDTH * ContactBlock.fields[first].offset
    return begin - begin % CACHE_LINE, WIDTH * ContactBlock.fields[end].offset


FOR_BIASED, FOR_RELAX = _byte_range("speed", "rolling_mass"), _byte_range("restitution", "bias_rate")
FOR_ALL = _byte_range("restitution", "points")
HEAD_BYTES, BLOCK_BYTES = FOR_ALL[1], WIDTH * ContactBlock.dtype.itemsize
CACHED_BLOCKS = 2500  # fewer stay in the processor's caches
POINT_BYTES, SWEPT_BYTES = WIDTH * BlockPoint.dtype.itemsize, WIDTH * BlockPoint.fields["approach_speed"].offset


@inline
def place_blocks(state: State) -> None:
    """One after another, and then the spare."""
    layout, line = state.contact_layout, 0
    for index in range(layout.block_count):
        layout.indices[index].line = line
        line += (HEAD_BYTES + layout.indices[index].form * POINT_BYTES + CACHE_LINE - 1) // CACHE_LINE
    layout.indices[layout.block_count].line = line


@inline
def needed_rows(state: State) -> int:
    """Of `State.blocks`, for them all and the spare."""
    layout = state.contact_layout
    return layout.indices[layout.block_count].line * CACHE_LINE // BLOCK_BYTES + 2


@inline
def block_of(state: State, index: int) -> tuple[ContactBlock, BlockIndices]:
    indices = state.contact_layout.indices[index]
    return at_byte(state.blocks, CACHE_LINE * indices.line), indices


@inline
def prefetch_block(state: State, index: int, byte_range: tuple[int, int]) -> None:
    """There is always a spare block after the last."""
    if state.contact_layout.block_count < CACHED_BLOCKS:
        return
    indices = state.contact_layout.indices[index]
    start = CACHE_LINE * indices.line
    prefetch_bytes(state.blocks, 0, start + byte_range[0], start + byte_range[1])
    for i in range(indices.form):
        point = start + HEAD_BYTES + i * POINT_BYTES
        prefetch_bytes(state.blocks, 0, point, point + SWEPT_BYTES)


@inline
def prefetch_manifolds(state: State, index: int) -> None:
    indices = state.contact_layout.indices[index]
    for lane in range(WIDTH):
        prefetch(state.manifolds, indices.constraint[lane])
        prefetch(state.forces, indices.constraint[lane])
        prefetch(state.points, indices.first_row[lane])
        prefetch(state.points, indices.first_row[lane] + indices.form - 1)
        prefetch(state.inverse_masses, indices.a[lane])
        prefetch(state.inverse_masses, indices.b[lane])


@inline
def prefetch_results(state: State, index: int) -> None:
    indices = state.contact_layout.indices[index]
    for lane in range(WIDTH):
        prefetch(state.forces, indices.constraint[lane])
        prefetch(state.contact_results, indices.constraint[lane])
