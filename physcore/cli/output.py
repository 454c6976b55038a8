"""Results go to the standard output, and all else to the standard error."""

from __future__ import annotations

import dataclasses
import errno
import json
import math
import os
import re
import sys
from contextlib import suppress
from typing import Any, TextIO

import numpy as np

from ..common.errors import FileAccessError

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: object) -> None:
    try:
        _print(text, sys.stdout)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileAccessError(f"cannot write the standard output: {error.strerror}") from error


def say(text: object) -> None:
    with suppress(OSError):  # there is nowhere to report it, and it is not worth a run
        _print(text, sys.stderr)


def print_json(value: Any) -> None:
    show(json.dumps(jsonable(value)))


def has_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def jsonable(value: Any) -> Any:
    """JSON has no NaN and no infinity, so those become null. What it has no form for becomes its repr."""
    if isinstance(value, np.ndarray | np.generic):
        return jsonable(value.tolist())
    if isinstance(value, dict):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if dataclasses.is_dataclass(value):
        return jsonable({field.name: getattr(value, field.name) for field in dataclasses.fields(value)})
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, int | str | None) else repr(value)


def _print(text: object, stream: TextIO | None) -> None:
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
    try:
        print(_harmless(text), file=stream, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python would flush it again at exit
        raise


def _harmless(text: object) -> str:
    """A name must not steer the terminal."""
    return CONTROLS.sub(lambda match: repr(match[0])[1:-1], str(text))
