"""A snapshot has a row for every body that was ever added, whether or not the engine has dropped its own."""

from __future__ import annotations

import numpy as np

from ..._engine import state
from ...common.arrays import Ints
from ...geometry.groups import ranges
from ...geometry.rotations import IDENTITY
from ...results.events import step_events
from ...storage.storage import Storage
from ..scene.shapes import collider_count
from .columns import Arrays
from .layouts import CACHE, STATE


def parts_by_serial(storage: Storage) -> Ints:
    counts = storage.by_serial(storage.bodies["collider_count"].astype(np.int64), 0)
    dropped = np.flatnonzero(counts == 0)
    counts[dropped] = [collider_count(storage.shapes[serial]) for serial in dropped.tolist()]
    return counts


def by_serial(storage: Storage, arrays: Arrays) -> Arrays:
    """From arrays that count bodies by their rows."""
    if not storage.has_dropped:
        return arrays
    named = [
        (name, column)
        for layouts in (STATE, CACHE)
        for name, layout in layouts.items()
        for column, (kind, _) in layout.items()
        if kind.high == "bodies"
    ]
    for name, column in (*named, ("bonds", "bodies")):
        arrays[name][column] = storage.serials_at(arrays[name][column])
    _, events = step_events(storage.tables)
    arrays["events"] |= {field: events[field] for field in "ab"}

    everyone, counts = np.arange(len(storage.names)), parts_by_serial(storage)
    arrays["bodies"] = bodies = {
        column: storage.by_serial(values, state.NONE if column.endswith("_order") else 0)
        for column, values in arrays["bodies"].items()
    }
    is_dropped = ~storage.by_serial(np.ones(len(storage.bodies), bool), False)
    bodies["island"][is_dropped] = bodies["chunk_leader"][is_dropped] = everyone[is_dropped]
    owners = ranges(np.zeros_like(counts), counts)[1]
    for column, values in arrays["parts"].items():
        arrays["parts"][column] = np.zeros((len(owners), *values.shape[1:]), values.dtype)
        arrays["parts"][column][~is_dropped[owners]] = values
    arrays["parts"]["body"], arrays["parts"]["rotation"][is_dropped[owners]] = owners, IDENTITY
    return arrays
