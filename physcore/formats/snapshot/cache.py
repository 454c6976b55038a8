"""The engine's tables in an archive. They are matched by the names of their fields, so a layout may gain some."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from ..._engine.runtime.tables import Tables
from ...common.arrays import Rows
from ..common import archives, npy
from ..common.documents import Table
from ..common.entries import Entry


class OtherLayoutError(Exception):
    """The tables are from an engine whose rows do not fit this one's."""


def write(archive: archives.Writer, tables: Tables, folder: str, scratch: Collection[str] = ()) -> Table:
    """Returns the digest of each, by name."""
    head, arrays = tables.contents()
    head = head.copy()
    _clear_addresses(head)
    kept = {"head": head} | {name: rows for name, rows in arrays.items() if len(rows) and name not in scratch}
    for name, rows in kept.items():
        archive.add(f"{folder}/{name}", rows)
    return {name: npy.digest(rows) for name, rows in kept.items()}


def read(archive: archives.Reader, digests: Entry, tables: Tables, folder: str) -> None:
    head, arrays = tables.contents()
    stored = {}
    for name, digest in digests.data.items():
        stored[name] = archive.array(f"{folder}/{name}")
        if npy.digest(stored[name]) != digest:
            raise digests.error(f"the table {name!r} was changed after it was saved; save it again")
    fitted = {name: _fitted(stored[name], rows) if name in stored else rows[:0] for name, rows in arrays.items()}
    head = _fitted(stored["head"], head)
    _clear_addresses(head)
    tables.fill(head, fitted)


def _clear_addresses(head: Rows) -> None:
    """Those of tables and of kernels belong to one process."""
    for name in head.dtype.names or ():
        if name in ("address", "stages"):
            head[name] = 0
        else:
            _clear_addresses(head[name])


def _fitted(stored: Rows, model: Rows) -> Rows:
    if stored.shape[1:] != model.shape[1:]:
        raise OtherLayoutError
    if stored.dtype == model.dtype:
        return stored
    rows = np.zeros(stored.shape, model.dtype)
    _copy_fields(stored, rows)
    return rows


def _copy_fields(stored: Any, rows: Any) -> None:
    if stored.shape != rows.shape or (stored.dtype.names is None) != (rows.dtype.names is None):
        raise OtherLayoutError
    if rows.dtype.names is None:
        rows[...] = stored
    for name in set(rows.dtype.names or ()) & set(stored.dtype.names or ()):
        _copy_fields(stored[name], rows[name])
