"""A document is tables, lists and plain values. These turn the library's values and signatures into its terms."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from ...common.arrays import Flags, Rows

Table = dict[str, Any]
Keep = Callable[[Rows], Any]  # stores an array elsewhere, and returns what stands for it
MAX_INLINE = 300  # numbers in one array
NO_DEFAULT = inspect.Parameter.empty


def parameters(kind: type) -> dict[str, Any]:
    """The keywords that a class takes, those that it passes on to its bases too, each with its default."""
    return _parameters(kind)


@cache
def _parameters(kind: type) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for base in kind.__mro__:
        if "__init__" in vars(base):
            own = list(inspect.signature(vars(base)["__init__"]).parameters.values())[1:]
            found |= {each.name: each.default for each in own if each.kind != each.VAR_KEYWORD}
            if own[-1].kind != own[-1].VAR_KEYWORD:
                break
    return found


def required(kind: type) -> list[str]:
    return [name for name, default in parameters(kind).items() if default is NO_DEFAULT]


def changed(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> Table:
    """Without those that have their default."""
    return {name: value for name, value in values.items() if not _is_same(value, defaults.get(name, NO_DEFAULT))}


def differs(values: Any, others: Any) -> Flags:
    """Even by the sign of a zero, on which a last bit of the result may turn."""
    return (values != others) | (np.signbit(values) != np.signbit(others))


def _is_same(value: Any, default: Any) -> bool:
    if isinstance(value, np.ndarray):
        return isinstance(default, tuple) and value.shape == (len(default),) and not differs(value, default).any()
    return bool(value == default)


def plain(value: Any, keep: Keep) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return keep(np.asarray(value)) if value.size > MAX_INLINE else value.tolist()
    if isinstance(value, dict):
        return {key: plain(item, keep) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item, keep) for item in value]
    if dataclasses.is_dataclass(value):
        return plain(changed(vars(value), parameters(type(value))), keep)
    return "none" if value is None else value
