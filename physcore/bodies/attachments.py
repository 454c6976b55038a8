"""What joints, fields, areas and glues share: made first, added to one world, then retuned or removed."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from ..common import checks
from ..common.errors import InvalidTypeError, InvalidValueError, RemovedError
from ..storage.storage import Storage

T = TypeVar("T")
Check = Callable[[Any, str, str], Any]  # (value, owner, name) -> the value to keep


def optional(check: Check) -> Check:
    return lambda value, owner, name: None if value is None else check(value, owner, name)


def instance_of(kind: type) -> Check:
    def check(value: Any, owner: str, name: str) -> Any:
        if not isinstance(value, kind):
            raise InvalidTypeError(f"{owner}: {name} is {checks.shown(value)}; give a pc.{kind.__name__}")
        return value

    return check


class Setting(Generic[T]):
    """A property that is checked when set, and passed on to the world."""

    def __init__(self, check: Check, doc: str | None = None) -> None:
        self.check, self.__doc__ = check, doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, thing: Attachment | None, owner: type | None = None) -> T:
        return self if thing is None else thing._values[self.name]  # type: ignore[return-value]

    def __set__(self, thing: Attachment, value: Any) -> None:
        thing._change(**{self.name: value})


class View(Sequence[T]):
    """A world's list of joints, fields or areas, to read but not to change."""

    def __init__(self, items: list[T]) -> None:
        self._items = items

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return checks.shown(self._items)


class Attachment:
    enabled = Setting[bool](checks.SWITCH.value)

    def __init__(self, name: str | None) -> None:
        if not isinstance(name, str | None):
            raise InvalidTypeError(f"{type(self).__name__}: name is {checks.shown(name)}; give a string or None")
        self._name = name
        self._identity: bytes | None = os.urandom(16)  # the same in a snapshot's copy of it
        self._values: dict[str, Any] = {}
        self._storage: Storage | None = None
        self._siblings: list[Any] = []  # the world's others of its kind
        self._index: int | None = None
        self._is_removed = False

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def index(self) -> int | None:
        """Its place in the world's list, once it is added."""
        return self._index

    @property
    def is_removed(self) -> bool:
        return self._is_removed

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name.startswith("_") or hasattr(type(self), name)):
            raise AttributeError(f"{self._label} has no property {name!r}")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<{self._label}>"

    @property
    def _label(self) -> str:
        tag = repr(self._name) if self._name is not None else self._index
        return type(self).__name__ + ("" if tag is None else f" {tag}")

    def _checked(self, name: str, value: Any) -> Any:
        return getattr(type(self), name).check(value, self._label, name)

    def _require_present(self) -> None:
        if self._is_removed:
            raise RemovedError(f"{self._label} was removed from its world; add a new one in its place")

    def _change(self, **changes: Any) -> None:
        self._require_present()
        before = self._values
        self._values = before | {name: self._checked(name, value) for name, value in changes.items()}
        if self._storage is not None:
            self._write(self._storage, before)

    def _set_rate(self, name: str, rate: Any) -> None:
        """Keys change a number or a vector by this much a second, in the next step."""

    def _attach(self, storage: Storage, siblings: list[Any]) -> None:
        if self._storage is not None:
            raise InvalidValueError(f"{self._label} has been added to a world already; make another")
        self._require_present()
        self._add_row(storage, len(siblings))
        self._storage, self._siblings, self._index = storage, siblings, len(siblings)
        siblings.append(self)
        self._write(storage, self._values)

    def _detach(self) -> None:
        self.enabled = False
        self._is_removed = True

    def _add_row(self, storage: Storage, index: int) -> None:
        raise NotImplementedError

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        """Put the values into the engine's row."""
        raise NotImplementedError
