"""numpy's array format, read without trusting its header and written without holding the array."""

from __future__ import annotations

import hashlib
import math
import tokenize
import warnings
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from ...common.arrays import Rows

CHUNK = 1 << 20  # bytes
SHORT_HEADER = 128  # bytes, of an array of numbers
LONGEST_HEADER = 1 << 18  # bytes; a record's lists its fields


class Header(NamedTuple):
    shape: tuple[int, ...]
    is_fortran: bool
    dtype: np.dtype[Any]

    @property
    def size(self) -> int:
        """In bytes."""
        return math.prod(self.shape) * self.dtype.itemsize

    def array(self, buffer: Any) -> Rows:
        return np.ndarray(self.shape, self.dtype, buffer, order="F" if self.is_fortran else "C")


def read_header(file: IO[bytes], length: int) -> Header:
    """Of a file of that many bytes. Raises ValueError with the reason if it is not a whole array of plain data."""
    try:
        read = {1: npy.read_array_header_1_0, 2: npy.read_array_header_2_0}[npy.read_magic(file)[0]]
        with warnings.catch_warnings(action="ignore"):  # about odd text in it
            header = Header(*read(file, LONGEST_HEADER))  # type: ignore[call-arg]
    except (ValueError, TypeError, LookupError, SyntaxError, RecursionError, tokenize.TokenError):
        raise ValueError("it is not a numpy array") from None
    if header.dtype.hasobject:
        raise ValueError("it holds pickled objects, and only numbers are read")
    if min(header.shape, default=0) < 0 or header.size != length - file.tell():
        raise ValueError(f"it is cut short or damaged: its size does not fit its shape, {header.shape}")
    return header


def read_rows(file: IO[bytes], header: Header) -> Rows:
    raw = np.empty(header.size, np.uint8)
    for start in range(0, len(raw), CHUNK):
        raw[start : start + CHUNK] = np.frombuffer(file.read(CHUNK), np.uint8)
    return header.array(raw)


def write_header(file: IO[bytes], shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    npy.write_array_header_2_0(file, {"descr": npy.dtype_to_descr(dtype), "fortran_order": False, "shape": shape})


def bytes_of(array: Rows) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def digest(array: Rows) -> str:
    """A name that changes with the array."""
    summed = hashlib.sha256(f"{array.dtype.str}{array.shape}".encode())
    summed.update(bytes_of(array))
    return summed.hexdigest()[:20]
