"""Checking the arguments of `add_body` and `add_bodies`, all before any body is made."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from .._engine import state
from ..common import checks
from ..common.arrays import Floats, Ints
from ..common.errors import InvalidTypeError, InvalidValueError
from ..geometry.groups import numbered
from ..shapes import Plane, Shapeless
from ..shapes.base import DENSITY, Shape
from ..storage.storage import TENSOR_COLUMNS, TENSOR_ROWS, Storage
from . import inertia, properties

MAX_BODIES = 50_000_000  # keeps every table's indices within 32 bits
CREATION_ONLY = {"density", "center_of_mass", "inertia", "asleep", "held", "release_time", "birth_time", "name"}


def create(storage: Storage, keywords: dict[str, Any], positions: Floats | None = None) -> Ints:
    """From every keyword of `add_body`: one body, or else one at each of `positions`, which are already checked.

    Returns their serial numbers.
    """
    given, count = dict(keywords), 1 if positions is None else len(positions)
    if len(storage.names) + count > MAX_BODIES:
        raise InvalidValueError(f"a world holds at most {MAX_BODIES:,} bodies, removed ones included; add fewer")
    if not count:
        return np.zeros(0, np.int64)
    names = _each(given.pop("name"), count, (str, type(None)), "name", "a string or None")

    def label(row: Any) -> str:
        return f"body {len(storage.names) + row}" if names[row] is None else f"body {names[row]!r}"

    each = _each(given.pop("shape"), count, (Shape, type(None)), "shape", "a shape, such as pc.Box((1, 1, 1))")
    center, density, tensors = given.pop("center_of_mass"), given.pop("density"), given.pop("inertia")
    shapes, which = numbered(each)
    if None in shapes:
        shapes, which = numbered(_with_stand_ins(each, given, tensors, label))
    asleep = checks.SWITCH.rows(given.pop("asleep"), label, "asleep", count) > 0
    held = checks.SWITCH.rows(given.pop("held"), label, "held", count) > 0
    birth = checks.NOT_NEGATIVE.rows(given.pop("birth_time"), label, "birth_time", count)
    release_time = given.pop("release_time")
    release = checks.CEILING.rows(np.inf if release_time is None else release_time, label, "release_time", count)
    if given["mass"] is None:
        densities = checks.POSITIVE.rows(DENSITY if density is None else density, label, "density", count)
        own, volumes = np.array([(shape._density or 0, shape.volume) for shape in shapes])[which].T
        if density is not None and own.any():
            row = np.flatnonzero(own)[0]
            raise InvalidValueError(f"{label(row)} has a density, and so have its parts; give a mass, or neither")
        given["mass"] = np.clip(np.where(own, own, densities) * volumes, checks.POSITIVE.low, checks.LARGEST)
    elif density is not None:
        raise InvalidValueError(f"{label(0)} has both a mass and a density; give one of them")

    values: dict[str, Any] = {} if positions is None else {"position": positions}
    for key, value in given.items():
        source = properties.BY_NAME[key]
        if source.field not in values:
            values[source.field] = source.encode(value, label, count)
    if center is not None:
        values["local_center"] = checks.POINT.rows(center, label, "center_of_mass", count)
    if tensors is not None:
        values["unit_inertia"] = inertia.per_kilogram(tensors, values["mass"], label)[:, TENSOR_ROWS, TENSOR_COLUMNS]
    values["release_time"], values["waits"] = release, asleep * state.UNTIL_HIT | (release < np.inf) * state.UNTIL_TIME
    values["waits"] |= held * state.UNTIL_RELEASED
    values["birth_time"] = np.where(birth > storage.tables.head["time"], birth, 0)
    for row in np.flatnonzero(values["death_time"] < birth)[:1]:
        raise InvalidValueError(f"{label(row)}: death_time is before birth_time; give a later one")
    properties.require_movable(values["kind"], np.array([isinstance(shape, Plane) for shape in shapes])[which], label)
    for field in ("linear_velocity", "angular_velocity"):
        properties.require_still(values["kind"], values[field], label, field)
    return storage.serials_at(storage.add(shapes, which, names, values))


def _with_stand_ins(shapes: list[Any], given: dict[str, Any], tensors: Any, label: Callable[[int], str]) -> list[Shape]:
    """A `Shapeless` for each None, of a size that suits its mass or its inertia."""
    radii, stand_in = np.full(len(shapes), Shapeless().radius), cache(Shapeless)
    if given["mass"] is not None:
        masses = properties.MASS.encode(given["mass"], label, len(shapes))
        radii = inertia.ball_radii(masses, None if tensors is None else inertia.per_kilogram(tensors, masses, label))
    else:
        is_dynamic = properties.KIND.encode(given["kind"], label, len(shapes)) == state.DYNAMIC
        for row in np.flatnonzero(is_dynamic & [shape is None for shape in shapes])[:1]:
            raise InvalidValueError(f"{label(row)} has neither a shape nor a mass; give one of them")
    return [shape or stand_in(radius) for shape, radius in zip(shapes, radii.tolist(), strict=True)]


def _each(value: Any, count: int, kinds: tuple[type, ...], name: str, advice: str) -> list[Any]:
    if isinstance(value, kinds):
        return [value] * count
    items = list(value) if isinstance(value, Iterable) else [value]
    if not all(isinstance(item, kinds) for item in items):
        raise InvalidTypeError(f"new body: {name} is {checks.shown(value)}; give {advice}")
    if len(items) != count:
        raise InvalidValueError(f"new bodies: there are {len(items)} {name}s for {count} bodies; give one, or one each")
    return items


def singular(keywords: dict[str, Any]) -> dict[str, Any]:
    """Keywords as `add_body` spells them: `masses` becomes `mass`."""
    known = (properties.BY_NAME.keys() | CREATION_ONLY) - {"position"}
    result = {}
    for keyword, value in keywords.items():
        stems = {keyword, keyword[:-1], keyword[:-2], keyword[:-3] + "y"} if keyword.endswith("s") else {keyword}
        if not stems & known:
            raise InvalidTypeError(f"new bodies: there is no property {keyword!r}; use {', '.join(sorted(known))}")
        [name] = stems & known
        if name in result:
            raise InvalidTypeError(f"new bodies: {name} is given twice; give it once")
        result[name] = value
    return result
