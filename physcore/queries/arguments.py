"""Checking a query's arguments, and turning them into rows and filters."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import reduce
from itertools import groupby
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from .._engine import state
from .._engine.state.queries import SOFT_KIND, QueryInput
from ..bodies.body import Bodies, Body
from ..bodies.properties import present_rows, require_known
from ..common import checks
from ..common.arrays import Ints, Rows
from ..common.errors import InvalidTypeError, InvalidValueError
from ..shapes import Plane, Shape
from ..soft import SoftBody
from ..storage.storage import KINDS, Storage
from .numbering import Numbering

IDENTITY = (1, 0, 0, 0)
RIGID_BITS = {name: 1 << kind for name, kind in KINDS.items()}
KIND_BITS = RIGID_BITS | {"rigid": sum(RIGID_BITS.values()), "soft": SOFT_KIND}
ALL_KINDS = KIND_BITS["rigid"] | SOFT_KIND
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
    queries["target"] = queries["soft"] = state.NONE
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


def _own_handles(storage: Storage, value: Any, owner: str, name: str) -> list[Any]:
    """From a `Body`, a `Bodies`, a `SoftBody`, or a list of any."""
    handles = list(value) if isinstance(value, Iterable) and not isinstance(value, Bodies) else [value]
    for handle in handles:
        if not isinstance(handle, Body | Bodies | SoftBody):
            raise InvalidTypeError(
                f"{owner}: {name} is {checks.shown(value)}; give a body or several, such as world.bodies[indices]"
            )
        if handle._storage is not storage:
            raise InvalidValueError(f"{owner}: {name} holds {handle!r} of another world; give this world's bodies")
    return handles


def present_handles(storage: Storage, value: Any, owner: str, name: str) -> Ints:
    """As the engine numbers them."""
    numbers = [NO_BODIES]
    for is_soft, run in groupby(_own_handles(storage, value, owner, name), lambda each: isinstance(each, SoftBody)):
        if is_soft:
            numbers.append(np.array([_present_soft(storage, soft, owner) for soft in run]))
        else:
            numbers.append(present_rows(storage, np.concatenate([handle._indices for handle in run])))
    return np.concatenate(numbers)


def _present_soft(storage: Storage, soft: Any, owner: str) -> int:
    soft._require_present()
    if not soft.enabled:
        raise InvalidValueError(f"{owner}: {soft._label} is not enabled, so no query sees it; enable it")
    return int(len(storage.bodies) + soft.index)


def present_row(storage: Storage, value: Any, owner: str, name: str) -> Ints:
    if isinstance(value, SoftBody):
        return present_handles(storage, value, owner, name)
    require_body(storage, value, owner, name)
    return present_rows(storage, value._indices)


def _excluded(storage: Storage, handles: list[Any]) -> Ints:
    """As the engine numbers them, and without those whose rows it has dropped."""
    serials = np.concatenate([NO_BODIES, *(each._indices for each in handles if not isinstance(each, SoftBody))])
    require_known(storage, serials)
    rows, softs = storage.rows_of(serials), [each.index for each in handles if isinstance(each, SoftBody)]
    rows = rows[rows != state.NONE]
    return np.append(rows, len(storage.bodies) + np.array(softs)) if softs else rows


def require_body(storage: Storage, value: Any, owner: str, name: str) -> None:
    if not isinstance(value, Body):
        raise InvalidTypeError(f"{owner}: {name} is {checks.shown(value)}; give one body, such as world.bodies[0]")
    _own_handles(storage, value, owner, name)


def require_pairs(numbering: Numbering, a: Ints, b: Ints, owner: str) -> None:
    """That each body of `a` has closest points with its body of `b`."""
    storage = numbering.storage
    for body in a[a == b][:1]:
        soft = body - len(storage.bodies)
        label = storage.label(body) if soft < 0 else numbering.soft_bodies[soft]._label
        raise InvalidValueError(f"{owner}: both bodies are {label}; give two different ones")
    a, b = np.array([a, b])[:, np.maximum(a, b) < len(storage.bodies)]
    for row in np.flatnonzero((storage.read("shape_kind", np.array([a, b])) == state.PLANE).all(axis=0))[:1]:
        labels = f"{storage.label(a[row])} and {storage.label(b[row])}"
        raise InvalidValueError(f"{owner}: {labels} are both planes, which have no closest points; give one plane")


def query_filter(storage: Storage, owner: str, mask: Any, exclude: Any, kinds: Any) -> Filter:
    bits = mask if mask is checks.ALL_LAYERS else checks.BITS.value(mask, owner, "mask") & checks.ALL_LAYERS
    excluded = NO_BODIES if exclude is None else _excluded(storage, _own_handles(storage, exclude, owner, "exclude"))
    if kinds is None:
        return Filter(bits, ALL_KINDS, excluded)
    names = kinds if isinstance(kinds, Iterable) and not isinstance(kinds, str) else [kinds]
    chosen = (KIND_BITS[checks.choice(name, owner, "kinds", KIND_BITS)] for name in names)
    return Filter(bits, reduce(or_, chosen, 0), excluded)
