"""Properties keyed over time. A track costs nothing while its value holds still."""

from __future__ import annotations

import copy
import dataclasses
import heapq
from math import inf
from typing import Any

import numpy as np

from ..common import checks
from ..common.arrays import frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..geometry import rotations
from ..settings import Settings
from ..shapes import Plane
from . import properties
from .attachments import Attachment, Setting, instance_of
from .body import Bodies, Body

NOT_KEYED = ("position", "rotation", "linear_velocity", "angular_velocity", "death_time")  # motion is `Body.follow`'s
STEPPED = ("layers", "mask", "seed")  # whole numbers with nothing between them


class Track:
    """The keys of one property: `target`, `name`, `times`, `values` and `smooth`, as `World.animate` takes them."""

    def __init__(
        self, target: Any, name: str, times: Any, values: Any, smooth: bool, needs_parent: bool = True
    ) -> None:
        self.target, self.name, owner = target, name, f"animating {name!r} of {target!r}"
        self.times = frozen(checks.times(times, owner))
        if isinstance(values, str) or not np.iterable(values):
            raise InvalidTypeError(f"{owner}: values is {checks.shown(values)}; give one for each time")
        self.values = copy.deepcopy(list(values))
        if len(self.values) != len(self.times):
            raise InvalidValueError(
                f"{owner}: {len(self.values)} values for {len(self.times)} times; give one for each"
            )
        self._root, *self._path = str(name).split(".")
        checks.choice(self._root, owner, "the property", _keyable(target))
        if self._root == "settings" and self._path != ["break_time"]:
            raise InvalidValueError(f"{owner}: the only setting that takes keys is 'settings.break_time'")
        for value in self.values if needs_parent or not self._has_no_parent else ():
            _check(target, self._root, self._with(value))
        is_number = all(np.asarray(value).dtype.kind in "iuf" for value in self.values)
        is_switch = isinstance(getattr(target, self._root, None), bool) or self._root.startswith("lock_")
        is_number = is_number and len({*map(np.shape, self.values)}) == 1
        self.smooth = bool(smooth) and is_number and not is_switch and self._root not in STEPPED
        if self.smooth:  # so that float32 keys are mixed as they will be once they have been saved
            self.values = [_as_floats(value) for value in self.values]
        if self._root == "rotation":
            self.values = list(rotations.continuous(checks.ROTATION.rows(self.values, owner, "values")))

    def play(self, time: float) -> float:
        """Give the property its value at this time, and return the time from which that may differ."""
        if self._has_no_parent:
            return time
        value, changes = self._at(time)
        if isinstance(self.target, Bodies):
            _set_on_present(self.target, self._root, value)
        elif not np.array_equal(value, self._current()):
            setattr(self.target, self._root, self._with(value))
        if changes == time and isinstance(self.target, Attachment) and np.ndim(value) <= 1:
            after = int(np.searchsorted(self.times, time, side="right"))
            with np.errstate(invalid="ignore"):  # of a limit that stays infinite
                rise = np.subtract(self.values[after], self.values[after - 1])
            self.target._set_rate(self.name, rise / (self.times[after] - self.times[after - 1]))
        return changes

    def _at(self, time: float) -> tuple[Any, float]:
        after = int(np.searchsorted(self.times, time, side="right"))
        start, end = self.values[max(after - 1, 0)], self.values[min(after, len(self.values) - 1)]
        value, changes = start, self.times[after] if after < len(self.times) else inf
        if self.smooth and not np.array_equal(start, end):
            share = (time - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
            interpolate: Any = rotations.slerp if self._root == "rotation" else _lerp
            value, changes = interpolate(start, end, share), time
        return value, changes

    def _is_overridden(self, time: float) -> bool:
        """Whether the property has been given another value than the keys' own."""
        if isinstance(self.target, Bodies):
            return False
        keyed = _check(self.target, self._root, self._with(self._at(time)[0]))
        return not np.array_equal(getattr(self.target, self._root), keyed)

    def _current(self) -> Any:
        value = getattr(self.target, self._root)
        for part in self._path:
            value = getattr(value, part, None)
        return value

    def _with(self, value: Any) -> Any:
        """The whole property, with the keyed part of it replaced."""

        def replaced(whole: Any, path: list[str]) -> Any:
            if not path:
                return value
            owner = f"animating {self.name!r} of {self.target!r}"
            if not dataclasses.is_dataclass(whole):
                raise InvalidValueError(f"{owner}: {whole!r} has no {path[0]!r}; set it first")
            checks.choice(path[0], owner, "the property", whole.__dataclass_fields__)
            return dataclasses.replace(whole, **{path[0]: replaced(getattr(whole, path[0]), path[1:])})  # type: ignore[type-var]

        return replaced(getattr(self.target, self._root, None), self._path)

    @property
    def _has_no_parent(self) -> bool:
        """Whether the motor or spring that it keys has been taken off."""
        whole = getattr(self.target, self._root, 0)
        for part in self._path[:-1]:
            whole = getattr(whole, part, None)
        return bool(self._path) and whole is None


def _set_on_present(bodies: Bodies, name: str, value: Any) -> None:
    storage, source = bodies._storage, properties.BY_NAME[name]
    rows = storage.rows_of(bodies._indices)
    is_present = ~properties.is_removed(storage, rows)
    source.store(storage, rows[is_present], source.encode(value, "bodies", len(rows))[is_present])


def _as_floats(value: Any) -> Any:
    array = np.asarray(value, np.float64)
    return frozen(array) if array.ndim > 1 else array.tolist()


def _lerp(start: Any, end: Any, share: float, /) -> Any:
    """An infinite limit has no halfway to a finite one, so such a key holds until the next."""
    finite = np.isfinite(start) & np.isfinite(end)
    if not (finite | np.equal(start, end)).all():
        return start
    return np.where(finite, np.where(finite, start, 0) * (1 - share) + np.where(finite, end, 0) * share, start)


def _keyable(target: Any) -> list[str]:
    if isinstance(target, Body | Bodies):
        return [name for name in properties.BY_NAME if name not in NOT_KEYED]
    if isinstance(target, Attachment):
        return [name for name in dir(type(target)) if isinstance(getattr(type(target), name), Setting)]
    return ["gravity", "settings"]


def _check(target: Any, name: str, value: Any) -> Any:
    """Returns the value as the property would hold it."""
    if isinstance(target, Bodies):
        rows = properties.BY_NAME[name].encode(value, repr(target), len(target))
        if name == "kind":
            is_plane = np.array([isinstance(body.shape, Plane) for body in target])
            properties.require_movable(rows, is_plane, lambda row: repr(target[row]))
        return rows
    if isinstance(target, Body):
        label, source = target._storage.label(target._present()[0]), properties.BY_NAME[name]
        rows = source.encode(value, label, 1)
        if name == "kind":
            properties.require_movable(rows, isinstance(target.shape, Plane), lambda row: label)
        return source.decode(rows.astype(np.int64) if name == "kind" else rows)[0]
    if isinstance(target, Attachment):
        target._require_present()
        return target._checked(name, value)
    return (instance_of(Settings) if name == "settings" else checks.VECTOR.one)(value, "World", name)


class Animation:
    def __init__(self) -> None:
        self._tracks: dict[tuple[Any, str], Track] = {}
        self._due: list[tuple[float, int, Track]] = []  # a heap, by when each may next change
        self._added = 0

    def add(self, track: Track, due: float) -> None:
        self._tracks[track.target, track.name] = track
        self._added += 1
        heapq.heappush(self._due, (due, self._added, track))

    def schedule(self) -> list[tuple[Track, float]]:
        """The tracks in the order in which they play, each with the time from which it next does."""
        entries = sorted(self._due, key=lambda entry: entry[1])
        return [(track, float(due)) for due, _, track in entries if self._is_live(track)]

    def remove(self, target: Any, name: str) -> None:
        checks.choice(str(name).split(".")[0], f"animating {target!r}", "the property", _keyable(target))
        self._tracks.pop((target, name), None)

    def play(self, time: float) -> None:
        ready = []
        while self._due and self._due[0][0] <= time:
            ready.append(heapq.heappop(self._due)[1:])
        for number, track in sorted(ready):
            if self._is_live(track):
                heapq.heappush(self._due, (track.play(time), number, track))

    def _is_live(self, track: Track) -> bool:
        return self._tracks.get((track.target, track.name)) is track and not getattr(track.target, "is_removed", False)
