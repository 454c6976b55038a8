"""Simulate a world from any file that loads, and print the report."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..formats.recording import saving
from ..formats.recording.streaming import is_unfinished
from . import simulating, targets
from .output import print_json, say, show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scene", type=Path, metavar="SCENE", help="a scene, a snapshot, or glTF, USD, URDF or MJCF")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="write a .recording, .glb, .usd or .html; may be repeated. A killed run that had a .recording resumes",
    )
    simulating.add_options(parser)
    simulating.add_every(parser)
    parser.add_argument("--snapshot", type=Path, metavar="FILE", help="save the final state, to go on from")
    parser.add_argument("--threads", type=int, metavar="N", help="it changes the speed, and no result")
    parser.add_argument("--checkpoint-interval", type=float, default=30.0, metavar="SECONDS", help="of real time (30)")
    parser.add_argument("--restart", action="store_true", help="drop an unfinished run and start again")
    parser.add_argument("--json", action="store_true", help="print the report and the final poses as JSON")


def perform(options: argparse.Namespace) -> int:
    world = simulating.load_world(options.scene, options)
    if options.threads is not None:
        world.threads = options.threads
    written = [*options.output, *filter(None, [options.snapshot])]
    targets.require_free(options.output, options.scene, options.settings, snapshot=options.snapshot)
    streamed = next((path for path in options.output if not saving.is_export(path)), None)
    if streamed and not options.restart and is_unfinished(streamed):
        say(f"Found an unfinished run of {streamed}.")

    keywords = {"checkpoint_interval": options.checkpoint_interval, "resume": not options.restart}
    with simulating.watched(world, streamed, **simulating.keywords(options), **keywords) as recording:
        if options.snapshot:
            world.snapshot().save(options.snapshot)
        for path in options.output:
            if path != streamed:
                simulating.save(recording, path, options.every)
        if options.json:
            print_json(simulating.summary(world, recording) | {"files": list(map(str, written))})
        else:
            show(f"{options.scene}: {simulating.headline(world, recording)}\n{recording.report}")
            for path in written:
                show(f"Wrote {path}")
    return 0
