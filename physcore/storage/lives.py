"""Bodies that are born and removed at set times."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._engine import state
from ..common.arrays import Ints, frozen
from .storage import Storage

NOBODY = frozen(np.zeros(0, np.int64))


def set_deaths(storage: Storage, indices: Ints, times: Any) -> None:
    storage.bodies["death_time"][indices] = times
    storage.next_birth_or_death = min(storage.next_birth_or_death, np.min(times, initial=np.inf))


def give_birth(storage: Storage, time: float) -> Ints:
    """To those that are due by then. Returns those that are due to be removed."""
    if time < storage.next_birth_or_death and not storage.tables.head["any_crushed"]:
        return NOBODY
    bodies, storage.tables.head["any_crushed"] = storage.bodies, False
    is_there, births, deaths = bodies["kind"] != state.REMOVED, bodies["birth_time"], bodies["death_time"]
    born = np.flatnonzero(is_there & (births > 0) & (births <= time))
    storage.write("birth_time", born, 0, state.PLACED)
    for body in born[(bodies["kind"][born] == state.KINEMATIC) & (bodies["track"][born] != state.NONE)]:
        storage.jump_to_track(body)
    is_due = is_there & (deaths <= time)
    storage.next_birth_or_death = np.where(births > 0, births, deaths)[is_there & ~is_due].min(initial=np.inf)
    return np.flatnonzero(is_due)


def lie_ahead(storage: Storage) -> bool:
    """Whether any birth or death is yet to come."""
    bodies = storage.bodies
    return bool(
        ((bodies["kind"] != state.REMOVED) & ((bodies["birth_time"] > 0) | (bodies["death_time"] < np.inf))).any()
    )
