"""Named columns of state: copying them out of the engine's tables and back, storing them, and checking them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

import numpy as np

from ..._engine import state
from ..._engine.runtime.tables import Tables
from ...common.arrays import Ints, Rows
from ..common import archives, npy
from ..common.documents import Table
from ..common.entries import Entry

Columns = dict[str, Rows]
Arrays = dict[str, Columns]
GROUPED = {"points": state.MAX_POINTS, "axis_forces": state.AXES}  # rows for each manifold, and for each joint


class UnsoundError(Exception):
    """The state is one that no world can be in."""


class Kind(NamedTuple):
    """What a column may hold. A real number is clamped to its range, and a whole one outside it is refused."""

    letter: str  # as in numpy: f, i or b
    shape: tuple[int, ...] = ()
    low: float = 0
    high: float | str = 0  # or the name of the things that it is an index into
    codes: tuple[int, ...] = ()  # the engine's value for each of the file's
    bit: int = 0  # of the engine's field
    is_optional: bool = False  # a file may leave it out, and then it is zero

    def optional(self) -> Kind:
        return self._replace(is_optional=True)

    def of(self, *shape: int) -> Kind:
        return self._replace(shape=shape)


Layout = Mapping[str, tuple[Kind, str]]  # each column's kind, and its "table:field" unless it needs code of its own


def require(is_sound: Any, fault: str) -> None:
    if not np.all(is_sound):
        raise UnsoundError(fault)


def length(columns: Columns) -> int:
    return len(next(iter(columns.values()), ()))


def gather(tables: Tables, layout: Layout, rows: Ints) -> Columns:
    """A row that its table has yet to grow to is zero, as it will be."""
    columns = {}
    for name, (kind, source) in layout.items():
        if source:
            field = _field(tables, source)
            values, exists = np.zeros((len(rows), *field.shape[1:]), field.dtype), rows < len(field)
            values[exists] = field[rows[exists]]
            if kind.codes:
                values = (values[:, None] == kind.codes).argmax(axis=1)
            columns[name] = values & kind.bit != 0 if kind.bit else values
    return columns


def scatter(tables: Tables, layout: Layout, rows: Ints, columns: Columns) -> None:
    """The reverse, for the columns that are there. A table that this world does not use has no rows."""
    for name, (kind, source) in layout.items():
        if source and name in columns and len(field := _field(tables, source)):
            values = np.array(kind.codes)[columns[name]] if kind.codes else columns[name]
            field[rows] = field[rows] & ~kind.bit | values * kind.bit if kind.bit else values


def _field(tables: Tables, source: str) -> Rows:
    name, _, path = source.partition(":")
    table = tables.contents()[0] if name == "head" else tables[name]
    if size := GROUPED.get(name):
        table = table[: len(table) // size * size].reshape(-1, size)
    return reduce(getitem, path.split("."), table)


def write(archive: archives.Writer, folder: str, layouts: Mapping[str, Layout], arrays: Arrays) -> Table:
    """A structured array for each layout. Returns their digests."""
    digests = {}
    for name, layout in layouts.items():
        columns = {column: arrays[name][column] for column in layout}
        rows = np.zeros(length(columns), [(column, each.dtype, each.shape[1:]) for column, each in columns.items()])
        for column, values in columns.items():
            rows[column] = values
        archive.add(f"{folder}/{name}", rows)
        digests[name] = npy.digest(rows)
    return digests


def verified(archive: archives.Reader, folder: str, digests: Entry) -> dict[str, Rows]:
    arrays = {name: archive.array(f"{folder}/{name}") for name in digests.data}
    for name, rows in arrays.items():
        if not rows.ndim or len(rows) > rows.nbytes:  # rows of no size could be any number
            raise digests.error(f"the array {name!r} has no rows of data; save it again")
        if npy.digest(rows) != digests.data[name]:
            raise digests.error(f"the array {name!r} was changed after it was saved; save it again")
    return arrays


def read(archive: archives.Reader, folder: str, digests: Entry) -> Arrays:
    stored = verified(archive, folder, digests)
    return {name: {column: rows[column] for column in rows.dtype.names or ()} for name, rows in stored.items()}


def checked(arrays: Arrays, layouts: Mapping[str, Layout], counts: Mapping[str, int]) -> Arrays:
    """Exactly the columns of the layouts, each within its kind. `counts` has those of the things that are indexed."""
    result: Arrays = {}
    for name, layout in layouts.items():
        given, result[name] = arrays.get(name, {}), {}
        for column, (kind, _) in layout.items():
            label = f"{column} of {name}"
            require(column in given or kind.is_optional, f"{label} is missing")
            shape = length(result[name]), *kind.shape
            values = given[column] if column in given else np.zeros(shape, kind.letter.replace("b", "?"))
            fits = values.ndim > 0 and values.shape[1:] == kind.shape and values.dtype.kind == kind.letter
            require(fits, f"{label} has the wrong shape or type")
            result[name][column] = _within(values, kind, counts, label)
            require(len(values) == length(result[name]), f"{label} has the wrong length")
    return result


def _within(values: Rows, kind: Kind, counts: Mapping[str, int], label: str) -> Rows:
    if kind.letter == "b":
        return np.ascontiguousarray(values).view(np.uint8) != 0  # a kernel would see any other byte as it is
    high = counts[kind.high] - 1 if isinstance(kind.high, str) else kind.high
    if kind.letter == "f":
        with np.errstate(invalid="ignore", over="ignore"):
            return np.where(np.isnan(values), 0, values.astype(np.float64)).clip(kind.low, high)
    require((values >= kind.low) & (values <= high), f"{label} is not within {kind.low} to {high}")
    return values.astype(np.int64)
