"""Write a world in another format: from any that loads, to a scene file, glTF or USD."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..common.errors import InvalidValueError
from ..formats.loading import load, save
from .output import show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="FILE", help="a scene, a snapshot, or glTF, USD, URDF or MJCF")
    parser.add_argument("target", type=Path, metavar="NEW", help="a .toml, .glb, .gltf, .usd, .usda, .usdc or .usdz")
    parser.add_argument("--overwrite", action="store_true", help="replace NEW if it exists")


def perform(options: argparse.Namespace) -> int:
    if options.target.exists() and not options.overwrite:
        raise InvalidValueError(f"{options.target} exists; choose another name, or give --overwrite")
    save(load(options.source), options.target)
    show(f"Wrote {options.target}")
    return 0
