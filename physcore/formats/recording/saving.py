"""Choosing a recording's format by the name of its file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ...common import checks, files, timeline
from ...common.errors import InvalidValueError
from ...results.recording import Recording
from ..export import gltf, page, usd
from ..export.display import frames_apart, moving_bodies
from . import recordings

WRITERS: dict[str, Any] = {".glb": gltf, ".html": page, ".htm": page} | dict.fromkeys(usd.SUFFIXES, usd)


def is_export(path: Path) -> bool:
    """Whether it is for other programs, and cannot be loaded again."""
    files.require_ending(path, "a recording", ".recording", *WRITERS)
    return path.suffix.lower() in WRITERS


def least_every(recording: Recording, path: Path) -> int:
    """That an export has room for."""
    most = WRITERS[path.suffix.lower()].MAX_POSES
    return frames_apart(recording.frames, int(moving_bodies(recording).sum()), most)


def save_recording(recording: Recording, path: Path, every: int) -> None:
    every = checks.whole(every, "save", "every", 1, timeline.MAX_FRAMES)
    files.require_writable(path)
    if is_export(path):
        WRITERS[path.suffix.lower()].write(recording, path, every)
    elif every == 1:
        recordings.save(recording, path)
    else:
        raise InvalidValueError(f"save: every is {every}, but {path.name} would hold every frame; leave it out")
