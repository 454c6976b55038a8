"""Have every kernel ready now; in a checkout, that builds them."""

from __future__ import annotations

import argparse

from .._engine.runtime import library
from ..runners.warm_up import warm_up
from .output import has_terminal, show


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def perform(options: argparse.Namespace) -> int:
    warm_up(progress=has_terminal())
    show(f"The kernels are ready, in {library.ready()}")
    return 0
