"""Telling files apart by what they hold, whatever their names."""

from __future__ import annotations

from pathlib import Path

from ..common.files import PathLike, checked_path
from ..world.world import World
from .common import archives, text
from .recording import recordings
from .scene import scenes
from .snapshot import snapshots


def load(path: PathLike) -> World:
    """The world in a scene file, or in a saved snapshot."""
    file = checked_path(path)
    return snapshots.load(file) if archives.is_archive(file) else scenes.load_scene(file)


def kind_of(path: Path) -> str:
    """One of "scene", "settings", "snapshot" and "recording"."""
    if archives.is_archive(path):
        with archives.reading(path) as archive:
            return archive.manifest({"snapshot": snapshots.VERSION, "recording": recordings.VERSION}).get("format", str)
    with text.reading(path) as root:
        return "settings" if scenes.is_settings(root) else "scene"
