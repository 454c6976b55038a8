"""A world as a model, for the writers."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...bodies.body import Body
from ...common import checks
from ...common.arrays import Floats
from ...common.linalg import det, eigh, matmul
from ...geometry import rotations
from ...geometry.materials import OVERRIDES, RULE_FIELDS
from ...joints import GearJoint, LimbJoint, PulleyJoint
from ...shapes import Compound, ConvexHull, Shape, Shapeless
from ...world.world import World
from ..common.documents import Table, changed, plain
from . import transforms
from .building import DEFAULTS
from .constraints import constraint_of
from .model import BodyDef, Collider, Model

KEPT = (  # a body's keywords that are its properties too, but for its materials
    *("kind", "linear_velocity", "angular_velocity", "linear_damping", "angular_damping", "gravity_scale"),
    *("field_scale", "bounce_gain", "surface_velocity", "absorption", "lock_position", "lock_rotation", "death_time"),
)
WAITS = {"asleep": "waits_for_touch", "held": "is_held", "release_time": "release_time", "birth_time": "birth_time"}
UNKNOWN = {  # to any other format
    "fields": "Force fields",
    "glues": "Glues",
    "soft_bodies": "Soft bodies",
    "emitters": "Emitters",
    "triggers": "Triggers",
    "blasts": "Blasts",
}


def describe(world: World, path: Path) -> tuple[Model, list[Shape]]:
    """And each body's shape. Its time starts at zero."""
    own = {key: getattr(world, key) for key in ("gravity", "timestep", "frames", "fps", "sleeping", "pre_roll")}
    settings = plain(world.settings, np.ndarray.tolist) | {name: getattr(world.settings, name) for name in RULE_FIELDS}
    model = Model(path, plain(own, np.ndarray.tolist), settings)
    places = {body: place for place, body in enumerate(body for body in world.bodies if not body.is_removed)}
    model.bodies = [_body(model, body, world.time) for body in places]
    for joint in (each for each in world.joints if not (each.is_removed or each.is_broken)):
        if isinstance(joint, GearJoint | PulleyJoint):
            model.omit("Gears and pulleys are left out", joint.name or joint._label)
            continue
        if isinstance(joint, LimbJoint):
            model.omit("Muscles are left out", joint.name or joint._label)
        model.constraints.append(constraint_of(model, joint, places))
    model.exceptions = [(places[a], places[b]) for a, b in world.collision_exceptions]
    for area in (each for each in world.areas if each.enabled):
        pose, filters = transforms.compose(area.position, area.rotation), {"mask": area.mask & checks.ALL_LAYERS}
        model.areas.append((area.name, Collider(area.shape, pose, filters)))
        if any(
            getattr(area, key) is not None for key in ("gravity", "attraction", "linear_damping", "angular_damping")
        ):
            model.omit("The effects of areas are left out", area.name or area._label)
    for section, noun in UNKNOWN.items():
        for thing in (each for each in getattr(world, section) if not each.is_removed):
            model.omit(f"{noun} are left out", thing.name or thing._label)
    for track in world.tracks:
        model.omit("Keys for properties are left out", track.name)
    return model, [body.shape for body in places]


def _body(model: Model, body: Body, now: float) -> BodyDef:
    label = body.name or f"body {body.index}"
    values = {key: getattr(body, key) for key in KEPT} | {key: getattr(body, name) for key, name in WAITS.items()}
    for key in ("release_time", "birth_time", "death_time"):
        values[key] = DEFAULTS[key] if values[key] is None else values[key] - now
    keywords = changed(values, DEFAULTS) | {"kind": body.kind}
    shape = body.shape.scaled(body.scale) if body.scale_keys else body.shape
    colliders = list(_colliders(shape, transforms.UNMOVED, {name: getattr(body, name) for name in OVERRIDES}))
    if body.kind != "static":
        keywords["mass"] = body.mass
        has_hull = any(isinstance(each.shape, ConvexHull) for each in colliders)  # which each program simplifies
        if has_hull or not _has_uniform_mass(body):
            keywords |= {"center_of_mass": body.center_of_mass, "inertia": body.inertia}
    definition = BodyDef(body.name, transforms.compose(body.position, body.rotation), keywords)
    definition.colliders = colliders
    if body.vertex_keys or body.scale_keys:
        model.omit("Bodies do not change shape or size", label)
    if keys := body.pose_keys:
        if body.kind == "kinematic" and not body.parent:
            later = [transforms.compose(*pose) for time, *pose in zip(*keys, strict=True) if time > now]
            definition.keys = np.append(0, keys[0][keys[0] > now] - now), [definition.pose, *later]
        else:
            model.omit("Only a kinematic body with no parent keeps its track", label)
    return definition


def _has_uniform_mass(body: Body) -> bool:
    """Whether any program would find its centre and its inertia from its colliders."""
    shape, usual = body.shape, body.shape.unit_inertia * body.mass
    if isinstance(shape, Shapeless) or shape._has_mesh or shape._density:
        return False
    return bool((body.center_of_mass == shape.center_of_mass).all() and np.allclose(body.inertia, usual, 1e-12, 0))


def _colliders(shape: Shape, pose: Floats, own: Table) -> Iterator[Collider]:
    if isinstance(shape, Compound):
        for part in shape.parts:
            placed = matmul(pose, transforms.compose(part.position, part.rotation))
            yield from _colliders(part.shape, placed, own | part._own())
    elif not isinstance(shape, Shapeless):
        yield Collider(shape, pose, own | {name: own[name] & checks.ALL_LAYERS for name in ("layers", "mask")})


def principal_axes(inertia: Floats) -> tuple[Floats, Floats]:
    """The moments, and the rotation from their axes to the body's."""
    moments, axes = eigh(inertia)
    return moments, rotations.from_matrix(axes * np.sign(det(axes)))
