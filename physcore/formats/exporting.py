"""Choosing a recording's format by the name of its file."""

from __future__ import annotations

from pathlib import Path

from .. import checks, timeline
from ..errors import InvalidValueError
from ..recording import Recording
from . import files, gltf, page, recordings

WRITERS = {".glb": gltf.write, ".html": page.write, ".htm": page.write}


def is_export(path: Path) -> bool:
    """Whether it is for other programs, and cannot be loaded again."""
    if path.suffix.lower() in (".gltf", ".toml"):
        raise InvalidValueError(f"a recording cannot be saved as {path.name}; end it in .recording, .glb or .html")
    return path.suffix.lower() in WRITERS


def save_recording(recording: Recording, path: Path, every: int) -> None:
    every = checks.whole(every, "save", "every", 1, timeline.MOST_FRAMES)
    files.require_writable(path)
    if is_export(path):
        WRITERS[path.suffix.lower()](recording, path, every)
    elif every == 1:
        recordings.save(recording, path)
    else:
        raise InvalidValueError(f"save: every is {every}, but {path.name} would hold every frame; leave it out")
