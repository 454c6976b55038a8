"""A model's bodies, areas and constraints, added to a world."""

from __future__ import annotations

from itertools import groupby
from typing import Any

import numpy as np

from ...bodies.body import Body
from ...bodies.inertia import ball_radii
from ...common import checks
from ...common.linalg import matmul
from ...forces.areas import Area
from ...geometry.materials import OVERRIDES, RULE_FIELDS
from ...joints import GearJoint, HingeJoint, Joint, SliderJoint
from ...shapes import Compound, Part, Plane, Shape, Shapeless
from ...world.world import World
from ..common.documents import Table
from ..common.entries import Entry, Source
from ..scene import scenes
from . import transforms
from .constraints import joints_of
from .model import BodyDef, Collider, Model

DEFAULTS = World.add_body.__kwdefaults__ or {}
MAX_EXCEPTIONS = 50_000
IN_PLACE = 1e-9  # m and rad, within which a collider stands where its body does


def new_world(model: Model) -> World:
    """Warns of what was left out. Materials combine by their mean unless the file says otherwise."""
    settings = dict.fromkeys(RULE_FIELDS, "mean") | model.settings | _shared_rules(model)
    root = Entry(Source.without_arrays(model.path), (), {"world": model.world, "settings": settings})
    add(model, world := scenes.build(root))
    model.warn()
    return world


def add(model: Model, world: World) -> tuple[list[Body], list[list[Joint]]]:
    """Returns the body of each `BodyDef`, and the joints of each `Constraint`."""
    if len(model.exceptions) > MAX_EXCEPTIONS:
        raise model.error(f"over {MAX_EXCEPTIONS:,} pairs of bodies would have to be kept from colliding; split it")
    with model.blamed():
        for name, collider in model.areas:
            position, rotation = transforms.decompose(collider.pose)
            mask = collider.own.get("mask", checks.ALL_LAYERS)
            world.add_area(Area(collider.shape, position=position, rotation=rotation, mask=mask, name=name))
        planes = [plane for body in model.bodies for plane in _split_planes(model, body)]
        bodies = _add_bodies(world, [body for body, _ in map(_without_planes, model.bodies)] + planes)
        joints = [[world.add_joint(joint) for joint in joints_of(model, each, bodies)] for each in model.constraints]
        for one, other in model.exceptions:
            if one != other:
                world.set_collision(bodies[one], bodies[other], False)
        for each, made in zip(model.constraints, joints, strict=True):
            if not (made or None in each.bodies or each.options.get("collide")):
                world.set_collision(*(bodies[end] for end in each.bodies if end is not None), False)  # type: ignore[call-arg, arg-type]
        for name, ends, ratio in model.gears:
            geared = [joint for end in ends for joint in joints[end] if isinstance(joint, HingeJoint | SliderJoint)]
            if len(geared) < 2:
                raise model.error(f"{name!r} ties a joint that is no hinge or slider; tie two that are")
            world.add_joint(GearJoint(*geared, ratio=ratio, collide=True, name=name))
    return bodies[: len(model.bodies)], joints


def _shared_rules(model: Model) -> Table:
    """A rule that every collider has is the world's, and is taken from them."""
    owns, shared = [collider.own for body in model.bodies for collider in body.colliders], {}
    for name in RULE_FIELDS:
        if len(rules := {own.get(name) for own in owns}) == 1 and None not in rules:
            shared[name] = rules.pop()
            for own in owns:
                own.pop(name, None)
    return shared


def _without_planes(body: BodyDef) -> tuple[BodyDef, list[Collider]]:
    """A plane can be neither dynamic nor a part."""
    planes = [collider for collider in body.colliders if isinstance(collider.shape, Plane)]
    if not planes or (len(body.colliders) == 1 and body.keywords.get("kind", "dynamic") != "dynamic"):
        return body, []
    others = [collider for collider in body.colliders if not isinstance(collider.shape, Plane)]
    return BodyDef(body.name, body.pose, body.keywords, others, body.visuals, body.keys), planes


def _split_planes(model: Model, body: BodyDef) -> list[BodyDef]:
    planes = _without_planes(body)[1]
    if planes and body.keywords.get("kind", "dynamic") != "static":
        model.omit("Endless planes on moving bodies are left out", body.name)
        return []
    return [BodyDef(body.name, body.pose, {"kind": "static"}, [plane]) for plane in planes]


def _add_bodies(world: World, definitions: list[BodyDef]) -> list[Body]:
    """Those that have the same keywords are added at once, which is far quicker."""
    shapes: dict[Any, Shape] = {}
    rows, bodies = [_keywords(body, shapes) for body in definitions], list[Body]()
    for keys, run in groupby(rows, sorted):
        alike = list(run)
        columns = {key: [row[key] for row in alike] for key in keys}
        bodies += world.add_bodies(columns.pop("shape"), positions=columns.pop("position"), **columns)
    for body, definition in zip(bodies, definitions, strict=True):
        if definition.keys:
            body.follow(definition.keys[0], *zip(*map(transforms.decompose, definition.keys[1]), strict=True))
    return bodies


def _keywords(body: BodyDef, shapes: dict[Any, Shape]) -> Table:
    """A material or a filter that all its colliders share is the body's."""
    position, rotation = transforms.decompose(body.pose)
    keywords = {"name": body.name, "position": position, "rotation": rotation} | body.keywords
    for name in OVERRIDES:
        values = [collider.own.get(name, DEFAULTS[name]) for collider in body.colliders] or [DEFAULTS[name]]
        keywords[name] = int(np.bitwise_or.reduce(values)) if name in ("layers", "mask") else values[0]
    if not body.colliders:
        keywords.setdefault("mass", 1.0)
        return keywords | {"shape": _stand_in(body, keywords)}
    owns = [_own(collider, keywords) for collider in body.colliders]
    key = (*((each.shape, each.pose.tobytes(), *own.items()) for each, own in zip(body.colliders, owns, strict=True)),)
    if (key, *body.visuals) not in shapes:
        shape = _shape(body.colliders, owns)
        shapes[key, *body.visuals] = shape.with_visuals(*body.visuals) if body.visuals else shape
    return keywords | {"shape": shapes[key, *body.visuals]}


def _own(collider: Collider, shared: Table) -> Table:
    values = {name: DEFAULTS[name] for name in OVERRIDES} | collider.own
    return {name: value for name, value in values.items() if name not in OVERRIDES or value != shared[name]}


def _shape(colliders: list[Collider], owns: list[Table]) -> Shape:
    shape, pose, _ = colliders[0]
    if isinstance(shape, Plane):
        return Plane(matmul(pose[:3, :3], shape.normal), transforms.apply(pose, shape.point))
    if len(colliders) == 1 and not owns[0] and np.abs(pose - transforms.UNMOVED).max() < IN_PLACE:
        return shape
    placed = zip(colliders, owns, strict=True)
    return Compound(Part(collider.shape, *transforms.decompose(collider.pose), **own) for collider, own in placed)


def _stand_in(body: BodyDef, keywords: Table) -> Shape:
    """Of the size that its mass or its inertia suggests."""
    masses = np.array([checks.POSITIVE.number(keywords["mass"], f"body {body.name!r}", "mass")])
    inertia = keywords["inertia"][None] / masses[0] if "inertia" in keywords else None
    return Shapeless(ball_radii(masses, inertia)[0]).with_visuals(*body.visuals)
