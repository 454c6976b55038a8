"""Documents as TOML, with their large arrays in a file beside it."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PureWindowsPath

from ...common import files
from ...common.arrays import Rows
from ...common.errors import FileAccessError, InvalidFileError, InvalidValueError, PhyscoreError
from ...common.version import __version__
from . import archives, npy
from .array_files import MAX_ARRAY_BYTES, ArrayFiles
from .documents import Table, plain
from .drafts import Drafts
from .entries import Entry, Source

VERSION = 1
HEADING = ("written_by", "version", "end")
LONGEST_TEXT = 64 << 20  # bytes
FLAT_LIST = re.compile(r"\[\n((?: ++[^\[\]{\n].*,\n){1,16}+) *\]")  # as the writer spreads it, a value a line
LONG_KEY = re.compile(r"""^[ \t\[]*+(?:[\w"' -]++\.){32}""", re.MULTILINE)  # the parser's time grows as its square


@contextmanager
def reading(path: Path) -> Iterator[Entry]:
    text = _read_text(path)
    try:
        if LONG_KEY.search(text):
            raise RecursionError
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        hint = "; it may be cut short" if "end of document" in str(cause) else ""
        raise InvalidFileError(f"{path} is not valid TOML: {cause}{hint}") from None
    with ExitStack() as cleanup:
        root = Entry(Source(path, ArrayFiles(path, cleanup).fetch, text), (), data)
        root.require_version(VERSION)
        if not data:
            raise root.error("it is empty, or cut short")
        if "written_by" in root and "end" not in root:  # TOML that is cut between two lines is still TOML
            raise root.error("it is cut short, having no [end]; if you took that out, take out written_by too")
        root.table("end", {}).allow(())
        yield root


def array_files(path: Path) -> list[Path]:
    """Those that a scene may read its arrays from."""
    with reading(path) as root:
        names, values = set[str](), [root.data]
    while values:
        if isinstance(value := values.pop(), dict):
            if isinstance(name := value.get("file"), str):
                names.add(name)
            values += value.values()
        elif isinstance(value, list):
            values += value
    folders = {path.parent, files.followed(path).parent}
    return [folder.joinpath(*PureWindowsPath(name).parts) for name in names for folder in folders]


def _read_text(path: Path) -> str:
    with files.opened(path) as file:
        if path.stat().st_size > LONGEST_TEXT:
            raise InvalidFileError(f"{path} is over {LONGEST_TEXT >> 20} MB; put its arrays in a .npz beside it")
        raw = file.read()
    if raw.startswith(archives.MAGIC + b"\3\4"):
        raise InvalidFileError(f"{path} is a zip, such as a snapshot or a recording; give a TOML file")
    if raw[:15].lower().startswith((b"gltf\2", b"<!doctype html>")):
        raise InvalidFileError(f"{path} is for other programs to show; give the scene or the recording that it is from")
    try:
        return raw.decode(json.detect_encoding(raw))  # by the byte-order mark
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InvalidFileError(f"{path}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None


def write(document: Table, path: Path) -> None:
    files.require_ending(path, "TOML", ".toml", ".txt")
    files.require_writable(path)
    target = files.followed(path) if path.is_symlink() else path
    stem = target.name.removesuffix(".toml")
    beside = target.with_name(f"{stem}.arrays.npz")
    arrays: dict[str, Rows] = {}
    sizes: list[int] = []

    def keep(array: Rows) -> Table:
        arrays[name := npy.digest(array)] = array
        sizes.append(array.nbytes + npy.SHORT_HEADER)
        return {"file": beside.name, "array": name}

    try:
        text = dumped(plain(document, keep)).encode()
    except UnicodeEncodeError as error:
        word = error.object[max(error.start - 20, 0) : error.end + 20]
        raise InvalidValueError(f"cannot write {path}: the name in {word!r} is not valid text; rename it") from None
    if len(text) > LONGEST_TEXT or sum(sizes) > MAX_ARRAY_BYTES:
        raise InvalidValueError(f"cannot write {path}: the world is too large for a scene file; save a snapshot")
    others = _other_arrays(beside, path, arrays) if arrays else {}
    twin = target.parent / (f"{stem}.toml" if stem == target.name else stem)  # NAME and NAME.toml share their arrays
    is_shared = bool(others) and twin.is_file()
    staying = {name: array for name, array in others.items() if is_shared or name != npy.digest(array)}  # a user's own
    # Two files cannot change at one instant, so the arrays serve both the old text and the new in between.
    with Drafts(model=path) as drafts:
        _write_arrays(drafts, beside, arrays | others)
        drafts.write(path, [text])
        if len(staying) < len(others):
            _write_arrays(drafts, beside, arrays | staying)


def _other_arrays(path: Path, scene: Path, known: dict[str, Rows]) -> dict[str, Rows]:
    files.require_writable(path)
    if not files.followed(path).is_relative_to(files.followed(path.parent)):
        raise FileAccessError(f"cannot write {scene}: {path} leads out of the scene's folder; remove that link")
    if not path.exists():
        return {}
    try:
        with archives.reading(path) as archive:
            return {name: archive.array(name) for name in archive.names if name not in known}
    except PhyscoreError as error:
        raise FileAccessError(
            f"cannot write {scene}: {path} cannot be read, so what it holds would be lost; move it away or delete it"
        ) from error


def _write_arrays(drafts: Drafts, path: Path, arrays: dict[str, Rows]) -> None:
    if arrays:
        with archives.writing(path, compress=True, drafts=drafts) as archive:
            for name, array in arrays.items():
                archive.add(name, array)


def dumped(document: Table) -> str:
    """Each item of a list has its own heading, and each vector one line, so that a diff shows what changed."""
    import tomli_w

    parts = [tomli_w.dumps({"written_by": f"physcore {__version__}", "version": VERSION})]
    for key, value in document.items():
        if isinstance(value, list):
            parts += [tomli_w.dumps({key: item}).replace(f"[{key}]", f"[[{key}]]", 1) for item in value]
        elif value:
            parts.append(tomli_w.dumps({key: value}))
    text = "\n".join([*parts, "[end]\n"])
    return FLAT_LIST.sub(lambda match: "[" + re.sub(r"\n *", " ", match[1]).strip().removesuffix(",") + "]", text)
