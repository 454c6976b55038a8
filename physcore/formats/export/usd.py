"""A recording as animated USD, for which pxr is loaded only when one is written."""

from __future__ import annotations

from pathlib import Path
from typing import IO

from ...results.recording import Recording
from ..common import extras
from .display import Playback

NOUN = "a USD file that physcore wrote"
SUFFIXES = (".usd", ".usda", ".usdc", ".usdz")
MAX_POSES = 30_000_000


def write(recording: Recording, path: Path, every: int) -> None:
    extras.require("pxr", "usd", path)
    from ..interchange.usd import animation

    animation.write(Playback(recording, every, MAX_POSES), path)


def recognises(file: IO[bytes]) -> bool:
    extras.require("pxr", "usd", path := Path(file.name))
    from ..interchange.usd import stages

    return stages.is_own(path)
