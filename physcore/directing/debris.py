"""The places on fresh cracks at which an emitter's chips may be born."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .._engine import state
from .._engine.runtime.elementary import atan2, cos, sin
from ..common.arrays import Floats
from ..common.linalg import inner, matmul
from ..destruction.glue import Glue
from ..destruction.glue.bonds import described, present_bonds
from ..destruction.glue.patches import COLUMNS, ROWS, pair_keys
from ..geometry.columns import tangents
from ..geometry.rotations import rotate
from ..storage.storage import Storage

FRESH = 0.2  # s for which a crack sheds chips


class Cracks:
    """The bonds of some glues that have just broken."""

    def __init__(self, glues: Sequence[Glue]) -> None:
        self.glues, self.bonds, self.times = tuple(glues), np.zeros(0, np.int64), np.zeros(0)

    def update(self, storage: Storage) -> float:
        """After a step. Returns the area that has broken in it."""
        head, rows = storage.tables.head, present_bonds(storage)
        events = storage.tables["events"][: head["event_count"]["value"]]
        events, new = events[events["kind"] == state.BOND_BREAK], np.zeros(0, np.int64)
        if len(events):
            is_new = np.isin(pair_keys(*rows["bodies"].T), pair_keys(events["a"], events["b"]))
            new = np.flatnonzero(is_new & np.isin(rows["glue"], [glue._index or 0 for glue in self.glues]))
        bonds, times = np.append(self.bonds, new), np.append(self.times, np.full(len(new), head["time"]))
        is_there = (storage.bodies["kind"][rows["bodies"][bonds]] != state.REMOVED).all(axis=1)
        is_fresh = is_there & (times > head["time"] - FRESH)
        self.bonds, self.times = bonds[is_fresh], times[is_fresh]
        return float(rows["area"][new].sum())

    def places(self, storage: Storage, bond: Floats, side: Floats, along: Floats) -> Floats:
        """Points on their rims, outward normals, velocities, and a piece's centre, from draws between 0 and 1.

        A crack is taken as the rectangle with its second moments, on its first body.
        """
        totals = np.cumsum(present_bonds(storage)["area"][self.bonds])
        rows = present_bonds(storage)[self.bonds[np.searchsorted(totals, bond.ravel() * totals[-1])]]
        spreads, axes = np.empty((len(rows), 3, 3)), np.stack(tangents(rows["normal"].T)).transpose(2, 0, 1)
        spreads[:, ROWS, COLUMNS] = spreads[:, COLUMNS, ROWS] = rows["spread"]
        flat = matmul(axes, spreads, axes.swapaxes(1, 2))
        angles = atan2(2 * flat[:, 0, 1], flat[:, 0, 0] - flat[:, 1, 1]) / 2 + np.floor(4 * side.ravel()) * math.pi / 2
        out, across = (
            cos(a)[:, None] * axes[:, 0] + sin(a)[:, None] * axes[:, 1] for a in (angles, angles + math.pi / 2)
        )
        depth, width = (np.sqrt(3 * abs(inner(inner(spreads, v[:, None]), v)))[:, None] for v in (out, across))
        turns, bonds = storage.bodies["rotation"][rows["bodies"][:, 0]], described(storage, rows)
        points = bonds["point"] + rotate(turns, out * depth + across * width * (2 * along.reshape(-1, 1) - 1))
        a, b = rows["bodies"].T
        centers = storage.bodies["center"][np.where(storage.bodies["kind"][a] == state.DYNAMIC, a, b)]
        return np.reshape([points, rotate(turns, out), bonds["velocity"], centers], (4, *bond.shape, 3))
