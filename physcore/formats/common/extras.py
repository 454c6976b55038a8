"""Importing a library that is installed only on request."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Any

from ...common.errors import MissingExtraError


def require(module: str, extra: str, path: Path) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(f'{path} needs {module}; install it with: pip install "physcore[{extra}]"') from error
