"""The arrays of a recording in progress. Each grows in a file of its own, under a running checksum."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from ...common import files
from ...common.arrays import Rows
from ...common.errors import InvalidFileError
from ..common import archives, npy


class Part:
    """It starts with the first `rows` of its file, and drops the rest. They are taken on trust without a `checksum`."""

    def __init__(self, path: Path, row_type: np.dtype[Any], rows: int, checksum: int | None) -> None:
        self._path, self._row_type, self.rows = path, row_type, rows
        self._file = path.open("a+b")
        try:
            self.checksum = self._read(checksum)
            self._file.truncate(self._file.tell())
        except BaseException:
            self.close()
            raise

    def append(self, array: Rows) -> None:
        self._file.write(raw := npy.bytes_of(array))
        self.rows, self.checksum = self.rows + len(array), zlib.crc32(raw, self.checksum)

    def sync(self) -> None:
        files.sync(self._file)

    def copy_to(self, archive: archives.Writer) -> None:
        with archive.begin(self._path.name, (self.rows, *self._row_type.shape), self._row_type.base) as member:
            self._read(self.checksum, member)

    def runs(self, lengths: Iterable[int]) -> Iterator[Rows]:
        """Its rows, so many at a time."""
        self._read(self.checksum)
        self._file.seek(0)
        for length in lengths:
            raw = self._file.read(length * self._row_type.itemsize)
            yield np.frombuffer(raw, self._row_type.base).reshape(length, *self._row_type.shape)

    def close(self) -> None:
        with suppress(OSError):  # what is still in the buffer is in no checkpoint
            self._file.close()

    def _read(self, expected: int | None, output: IO[bytes] | None = None) -> int:
        """Check its rows, pass them to any `output`, and return their CRC-32."""
        self._file.seek(0)
        left, checksum = self.rows * self._row_type.itemsize, 0
        while chunk := self._file.read(min(left, npy.CHUNK)):
            left, checksum = left - len(chunk), zlib.crc32(chunk, checksum)
            if output:
                output.write(chunk)
        if left or expected not in (None, checksum):
            raise InvalidFileError(
                f"{self._path} is missing, cut short or damaged; start again with resume=False (--restart)"
            )
        return checksum
