"""What the add-on raises."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class BakeError(Exception):
    """The scene cannot be baked or cleared as it is. The message is for the artist, and says what to do."""


@contextmanager
def engine_errors() -> Iterator[None]:
    """Raise the library's errors as BakeError."""
    import physcore as pc  # here, so that enabling the add-on does not load it

    try:
        yield
    except pc.PhyscoreError as error:
        raise BakeError(str(error)) from error


@contextmanager
def engine_warnings() -> Iterator[list[str]]:
    """A list that has the library's warnings once the block ends."""
    import physcore as pc

    lines: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", pc.PhyscoreWarning)
        yield lines
    lines += [str(each.message) for each in caught if issubclass(each.category, pc.PhyscoreWarning)]
