"""Write a recording, or a run of a scene, as a web page, and open it."""

from __future__ import annotations

import argparse
import webbrowser
from pathlib import Path

from ..common.errors import InvalidValueError
from ..formats.loading import kind_of
from ..formats.recording.saving import WRITERS
from ..results.recording import Recording
from . import simulating, targets
from .output import has_terminal, show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a recording, or any file that loads as a world")
    parser.add_argument("-o", "--output", type=Path, metavar="PAGE.html", help="beside FILE unless given")
    simulating.add_options(parser)
    simulating.add_every(parser)
    add_no_open(parser)


def add_no_open(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-open", action="store_true", help="start no browser; none is without a terminal either")


def perform(options: argparse.Namespace) -> int:
    kind = kind_of(options.file)
    page = options.output or options.file.with_suffix(".html")
    if page.suffix.lower() not in WRITERS:
        raise InvalidValueError(f"{page} is not a page; end its name in .html, or in .glb or .usd for those formats")
    targets.require_free([page], options.file, options.settings)
    if kind == "recording":
        if simulating.any_given(options):
            raise InvalidValueError(f"{options.file} is simulated already; leave out the options for a run")
        simulating.save(Recording.load(options.file), page, options.every)
    else:
        world = simulating.load_world(options.file, options)
        with simulating.watched(world, None, **simulating.keywords(options)) as recording:
            simulating.save(recording, page, options.every)
    present(page, options)
    return 0


def present(page: Path, options: argparse.Namespace) -> None:
    show(f"Wrote {page}")
    if has_terminal() and not options.no_open and page.suffix.lower().startswith(".htm"):
        webbrowser.open(page.resolve().as_uri())
