"""Write a small scene, simulate it, and show it in the browser."""

from __future__ import annotations

import argparse
from importlib import resources
from pathlib import Path

from ..common import files
from ..formats.common import drafts
from ..formats.loading import load
from . import simulating, targets, view
from .output import show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, default=Path(), metavar="FOLDER", help="for demo.toml and demo.html (this one)"
    )
    view.add_no_open(parser)


def perform(options: argparse.Namespace) -> int:
    scene, page = options.output / "demo.toml", options.output / "demo.html"
    files.make_folder(options.output)
    targets.require_free([page])
    if scene.exists():
        show(f"Using the {scene} that is there")
    else:
        drafts.write(scene, resources.files(__package__).joinpath("demo.toml").read_bytes())
        show(f"Wrote {scene}")
    world = load(scene)
    with simulating.watched(world, None) as recording:
        show(f"{simulating.headline(world, recording)}\n{recording.report}")
        simulating.save(recording, page, None)
    view.present(page, options)
    show(f"Edit {scene}, and run this again to see the change.")
    return 0
