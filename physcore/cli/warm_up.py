"""Compile the whole engine now, instead of on first use."""

from __future__ import annotations

import argparse

from ..runners.warm_up import cache_folder, warm_up
from .output import has_terminal, show


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def perform(options: argparse.Namespace) -> int:
    warm_up(progress=has_terminal())
    show(f"The engine is compiled, and kept in {cache_folder()}")
    return 0
