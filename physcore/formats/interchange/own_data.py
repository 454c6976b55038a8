"""What only Physcore can say, kept as JSON where a format leaves room for a program's own data."""

from __future__ import annotations

import json
import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ...geometry.materials import RULE_FIELDS
from ..common.documents import Table, plain
from ..common.entries import Entry, Source
from ..scene.attachments import setting
from .constraints import NAMES, OPTIONS
from .describing import KEPT, WAITS
from .model import BodyDef, Constraint, Model

KEY = "physcore"
BODY_KEYS = [key for key in (*KEPT, *WAITS) if key not in ("kind", "linear_velocity", "angular_velocity")]
COLLIDER_KEYS = ("rolling_resistance", *RULE_FIELDS)


def dumped(values: Table) -> str:
    return json.dumps(plain(values, np.ndarray.tolist))


def parsed(model: Model, text: Any, place: str) -> Entry | None:
    if text is None:
        return None
    try:
        return Entry(Source.without_arrays(model.path), (place, KEY), json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise model.error(f"Physcore's own data in {place} is damaged; delete it") from None


def among(values: Table, keys: Collection[str]) -> Table:
    return {key: value for key, value in values.items() if key in keys}


def read_world(model: Model, entry: Entry | None) -> None:
    if entry:
        model.world |= entry.table("world", {}).data
        model.settings |= entry.table("settings", {}).data


def read_body(body: BodyDef, entry: Entry | None) -> None:
    if entry:
        body.keywords |= {key: entry.value(key) for key in entry.data if key in BODY_KEYS}
        body.name = None if entry.get("is_unnamed", bool, False) else entry.get("name", str, body.name)


def of_body(body: BodyDef, *native: str) -> Table:
    return among(body.keywords, set(BODY_KEYS) - set(native)) | _name(body.name)


def read_collider(entry: Entry | None) -> Table:
    if entry is None:
        return {}
    return {key: entry.get(key, str if key in RULE_FIELDS else float) for key in entry.data if key in COLLIDER_KEYS}


def read_constraint(constraint: Constraint, entry: Entry | None) -> None:
    if entry:
        constraint.options |= {key: entry.value(key) for key in entry.data if key in OPTIONS}
        constraint.name = None if entry.get("is_unnamed", bool, False) else entry.get("name", str, constraint.name)
        for i, name in enumerate(NAMES):
            if name in entry:
                constraint.axes[i] = setting(entry, name, entry.get(name, dict), name)
                constraint.per_mass.discard(i)
        if constraint.distance is not None:
            constraint.distance |= {key: entry.value(key) for key in ("compliance", "damping") if key in entry}


def of_constraint(constraint: Constraint, *native: str) -> Table:
    """An axis is kept whole if a drive cannot stand for it."""
    inexact = {
        name: axis
        for name, axis in zip(NAMES, constraint.axes, strict=True)
        if axis.motor or (axis.spring and axis.spring != replace(axis.spring, return_rate=math.inf))
    }
    return among(constraint.options, set(OPTIONS) - set(native)) | inexact | _name(constraint.name)


def _name(name: str | None) -> Table:
    return {"is_unnamed": True} if name is None else {"name": name}
