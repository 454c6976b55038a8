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


class InvalidFileError(PhyscoreError, ValueError):
    """A file is damaged, too new or too large, or something in it is wrong."""


class FileAccessError(PhyscoreError, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileAccessError, FileNotFoundError):
    """There is no such file or folder."""


class MissingExtraError(PhyscoreError, ImportError):
    """A format or a device needs a library that is not installed."""


class DeviceError(PhyscoreError, RuntimeError):
    """There is no GPU to use."""


class ClusterError(PhyscoreError, ConnectionError):
    """A cluster cannot be reached."""


class PhyscoreWarning(UserWarning):
    """The work went on, but not as mechanics would have it, or without something that a file cannot carry."""
