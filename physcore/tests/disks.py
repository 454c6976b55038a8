"""Writes that really fail, and ways to look at what they leave."""

import stat
from contextlib import contextmanager

import pytest

resource = pytest.importorskip("resource", reason="needs POSIX limits, links and modes")


@contextmanager
def files_limited_to(size):
    """The system fails any write past so many bytes of a file, as it does on a full disk."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)
