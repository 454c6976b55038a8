"""What a command may write over: only a file of the kind that it writes, and never one that it reads."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..common import files
from ..common.errors import InvalidFileError, InvalidValueError
from ..formats.common import archives, text
from ..formats.loading import foreign_format, kind_of
from ..formats.recording import saving


def require_free(recordings: Sequence[Path], *sources: Path | None, snapshot: Path | None = None) -> None:
    """Call it before any work is done. The names of the `recordings` choose their formats."""
    paths = [files.checked_path(path) for path in (*recordings, snapshot) if path]
    for place, path in enumerate(paths):
        files.require_writable(path)
        if any(_is_same(path, other) for other in paths[:place]):
            raise InvalidValueError(f"{path} is named twice, and one would overwrite the other; choose another name")
        if path.exists() and any(_is_same(path, read) for source in sources if source for read in _files_of(source)):
            raise InvalidValueError(f"{path} is an input, and the output would overwrite it; choose another name")
        if place == len(recordings):
            files.require_ending(path, "a snapshot", ".snapshot")
            _require_kind(path, "snapshot")
        elif saving.is_export(path):
            _require_export(path)
        else:
            _require_kind(path, "recording")


def _is_same(one: Path, other: Path) -> bool:
    """A file can have several names: through links, and on a disk that ignores case."""
    return one.samefile(other) if one.exists() and other.exists() else files.followed(one) == files.followed(other)


def _files_of(source: Path) -> list[Path]:
    source = files.checked_path(source)
    return [source] if foreign_format(source) or archives.is_archive(source) else [source, *text.array_files(source)]


def _require_kind(path: Path, kind: str) -> None:
    if _has_contents(path):
        with suppress(InvalidFileError):
            if archives.is_archive(path) and kind_of(path) == kind:
                return
        raise _refusal(path, f"a {kind} that this physcore reads")


def _require_export(path: Path) -> None:
    if _has_contents(path):
        writer = saving.WRITERS[path.suffix.lower()]
        with files.opened(path) as file:
            if not writer.recognises(file):
                raise _refusal(path, writer.NOUN)


def _has_contents(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _refusal(path: Path, noun: str) -> InvalidValueError:
    return InvalidValueError(f"{path} exists, and is not {noun}; choose another name, or delete it first")
