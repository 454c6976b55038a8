"""Keyed properties in a document."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...bodies.animation import Track
from ...bodies.body import Bodies, Body
from ...common import checks
from ...destruction.glue import Glue
from ...directing.blasts import Blast
from ...directing.emitters import Emitter
from ...directing.triggers import Trigger
from ...forces.areas import Area
from ...forces.fields import Field
from ...joints import Joint
from ...soft import SoftBody
from ...world.world import World
from ..common.documents import Table
from ..common.entries import Entry, Names
from .attachments import setting

TARGETS: dict[str, Any] = {
    "body": Body,
    "joint": Joint,
    "field": Field,
    "area": Area,
    "glue": Glue,
    "soft_body": SoftBody,
    "emitter": Emitter,
    "trigger": Trigger,
    "blast": Blast,
}


def names_in(world: World) -> dict[str, Names]:
    attached = {key: [thing.name for thing in world._attached.get(kind, ())] for key, kind in TARGETS.items()}
    attached["body"] = world._storage.names
    return {key: Names(key.replace("_", " "), names) for key, names in attached.items()}


def describe(track: Track, due: float, time: float, names: dict[str, Names]) -> Table:
    target = track.target
    table: Table = {
        key: names[key].reference(target.name, target.index)
        for key, kind in TARGETS.items()
        if isinstance(target, kind)
    }
    if isinstance(target, Bodies):
        table["bodies"] = target.indices
    table |= {"property": track.name, "times": track.times}
    is_table = isinstance(track.values[0], np.ndarray) and track.values[0].ndim > 1
    is_array = (track.smooth or is_table) and len({*map(np.shape, track.values)}) == 1
    table["values"] = np.array(track.values) if is_array else track.values
    if not track.smooth:
        table["smooth"] = False
    if track._has_no_parent or (due > time and track._is_overridden(time)):
        table["paused_until"] = due
    return table


def read(world: World, entry: Entry, names: dict[str, Names]) -> tuple[Track, float]:
    """And the time from which it plays. Until then, its property has the value that the document gives."""
    entry.allow([*TARGETS, "bodies", "property", "times", "values", "smooth", "paused_until"])
    name, values = entry.get("property", str), entry.get("values", object)
    if isinstance(values, list):
        values = [setting(entry, "values", value, name.rpartition(".")[2]) for value in values]
    else:
        values = entry.value("values")
    is_paused = "paused_until" in entry
    with entry.blamed():
        due = checks.CEILING.number(entry.value("paused_until"), "track", "paused_until") if is_paused else world.time
        target, smooth = _target(world, entry, names), entry.get("smooth", bool, True)
        return Track(target, name, entry.value("times"), values, smooth, needs_parent=not is_paused), due


def _target(world: World, entry: Entry, names: dict[str, Names]) -> Any:
    keys = [key for key in (*TARGETS, "bodies") if key in entry]
    if len(keys) > 1:
        raise entry.error(f"it has both a {keys[0]} and a {keys[1]}; give one, or none for the world", keys[1])
    if not keys:
        return world
    if keys == ["bodies"]:
        return world.bodies[names["body"].find_all(entry, "bodies")]
    index = names[keys[0]].find(entry, keys[0], entry.data[keys[0]])
    return world._body(index) if keys[0] == "body" else world._attached[TARGETS[keys[0]]][index]
