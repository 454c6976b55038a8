"""Naming and opening files, with errors that say what to do."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from . import checks
from .errors import FileAccessError, InvalidTypeError, InvalidValueError, MissingFileError, PhyscoreError

PathLike = str | os.PathLike[str]
PARTIAL = ".partial"  # ends the name of an unfinished run's folder
KNOWN_ENDINGS = {  # that promise one kind of file
    *(".toml", ".snapshot", ".recording", ".glb", ".html", ".htm"),
    *(".usd", ".usda", ".usdc", ".usdz", ".urdf", ".xacro", ".xml", ".mjcf"),
    *(".gltf", ".blend", ".fbx", ".obj", ".abc", ".json", ".csv", ".txt", ".py", ".mp4", ".gif", ".png"),
}


def checked_path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InvalidTypeError(f"path is {checks.shown(value)}; give a file's name, as a string or a Path")
    if "\0" in str(value) or not Path(value).name:
        raise InvalidValueError(f"path is {checks.shown(value)}; give a file's name")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (pathlib's raises for a name such as "~draft")


@contextmanager
def access(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except PhyscoreError:
        raise
    except OSError as error:
        raise FileAccessError(f"cannot {verb} {path}: {error.strerror or error}") from error


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    with access(path, "read"):
        if not path.exists():
            if path.with_name(path.name + PARTIAL).is_dir():
                raise MissingFileError(f"the run that writes {path} is not finished; run it again, or use pc.resume")
            others = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
            raise MissingFileError(f"there is no file {path}{checks.nearest(path.name, others)}")
        if not path.is_file():  # and a pipe would never answer
            raise FileAccessError(f"{path} is not a plain file; give a file's name")
        with path.open("rb") as file:
            yield file


def require_ending(path: Path, noun: str, *endings: str) -> None:
    """Any will do that does not promise another kind of file."""
    if path.suffix.lower() in KNOWN_ENDINGS - set(endings):
        raise InvalidValueError(f"{noun} cannot be saved as {path.name}; end it in {' or '.join(endings[:3])}")


def followed(path: Path) -> Path:
    """Where its links lead."""
    return Path(os.path.realpath(path))  # `Path.resolve` raises for a loop in some Pythons


def require_writable(path: Path) -> None:
    with access(path, "write"):
        target = followed(path) if path.is_symlink() else path
        if not target.parent.is_dir():
            raise MissingFileError(f"there is no folder {target.parent} to write {path.name} into; make it first")
        if os.path.lexists(target) and not target.is_file():
            raise FileAccessError(f"{path} is not a plain file; give a file's name")
        if not all(os.access(each, os.W_OK) for each in (target, target.parent) if each.exists()):
            raise FileAccessError(f"{path} is read-only, or its folder is; choose another")


def sync(file: IO[bytes]) -> None:
    """Without this, a power cut could leave a name on a file whose bytes never reached the disk."""
    file.flush()
    os.fsync(file.fileno())


def make_folder(path: Path) -> None:
    with access(path, "make"):
        path.mkdir(parents=True, exist_ok=True)
