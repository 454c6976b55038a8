"""Emitters, triggers and blasts in a document: the keywords of each, and what it has done so far."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...common import checks
from ...destruction.glue.bonds import present_bonds
from ...directing.blasts import Blast
from ...directing.carried import Carried
from ...directing.emitters import PROPERTIES, Emitter
from ...directing.triggers import Trigger
from ...world.world import World
from ..common.documents import Table, changed, parameters, required
from ..common.entries import Entry, Names
from .attachments import common_settings, remove_if_asked
from .shapes import ShapeReader, ShapeWriter

SECTIONS = ("emitters", "triggers", "blasts")
FIXED = ("size_variation", "on_surface", "seed")  # of an emitter


def describe(world: World, shapes: ShapeWriter, bodies: Names) -> Table:
    return {
        "emitters": [_common(each, bodies) | _describe_emitter(each, shapes) for each in world.emitters],
        "triggers": [_common(each, bodies) | _describe_trigger(each, shapes) for each in world.triggers],
        "blasts": [
            _common(each, bodies) | changed({"fired": each.has_fired}, {"fired": False}) for each in world.blasts
        ],
    }


def _common(thing: Carried, bodies: Names) -> Table:
    table = changed({"name": thing.name}, {"name": None}) | common_settings(thing, parameters(type(thing)))
    return table | ({"body": bodies.reference(thing.body.name, thing.body.index)} if thing.body else {})


def _describe_emitter(emitter: Emitter, shapes: ShapeWriter) -> Table:
    table: Table = {"shapes": [shapes.name(shape) for shape in emitter.shapes], **emitter.properties}
    table |= changed({key: getattr(emitter, key) for key in FIXED}, parameters(Emitter))
    table |= {"region": shapes.name(emitter.region)} if emitter.region else {}
    table |= {"glues": [glue.index for glue in emitter.glues]} if emitter.glues else {}
    if len((cracks := emitter._cracks).bonds):
        table["cracks"] = {"bonds": cracks.bonds, "times": cracks.times}
    return table | ({"due": emitter._due, "born": emitter.bodies.indices} if emitter._due else {})


def _describe_trigger(trigger: Trigger, shapes: ShapeWriter) -> Table:
    table: Table = {"shape": shapes.name(trigger.shape)}
    if trigger._last is not None:
        table["last"] = dict(zip(("position", "rotation"), trigger._last, strict=True))
    return table | ({"reached": {"bodies": trigger._reached, "times": trigger._dues}} if len(trigger._dues) else {})


def add(world: World, root: Entry, shapes: ShapeReader, bodies: Names) -> None:
    def make(kind: type, entry: Entry, progress: tuple[str, ...], **own: Any) -> Any:
        carrier = world._body(bodies.find(entry, "body", entry.data["body"])) if "body" in entry else None
        with entry.blamed():
            keywords = entry.values("name", "body", "removed", *progress, *own)
            thing = kind(**keywords, **own, body=carrier, name=entry.get("name", str, None))
            world._attach(thing, kind)
        remove_if_asked(thing, entry)
        return thing

    for entry in root.tables("emitters"):
        entry.allow([*parameters(Emitter), *PROPERTIES, "removed", "due", "born", "cracks"], ["shapes"])
        own = {"shapes": _shapes(entry, shapes), "region": shapes.of(entry, "region") if "region" in entry else None}
        own["glues"] = [world.glues[place] for place in _places(entry, "glues", len(world.glues))]
        _resume_emitter(make(Emitter, entry, ("due", "born", "cracks"), **own), entry, bodies)
    for entry in root.tables("triggers"):
        entry.allow([*parameters(Trigger), "removed", "last", "reached"], ["shape"])
        _resume_trigger(make(Trigger, entry, ("last", "reached"), shape=shapes.of(entry)), entry, bodies)
    for entry in root.tables("blasts"):
        entry.allow([*parameters(Blast), "removed", "fired"], required(Blast))
        make(Blast, entry, ("fired",))._has_fired = entry.get("fired", bool, False)


def _shapes(entry: Entry, shapes: ShapeReader) -> Any:
    if not isinstance(entry.data["shapes"], list):
        return shapes.of(entry, "shapes")
    return [shapes.listed(entry, "shapes", place) for place in range(len(entry.data["shapes"]))]


def _places(entry: Entry, key: str, count: int) -> list[int]:
    with entry.blamed():
        places = checks.NUMBER.rows(entry.value(key), "emitter", key) if key in entry else np.zeros(0)
    if not np.isin(places, np.arange(count)).all():
        raise entry.error(f"there are {count} {key}, which count from 0; give their numbers", key)
    return places.astype(int).tolist()


def _resume_emitter(emitter: Emitter, entry: Entry, bodies: Names) -> None:
    if "cracks" in entry and emitter._storage:
        (cracks := entry.table("cracks")).allow(["bonds", "times"], ["bonds", "times"])
        emitter._cracks.bonds = bonds = np.array(_places(cracks, "bonds", len(present_bonds(emitter._storage))), int)
        with cracks.blamed():
            emitter._cracks.times = np.array(checks.NUMBER.rows(cracks.value("times"), "cracks", "times", len(bonds)))
    if "born" in entry:
        emitter._adopt(bodies.find_all(entry, "born"))
    with entry.blamed():
        emitter._due = checks.NOT_NEGATIVE.number(entry.value("due") if "due" in entry else 0, emitter._label, "due")


def _resume_trigger(trigger: Trigger, entry: Entry, bodies: Names) -> None:
    if "last" in entry:
        (last := entry.table("last")).allow(["position", "rotation"], ["position", "rotation"])
        with last.blamed():
            position = checks.VECTOR.one(last.value("position"), trigger._label, "position")
            trigger._last = position, checks.ROTATION.one(last.value("rotation"), trigger._label, "rotation")
    if "reached" in entry:
        (reached := entry.table("reached")).allow(["bodies", "times"], ["bodies", "times"])
        trigger._reached = bodies.find_all(reached, "bodies")
        with reached.blamed():
            times = checks.CEILING.rows(reached.value("times"), trigger._label, "times", len(trigger._reached))
            trigger._dues = np.array(times)
