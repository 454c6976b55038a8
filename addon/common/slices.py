"""Long work as generators, so that a window can redraw between slices and a script can simply run them through."""

from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
READING = "Reading the scene"  # the first stage of most work


class Progress(NamedTuple):
    stage: str
    fraction: float | None = None  # of the stage; None if there is no telling
    waiting: bool = False  # for another process, so there is no use in asking again at once
    is_final: bool = False  # what is left can no longer be cancelled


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


def at_progress(progress: Progress, steps: Generator[None, None, T]) -> Work[T]:
    """Report the same progress after each of an unknown number of steps."""
    try:
        while True:
            next(steps)
            yield progress
    except StopIteration as stop:
        return stop.value


def to_the_end(steps: Generator[Any, None, None]) -> Work[None]:
    """For steps that cannot be undone. Closing it takes the rest of them at once."""
    try:
        for _ in steps:
            yield Progress("Finishing", is_final=True)
    except GeneratorExit:
        finish(steps)
        raise
