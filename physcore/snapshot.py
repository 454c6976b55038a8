"""A world's whole state at one moment."""

from __future__ import annotations

import copy
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from . import checks
from .errors import InvalidTypeError
from .formats.files import PathLike, checked_path

if TYPE_CHECKING:
    from .world import World

OWN = ("_threads", "_stepper", "_monitors")  # how a world is run, which restoring leaves alone


class Snapshot:
    """Made by `World.snapshot`. It never changes, and can be restored any number of times, into any world."""

    def __init__(self, world: World) -> None:
        if not hasattr(world, "_animation"):
            raise InvalidTypeError(f"Snapshot: world is {checks.shown(world)}; give a pc.World")
        self._world = copy.deepcopy(world)

    @property
    def time(self) -> float:
        return self._world.time

    def world(self) -> World:
        """A new world in this state."""
        return copy.deepcopy(self._world)

    def save(self, path: PathLike) -> None:
        from .formats import snapshots  # here and below, since the formats build worlds

        snapshots.save(self._world, checked_path(path))

    @staticmethod
    def load(path: PathLike) -> Snapshot:
        from .formats import snapshots

        return Snapshot(snapshots.load(checked_path(path)))

    def _restore(self, world: World) -> None:
        overwrite(world, self._world)

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self._world.bodies)} bodies at {self.time:g} s>"


def overwrite(world: World, source: World) -> None:
    """A deep copy, in which each object that a user may hold a handle to takes the place of its counterpart."""
    counterparts: list[tuple[Any, Any]] = [(source._storage, world._storage)]
    for kind, things in world._attached.items():
        for theirs, own in zip_longest(source._attached[kind], things):
            if type(theirs) is type(own):
                counterparts.append((theirs, own))
            elif own is not None:
                own._is_removed, own._storage = True, None

    tables = world._storage.tables
    memo: dict[int, Any] = {id(theirs): own for theirs, own in counterparts}
    memo |= {id(source): world, id(source._storage.tables): tables}
    for theirs, own in counterparts:
        own.__dict__ = copy.deepcopy(theirs.__dict__, memo)
    for name, value in source.__getstate__()[1].items():
        if name not in OWN:
            setattr(world, name, copy.deepcopy(value, memo))
    tables.fill(*source._storage.tables.contents())
    tables.head["has_grown"] = True  # so that the next step finds this process's kernels, and room for its threads
