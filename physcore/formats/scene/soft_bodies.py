"""Soft bodies in a document."""

from __future__ import annotations

import numpy as np

from ..._engine import state
from ...bodies.body import body_at
from ...common import checks
from ...soft import SoftBody, sheet
from ...world.world import World
from ..common.documents import Table, changed, differs, parameters
from ..common.entries import Entry, Names
from .attachments import common_settings, remove_if_asked

MOVED = {"positions": "vertices", "velocities": "velocities"}  # keys, and the properties that they set
KEYED = ("vertices", "times", "positions")
EXTRAS = ("sheet", "body_pins", "keyed_pins", "torn", "removed", *MOVED)


def describe(soft: SoftBody, world: World, names: Names) -> Table:
    table = changed({"name": soft.name}, {"name": None}) | common_settings(soft, parameters(SoftBody))
    table |= {"vertices": soft.rest_vertices, "triangles": soft.triangles}
    rows, sources = soft._particles, soft._topology.sources
    positions = soft._by_vertex("position", soft._unused)
    if differs(rows["position"], soft.rest_vertices[sources]).any() or (soft._unused != soft._rest_of_unused).any():
        table["positions"] = positions
    if differs(rows["velocity"], 0.0).any():
        table["velocities"] = soft.velocities
    if len(torn := np.flatnonzero(soft.tear_times < np.inf)):
        table["torn"] = {"triangles": torn, "times": soft.tear_times[torn]}
    removed = np.flatnonzero(world._storage.bodies["kind"] == state.REMOVED)
    holders = np.where(np.isin(rows["holder"], removed), state.UNPINNED, rows["holder"])
    if (holders == state.FIXED).any():
        table["pins"] = np.sort(sources[holders == state.FIXED])
    body_pins = [_body_pin(soft, world, int(body), names) for body in np.unique(holders[holders >= 0])]
    keyed_pins = [dict(zip(KEYED, keys, strict=True)) for keys in soft.pin_keys]
    return table | changed({"body_pins": body_pins, "keyed_pins": keyed_pins}, {"body_pins": [], "keyed_pins": []})


def _body_pin(soft: SoftBody, world: World, index: int, names: Names) -> Table:
    body, particles = body_at(world._storage, index), np.flatnonzero(soft._particles["holder"] == index)
    table: Table = {"body": names.reference(body.name, body.index), "vertices": soft._topology.sources[particles]}
    anchors = soft._particles["anchor"][particles]
    return table | ({"local": anchors} if differs(anchors, soft._anchors_on(particles, body)).any() else {})


def add(world: World, entry: Entry, names: Names) -> None:
    mesh = ("vertices", "triangles")
    entry.allow([*parameters(SoftBody), *EXTRAS], () if "sheet" in entry else mesh)
    keywords = entry.values("name", *EXTRAS)
    if "sheet" in entry:
        if any(key in entry for key in mesh):
            raise entry.error("it has both a sheet and a mesh of its own; give one", "sheet")
        (grid := entry.table("sheet")).allow(["size", "resolution"])
        with grid.blamed():
            keywords |= zip(mesh, sheet(**grid.values()), strict=True)
    with entry.blamed():
        soft = world.add_soft_body(SoftBody(name=entry.get("name", str, None), **keywords))
    for pins in entry.tables("keyed_pins"):
        pins.allow(KEYED, KEYED)
        with pins.blamed():
            soft.follow(**pins.values())
    with entry.blamed():
        for key in MOVED.keys() & entry.data.keys():
            setattr(soft, MOVED[key], entry.value(key))
    for pins in entry.tables("body_pins"):
        _pin_to_body(soft, world, pins, names)
    if "torn" in entry:
        _tear(soft, entry.table("torn"))
    remove_if_asked(soft, entry)


def _tear(soft: SoftBody, entry: Entry) -> None:
    entry.allow(["triangles", "times"], ["triangles", "times"])
    count, times = len(soft.triangles), soft._tear_times.copy()
    with entry.blamed():
        indices = checks.Quantity((), f"indices of triangles, under {count}", 0, count - 1)
        torn = indices.rows(entry.value("triangles"), soft._label, "triangles").astype(np.int64)
        times[soft._faces[torn]] = checks.NUMBER.rows(entry.value("times"), soft._label, "times", len(torn))
    soft._tear(times[:-1])


def _pin_to_body(soft: SoftBody, world: World, entry: Entry, names: Names) -> None:
    entry.allow(["body", "vertices", "local"], ["body", "vertices"])
    body, vertices = world._body(names.find(entry, "body", entry.data["body"])), entry.value("vertices")
    with entry.blamed():
        soft.pin(vertices, body)
        if "local" in entry:
            anchors = checks.POINT.rows(entry.value("local"), soft._label, "local", len(soft._indices(vertices)))
            particles, places = soft._chosen(vertices)
            soft._particles["anchor"][particles] = anchors[places]
