"""Snapshots on disk: the world's scene, and over it the engine's tables."""

from __future__ import annotations

import hashlib
import json
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..._engine import state
from ..._engine.state import capacity
from ...common import files
from ...common.errors import PhyscoreWarning
from ...geometry.tables import Geometry
from ...shapes import Shape
from ...world.world import World
from ..common import archives
from ..common.documents import Table, plain
from ..common.entries import Entry
from ..scene import scenes
from ..scene.shapes import ShapeReader, ShapeWriter
from . import cache

VERSION = 1
REVISION = 1  # of what the tables mean. Raise it if older ones, with zeros in new fields, would be misread.
GEOMETRIES = ("_geometry", "_loose")
SCRATCH = (  # no step reads what an earlier one left in these
    *("blocks", "joint_blocks", "joint_poses"),
    *("chunk_offsets", "stress_nodes", "stress_springs", "clusters"),
    *("stacks", "heights", "corner_heights", "edge_lists", "polygons", "candidates", "collide_results"),
    *(
        f"soft.{name}"
        for name in (
            "solver_particles",
            "particle_forces",
            "samples",
            "bends",
            "bulges",
            "particle_blocks",
            "edge_blocks",
        )
    ),
    *("soft.contacts", "soft.distance_samples"),
)


def save(world: World, path: Path) -> None:
    files.require_ending(path, "a snapshot", ".snapshot")
    scenes.require_loadable(scenes.describe(world, ShapeWriter()), path)
    with archives.writing(path, compress=True) as archive:
        archive.manifest("snapshot", VERSION, sealed(write(archive, world)))


def load(path: Path) -> World:
    with archives.reading(path) as archive:
        return read(archive, unsealed(archive.manifest({"snapshot": VERSION})))[0]


def sealed(contents: Table) -> Table:
    """Kernels trust the indices in their tables, so a file that was edited must not reach them."""
    return {"contents": contents, "seal": hashlib.sha256(json.dumps(contents).encode()).hexdigest()}


def unsealed(root: Entry) -> Entry:
    contents = root.table("contents")
    if sealed(contents.data)["seal"] != root.get("seal", str):
        raise root.error("it was changed after it was saved; save it again, or edit a scene file instead")
    return contents


def write(archive: archives.Writer, world: World) -> Table:
    storage, shapes = world._storage, ShapeWriter()
    scene = plain(scenes.describe(world, shapes), archive.keep)
    rows = {geometry: row for row, geometry in storage.catalogue.geometries().items()}
    return {
        "scene": scene,
        "revision": REVISION,
        "tables": cache.write(archive, storage.tables, "tables", SCRATCH),
        "geometries": [[place, name, rows[each]] for place, name, each in _geometries(shapes.shapes) if each in rows],
        "dues": [due for _, due in world._animation.schedule()],
        "stale_meshes": sorted(map(int, storage.stale_meshes)),
    }


def read(archive: archives.Reader, contents: Entry) -> tuple[World, bool]:
    """And whether it goes on bit for bit."""
    scene, facts = contents.table("scene"), contents.data
    shapes = ShapeReader(scene.table("shapes"))
    world = scenes.build(scene, shapes, facts["dues"])
    for thing in (*world.joints, *world.fields, *world.areas, *world.glues, *world.soft_bodies):
        thing._identity = None
    try:
        if facts["revision"] != REVISION:
            raise cache.OtherLayoutError
        cache.read(archive, contents.table("tables"), world._storage.tables, "tables")
    except cache.OtherLayoutError:
        message = f"{archive.path} is from another release, so its contacts are found afresh; results differ slightly"
        warnings.warn(message, PhyscoreWarning, stacklevel=2)
        return world, False
    geometries = {getattr(shapes.shapes[place], name): row for place, name, row in facts["geometries"]}
    _adopt_rows(world, geometries, facts["stale_meshes"])
    return world, True


def _geometries(shapes: list[Shape]) -> Iterator[tuple[int, str, Geometry]]:
    for place, shape in enumerate(shapes):
        yield from ((place, name, vars(shape)[name]) for name in GEOMETRIES if name in vars(shape))


def _adopt_rows(world: World, geometries: dict[Geometry, int], stale_meshes: list[int]) -> None:
    """Point the objects that were built from the scene at their rows in the saved tables."""
    storage = world._storage
    storage.catalogue._rows, storage.stale_meshes = geometries, set(stale_meshes)
    for body, moving in storage.deformations.items():
        moving.shape = int(storage.read("shape", np.array([body]))[0])

    world._exceptions.clear()
    storage.joint_rows.clear()
    rows = storage.tables["joints"][1 : storage.tables.head["joint_count"]]
    for row, (serial, ends) in enumerate(zip(rows["serial"].tolist(), rows["bodies"].tolist(), strict=True), 1):
        if serial == state.NONE:
            world._exceptions[frozenset(ends)] = row
        else:
            world.joints[serial]._row = row
        for body in set(ends):
            storage.joint_rows[body].append(row)

    storage.tables.head["has_grown"] = True  # so that the next step finds its kernels and its scratch space
    if len(storage.tables["contact_layout.indices"]):
        capacity.for_blocks(storage.tables)
