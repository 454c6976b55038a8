"""A tree of links, as URDF and MJCF describe a robot, made into bodies."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...common.linalg import eigh, matmul
from ...geometry import mass
from ...shapes import Visual
from ...shapes.base import DENSITY
from ..common.documents import Table
from . import transforms
from .model import BodyDef, Collider, Model

LIGHT = 1e-4  # of its neighbour's mass and inertia: those of a link that only lies between two joints
LEAST_MOMENT = 1e-6  # of the greatest
LONE_MASS, POINT_RADIUS = 1.0, 1e-3  # kg of a link that nothing gives a mass, and m of a point mass


class Inertial(NamedTuple):
    mass: float
    center: Floats
    tensor: Floats  # about the centre


@dataclass(eq=False)
class Link:
    name: str | None
    parent: int | None  # an earlier link, or the world
    pose: Floats  # in the world
    is_welded: bool  # to its parent
    inertial: Inertial | None = None
    colliders: list[Collider] = field(default_factory=list)
    visuals: list[Visual] = field(default_factory=list)
    keywords: Table = field(default_factory=dict)


def add_links(model: Model, links: list[Link]) -> list[tuple[int, Floats]]:
    """Welded ones become one body. Returns each one's body and its frame there, and moves the constraints to those."""
    places: list[tuple[int, Floats]] = []
    inertials: list[list[Inertial]] = []
    for link in links:
        if link.is_welded and link.parent is not None:
            place = places[link.parent][0]
            frame = matmul(transforms.inverse(model.bodies[place].pose), link.pose)
        else:
            place, frame = len(model.bodies), transforms.UNMOVED
            model.bodies.append(BodyDef(link.name, link.pose, {"kind": "static" if link.is_welded else "dynamic"}))
            model.bodies[place].keywords |= link.keywords
            inertials.append([])
        places.append((place, frame))
        body, turn = model.bodies[place], frame[:3, :3]
        body.colliders += [each._replace(pose=matmul(frame, each.pose)) for each in link.colliders]
        body.visuals += [each._mapped(turn, frame[:3, 3]) for each in link.visuals]
        if link.inertial and link.inertial.mass > 0:
            own, center, tensor = link.inertial
            inertials[place].append(Inertial(own, transforms.apply(frame, center), matmul(turn, tensor, turn.T)))
    for constraint in model.constraints:
        ends = [(None, transforms.UNMOVED) if end is None else places[end] for end in constraint.bodies]
        constraint.bodies = ends[0][0], ends[1][0]
        constraint.frames = matmul(ends[0][1], constraint.frames[0]), matmul(ends[1][1], constraint.frames[1])
    for body, parts in zip(model.bodies, inertials, strict=True):
        if parts:
            body.keywords |= _mass_of(model, body, parts)
    _weigh_massless(model, links, places)
    return places


def _mass_of(model: Model, body: BodyDef, parts: list[Inertial]) -> Table:
    masses = [part.mass for part in parts]
    whole = mass.combined([mass.Solid(0.0, part.center, part.tensor / part.mass) for part in parts], masses)
    moments, axes = eigh(whole.inertia)
    if moments[0] <= LEAST_MOMENT * moments[2] or moments[2] <= 0:
        if body.keywords["kind"] == "dynamic":
            model.omit("An inertia that is zero or negative about some axis is made small instead", body.name)
        least = LEAST_MOMENT * moments[2] if moments[2] > 0 else POINT_RADIUS * POINT_RADIUS
        whole = whole._replace(inertia=transforms.tensor_in(axes, np.maximum(moments, least)))
    return {"mass": sum(masses), "center_of_mass": whole.center, "inertia": whole.inertia * sum(masses)}


def _weigh_massless(model: Model, links: list[Link], places: list[tuple[int, Floats]]) -> None:
    """A body with colliders is as dense as water. Any other takes after a child or a parent that has a mass."""
    pairs = [(places[link.parent][0], places[i][0]) for i, link in enumerate(links) if link.parent is not None]
    models: dict[int, tuple[float, float]] = {}
    for place, body in enumerate(model.bodies):
        if "mass" in body.keywords:
            models[place] = body.keywords["mass"], np.trace(body.keywords["inertia"]) / 3
        elif body.colliders and body.keywords["kind"] == "dynamic":
            shape = max((collider.shape for collider in body.colliders), key=lambda shape: shape.volume)
            models[place] = DENSITY * shape.volume, DENSITY * shape.volume * np.trace(shape.unit_inertia) / 3
    for taker, giver in (*reversed(pairs), *((child, parent) for parent, child in pairs)):
        if giver in models:
            models.setdefault(taker, models[giver])
    for place, body in enumerate(model.bodies):
        if body.keywords["kind"] == "dynamic" and "mass" not in body.keywords and not body.colliders:
            own, moment = models.get(place, (LONE_MASS / LIGHT, None))
            body.keywords["mass"] = LIGHT * own
            body.keywords |= {} if moment is None else {"inertia": LIGHT * moment * np.eye(3)}
