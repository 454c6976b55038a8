"""What the commands that simulate a scene share."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, get_args

from ..common.timeline import MAX_FRAMES
from ..common.units import count
from ..formats.loading import load
from ..formats.recording import saving
from ..results.recording import Recording
from ..settings import Settings
from ..world.devices import Device
from ..world.world import World
from .output import has_terminal, say


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--frames", type=int, metavar="N", help="how many to record; the scene's unless given")
    parser.add_argument("--fps", type=float, help="frames in a second; the scene's unless given")
    parser.add_argument("--until-rest", action="store_true", help="stop early once everything rests")
    parser.add_argument("--settings", type=Path, metavar="FILE", help="use these in place of the scene's")
    parser.add_argument("--device", choices=get_args(Device), help="what solves; the scene's unless given")


def _positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_FRAMES:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def add_every(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--every",
        type=_positive,
        metavar="N",
        help="keep every Nth frame in an export; as many as fit unless given",
    )


def keywords(options: argparse.Namespace) -> dict[str, Any]:
    """For `World.simulate`."""
    return {"frames": options.frames, "fps": options.fps, "until_rest": options.until_rest}


def settings_of(options: argparse.Namespace) -> Settings | None:
    return Settings.load(options.settings) if options.settings else None


def any_given(options: argparse.Namespace) -> bool:
    """Of the options that `add_options` adds."""
    has_timing = options.frames is not None or options.fps is not None or options.until_rest
    return has_timing or bool(options.settings or options.device)


def load_world(path: Path, options: argparse.Namespace) -> World:
    world = load(path)
    if settings := settings_of(options):
        world.settings = settings
    if options.device:
        world.device = options.device
    return world


def save(recording: Recording, path: Path, every: int | None) -> None:
    """A run is never lost for being too long for an export."""
    if saving.is_export(path) and (least := saving.least_every(recording, path)) > (every or 1):
        say(f"{path} keeps one frame in {least}, as it has no room for more.")
        every = least
    recording.save(path, every=every or 1 if saving.is_export(path) else 1)


@contextmanager
def recorded(world: World, path: Path | None, **keywords: Any) -> Iterator[Recording]:
    """Streamed to `path`, or else to a file that is gone after the block."""
    if path:
        yield world.simulate(path=path, **keywords)
        return
    with tempfile.TemporaryDirectory(prefix="physcore-", ignore_cleanup_errors=True) as scratch:
        keywords |= {"checkpoint_interval": float("inf")}
        yield world.simulate(path=Path(scratch, "run.recording"), **keywords)


def watched(world: World, path: Path | None, **keywords: Any) -> AbstractContextManager[Recording]:
    """`recorded`, for someone who is waiting."""
    return recorded(world, path, progress=has_terminal(), **keywords)


def _adapter_used(world: World) -> str | None:
    return world.adapter if world.statistics.gpu_steps else None


def summary(world: World, recording: Recording) -> dict[str, Any]:
    poses = zip(recording.names, recording.positions[-1].tolist(), recording.rotations[-1].tolist(), strict=True)
    return {
        "frames": recording.frames,
        "fps": recording.fps,
        "time": world.time,
        "adapter": _adapter_used(world),
        "at_rest": world.is_at_rest,
        "problems": len(recording.report.problems),
        "report": recording.report,
        "bodies": [{"name": name, "position": position, "rotation": rotation} for name, position, rotation in poses],
    }


def headline(world: World, recording: Recording) -> str:
    bodies = count(len(recording.names), "body", "bodies")
    if recording.vertices:
        bodies += f" and {count(len(recording.vertices), 'soft body', 'soft bodies')}"
    ending = "all at rest" if world.is_at_rest else "still moving"
    adapter = f", on {name}" if (name := _adapter_used(world)) else ""
    return f"{bodies}, {count(recording.frames, 'frame')}, {ending} at {world.time:.2f} s{adapter}"
