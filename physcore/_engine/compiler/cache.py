"""What a build has made, keyed by all that went into it. Numba's own cache misses an edit to a callee's file."""

from __future__ import annotations

import ast
import hashlib
import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..runtime.decorators import kernel
from ..runtime.library import CHECK_BOUNDS, build_folder

COMPILER = Path(__file__).parent
MAX_BYTES = 300_000_000  # some ten builds from nothing


@cache
def _read(path: Path) -> tuple[bytes, list[Path]]:
    """A source file's text, and the files that it imports from its package."""
    source, imported = path.read_bytes(), []
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            imported += [base.with_suffix(".py"), base / "__init__.py"]
            imported += [
                base / name for alias in node.names for name in (f"{alias.name}.py", f"{alias.name}/__init__.py")
            ]
    return source, [other for other in dict.fromkeys(imported) if other.is_file()]


def sources(*paths: Path) -> bytes:
    """The text of some files, and of everything that they import."""
    files, seen = list(paths), set(paths)
    for file in files:
        files += [other for other in _read(file)[1] if other not in seen]
        seen.update(_read(file)[1])
    return b"".join(_read(file)[0] for file in files)


@cache
def _compiler() -> bytes:
    tools = version("numba"), version("llvmlite"), CHECK_BOUNDS
    return repr(tools).encode() + sources(COMPILER / "frontend.py", COMPILER / "backend.py")


@cache
def key(each: kernel) -> str:
    digest = hashlib.sha256(_compiler() + sources(Path(inspect.getfile(each.function))))
    return f"{each.name}-{digest.hexdigest()[:20]}"


def has(name: str) -> bool:
    return (build_folder() / name).exists()


def made(name: str, make: Callable[[], bytes]) -> Path:
    """A file of the cache, made now if it is missing. One that has its name is whole, even after a crash."""
    path = build_folder() / name
    if not path.exists():
        contents, draft = make(), path.with_name(f"draft-{os.getpid()}")
        with draft.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    path.touch()
    return path


def trim() -> None:
    """Drop what was used longest ago."""
    total = 0
    for path in sorted(build_folder().glob("*-*"), key=lambda each: -each.stat().st_mtime):
        total += path.stat().st_size
        if total > MAX_BYTES:
            with suppress(PermissionError):  # on Windows, a library that is in use
                path.unlink()
