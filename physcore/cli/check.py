"""Check that files are valid, and that saving and loading them again changes nothing."""

from __future__ import annotations

import argparse
import tempfile
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import InvalidFileError, PhyscoreError
from ..common.units import count
from ..formats.loading import kind_of, load
from ..formats.scene import scenes
from ..results.recording import Recording
from ..settings import Settings
from ..world.world import World
from .output import print_json, say, show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="any that physcore reads")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def perform(options: argparse.Namespace) -> int:
    results: list[dict[str, Any]] = []
    for path in options.files:
        try:
            kind = kind_of(path)
            with tempfile.TemporaryDirectory(prefix="physcore-", ignore_cleanup_errors=True) as scratch:
                holds, is_same = CHECKS.get(kind, _check_scene)(path, Path(scratch, "copy"))
            if not is_same:
                raise InvalidFileError(f"{path} loads, but changes when it is saved and loaded again")
        except PhyscoreError as error:
            results.append({"file": str(path), "ok": False, "error": str(error)})
            say(error)
        else:
            results.append({"file": str(path), "ok": True, "kind": kind, "holds": holds})
            if not options.json:
                show(f"{path}: a valid {kind} file with {holds}, and it round-trips")
    if options.json:
        print_json({"files": results})
    return 0 if all(result["ok"] for result in results) else 1


def _compare(world: World, copy: World) -> tuple[str, bool]:
    others = {"joint": world.joints, "field": world.fields, "area": world.areas, "track": world.tracks}
    others |= {"emitter": world.emitters, "trigger": world.triggers, "blast": world.blasts}
    counts = [count(len(things), noun) for noun, things in others.items() if things]
    if world.soft_bodies:
        counts.append(count(len(world.soft_bodies), "soft body", "soft bodies"))
    holds = ", ".join([count(len(world.bodies), "body", "bodies"), *counts])
    return holds, scenes.fingerprint(copy) == scenes.fingerprint(world)


def _check_scene(path: Path, copy: Path) -> tuple[str, bool]:
    scenes.save(world := load(path), copy)
    return _compare(world, load(copy))


def _check_snapshot(path: Path, copy: Path) -> tuple[str, bool]:
    (world := load(path)).snapshot().save(copy)
    return _compare(world, load(copy))


def _check_settings(path: Path, copy: Path) -> tuple[str, bool]:
    (settings := Settings.load(path)).save(copy)
    return f"{settings.quality} quality", Settings.load(copy) == settings


def _check_recording(path: Path, copy: Path) -> tuple[str, bool]:
    (one := Recording.load(path)).save(copy)
    other = Recording.load(copy)
    rows = zip(*(chain(each.positions, each.rotations, each._vertices) for each in (one, other)), strict=True)
    is_same = all(np.array_equal(a, b, equal_nan=True) for a, b in rows) and one.names == other.names
    return f"{count(len(one.names), 'body', 'bodies')} and {count(one.frames, 'frame')}", is_same


CHECKS = {
    "snapshot": _check_snapshot,
    "settings": _check_settings,
    "recording": _check_recording,
}
