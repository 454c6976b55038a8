"""Everything that physcore raises or warns with."""


class PhyscoreError(Exception):
    """Base of every error. Whatever raised it has changed nothing."""


class InvalidValueError(PhyscoreError, ValueError):
    """A value is out of range, not finite, or of the wrong shape."""


class InvalidTypeError(PhyscoreError, TypeError):
    """An argument is the wrong kind of thing."""


class InvalidIndexError(PhyscoreError, IndexError):
    """An index points at nothing."""


class RemovedError(PhyscoreError, LookupError):
    """A handle was used after its object was removed from the world."""


class PhyscoreWarning(UserWarning):
    """The simulation went on, but not as mechanics would have it."""
