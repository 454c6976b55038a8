"""Compile the whole engine now, instead of on first use."""

from __future__ import annotations

import argparse

from ..world import simulation
from .output import has_terminal, show


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def perform(options: argparse.Namespace) -> int:
    simulation.warm_up(progress=has_terminal())
    show(f"The engine is compiled, and kept in {simulation.cache_folder()}")
    return 0
