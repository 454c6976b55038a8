"""Machine code on disk, keyed by all that went into it.

Numba's own cache misses an edit to a callee in another file, and its folder is a process-wide setting.
"""

from __future__ import annotations

import ast
import contextlib
import hashlib
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

DIGEST_BYTES = hashlib.sha256().digest_size
VERSIONS_KEPT = 16  # of each kernel; every release, Python and processor that shares the folder has its own


def folder() -> Path:
    if chosen := os.environ.get("PHYSCORE_CACHE_DIR"):
        return Path(chosen)
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Caches"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(base, "physcore").expanduser()


@cache
def _read(path: Path) -> tuple[bytes, list[Path]]:
    """A source file's text, and the engine files that it imports."""
    source, imported = path.read_bytes(), []
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            imported += [base.with_suffix(".py"), base / "__init__.py"]
            imported += [
                base / name for alias in node.names for name in (f"{alias.name}.py", f"{alias.name}/__init__.py")
            ]
    return source, [other for other in dict.fromkeys(imported) if other.is_file()]


def sources(path: Path) -> list[bytes]:
    """The text of a file, and of everything that it imports."""
    files, seen = [path], {path}
    for file in files:
        files += [other for other in _read(file)[1] if other not in seen]
        seen.update(_read(file)[1])
    return [_read(file)[0] for file in files]


def key(path: Path, *facts: object) -> str:
    """Changes with the source at `path`, with anything it imports, and with `facts`."""
    return hashlib.sha256(repr(facts).encode() + b"".join(sources(path))).hexdigest()[:24]


def load(name: str, place: Path | None = None) -> bytes | None:
    """What was saved under `name`, unless it is missing or damaged."""
    try:
        stored = ((place or folder()) / name).read_bytes()
    except OSError:
        return None
    digest, data = stored[:DIGEST_BYTES], stored[DIGEST_BYTES:]
    return data if hashlib.sha256(data).digest() == digest else None


def save(name: str, data: bytes) -> None:
    """A cache that cannot be written costs time and nothing else, so this never fails."""
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder()) as scratch:
            draft = Path(scratch, name)
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(folder() / name)
        versions = sorted(folder().glob(f"{name.partition('-')[0]}-*.kernel"), key=lambda file: file.stat().st_mtime)
        for old in versions[:-VERSIONS_KEPT]:
            old.unlink()
