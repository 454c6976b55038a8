"""Contacts as a row for each point: those of the last step, or those that the bodies have where they stand."""

from __future__ import annotations

import copy

import numpy as np

from .._engine import state
from .._engine.inspection.contacts import list_contacts
from .._engine.runtime.tables import Tables
from .._engine.state.inspection import ContactRow, ContactSheet
from .._engine.step import Stepper
from ..common.arrays import Ints, Rows, frozen
from ..storage.journal import Journal
from ..storage.storage import Storage


def contact_rows(storage: Storage, body: int | None) -> Rows:
    return _listed(storage.tables, _touching_pairs(storage, body))


def standing_contact_rows(storage: Storage) -> Rows:
    """Found in a copy of the tables, where every body is woken and placed anew."""
    trial = copy.copy(storage)
    trial.tables = tables = copy.deepcopy(storage.tables)
    trial.journal = Journal(tables)
    trial.write("waits", np.flatnonzero(trial.bodies["kind"] != state.REMOVED), 0, state.PLACED)
    Stepper(tables, 1).look(storage.stale_meshes)
    return _listed(tables, tables["active"]["pair"][: tables.head["active_count"]])


def _listed(tables: Tables, pairs: Ints) -> Rows:
    if not len(pairs):
        return frozen(np.zeros(0, ContactRow.dtype))
    (one, other), sheet = tables["pairs"]["colliders"][pairs].T, Tables(ContactSheet)
    bodies = tables["pairs"]["bodies"][pairs].astype(np.int64)
    key = np.minimum(*bodies.T) << 32 | np.maximum(*bodies.T)
    parts = (np.maximum(one, other), np.minimum(one, other)) if tables.head["compound_count"] else ()
    sheet.resize("pairs", len(pairs))
    sheet["pairs"][:] = pairs[np.lexsort((*parts, key))]
    count = state.MAX_POINTS * len(pairs)
    while count >= len(sheet["rows"]):  # the last row takes what is left out
        sheet.resize("rows", count + 1, keep=0)
        count = list_contacts(tables.address, sheet.address)
    rows = sheet["rows"][:count]
    rows["body_a"], rows["body_b"] = tables["serials"][rows["body_a"]], tables["serials"][rows["body_b"]]
    return frozen(rows)


def _touching_pairs(storage: Storage, body: int | None) -> Ints:
    """Without those of a body that has been placed or removed since."""
    table = storage.tables["pairs"]
    if body is None:
        pairs = np.flatnonzero(table["touching"])
    else:
        edges, edge, following = [], int(storage.bodies["first_edge"][body]), table["next_edge"]
        while edge != state.NONE:
            edges.append(edge)
            edge = int(following[edge >> 1, edge & 1])
        pairs = np.array(edges, np.int64) >> 1
        pairs = pairs[table["touching"][pairs]]
    if not storage.tables.head["edited_count"]:
        return pairs
    return pairs[~(storage.bodies["edits"][table["bodies"][pairs]] & state.PLACED).any(axis=1)]
