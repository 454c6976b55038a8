"""What the add-on raises."""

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
