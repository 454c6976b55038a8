"""The `physcore` command. Each subcommand is a module with `configure(parser)` and `perform(options)`."""

from __future__ import annotations

import argparse
import io
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from typing import Any

from ..common.errors import PhyscoreError
from ..common.version import __version__
from . import check, convert, demo, run, sweep, view, warm_up
from .output import print_json, say, show

COMMANDS: dict[str, Any] = {
    "demo": demo,
    "run": run,
    "check": check,
    "convert": convert,
    "view": view,
    "sweep": sweep,
    "warm-up": warm_up,
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("physcore", description="Simulate rigid bodies. Try: physcore demo")
    parser.add_argument("--version", action="version", version=f"physcore {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, module in COMMANDS.items():
        module.configure(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 1 for a failure, 2 for a wrong command line, and 130 for an interrupt."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not have every name's letters
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up, as after Ctrl+C
    options = None
    try:
        options = _parsed(arguments)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: say(f"warning: {message}")  # type: ignore[assignment]
            return 2 if options.command is None else COMMANDS[options.command].perform(options)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        return 1
    except (PhyscoreError, OSError) as error:  # the system's own: no space for a temporary folder, say
        say(f"physcore: {error}")
        if getattr(options, "json", False):
            with suppress(OSError):
                print_json({"error": str(error)})
        return 1
    except KeyboardInterrupt:
        say("physcore: interrupted")
        return 130
    finally:
        signal.signal(signal.SIGTERM, usual)


def _parsed(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Help goes through `show`, since argparse ignores a failed write."""
    parser, printed = make_parser(), io.StringIO()
    try:
        with redirect_stdout(printed):
            options = parser.parse_args(arguments)
            if options.command is None:
                parser.print_help()
        return options
    finally:
        if text := printed.getvalue():
            show(text.removesuffix("\n"))
