"""Joints, fields and areas in a document: a table for each, with the keywords of its class."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import joints
from ...bodies.attachments import Attachment
from ...common import checks
from ...forces import fields, kinds
from ...forces.areas import Area
from ...joints import Axis, Frame, GearJoint, Joint, Motor, Spring
from ...joints.axes import FREE, LOCKED
from ...world.world import World
from ..common.documents import Table, changed, parameters, required
from ..common.entries import Entry, Names
from .shapes import ShapeReader, ShapeWriter, type_name

JOINTS: dict[str, type] = {
    "fixed": joints.FixedJoint,
    "ball": joints.BallJoint,
    "hinge": joints.HingeJoint,
    "slider": joints.SliderJoint,
    "piston": joints.PistonJoint,
    "motor": joints.MotorJoint,
    "generic": joints.GenericJoint,
    "limb": joints.LimbJoint,
    "distance": joints.DistanceJoint,
    "gear": joints.GearJoint,
    "pulley": joints.PulleyJoint,
}
FIELDS: dict[str, type] = {
    "wind": kinds.Wind,
    "vortex": kinds.Vortex,
    "radial": kinds.Radial,
    "harmonic": kinds.Harmonic,
    "drag": kinds.Drag,
    "turbulence": kinds.Turbulence,
    "magnetic": kinds.Magnetic,
    "lennard_jones": kinds.LennardJones,
    "sampled": kinds.Sampled,
}
ENDS, GEARED, FRAMES = ("body_a", "body_b"), ("joint_a", "joint_b"), ("frame_a", "frame_b")
AXES = ("x", "y", "z", "turn_x", "turn_y", "turn_z", "twist")
TABLES = {"spring": Spring, **dict.fromkeys(("motor", "linear", "angular"), Motor), **dict.fromkeys(AXES, Axis)}
TABLES |= dict.fromkeys(FRAMES, Frame)
LOCAL = {"anchor_a": checks.VECTOR, "anchor_b": checks.VECTOR, "frame_a": checks.ROTATION, "frame_b": checks.ROTATION}
PLACING = ("anchor", "anchor_a", "anchor_b", "axis", "rotation")  # what `local` replaces
WORDS = {FREE: "free", LOCKED: "locked"}


def describe_joint(joint: Joint, names: dict[str, Names]) -> Table:
    bodies = zip(ENDS, joint._bodies, strict=True)
    ends = {key: names["body"].reference(body.name, body.index) for key, body in bodies if body}
    defaults = parameters(type(joint)) | {"collide": isinstance(joint, joints.DistanceJoint | joints.PulleyJoint)}
    table = {"type": type_name(joint, JOINTS), **_name(joint), **ends}
    if isinstance(joint, GearJoint):
        geared = zip(GEARED, joint._joints, strict=True)
        table |= {key: names["joint"].reference(each.name, each.index or 0) for key, each in geared}
    elif joint._given_frames:
        table |= joint._given_frames
    elif joint._placement and joint._placed_on == joint._poses():
        is_ball = isinstance(joint, joints.BallJoint)
        table |= changed(
            joint._placement, defaults | {"rotation": (1, 0, 0, 0)} | ({"axis": (0, 0, 1)} if is_ball else {})
        )
    else:  # its bodies have moved, so no one point in the world is its anchor
        table["local"] = dict(zip(LOCAL, (*joint._local_anchors, *joint._local_frames), strict=True))
    turns = int(np.nan_to_num(joint._storage.tables["joint_loads"]["turns"][joint._row]))  # type: ignore[union-attr]
    progress = changed(
        {"broken": joint.is_broken, "turns": turns}, {"broken": 0, "turns": None if joint._given_frames else 0}
    )
    return table | common_settings(joint, defaults) | progress


def describe_field(field: fields.Field, bodies: Names) -> Table:
    implied = {"source": "point"} if field.surface is None and field.points is None else {}
    table = {"type": type_name(field, FIELDS), **_name(field)} | common_settings(
        field, parameters(type(field)) | implied
    )
    return table | ({"body": bodies.reference(field.body.name, field.body.index)} if field.body else {})


def describe_area(area: Area, shapes: ShapeWriter) -> Table:
    return {**_name(area), "shape": shapes.name(area.shape), **common_settings(area, parameters(Area))}


def _name(thing: Attachment) -> Table:
    return changed({"name": thing.name}, {"name": None})


def common_settings(thing: Attachment, defaults: Table) -> Table:
    values = {
        key: WORDS.get(value, value) if isinstance(value, Axis) else value for key, value in thing._values.items()
    }
    if thing.is_removed:
        values |= {"enabled": True, "removed": True}
    return changed(values, defaults)


def add_joint(world: World, entry: Entry, bodies: Names, known: Names) -> None:
    """`known` has the joints of the file, of which a gear may name those before it."""
    kind = entry.kind(JOINTS, "joint")
    extras = ["type", "local", "broken", "turns", "removed"]
    entry.allow([*parameters(kind), *extras], [key for key in required(kind) if key not in ENDS])
    ends = [world._body(bodies.find(entry, key, entry.data[key])) if key in entry else None for key in ENDS]
    geared = [_earlier_joint(world, entry, key, known) for key in GEARED if kind is GearJoint]
    with entry.blamed():
        keywords = _keywords(entry, *ENDS, *GEARED, *extras, *PLACING * ("local" in entry))
        joint = kind(*geared or ends, **keywords | dict.fromkeys(FRAMES * ("local" in entry), Frame()))
        if "local" in entry:
            _place_locally(joint, entry.table("local"))
        if geared and any(ends):
            joint._choose_bodies(*ends)
        world.add_joint(joint)
        loads = world._storage.tables["joint_loads"]
        world._storage.tables["joints"]["broken"][joint._row] = entry.get("broken", bool, False)
        turns = entry.get("turns", int, int(loads["turns"][joint._row]))
        loads["turns"][joint._row] = checks.whole(turns, joint._label, "turns", -(2**31), 2**31)


def _earlier_joint(world: World, entry: Entry, key: str, known: Names) -> Joint:
    if (place := known.find(entry, key, entry.data[key])) >= len(world.joints):
        raise entry.error(f"{key} is {checks.shown(entry.data[key])}, which comes later; put the gear after it", key)
    return world.joints[place]


def _place_locally(joint: Joint, entry: Entry) -> None:
    entry.allow(LOCAL, LOCAL)
    with entry.blamed():
        values = [quantity.one(entry.value(key), joint._label, key) for key, quantity in LOCAL.items()]
    joint._local_anchors, joint._local_frames, joint._given_frames = values[:2], values[2:], {}


def add_field(world: World, entry: Entry) -> None:
    kind = entry.kind(FIELDS, "field")
    entry.allow([*parameters(kind), "type", "removed"], required(kind))
    with entry.blamed():
        world.add_field(kind(**_keywords(entry, "type", "removed", "body")))


def finish_field(world: World, field: fields.Field, entry: Entry, bodies: Names) -> None:
    """Once there are bodies."""
    if "body" in entry:
        field.body = world._body(bodies.find(entry, "body", entry.data["body"]))
    remove_if_asked(field, entry)


def add_area(world: World, entry: Entry, shapes: ShapeReader) -> None:
    entry.allow([*parameters(Area), "removed"])
    with entry.blamed():
        remove_if_asked(world.add_area(Area(shapes.of(entry), **_keywords(entry, "shape", "removed"))), entry)


def remove_if_asked(thing: Attachment, entry: Entry) -> None:
    if entry.get("removed", bool, False):
        thing._detach()


def _keywords(entry: Entry, *left_out: str) -> Table:
    keywords = {key: setting(entry, key, entry.data[key], key) for key in entry.data if key not in ("name", *left_out)}
    return keywords | ({"name": entry.get("name", str)} if "name" in entry else {})


def setting(entry: Entry, key: str, value: Any, meaning: str) -> Any:
    """Part of the value of `key`, as a value of the property `meaning`: a table is a spring, a motor or an axis."""
    if not (isinstance(value, dict) and meaning in TABLES):
        return entry.converted(value, key, meaning, depth=value is not entry.data[key])
    kind, inner = TABLES[meaning], Entry(entry.source, (*entry.place, key), value)
    inner.allow(parameters(kind), required(kind))
    with inner.blamed():
        return kind(**_keywords(inner))
