"""Reading the arrays that a TOML document keeps in files beside it."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from pathlib import Path, PureWindowsPath

from ...common import checks, files
from ...common.arrays import Rows
from ...common.errors import InvalidFileError
from . import archives, npy
from .entries import Entry

MAX_ARRAY_BYTES = 4 << 30  # beside one scene, counting an array each time that it is used


class ArrayFiles:
    """The .npy and .npz files in and below a scene's folder. A scene that is a link has its target's folder too."""

    def __init__(self, scene: Path, cleanup: ExitStack) -> None:
        self._folder, self._target_folder = files.followed(scene.parent), files.followed(scene).parent
        self._cleanup, self._budget = cleanup, MAX_ARRAY_BYTES
        self._archives: dict[Path, archives.Reader] = {}

    def fetch(self, reference: Entry) -> Rows:
        reference.allow(["file", "array"])
        if self._folder != self._target_folder:
            with suppress(InvalidFileError):
                return self._fetch(reference, self._folder)
        return self._fetch(reference, self._target_folder)

    def _fetch(self, reference: Entry, folder: Path) -> Rows:
        path = self._inside(reference, folder)
        with reference.blamed():
            is_archive = archives.is_archive(path)
        array = self._member(reference, path) if is_archive else self._whole(reference, path)
        if array.dtype.kind not in "biuf":
            raise reference.error(f"the array in {path.name} does not hold plain numbers")
        return array

    def _inside(self, reference: Entry, folder: Path) -> Path:
        name = PureWindowsPath(reference.get("file", str))  # which takes either kind of slash
        with suppress(ValueError, OSError, RuntimeError):
            path = folder.joinpath(*name.parts).resolve()
            if not name.anchor and path.is_relative_to(folder):
                return path
        shown = checks.shown(reference.data["file"])
        raise reference.error(
            f"{shown} is not inside the scene's folder; move it there, and name it from there", "file"
        )

    def _member(self, reference: Entry, path: Path) -> Rows:
        if path not in self._archives:
            self._archives[path] = self._cleanup.enter_context(archives.reading(path))
        archive, name = self._archives[path], reference.get("array", str)
        if name not in archive.names:
            advice = checks.nearest(name, archive.names) or "; use the file that was saved with the scene"
            raise reference.error(f"{path.name} has no array {checks.shown(name)}{advice}", "array")
        self._spend(reference, archive.size_of(name))
        return archive.array(name)

    def _whole(self, reference: Entry, path: Path) -> Rows:
        with files.opened(path) as file:
            self._spend(reference, size := path.stat().st_size)
            try:
                return npy.read_rows(file, npy.read_header(file, size))
            except ValueError as error:
                raise reference.error(f"cannot use {path.name}: {error}") from None

    def _spend(self, reference: Entry, size: int) -> None:
        self._budget -= size
        if self._budget < 0:
            raise reference.error(f"the scene's arrays take over {MAX_ARRAY_BYTES >> 30} GB, the most allowed")
