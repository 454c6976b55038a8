"""Memory on the GPU, and moving rows to it and back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .adapter import Gpu
from .rows import Words, gather_rows
from .wgsl.memory import WORD

MIN_BYTES = 1 << 10
STORAGE = "STORAGE|COPY_SRC|COPY_DST"


@dataclass
class Traffic:
    """Of one step."""

    dispatches: int = 0
    sent_bytes: int = 0
    read_bytes: int = 0


class Transfers(NamedTuple):
    """What one world's uploads and readbacks share."""

    gpu: Gpu
    traffic: Traffic
    board: int  # the address of its threads'


def as_words(table: NDArray[Any], group: int = 1) -> Words:
    """A view with a row for each `group` of records."""
    return table.view(np.uint32).reshape(len(table) // group, -1) if len(table) else np.zeros((0, 1), np.uint32)


class Buffer:
    def __init__(self, gpu: Gpu, usage: str = STORAGE) -> None:
        self._gpu, self._usage = gpu, usage
        self.handle = gpu.device.create_buffer(size=MIN_BYTES, usage=usage)

    def reserve(self, size: int) -> bool:
        """In bytes. Returns whether it had to grow, which clears it."""
        if size <= self.handle.size:
            return False
        if size > self._gpu.max_bytes:
            raise MemoryError(f"a table of {size:,} bytes is over its limit of {self._gpu.max_bytes:,}")
        roomy = min(-(-size * 3 // 2 // MIN_BYTES) * MIN_BYTES, self._gpu.max_bytes)
        self.handle.destroy()
        self.handle = self._gpu.device.create_buffer(size=roomy, usage=self._usage)
        return True


class Mirror(Buffer):
    """A buffer and a copy of what it holds, so that only what has changed is sent. Whoever changes it reads it back."""

    def __init__(self, transfers: Transfers, usage: str = STORAGE) -> None:
        super().__init__(transfers.gpu, usage)
        self._transfers, self.held = transfers, np.zeros(MIN_BYTES // WORD, np.uint32)

    def reserve(self, size: int) -> bool:
        if has_grown := super().reserve(size):
            self.held = np.zeros(self.handle.size // WORD, np.uint32)
        return has_grown

    def send(self, table: Words, first: int = 0, rows: NDArray[np.int32] | None = None) -> None:
        """The table, or those of its rows, to the buffer's rows from `first` on."""
        rows = np.arange(len(table), dtype=np.int32) if rows is None else rows
        start, end = table.shape[1] * first, table.shape[1] * (first + len(rows))
        self.reserve(WORD * end)
        held = self.held[start:end]
        for chunk in gather_rows(self._transfers.board, table, rows, held):
            self._gpu.device.queue.write_buffer(self.handle, WORD * (start + chunk.start), held[chunk])
            self._transfers.traffic.sent_bytes += held[chunk].nbytes


class Read(NamedTuple):
    source: Buffer
    start: int  # in words
    target: Words


class Reader:
    """Reads any number of ranges with one wait, through as few buffers as hold them."""

    def __init__(self, transfers: Transfers) -> None:
        self._gpu, self._traffic = transfers.gpu, transfers.traffic
        self._buffers: list[Buffer] = []
        self._batches: list[list[tuple[int, Read]]] = []

    def request(self, encoder: Any, reads: Sequence[Read]) -> None:
        self._batches, end = [], self._gpu.max_bytes
        for read in filter(lambda read: read.target.size, reads):
            if end + read.target.nbytes > self._gpu.max_bytes:
                self._batches, end = [*self._batches, []], 0
            self._batches[-1].append((end, read))
            end += -(-read.target.nbytes // MIN_BYTES) * MIN_BYTES
        self._buffers += [Buffer(self._gpu, "MAP_READ|COPY_DST") for _ in self._batches[len(self._buffers) :]]
        for buffer, batch in zip(self._buffers, self._batches, strict=False):
            buffer.reserve(batch[-1][0] + batch[-1][1].target.nbytes)
            for offset, (source, start, target) in batch:
                encoder.copy_buffer_to_buffer(source.handle, WORD * start, buffer.handle, offset, target.nbytes)

    def receive(self) -> None:
        """Once the encoder has been submitted."""
        for buffer, batch in zip(self._buffers, self._batches, strict=False):
            buffer.handle.map_sync("READ")
            memory = np.frombuffer(buffer.handle.read_mapped(copy=False), np.uint32)
            for offset, (_, _, target) in batch:
                target[...] = memory[offset // WORD : offset // WORD + target.size].reshape(target.shape)
                self._traffic.read_bytes += target.nbytes
            del memory
            buffer.handle.unmap()
