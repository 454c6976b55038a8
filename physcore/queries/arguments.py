"""Checking a query's arguments, and turning them into rows and filters."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .._engine import state
from .._engine.state.queries import QueryInput
from ..bodies.body import Bodies, Body
from ..bodies.properties import require_known
from ..common import checks
from ..common.arrays import Ints, Rows
from ..common.errors import InvalidTypeError, InvalidValueError
from ..shapes import Plane, Shape
from ..storage.storage import KINDS, Storage

IDENTITY = (1, 0, 0, 0)
ALL_KINDS = sum(1 << kind for kind in KINDS.values())
NO_BODIES = np.zeros(0, np.int64)
# An argument, the field of Question that it fills, and what it may be.
ARGUMENTS = {
    "origin": ("position", checks.VECTOR),
    "position": ("position", checks.VECTOR),
    "rotation": ("rotation", checks.ROTATION),
    "direction": ("direction", checks.DIRECTION),
    "max_distance": ("reach", checks.CEILING),
}


class Filter(NamedTuple):
    mask: int = checks.ALL_LAYERS
    kinds: int = ALL_KINDS  # a bit for each
    excluded: Ints = NO_BODIES


def blank_queries(count: int) -> Rows:
    queries = np.zeros(count, QueryInput.dtype)
    queries["target"] = state.NONE
    return queries


def one_query(owner: str, **given: Any) -> Rows:
    queries = blank_queries(1)
    for name, value in given.items():
        field, quantity = ARGUMENTS[name]
        queries[field] = value if value is IDENTITY or value is math.inf else quantity.one(value, owner, name)
    return queries


def many_queries(owner: str, **given: Any) -> Rows:
    """Each argument is one value for all, or has one for each. The first that has sets their number."""
    columns, count = {}, None
    for name, value in given.items():
        field, quantity = ARGUMENTS[name.removesuffix("s")]
        if _is_single(value, quantity):
            columns[field] = quantity.one(value, owner, name)
        else:
            columns[field] = quantity.rows(value, owner, name, count)
            count = len(columns[field])
    queries = blank_queries(1 if count is None else count)
    for field, column in columns.items():
        queries[field] = column
    return queries


def _is_single(value: Any, quantity: checks.Quantity) -> bool:
    try:
        return np.shape(value) == quantity.shape
    except ValueError:  # ragged, as the check will say
        return False


def query_shape(shape: Any, owner: str) -> Shape:
    if not isinstance(shape, Shape) or isinstance(shape, Plane):
        raise InvalidTypeError(f"{owner}: shape is {checks.shown(shape)}; give any shape but a Plane")
    return shape


def body_indices(storage: Storage, value: Any, owner: str, name: str) -> Ints:
    """The serial numbers of a `Body`, a `Bodies`, or a list of either."""
    handles = list(value) if isinstance(value, Iterable) and not isinstance(value, Bodies) else [value]
    for handle in handles:
        if not isinstance(handle, Body | Bodies):
            raise InvalidTypeError(
                f"{owner}: {name} is {checks.shown(value)}; give a body or several, such as world.bodies[indices]"
            )
        if handle._storage is not storage:
            raise InvalidValueError(f"{owner}: {name} holds {handle!r} of another world; give this world's bodies")
    return np.concatenate([NO_BODIES, *(handle._indices for handle in handles)])


def body_index(storage: Storage, value: Any, owner: str, name: str) -> Ints:
    if not isinstance(value, Body):
        raise InvalidTypeError(f"{owner}: {name} is {checks.shown(value)}; give one body, such as world.bodies[0]")
    return body_indices(storage, value, owner, name)


def require_pairs(storage: Storage, a: Ints, b: Ints, owner: str) -> None:
    """That each body of `a` has closest points with its body of `b`."""
    for body in a[a == b][:1]:
        raise InvalidValueError(f"{owner}: both bodies are {storage.label(body)}; give two different ones")
    for row in np.flatnonzero((storage.read("shape_kind", np.array([a, b])) == state.PLANE).all(axis=0))[:1]:
        labels = f"{storage.label(a[row])} and {storage.label(b[row])}"
        raise InvalidValueError(f"{owner}: {labels} are both planes, which have no closest points; give one plane")


def query_filter(storage: Storage, owner: str, mask: Any, exclude: Any, kinds: Any) -> Filter:
    bits = mask if mask is checks.ALL_LAYERS else checks.BITS.value(mask, owner, "mask") & checks.ALL_LAYERS
    excluded = NO_BODIES if exclude is None else body_indices(storage, exclude, owner, "exclude")
    if len(excluded):
        require_known(storage, excluded)
        excluded = (rows := storage.rows_of(excluded))[rows != state.NONE]
    if kinds is None:
        return Filter(bits, ALL_KINDS, excluded)
    names = kinds if isinstance(kinds, Iterable) and not isinstance(kinds, str) else [kinds]
    return Filter(bits, sum({1 << KINDS[checks.choice(name, owner, "kinds", KINDS)] for name in names}), excluded)
