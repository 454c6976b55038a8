"""Gathering a table's rows into the order that a GPU has them in, and scattering them back, on all threads."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime.decorators import kernel
from ..runtime.intrinsics import part, prefetch
from ..runtime.jobs import run_job
from ..runtime.records import I32, I64, Flag, Record, Span

Words = NDArray[np.uint32]
CHUNK_WORDS = 1 << 17  # that a thread takes at a time, and that are sent if one of them has changed
AHEAD = 8  # rows, for prefetching


class RowCopy(Record):
    table: Span[I32]  # words
    rows: Span[I32]  # of the table, for each packed row
    packed: Span[I32]  # words
    has_changed: Span[Flag]  # for each chunk
    width: I64  # words
    chunk_rows: I64


@kernel
def gather_chunks(copy: RowCopy, begin: int, end: int, worker: int) -> None:
    table, rows, packed, width = copy.table, copy.rows, copy.packed, copy.width
    for chunk in range(begin, end):
        differences = 0
        for i in range(chunk * copy.chunk_rows, min((chunk + 1) * copy.chunk_rows, len(rows))):
            ahead = width * rows[min(i + AHEAD, len(rows) - 1)]
            prefetch(table, ahead)
            prefetch(table, ahead + width - 1)
            source, target = part(table, width * rows[i], width), part(packed, width * i, width)
            for word in range(width):
                differences |= source[word] ^ target[word]
                target[word] = source[word]
        copy.has_changed[chunk] = differences != 0


@kernel
def scatter_chunks(copy: RowCopy, begin: int, end: int, worker: int) -> None:
    table, rows, packed, width = copy.table, copy.rows, copy.packed, copy.width
    for i in range(begin * copy.chunk_rows, min(end * copy.chunk_rows, len(rows))):
        prefetch(table, width * rows[min(i + AHEAD, len(rows) - 1)])
        if rows[i]:
            source, target = part(packed, width * i, width), part(table, width * rows[i], width)
            for word in range(width):
                target[word] = source[word]


def _run(board: int, job: kernel, table: Words, rows: NDArray[np.int32], packed: Words) -> list[slice]:
    width = table.shape[1]
    step = max(CHUNK_WORDS // width, 1)
    has_changed = np.zeros(-(-len(rows) // step), bool)
    arrays: list[NDArray[Any]] = [table, rows, packed, has_changed]
    assert all(each.flags.c_contiguous for each in arrays)
    assert packed.size == width * len(rows)
    copy = np.array((*((each.ctypes.data, each.size) for each in arrays), width, step), RowCopy.dtype)
    run_job(board, job.address, copy.ctypes.data, 0, len(has_changed), 1)
    return [slice(width * step * i, width * step * (i + 1)) for i in np.flatnonzero(has_changed).tolist()]


def gather_rows(board: int, table: Words, rows: NDArray[np.int32], packed: Words) -> list[slice]:
    """Returns the chunks of `packed` that this has changed."""
    return _run(board, gather_chunks, table, rows, packed)


def scatter_rows(board: int, table: Words, rows: NDArray[np.int32], packed: Words) -> None:
    """Row 0 stands for none, and is left alone."""
    _run(board, scatter_chunks, table, rows, packed)
