"""A scene with some of its keys given other values."""

from __future__ import annotations

import copy
import hashlib
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..common import checks
from ..common.arrays import Rows
from ..common.errors import InvalidValueError
from ..formats.common import text
from ..formats.common.documents import parameters, plain
from ..formats.common.entries import Entry, Names, Source
from ..formats.loading import foreign_format, load
from ..formats.scene import bodies, scenes
from ..settings import Settings
from ..world.devices import Device
from ..world.world import World
from . import simulating, targets

VECTORS = {key: value for key, value in (parameters(World) | bodies.DEFAULTS).items() if isinstance(value, tuple)}


class Variants:
    """Call it with a value for each key. It holds the scene and its arrays, so that a worker needs no files."""

    def __init__(
        self, path: Path, lists: dict[str, list[Any]], settings: Settings | None, keywords: dict[str, Any]
    ) -> None:
        self.folder: Path | None = None  # for the recordings
        self.device: Device | None = None  # in place of the scene's
        self._path, self._keywords = path, keywords
        self._arrays: dict[str, Rows] = {}
        with _as_scene(path) as root:

            def fetch(reference: Entry) -> Rows:
                self._arrays[repr(reference.data)] = array = root.source.fetch(reference)
                return array

            scenes.build(Entry(root.source._replace(fetch=fetch), (), root.data))
            self._document = root.data | ({"settings": plain(settings, str)} if settings else {})
        self._world({key: values[0] for key, values in lists.items()})  # so that a wrong key fails once, not each time

    def __call__(self, /, **values: Any) -> dict[str, Any]:
        world = self._world(({"world.device": self.device} if self.device else {}) | values)
        path = self.folder and self.folder / self._file_name(values)
        if path:
            targets.require_free([path])
        with simulating.recorded(world, path, events=bool(path), **self._keywords) as recording:
            return simulating.summary(world, recording) | {"file": path and str(path)}

    def _file_name(self, values: dict[str, Any]) -> str:
        """It tells the values as far as a name can, and its hash tells it from every other's."""
        words = "-".join(f"{key.rpartition('.')[2]}={value}" for key, value in values.items())
        tag = hashlib.sha256(repr(values).encode()).hexdigest()[:8]
        return f"{self._path.stem[:40]}-{re.sub(r'[^A-Za-z0-9=,._-]', '', words)[:100]}-{tag}.recording"

    def _world(self, values: dict[str, Any]) -> World:
        root = Entry(Source(self._path, self._fetch), (), copy.deepcopy(self._document))
        for key, value in values.items():
            _put(root, key, value)
        return scenes.build(root)

    def _fetch(self, reference: Entry) -> Rows:
        if repr(reference.data) not in self._arrays:
            raise reference.error("--set cannot name an array that the scene does not use")
        return self._arrays[repr(reference.data)]


@contextmanager
def _as_scene(path: Path) -> Iterator[Entry]:
    """Another program's file has the keys of the scene that it converts to."""
    with tempfile.TemporaryDirectory(prefix="physcore-", ignore_cleanup_errors=True) as scratch:
        if foreign_format(path):
            scenes.save(load(path), path := Path(scratch, f"{path.stem}.toml"))
        with text.reading(path) as root:
            yield root


def _put(root: Entry, key: str, value: Any) -> None:
    """In a list, a part of the key is a name or an index. A name may have dots of its own."""
    holder: Any = root.data
    rest = key
    while "." in rest:
        if isinstance(holder, list):
            names = [item.get("name") if isinstance(item, dict) else None for item in holder]
            part = max((name for name in names if name and rest.startswith(f"{name}.")), key=len, default=None)
            part = part or rest.partition(".")[0]
            reference = int(part) if part.isdecimal() and part not in names else part
            holder = holder[Names("table", names).find(root, key, reference)]
        elif isinstance(holder, dict):
            part = rest.partition(".")[0]
            holder = holder.setdefault(part, list(VECTORS.get(part, ())) or {})
        else:
            break
        rest = rest[len(part) + 1 :]
    if isinstance(holder, list) and rest.isdecimal() and int(rest) < len(holder):
        holder[int(rest)] = value
    elif isinstance(holder, dict):
        holder[rest] = value
    else:
        raise InvalidValueError(f"--set {key}: {checks.shown(holder)} has no {rest!r}; name a key of a table")
