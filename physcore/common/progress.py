"""Reporting how far long work has got, to a callback or a bar."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from . import checks
from .errors import InvalidTypeError

Progress = bool | Callable[[int, int], object] | None
Cancel = Callable[[], object] | None


def check_callbacks(progress: Progress, cancel: Cancel = None) -> None:
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise InvalidTypeError(f"progress is {checks.shown(progress)}; give True, False or a function of (done, total)")
    if not (cancel is None or callable(cancel)):
        raise InvalidTypeError(f"simulate: cancel is {checks.shown(cancel)}; give a function that returns True to stop")


@contextmanager
def reporter(progress: Progress, total: int, unit: str, initial: int = 0) -> Iterator[Callable[[int], object]]:
    """Something to call with the work done so far."""
    if callable(progress):
        yield lambda done: progress(done, total)
    elif progress:
        from tqdm.auto import tqdm

        with tqdm(total=total, unit=unit, initial=initial) as bar:
            yield lambda done: bar.update(done - bar.n)
    else:
        yield lambda done: None
