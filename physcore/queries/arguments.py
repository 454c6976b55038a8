"""Checking a query's arguments, and turning them into rows and filters."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .._engine import state
from .._engine.state.queries import Question
from ..bodies.body import Bodies, Body
from ..common import checks
from ..common.arrays import Ints, Rows
from ..common.errors import InvalidTypeError, InvalidValueError
from ..shapes import Plane, Shape
from ..storage.storage import KINDS, Storage

UNTURNED = (1, 0, 0, 0)
ALL_KINDS = sum(1 << kind for kind in KINDS.values())
NOBODY = np.zeros(0, np.int64)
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
    excluded: Ints = NOBODY


def blank_questions(count: int) -> Rows:
    questions = np.zeros(count, Question.dtype)
    questions["target"] = state.NONE
    return questions


def one_question(owner: str, **given: Any) -> Rows:
    questions = blank_questions(1)
    for name, value in given.items():
        field, quantity = ARGUMENTS[name]
        questions[field] = value if value is UNTURNED or value is math.inf else quantity.one(value, owner, name)
    return questions


def many_questions(owner: str, **given: Any) -> Rows:
    """Each argument is one value for all, or has one for each. The first that has sets their number."""
    columns, count = {}, None
    for name, value in given.items():
        field, quantity = ARGUMENTS[name.removesuffix("s")]
        if _is_single(value, quantity):
            columns[field] = quantity.one(value, owner, name)
        else:
            columns[field] = quantity.rows(value, owner, name, count)
            count = len(columns[field])
    questions = blank_questions(1 if count is None else count)
    for field, column in columns.items():
        questions[field] = column
    return questions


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
    """From a `Body`, a `Bodies`, or a list of either."""
    handles = list(value) if isinstance(value, Iterable) and not isinstance(value, Bodies) else [value]
    for handle in handles:
        if not isinstance(handle, Body | Bodies):
            raise InvalidTypeError(
                f"{owner}: {name} is {checks.shown(value)}; give a body or several, such as world.bodies[indices]"
            )
        if handle._storage is not storage:
            raise InvalidValueError(f"{owner}: {name} holds {handle!r} of another world; give this world's bodies")
    return np.concatenate([NOBODY, *(handle._indices for handle in handles)])


def body_index(storage: Storage, value: Any, owner: str, name: str) -> Ints:
    if not isinstance(value, Body):
        raise InvalidTypeError(f"{owner}: {name} is {checks.shown(value)}; give one body, such as world.bodies[0]")
    return body_indices(storage, value, owner, name)


def query_filter(storage: Storage, owner: str, mask: Any, exclude: Any, kinds: Any) -> Filter:
    bits = mask if mask is checks.ALL_LAYERS else checks.BITS.value(mask, owner, "mask") & checks.ALL_LAYERS
    excluded = NOBODY if exclude is None else body_indices(storage, exclude, owner, "exclude")
    if kinds is None:
        return Filter(bits, ALL_KINDS, excluded)
    names = kinds if isinstance(kinds, Iterable) and not isinstance(kinds, str) else [kinds]
    return Filter(bits, sum({1 << KINDS[checks.choice(name, owner, "kinds", KINDS)] for name in names}), excluded)
