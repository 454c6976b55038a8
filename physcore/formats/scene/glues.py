"""Glue in a document. Its bonds are written only if they could not be found again."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._engine import state
from ...common import checks
from ...common.arrays import Ints, Rows
from ...destruction.glue import Glue
from ...world.world import World
from ..common.documents import Table, changed, parameters
from ..common.entries import Entry, Names
from .attachments import common_settings, remove_if_asked

TENSOR = checks.Quantity((6,), "six finite numbers")
BOND_KEYS = {  # which are the format, each with the engine's field and its range
    "anchor_a": ("anchor_a", checks.POINT),
    "anchor_b": ("anchor_b", checks.POINT),
    "normal": ("normal", checks.DIRECTION),
    "spread": ("spread", TENSOR),
    "turn": ("turn", checks.ROTATION),
    "area": ("area", checks.Quantity((), "an area above zero", 1e-100)),
}
CONDITIONS = {"yielded": state.YIELDED, "broken": state.BROKEN}
MAX_NAMED = 20  # bodies; more are given by index


def describe(glue: Glue, world: World, names: Names) -> Table:
    def references(indices: Ints) -> Any:
        indices = world._storage.serials_at(indices)
        if len(indices) > MAX_NAMED:
            return indices
        return [names.reference(world._storage.names[index], index) for index in indices.tolist()]

    table = changed({"name": glue.name, "gap": glue.gap}, parameters(Glue)) | {"bodies": references(glue._pieces)}
    table |= {"anchors": references(glue._anchors)} if len(glue._anchors) else {}
    table |= common_settings(glue, parameters(Glue))
    table |= changed(
        {"ductility": glue.ductility, "reinforced": glue.reinforced}, {"ductility": 0, "reinforced": False}
    )
    table |= {"groups": glue.groups} if glue.groups.size else {}
    if not all(_is_as_added(each, world) for each in world.glues):  # each leaves out what an earlier one holds
        rows = glue._own_rows()
        table["bonds"] = {"bodies": world._storage.serials_at(rows["bodies"])} | {
            key: rows[field] for key, (field, _) in BOND_KEYS.items()
        }
        table["bonds"]["broken"] = np.flatnonzero(rows["condition"] == state.BROKEN)
        if glue.ductility:
            table["bonds"]["yielded"] = np.flatnonzero(rows["condition"] == state.YIELDED)
    return table


def _is_as_added(glue: Glue, world: World) -> bool:
    is_whole = glue.enabled and not glue._own_rows()["condition"].any()
    return is_whole and glue._placed_on == glue._poses(world._storage)


def add(world: World, entry: Entry, names: Names) -> None:
    """Without `bodies`, it is for all that are dynamic."""
    entry.allow([*parameters(Glue), "bonds", "removed"])
    keywords = entry.values("bodies", "anchors", "bonds", "removed", "name")
    everyone = world.bodies
    pieces = everyone[names.find_all(entry, "bodies") if "bodies" in entry else everyone.kinds == "dynamic"]
    anchors = everyone[names.find_all(entry, "anchors")] if "anchors" in entry else ()
    with entry.blamed():
        glue = Glue(pieces, anchors=anchors, name=entry.get("name", str, None), **keywords)
        if "bonds" in entry:
            glue._given = _bonds(entry.table("bonds"), np.concatenate([glue._pieces, glue._anchors]))
        remove_if_asked(world.add_glue(glue), entry)


def _bonds(entry: Entry, bodies: Ints) -> Rows:
    entry.allow(["bodies", *CONDITIONS, *BOND_KEYS], ["bodies", "broken", *BOND_KEYS])
    with entry.blamed():
        ends = checks.Quantity((2,), "two indices").rows(entry.value("bodies"), "bonds", "bodies")
        rows = np.zeros(len(ends), state.Bond.dtype)
        listed = {key: checks.NUMBER.rows(entry.value(key), "bonds", key) for key in CONDITIONS if key in entry}
        for key, (field, quantity) in BOND_KEYS.items():
            rows[field] = quantity.rows(entry.value(key), "bonds", key, len(rows))
    if not np.isin(ends, bodies).all() or (ends[:, 0] >= ends[:, 1]).any():
        raise entry.error("each bond needs two of its glue's bodies, the lower first; or leave the bonds out", "bodies")
    for key, numbers in listed.items():
        if not np.isin(numbers, np.arange(len(rows))).all():
            raise entry.error(f"{key} has a number that is no bond's; give some under {len(rows)}", key)
        rows["condition"][numbers.astype(int)] = CONDITIONS[key]
    rows["bodies"] = ends
    return rows
