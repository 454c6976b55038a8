"""Where soft bodies pass through themselves or each other."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .._engine.runtime.records import WIDTH
from .._engine.soft.self_collision.crossings import count_crossings, fit_standing_trees
from .._engine.state import capacity
from ..common.arrays import Floats
from ..storage.storage import Storage


class Crossing(NamedTuple):
    """Two soft bodies that are crossed, or one that is twice."""

    soft_bodies: tuple[int, int]
    """Their indices."""
    edges: int
    """How many pass through a face."""
    point: Floats
    """Where one does."""


def find_crossings(storage: Storage) -> list[Crossing]:
    tables, softs, found = storage.tables, storage.softs, []
    if not len(softs):
        return []
    capacity.for_workers(tables, 1)
    positions, firsts = (
        tables["soft.particles"]["position"][: tables.head["soft"]["particle_count"]],
        WIDTH * softs["blocks"]["first"],
    )
    low, high = np.minimum.reduceat(positions, firsts), np.maximum.reduceat(positions, firsts)
    for one in np.flatnonzero(softs["enabled"]).tolist():
        fit_standing_trees(tables.address, one)
        meets = (softs["layers"] & softs["mask"][one] != 0) & (softs["mask"] & softs["layers"][one] != 0)
        meets[one] = softs["self_collision"][one]
        meets &= softs["enabled"] & (low <= high[one]).all(axis=1) & (low[one] <= high).all(axis=1)
        for other in np.flatnonzero(meets[: one + 1]).tolist():
            if edges := sum(
                count_crossings(tables.address, *pair) for pair in dict.fromkeys([(one, other), (other, one)])
            ):
                found.append(Crossing((other, one), edges, tables.head["soft"]["search"]["point"].copy()))
    return found
