"""A whole world as a document, and scene files."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...common import checks
from ...common.arrays import Rows
from ...common.errors import FileAccessError, InvalidFileError, InvalidValueError
from ...settings import Settings
from ...world.world import World
from ..common import npy, text
from ..common.documents import Table, changed, parameters, plain
from ..common.entries import Entry, Names, Source
from . import attachments, bodies, directing, glues, soft_bodies, tracks
from .shapes import ShapeReader, ShapeWriter

SECTIONS = (
    "world",
    "settings",
    "shapes",
    "bodies",
    "joints",
    "fields",
    "areas",
    "glues",
    "soft_bodies",
    *directing.SECTIONS,
    "collision_exceptions",
    "tracks",
)
WORLD_KEYS = ("gravity", "timestep", "frames", "fps", "sleeping", "threads", "device", "time", "pre_roll")


def save(world: World, path: Path) -> None:
    """TOML, with any large arrays in a file beside it."""
    require_loadable(scene := describe(world, ShapeWriter()), path)
    text.write(scene, path)


def require_loadable(scene: Table, path: Path) -> None:
    """A world can come to hold what loading refuses, such as a soft body that has fallen out of range."""
    arrays: list[Rows] = []

    def keep(array: Rows) -> Table:
        arrays.append(array)
        return {"array": len(arrays) - 1}

    try:
        build(Entry(Source(path, lambda reference: arrays[reference.data["array"]]), (), plain(scene, keep)))
    except InvalidFileError as error:
        raise InvalidValueError(f"cannot write a world that would not load again: {error}") from error


def load_scene(path: Path) -> World:
    with text.reading(path) as root:
        return build(root)


def save_settings(settings: Settings, file: Path) -> None:
    with suppress(InvalidFileError, FileAccessError), text.reading(file) as old:
        if not is_settings(old):
            raise InvalidValueError(f"{file} is a scene, which settings alone would wipe; choose another name")
    text.write({"settings": settings}, file)


def load_settings(path: Path) -> Settings:
    with text.reading(path) as root:
        if any(section in root for section in SECTIONS):
            root.allow([*text.HEADING, *SECTIONS])
            return _settings(root.table("settings", {}))
        return _settings(root, text.HEADING)


def is_settings(root: Entry) -> bool:
    keys = root.data.keys() - text.HEADING
    return keys <= {"settings"} or (not keys & set(SECTIONS) and bool(keys & parameters(Settings).keys()))


def fingerprint(world: World, *others: Any) -> str:
    """The same for worlds whose scenes are the same but for their threads and device, with the same `others`."""
    scene = describe(world, ShapeWriter())
    scene["world"] = {key: value for key, value in scene["world"].items() if key not in ("threads", "device")}
    for section in ("glues", "soft_bodies", *directing.SECTIONS):
        if not scene[section]:
            del scene[section]  # as in checkpoints from before there were any
    return hashlib.sha256(json.dumps(plain([scene, others], npy.digest), sort_keys=True).encode()).hexdigest()


def describe(world: World, shapes: ShapeWriter) -> Table:
    names, own = tracks.names_in(world), {key: getattr(world, key) for key in WORLD_KEYS}
    return {
        "world": changed(own, {"sleeping": True, "threads": None, "device": "cpu", "time": 0, "pre_roll": 0}),
        "settings": world.settings,
        "shapes": shapes.tables,
        "bodies": bodies.describe(world, shapes, names["body"]),
        "joints": [attachments.describe_joint(joint, names) for joint in world.joints],
        "fields": [attachments.describe_field(field, names["body"]) for field in world.fields],
        "areas": [attachments.describe_area(area, shapes) for area in world.areas],
        "glues": [glues.describe(glue, world, names["body"]) for glue in world.glues],
        "soft_bodies": [soft_bodies.describe(soft, world, names["body"]) for soft in world.soft_bodies],
        **directing.describe(world, shapes, names["body"]),
        "collision_exceptions": [
            {"bodies": [names["body"].reference(body.name, body.index) for body in pair]}
            for pair in world.collision_exceptions
        ],
        "tracks": [tracks.describe(track, due, world.time, names) for track, due in world._animation.schedule()],
    }


def build(root: Entry, shapes: ShapeReader | None = None, dues: Sequence[float] | None = None) -> World:
    """`dues` are the times from which the tracks next play, if they are known."""
    root.allow([*SECTIONS, *text.HEADING])
    world = _empty_world(root.table("world", {}), _settings(root.table("settings", {})))
    shapes = shapes or ShapeReader(root.table("shapes", {}))
    for entry in root.tables("fields"):  # before the bodies, which each new field or area would wake
        attachments.add_field(world, entry)
    for entry in root.tables("areas"):
        attachments.add_area(world, entry, shapes)
    reader = bodies.BodyReader(world, shapes)
    reader.add(root.tables("bodies"))
    body_names = Names("body", world._storage.names)
    reader.give_keys(body_names)
    for field, entry in zip(world.fields, root.tables("fields"), strict=True):
        attachments.finish_field(world, field, entry, body_names)
    joint_names = Names("joint", [entry.get("name", str, None) for entry in root.tables("joints")])
    for entry in root.tables("joints"):
        attachments.add_joint(world, entry, body_names, joint_names)
    for joint, entry in zip(world.joints, root.tables("joints"), strict=True):  # after any gears that name them
        attachments.remove_if_asked(joint, entry)
    for entry in root.tables("glues"):
        glues.add(world, entry, body_names)
    for entry in root.tables("soft_bodies"):
        soft_bodies.add(world, entry, body_names)
    directing.add(world, root, shapes, body_names)
    if reader.removed:
        world.remove_bodies(world.bodies[reader.removed])
    for entry in root.tables("collision_exceptions"):
        _add_collision_exception(world, entry, body_names)
    names = tracks.names_in(world)
    for place, entry in enumerate(root.tables("tracks")):
        track, due = tracks.read(world, entry, names)
        world._animation.add(track, due if dues is None else dues[place])
    return world


def _settings(entry: Entry, others: Sequence[str] = ()) -> Settings:
    entry.allow([*parameters(Settings), *others])
    with entry.blamed():
        return Settings(**entry.values(*others))


def _empty_world(entry: Entry, settings: Settings) -> World:
    entry.allow(WORLD_KEYS)
    values = entry.values()
    with entry.blamed():
        device = values.pop("device", "cpu")
        world = World(settings=settings, **{key: values[key] for key in values if key in parameters(World)})
        world._storage.tables.head["time"] = checks.NOT_NEGATIVE.number(values.get("time", 0), "World", "time")
        world.device = device  # the constructor would look for it, and the file must open on any machine
        for key in ("frames", "fps", "pre_roll"):
            if key in values:
                setattr(world, key, values[key])
    return world


def _add_collision_exception(world: World, entry: Entry, names: Names) -> None:
    entry.allow(["bodies"])
    if len(pair := entry.get("bodies", list)) != 2:
        raise entry.error(f"bodies is {checks.shown(pair)}; give two", "bodies")
    one, other = (world._body(names.find(entry, "bodies", each)) for each in pair)
    with entry.blamed():
        world.set_collision(one, other, False)
