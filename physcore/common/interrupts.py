"""Letting work that must not be left half done finish before Ctrl-C takes effect."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` wraps it in enums, which cost as much as a small step
from collections.abc import Callable
from threading import current_thread, main_thread
from typing import TypeVar

T = TypeVar("T")


def uninterrupted(work: Callable[[T], None], argument: T) -> None:
    """The first Ctrl-C is raised after the work, and a second at once. A program's own handler is left alone."""
    presses = 0

    def defer(*_: object) -> None:
        nonlocal presses
        presses += 1
        if presses > 1:
            raise KeyboardInterrupt

    if _signal.getsignal(_signal.SIGINT) is not _signal.default_int_handler or current_thread() is not main_thread():
        work(argument)
        return
    try:
        _signal.signal(_signal.SIGINT, defer)
        work(argument)
    finally:
        _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    if presses:
        raise KeyboardInterrupt
