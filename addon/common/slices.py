"""Long work as generators, so that a window can redraw between slices and a script can simply run them through."""

from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    stage: str
    share: float | None = None  # of the stage; None if there is no telling
    waiting: bool = False  # for another process, so there is no use in asking again at once


Work = Generator[Progress, None, T]


def finish(work: Generator[Any, None, T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as stop:
        return stop.value


def counted(items: Sequence[T], stage: str, start: float = 0, end: float = 1) -> Iterator[tuple[T, Progress]]:
    """Each item, with the progress to yield once it is dealt with."""
    for done, item in enumerate(items, 1):
        yield item, Progress(stage, start + (end - start) * done / len(items))


def at_share(share: float, steps: Generator[None, None, T]) -> Generator[float, None, T]:
    """For steps whose number is not known."""
    try:
        while True:
            next(steps)
            yield share
    except StopIteration as stop:
        return stop.value


def labelled(shares: Generator[float, None, T], stage: str) -> Work[T]:
    try:
        while True:
            yield Progress(stage, next(shares))
    except StopIteration as stop:
        return stop.value
    finally:
        shares.close()
