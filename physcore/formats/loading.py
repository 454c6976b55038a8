"""Choosing a world's format: another program's by its suffix, and Physcore's own by what the file holds."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Any

from ..common import checks, files
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.files import PathLike, checked_path
from ..world.world import World
from .common import archives, extras, text
from .export import usd
from .interchange.meshes import BY_TRIMESH
from .recording import recordings
from .scene import scenes
from .snapshot import snapshots

FORMATS = {
    **dict.fromkeys((".gltf", ".glb"), "glTF"),
    **dict.fromkeys(usd.SUFFIXES, "USD"),
    **dict.fromkeys((".urdf", ".xacro"), "URDF"),
    **dict.fromkeys((".xml", ".mjcf"), "MJCF"),
}
READERS = {"glTF": "gltf.reading", "USD": "usd.reading", "URDF": "urdf", "MJCF": "mjcf"}  # modules of `interchange`
WRITERS = {"glTF": "gltf.writing", "USD": "usd.writing"}


def load(path: PathLike) -> World:
    """The world in a scene file or a snapshot, or in a glTF, USD, URDF or MJCF file.

    What a world cannot hold of the last four is named in a `PhyscoreWarning`.
    """
    if kind := foreign_format(file := checked_path(path)):
        return _module(READERS[kind], file).load(file)
    if file.suffix.lower() in BY_TRIMESH:
        raise InvalidValueError(f"{file.name} is a mesh, not a world; make a shape of it with pc.load_mesh")
    return snapshots.load(file) if archives.is_archive(file) else scenes.load_scene(file)


def save(world: World, path: PathLike) -> None:
    """Write glTF or USD if `path` has such a suffix, and otherwise a scene file.

    What glTF or USD cannot hold is named in a `PhyscoreWarning`.
    """
    if not isinstance(world, World):
        raise InvalidTypeError(f"save: world is {checks.shown(world)}; give a pc.World, and then the path")
    if (kind := foreign_format(file := checked_path(path))) is None:
        files.require_ending(file, "a world", ".toml", ".glb", ".usd", ".txt")
        scenes.save(world, file)
    elif kind in WRITERS:
        files.require_writable(file)
        _module(WRITERS[kind], file).save(world, file)
    else:
        raise InvalidValueError(f"a world cannot be saved as {kind}; end {file.name} in .toml, .glb or .usd")


def foreign_format(path: Path) -> str | None:
    return FORMATS.get(path.suffix.lower())


def _module(name: str, path: Path) -> Any:
    if name.startswith("usd"):
        extras.require("pxr", "usd", path)
    return import_module(f".interchange.{name}", __package__)


def kind_of(path: Path) -> str:
    """One of "scene", "settings", "snapshot" and "recording", or another program's format."""
    if kind := foreign_format(path):
        return kind
    if archives.is_archive(path):
        with archives.reading(path) as archive:
            return archive.manifest({"snapshot": snapshots.VERSION, "recording": recordings.VERSION}).get("format", str)
    with text.reading(path) as root:
        return "settings" if scenes.is_settings(root) else "scene"
