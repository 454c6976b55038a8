"""A world's whole state at one moment."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from ..common import checks
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.files import PathLike, checked_path

if TYPE_CHECKING:
    from .world import World

# How a world is run, which restoring leaves alone.
OWN = ("_threads", "_device", "_gpu", "_stepper", "_monitors", "_handles")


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
        from ..formats.snapshot import snapshots  # here and below, since the formats build worlds

        snapshots.save(self._world, checked_path(path))

    @staticmethod
    def load(path: PathLike) -> Snapshot:
        from ..formats.snapshot import snapshots

        return Snapshot(snapshots.load(checked_path(path)))

    def _restore(self, world: World) -> None:
        if world._monitors:
            raise InvalidValueError("restore: a Monitor or a recording is watching the world; restore it outside that")
        overwrite(world, self._world)

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self._world.bodies)} bodies at {self.time:g} s>"


def overwrite(world: World, source: World) -> None:
    """A deep copy, in which each object that a user may hold a handle to takes the place of its counterpart."""
    world._handles = WeakValueDictionary(world._handles)
    world._handles.update(
        (own._identity, own) for things in world._attached.values() for own in things if own._identity
    )
    counterparts: list[tuple[Any, Any]] = [(source._storage, world._storage)]
    for kind, things in world._attached.items():
        for place, theirs in enumerate(source._attached[kind]):
            if theirs._identity is None:  # it is from a file, so only its place tells what it is
                own = things[place] if place < len(things) and type(things[place]) is type(theirs) else None
            else:
                own = world._handles.get(theirs._identity)
            counterparts += [(theirs, own)] * (own is not None)
        for own in things:
            own._is_removed, own._storage = True, None

    tables = world._storage.tables
    memo: dict[int, Any] = {id(theirs): own for theirs, own in counterparts}
    memo |= {id(source): world, id(source._storage.tables): tables}
    for theirs, own in counterparts:
        identity = {"_identity": own._identity} if hasattr(own, "_identity") else {}
        own.__dict__ = copy.deepcopy(theirs.__dict__, memo) | identity
    for name, value in source.__getstate__()[1].items():
        if name not in OWN:
            setattr(world, name, copy.deepcopy(value, memo))
    tables.fill(*source._storage.tables.contents())
    tables.head["has_grown"] = True  # so that the next step finds this process's kernels, and room for its threads
