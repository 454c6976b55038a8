"""The numpy arrays behind a record's spans."""

from __future__ import annotations

import mmap
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .records import CACHE_LINE, Record, Run, Struct

HUGE_PAGE = 2 << 20


def zeros(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Zeroed memory that starts on a cache line.

    On Linux a large table has its own mapping. Its spare rows then cost nothing, it is given back when it is
    dropped, and huge pages make scattered reads of it quicker.
    """
    size = count * dtype.itemsize
    if sys.platform != "linux" or size < HUGE_PAGE // 2:
        raw = np.zeros(size + CACHE_LINE, np.uint8)
        return np.ndarray(count, dtype, raw, -raw.ctypes.data % CACHE_LINE)
    mapping = mmap.mmap(-1, size + HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    raw = np.frombuffer(mapping, np.uint8)
    start = -raw.ctypes.data % HUGE_PAGE
    with suppress(OSError, AttributeError):  # a kernel, or a Python, built without them
        mapping.madvise(mmap.MADV_HUGEPAGE, start, size - size % HUGE_PAGE)  # a last, partial one would be wasted
    return np.ndarray(count, dtype, raw, start)


def _spans(record: type[Record], prefix: str = "") -> Iterator[tuple[str, np.dtype[Any]]]:
    for name, (layout, _) in record.fields.items():
        if isinstance(layout, Struct):
            yield from _spans(layout.record, f"{prefix}{name}.")
        elif isinstance(layout, Run) and layout.length is None:
            yield prefix + name, layout.element.dtype


class Tables:
    """One record, `head`, and an array for each of its spans. A kernel takes the whole as `address`."""

    def __init__(self, record: type[Record]) -> None:
        self._record = record
        self._memory = zeros(1, record.dtype)
        self.head: Any = self._memory[0]
        self.address: int = self._memory.ctypes.data
        self._dtypes = dict(_spans(record))
        self._arrays = {name: np.zeros(0, dtype) for name, dtype in self._dtypes.items()}

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A table, spare rows included. Growing replaces the array, so do not keep it."""
        return self._arrays[name]

    def reserve(self, name: str, count: int, keep: int | None = None) -> None:
        """Grow to at least `count` rows. All but the first `keep` may become zero, and cost no memory until used."""
        if count > len(self._arrays[name]):
            self.resize(name, max(count, len(self._arrays[name]) * 3 // 2, 16), keep)

    def resize(self, name: str, count: int, keep: int | None = None) -> None:
        old, new = self._arrays[name][:count][:keep], zeros(count, self._dtypes[name])
        new[: len(old)].view(np.uint8)[...] = old.view(np.uint8)
        *owners, field = name.split(".")
        owner, span = reduce(getitem, owners, self.head), (new.ctypes.data, count)
        self._arrays[name], owner[field] = new, span  # with no call between them, in which an interrupt could come

    def contents(self) -> tuple[NDArray[Any], dict[str, NDArray[Any]]]:
        """The record, as an array of one, and the tables. They are not copies."""
        return self._memory, dict(self._arrays)

    def fill(self, memory: NDArray[Any], arrays: dict[str, NDArray[Any]]) -> None:
        """Take copies of such contents, and stay at the same address."""
        self._memory[...] = memory
        for name, array in arrays.items():
            self._arrays[name] = array
            self.resize(name, len(array))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._record, self._memory, self._arrays

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        record, memory, arrays = state
        Tables.__init__(self, record)
        self.fill(memory, arrays)

    def __deepcopy__(self, memo: dict[int, Any]) -> Tables:
        twin = Tables(self._record)
        twin.fill(*self.contents())
        return twin
