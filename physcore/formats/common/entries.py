"""The tables of a document that was read, each knowing its place, so that an error can give it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from unicodedata import normalize

import numpy as np

from ...common import checks
from ...common.arrays import Ints, Rows
from ...common.errors import InvalidFileError, PhyscoreError
from .lines import Place, line_of

T = TypeVar("T")
REQUIRED: Any = object()
TYPE_NAMES = {
    float: "a number",
    str: "text in quotes",
    dict: "a table",
    list: "a list",
    int: "a whole number",
    bool: "true or false",
}
SWITCHES = {
    *("sleeping", "asleep", "lock_position", "lock_rotation", "lock_positions", "lock_rotations"),
    *("enabled", "collide", "rope", "per_mass", "inverse_square", "self_collision"),
    *("sheltering", "from_center", "repeat", "circular"),
    *("held", "lets_go", "random_rotation", "on_surface", "releases", "breaks_glue", "reinforced"),
}
WHOLE = {"substeps", "max_substeps", "threads", "seed", "frames", "turns", "resolution"}
MAX_DEPTH = 5  # lists within lists


class Source(NamedTuple):
    path: Path
    fetch: Callable[[Entry], Rows]  # the array that a reference stands for
    text: str = ""

    @classmethod
    def without_arrays(cls, path: Path) -> Source:
        def refuse(reference: Entry) -> Rows:
            raise reference.error("it names an array; give numbers")

        return cls(path, refuse)


class Entry:
    def __init__(self, source: Source, place: Place, data: Any) -> None:
        self.source, self.place, self.data = source, place, data
        if not isinstance(data, dict):
            self.data = {}
            raise self.error(f"this is {checks.shown(data)}; give a table of keys")

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def error(self, message: str, key: str | None = None) -> InvalidFileError:
        line = line_of(self.source.text, self.place if key is None else (*self.place, key))
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.place).lstrip(".")
        where = [str(self.source.path), line and f"line {line}", path and f"in {path}"]
        return InvalidFileError(f"{', '.join(filter(None, where))}: {message}")  # type: ignore[arg-type]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give the library's own refusals this place."""
        try:
            yield
        except InvalidFileError:
            raise
        except PhyscoreError as error:
            cause = str(error).partition(": ")[2] or str(error)
            words = re.findall(r"\w+", cause)
            forms = [form for word in words for form in (word, f"{word}s", f"{word}es", f"{word[:-1]}ies")]
            named = [form for form in forms if form in self.data]
            message = re.sub(r"give a pc\.\w+$", "give a table", str(error)).replace("True or False", "true or false")
            raise self.error(message, named[0] if named else None) from error

    def allow(self, known: Collection[str], required: Collection[str] = ()) -> None:
        for key in self.data:
            if key not in known:
                advice = checks.nearest(key, known) or f"; use {', '.join(known)}"
                raise self.error(f"there is no key {checks.shown(key)}{advice}", key)
        for key in required:
            self.get(key, object)

    def get(self, key: str, kind: type[T], default: Any = REQUIRED) -> T:
        value = self.data.get(key, default)
        if value is REQUIRED:
            raise self.error(f"{key} is missing; add it")
        if kind is int and isinstance(value, float) and value.is_integer():
            return int(value)  # type: ignore[return-value]
        if value is not default and (not isinstance(value, kind) or (kind is int and isinstance(value, bool))):
            raise self.error(f"{key} is {checks.shown(value)}; give {TYPE_NAMES[kind]}", key)
        return value

    def table(self, key: str, default: Any = REQUIRED) -> Entry:
        return Entry(self.source, (*self.place, key), self.get(key, dict, default))

    def tables(self, key: str) -> list[Entry]:
        if isinstance(self.data.get(key), dict):
            raise self.error(f"{key} is one table; begin each with [[{key}]], in two pairs of brackets", key)
        return [Entry(self.source, (*self.place, key, i), item) for i, item in enumerate(self.get(key, list, []))]

    def kind(self, kinds: Mapping[str, T], suffix: str = "") -> T:
        """What `type` names, in any case, and with or without separators and the `suffix`."""
        word = self.get("type", str)
        by_letters = {name.replace("_", ""): kind for name, kind in kinds.items()}
        if (letters := re.sub(r"[\s_-]", "", word.lower()).removesuffix(suffix)) not in by_letters:
            message = f"there is no type {checks.shown(word)}{checks.nearest(word, kinds)}; use {', '.join(kinds)}"
            raise self.error(message, "type")
        return by_letters[letters]

    def value(self, key: str) -> Any:
        """As the library takes it."""
        return self.converted(self.get(key, object), key, key)

    def values(self, *left_out: str) -> dict[str, Any]:
        return {key: self.value(key) for key in self.data if key not in left_out}

    def converted(self, value: Any, key: str, meaning: str, depth: int = 0) -> Any:
        """Part of the value of `key`, taken as a value of the property `meaning`."""
        if isinstance(value, dict) and not depth and value.keys() & {"file", "array"}:
            return self.source.fetch(self.table(key))
        if isinstance(value, list) and depth < MAX_DEPTH:
            return [self.converted(item, key, meaning, depth + 1) for item in value]
        if isinstance(value, bool) and meaning not in SWITCHES:
            raise self.error(f"{key} has {str(value).lower()}, but is not a switch; give a number or a word", key)
        if isinstance(value, str):
            return None if value.lower() == "none" else value.lower()
        return int(value) if meaning in WHOLE and isinstance(value, float) and value.is_integer() else value

    def require_version(self, newest: int) -> None:
        version = self.get("version", int, 1)
        if version > newest:
            raise self.error(f"it has format version {version}, and this physcore reads up to {newest}; upgrade it")
        if version < 1:
            raise self.error(f"version is {version}; give {newest}", "version")


class Names:
    """Things that are referred to by name or by index. Accents match however they are encoded."""

    def __init__(self, noun: str, names: Collection[str | None]) -> None:
        self._noun, self._count = noun, len(names)
        self._places: dict[str, list[int]] = {}
        for place, name in enumerate(names):
            if name is not None:
                self._places.setdefault(normalize("NFC", name), []).append(place)

    def reference(self, name: str | None, place: int) -> str | int:
        return name if name is not None and len(self._places[normalize("NFC", name)]) == 1 else place

    def find(self, entry: Entry, key: str, reference: Any) -> int:
        noun, shown = self._noun, checks.shown(reference)
        if isinstance(reference, str):
            places = self._places.get(normalize("NFC", reference), [])
            if len(places) == 1:
                return places[0]
            if places:
                raise entry.error(f"more than one {noun} is named {shown}; rename one, or give its index", key)
            advice = checks.nearest(reference, self._places) or "; add it, or correct the name"
            raise entry.error(f"there is no {noun} named {shown}{advice}", key)
        if type(reference) is not int or not 0 <= reference < self._count:
            raise entry.error(f"{key} has {shown}; give a {noun}'s name, or an index under {self._count}", key)
        return reference

    def find_all(self, entry: Entry, key: str) -> Ints:
        given = entry.value(key) if isinstance(entry.data[key], dict) else entry.get(key, list)
        references = np.ravel(given).tolist() if isinstance(given, np.ndarray) else given
        return np.array([self.find(entry, key, reference) for reference in references], np.int64)
