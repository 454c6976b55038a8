"""Snapshots on disk: a world's scene, and the state that it has reached.

No table of the engine is ever loaded. The scene builds them, as a scene file does; the state's numbers are checked and
copied in; and every list, pool and tree that links them is made anew. docs/files.md has the format and the argument.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from ...common import checks, files
from ...world.core import WorldCore
from ...world.world import World
from ..common import archives
from ..common.documents import Table, plain
from ..common.entries import Entry
from ..scene import scenes
from ..scene.glues import BOND_KEYS
from ..scene.shapes import ShapeWriter
from . import bodies, columns, constraints, layouts, meshes, soft_bodies, soft_events, v1
from .columns import Arrays, Layout, UnsoundError, length, require
from .layouts import CACHE, STATE
from .serials import by_serial

VERSION = 2


def save(world: World, path: Path) -> None:
    files.require_ending(path, "a snapshot", ".snapshot")
    scenes.require_loadable(scenes.describe(world, ShapeWriter()), path)
    with archives.writing(path, compress=True) as archive:
        archive.manifest("snapshot", VERSION, sealed(write(archive, world)))


def load(path: Path) -> World:
    with archives.reading(path) as archive:
        root = archive.manifest({"snapshot": VERSION})
        return read(archive, unsealed(root), root.get("version", int, 1))


def sealed(contents: Table) -> Table:
    """The seal and the digests under it catch damage. Anyone can compute them, so safety rests on neither."""
    return {"contents": contents, "seal": hashlib.sha256(json.dumps(contents).encode()).hexdigest()}


def unsealed(root: Entry) -> Entry:
    contents = root.table("contents")
    if sealed(contents.data)["seal"] != root.get("seal", str):
        raise root.error("it was changed after it was saved; save it again, or edit a scene file instead")
    return contents


def write(archive: archives.Writer, world: World) -> Table:
    storage = world._storage
    arrays = (
        bodies.capture(storage) | constraints.capture(storage) | meshes.capture(storage) | soft_bodies.capture(world)
    )
    arrays = by_serial(storage, arrays)
    contents = {
        "scene": plain(scenes.describe(world, ShapeWriter()), archive.keep),
        "dues": [due for _, due in world._animation.schedule()],
        "state": columns.write(archive, "state", STATE, arrays),
        "revision": layouts.REVISION,
        "cache": columns.write(archive, "cache", CACHE, arrays),
    }
    if storage.has_softs:
        folder = soft_events.FOLDER
        contents[folder] = columns.write(archive, folder, soft_events.LAYOUTS, soft_events.capture(world))
    return contents


def read(archive: archives.Reader, contents: Entry, version: int) -> World:
    with blamed(contents):
        state, cache = _read_format_1(archive, contents) if version == 1 else _read_format_2(archive, contents)
        world = _build(contents, columns.checked(state, {"bonds": STATE["bonds"]}, {})["bonds"])
        counts = counts_of(world)
        arrays = columns.checked(state, STATE, counts)
        for name, cached in ({} if cache is None else columns.checked(cache, CACHE, counts)).items():
            require(length(arrays.setdefault(name, cached)) == length(cached), f"the cache of {name} does not fit")
            arrays[name] |= cached
        _restore(world, arrays, counts)
        if soft_events.FOLDER in contents:
            saved = columns.read(archive, soft_events.FOLDER, contents.table(soft_events.FOLDER))
            soft_events.restore(world, columns.checked(saved, soft_events.LAYOUTS, counts))
    return world


@contextmanager
def blamed(entry: Entry) -> Iterator[None]:
    try:
        yield
    except UnsoundError as error:
        raise entry.error(f"no world can be in this state: {error}; save it again") from None


def counts_of(world: WorldCore) -> dict[str, int]:
    return {name: len(getattr(world, name)) for name in ("bodies", "joints", "areas", "soft_bodies")}


def completed(arrays: Arrays, wanted: Mapping[str, Layout]) -> Arrays:
    """With zeros for what format 1 leaves out, as it does any table that has no rows."""
    zeros: Arrays = {
        name: {
            column: np.zeros(
                (length(arrays.get(name, {})), *kind.shape), {"f": float, "i": int, "b": bool}[kind.letter]
            )
            for column, (kind, _) in layout.items()
        }
        for name, layout in wanted.items()
    }
    return {name: zeros[name] | arrays.get(name, {}) for name in wanted}


def _read_format_1(archive: archives.Reader, contents: Entry) -> tuple[Arrays, Arrays | None]:
    tables = columns.verified(archive, "tables", contents.table("tables"))
    with v1.blamed(contents):
        arrays = v1.world_arrays(tables, contents)
        return completed(arrays, STATE), completed(arrays, CACHE) if v1.REVISION == layouts.REVISION else None


def _read_format_2(archive: archives.Reader, contents: Entry) -> tuple[Arrays, Arrays | None]:
    has_cache = "cache" in contents and contents.get("revision", int) == layouts.REVISION
    cache = columns.read(archive, "cache", contents.table("cache")) if has_cache else None
    return columns.read(archive, "state", contents.table("state")), cache


def _build(contents: Entry, bonds: columns.Columns) -> World:
    """A scene leaves out bonds that can be found again. They are given, since another release may find others."""
    scene, dues = contents.table("scene"), contents.value("dues")
    with contents.blamed():
        dues = checks.Quantity((), "times", -np.inf, np.inf).rows(dues, "snapshot", "dues").tolist()
    require(len(dues) == len(scene.tables("tracks")), "its dues are not those of its tracks")
    as_added = {place: glue for place, glue in enumerate(scene.tables("glues")) if "bonds" not in glue}
    for place, glue in as_added.items():
        glue.data["bonds"] = {key: bonds[key][bonds["glue"] == place] for key in ("bodies", *BOND_KEYS)} | {
            "broken": []
        }
    world = scenes.build(scene, dues=dues)
    for place in as_added:
        world.glues[place]._placed_on = world.glues[place]._poses(world._storage)
    for thing in chain.from_iterable(world._attached.values()):
        thing._identity = None
    return world


def _restore(world: World, arrays: Arrays, counts: dict[str, int]) -> None:
    storage = world._storage
    joint_rows = constraints.rows_of_joints(world, arrays["joints"])
    soft_bodies.restore_pins(world, arrays["pins"])  # these two make edits, which the saved ones then replace
    bodies.restore(storage, arrays, counts)
    constraints.restore(storage, arrays, joint_rows)
    soft_bodies.restore(world, arrays)
    if "meshes" in arrays:
        meshes.restore(storage, arrays)
    else:  # no cache
        bodies.align_round_parts(storage)
        bodies.center_mesh_parts(storage)
    storage.tables.head["has_grown"] = True  # so that the next step makes the trees and the chunks
