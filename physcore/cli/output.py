"""Results go to the standard output, and all else to the standard error."""

from __future__ import annotations

import dataclasses
import json
import math
import re
import sys
from typing import Any

import numpy as np

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: object) -> None:
    print(_harmless(text))


def say(text: object) -> None:
    print(_harmless(text), file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(jsonable(value)))


def has_terminal() -> bool:
    return sys.stderr.isatty()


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


def _harmless(text: object) -> str:
    """A name must not steer the terminal."""
    return CONTROLS.sub(lambda match: repr(match[0])[1:-1], str(text))
