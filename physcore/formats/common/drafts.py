"""Replacing files whole or not at all. Every writer goes through this."""

from __future__ import annotations

import os
import stat
import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from ...common import files
from ...common.errors import FileAccessError

PREFIX = ".physcore-"  # of a draft's name
Chunks = Sequence[bytes | memoryview]


class Drafts:
    """Each draft is written, synced and read back. Only when the block succeeds do they replace their files, in order.

    A draft lies beside its file, or in `folder`, which must be on the same disk. New files are as private as `model`.
    """

    def __init__(self, folder: Path | None = None, model: Path | None = None) -> None:
        self._folder, self._model = folder, model
        self._moves: list[tuple[Path, Path, Path]] = []  # the name as it was given, the draft and the file

    def __enter__(self) -> Drafts:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                for path, draft, target in self._moves:
                    with files.access(path, "write"):
                        draft.replace(target)
                    _sync_folder(target.parent)
        finally:
            for _path, draft, _target in self._moves:
                with suppress(OSError):
                    draft.unlink()

    @contextmanager
    def open(self, path: Path, is_whole: Callable[[IO[bytes]], bool]) -> Iterator[IO[bytes]]:
        files.require_writable(path)
        target = files.followed(path)  # so that a link stays one
        draft = (self._folder if self._folder and not path.is_symlink() else target.parent) / _unique_name()
        self._moves.append((path, draft, target))
        with files.access(path, "write"):
            old = next((each.stat() for each in (target, self._model) if each and each.exists()), None)
            with open(draft, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as file:
                yield file
                files.sync(file)
            with draft.open("rb") as file:
                if not is_whole(file):
                    raise FileAccessError(f"cannot write {path}: it does not read back as written; check the disk")
            if old:
                _take_permissions(draft, old)

    def write(self, path: Path, chunks: Chunks) -> None:
        with self.open(path, partial(_holds, chunks)) as file:
            file.writelines(chunks)


def write(path: Path, *chunks: bytes | memoryview) -> None:
    with Drafts() as drafts:
        drafts.write(path, chunks)


def _unique_name() -> str:
    return PREFIX + uuid.uuid4().hex[:12]


def _holds(chunks: Chunks, file: IO[bytes]) -> bool:
    return all(file.read(len(chunk)) == bytes(chunk) for chunk in chunks) and not file.read(1)


def _take_permissions(draft: Path, old: os.stat_result) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)  # any member of the group may do this,
            os.chown(draft, old.st_uid, -1)  # and only root this
    mode = stat.S_IMODE(old.st_mode)
    if draft.stat().st_gid != old.st_gid:
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3  # another group gets no more than everyone
    with suppress(OSError):  # some disks have no modes
        draft.chmod(mode)


def _sync_folder(folder: Path) -> None:
    """So that after a power cut, no later step is on the disk without this one."""
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
