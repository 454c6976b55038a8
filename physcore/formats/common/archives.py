"""Zips of .npy arrays, as `numpy.load` opens them, with a manifest in JSON."""

from __future__ import annotations

import json
import mmap
import shutil
import struct
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from ...common import files
from ...common.arrays import Rows
from ...common.errors import InvalidFileError, PhyscoreError
from ...common.version import __version__
from . import npy
from .drafts import Drafts
from .entries import Entry, Source

MAGIC = b"PK"
MANIFEST = "physcore.json"
LONGEST_MANIFEST = 256 << 20  # bytes
MAX_READ = 16 << 30  # bytes from one archive, without those that are mapped
MAX_DEFLATE_RATIO = 1040  # no deflated data grows more
MAPPED_FROM = 64 << 20  # bytes
MAPS_A_COPY = sys.platform == "win32"  # where nobody can replace or delete a file while it is mapped
LOCAL_HEADER = struct.Struct("<26xHH")  # of a zip's member: the lengths of its name and its extra field
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, RuntimeError, OverflowError, struct.error)


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._zip, self._names = archive, set[str]()

    def manifest(self, kind: str, version: int, contents: dict[str, Any]) -> None:
        heading = {"format": kind, "version": version, "written_by": f"physcore {__version__}"}
        with self._zip.open(MANIFEST, "w", force_zip64=True) as member:
            member.write(json.dumps(heading | contents).encode())

    def add(self, name: str, array: Rows) -> None:
        with self.begin(name, array.shape, array.dtype) as member:
            raw = npy.bytes_of(array)
            for start in range(0, len(raw), npy.CHUNK):
                member.write(raw[start : start + npy.CHUNK])

    def keep(self, array: Rows) -> dict[str, str]:
        """Add an array once, and return what stands for it in the manifest."""
        if (name := npy.digest(array)) not in self._names:
            self.add(name, array)
        return {"array": name}

    @contextmanager
    def begin(self, name: str, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Iterator[IO[bytes]]:
        """Where to write an array's bytes."""
        self._names.add(name)
        with self._zip.open(f"{name}.npy", "w", force_zip64=True) as member:
            npy.write_header(member, shape, dtype)
            yield member


@contextmanager
def writing(path: Path, compress: bool, drafts: Drafts | None = None) -> Iterator[Writer]:
    """The file is replaced at the end of this block, or of that of `drafts`."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with (
        nullcontext(drafts) if drafts else Drafts() as own,
        own.open(path, _is_whole) as file,
        zipfile.ZipFile(file, "w", method, compresslevel=1) as archive,
    ):
        yield Writer(archive)


def _is_whole(file: IO[bytes]) -> bool:
    with suppress(*DAMAGE), zipfile.ZipFile(file) as archive:
        return archive.testzip() is None
    return False


class Reader:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path, self._file, self._read = path, file, 0
        self._length = path.stat().st_size
        with self._damage():
            self._zip = zipfile.ZipFile(file)
        self._members = {member.filename: member for member in self._zip.infolist()}
        self.names = [name.removesuffix(".npy") for name in self._members if name.endswith(".npy")]

    def manifest(self, versions: dict[str, int]) -> Entry:
        """`versions` has the newest of each format that will do."""
        wanted = " or a ".join(versions)
        if MANIFEST not in self._members:
            raise InvalidFileError(f"{self.path} is a zip, but not one of physcore's; give a {wanted}")
        if self._members[MANIFEST].file_size > LONGEST_MANIFEST:
            raise InvalidFileError(f"{self.path}: its manifest is over {LONGEST_MANIFEST >> 20} MB, the most allowed")
        with self._damage(), self._zip.open(self._member(MANIFEST)) as member:
            root = Entry(Source(self.path, self._fetch), (), json.loads(member.read()))
        kind = root.get("format", str)
        if kind not in versions:
            raise InvalidFileError(f"{self.path} is a {kind[:40]}; give a {wanted}")
        root.require_version(versions[kind])
        return root

    def array(self, name: str, may_map: bool = False) -> Rows:
        with self._damage(name):
            info = self._member(f"{name}.npy")
            is_mapped = may_map and info.file_size >= MAPPED_FROM and info.compress_type == zipfile.ZIP_STORED
            self._read += 0 if is_mapped else info.file_size
            if self._read > MAX_READ:
                raise InvalidFileError(f"{self.path}: its arrays take over {MAX_READ >> 30} GB, the most allowed")
            with self._zip.open(info) as member:
                header = npy.read_header(member, info.file_size)
                if not (is_mapped and header.size):
                    return npy.read_rows(member, header)
                if MAPS_A_COPY:
                    return header.array(_mapped_copy(member))
                while member.read(npy.CHUNK):  # for the checksum
                    pass
            self._file.seek(info.header_offset)
            start = sum(LOCAL_HEADER.unpack(self._file.read(LOCAL_HEADER.size)), self._file.tell())
            whole = memoryview(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ))
            return header.array(whole[start + info.file_size - header.size :])

    def size_of(self, name: str) -> int:
        return self._members[f"{name}.npy"].file_size

    def _fetch(self, reference: Entry) -> Rows:
        reference.allow(["array"])
        return self.array(reference.get("array", str))

    def _member(self, name: str) -> zipfile.ZipInfo:
        if (info := self._members.get(name)) is None:
            raise ValueError("it is missing")
        growth = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: MAX_DEFLATE_RATIO}.get(info.compress_type, 0)
        if info.file_size > growth * min(info.compress_size, self._length):
            raise ValueError("its size is impossible")
        return info

    @contextmanager
    def _damage(self, array: str | None = None) -> Iterator[None]:
        try:
            yield
        except PhyscoreError:
            raise
        except DAMAGE as error:
            detail = "" if array is None else f" (array {array[:40]!r}: {error})"
            raise InvalidFileError(f"{self.path} is cut short or damaged{detail}; copy or make it again") from error


def _mapped_copy(member: IO[bytes]) -> mmap.mmap:
    """In a temporary file that goes with the mapping, or with the process."""
    with files.access(Path(tempfile.gettempdir()), "write"), tempfile.TemporaryFile(prefix="physcore-") as copy:
        shutil.copyfileobj(member, copy, npy.CHUNK)
        copy.flush()
        return mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ)


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    with files.opened(path) as file:
        if file.read(len(MAGIC)) != MAGIC:
            raise InvalidFileError(f"{path} is empty, damaged or of another kind: it does not begin as a zip does")
        yield Reader(path, file)


def is_archive(path: Path) -> bool:
    with files.opened(path) as file:
        return file.read(4) == MAGIC + b"\3\4"
