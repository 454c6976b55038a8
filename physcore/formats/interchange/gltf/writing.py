"""A world as glTF, in the dialect whose colliders name a mesh."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import numpy as np

from ....common import checks
from ....common.arrays import Floats
from ....common.linalg import matmul
from ....geometry import rotations
from ....shapes import Box, Capsule, Cone, Cylinder, Plane, Shape, Shapeless, Sphere, TriangleMesh, Visual
from ....shapes.visuals import GREY, merged
from ....world.world import World
from ...common.documents import Table
from ...export.gltf import Builder, y_up, y_up_rotations
from .. import own_data, transforms
from ..describing import describe, principal_axes
from ..model import BodyDef, Collider, Constraint, Model
from . import joints
from .document import PHYSICS, SHAPES, TO_Y_UP
from .shapes import RULES

COMBINES = {rule: word for word, rule in RULES.items()}
PLAIN_FILTER = 1, checks.ALL_LAYERS


def save(world: World, path: Path) -> None:
    model, shapes = describe(world, path)
    writer = _Writer(model)
    for body, shape in zip(model.bodies, shapes, strict=True):
        writer.add_body(body, shape)
    for one, other in model.exceptions:
        model.constraints.append(Constraint(None, (one, other), (transforms.UNMOVED,) * 2))
    for constraint in model.constraints:
        writer.add_joint(constraint)
    for name, collider in model.areas:
        writer.add_area(name, collider)
    model.warn()
    writer.finish()


class _Writer:
    def __init__(self, model: Model) -> None:
        self._model, self._builder = model, Builder()
        self._roots: list[int] = []
        self._bodies: list[int] = []  # their nodes
        self._lists: dict[str, dict[str, int]] = {}  # each item as JSON, and its index
        owns = [collider.own for body in model.bodies for collider in body.colliders]
        self._has_filters = any((own["layers"], own["mask"]) != PLAIN_FILTER for own in owns)
        self._has_filters |= any(collider.own["mask"] != checks.ALL_LAYERS for _, collider in model.areas)
        self._geometry, self._mesh = cache(self._add_geometry), cache(self._add_mesh)

    def _listed(self, section: str, item: Table) -> int:
        known = self._lists.setdefault(section, {})
        return known.setdefault(json.dumps(item), len(known))

    def _node(self, parent: int | None, pose: Floats, name: str | None = None, **others: object) -> int:
        position, rotation = transforms.decompose(pose)
        node = {"name": name} if name is not None else {}
        node |= {"translation": y_up(position).tolist()} if position.any() else {}
        node |= {"rotation": y_up_rotations(rotation).tolist()} if rotation[1:].any() else {}
        index = self._builder.add("nodes", node | others)
        (self._roots if parent is None else self._builder.lists["nodes"][parent].setdefault("children", [])).append(
            index
        )
        return index

    def add_body(self, body: BodyDef, shape: Shape) -> None:
        physics = {} if body.keywords["kind"] == "static" else {"motion": _motion(body)}
        own = own_data.of_body(body, "gravity_scale") | {"is_body": True}
        node = self._node(None, body.pose, body.name, extras=_extras(own))
        self._bodies.append(node)
        for collider in body.colliders:
            geometry, offset = self._geometry(collider.shape)
            described = {"geometry": geometry, "physicsMaterial": self._material(collider.own)} | self._filter(
                collider.own
            )
            pose = matmul(collider.pose, offset)
            if len(body.colliders) == 1 and (pose == transforms.UNMOVED).all():
                physics["collider"] = described
            else:
                self._node(node, pose, extensions={PHYSICS: {"collider": described}})
        self._builder.lists["nodes"][node] |= {"extensions": {PHYSICS: physics}} if physics else {}
        if shape.visuals or not isinstance(shape, Shapeless):
            is_plain = all(each.color is None for each in shape._shown()) and not shape.visuals
            marks = {"extras": _extras({"is_stand_in": True})} if is_plain else {}
            self._node(node, transforms.UNMOVED, None, mesh=self._mesh(shape), **marks)
        if body.keys:
            times, (positions, turns) = self._builder.times(body.keys[0]), zip(*map(transforms.decompose, body.keys[1]))  # noqa: B905
            self._builder.animate(node, "translation", times, y_up(np.array(positions)))
            self._builder.animate(node, "rotation", times, y_up_rotations(rotations.continuous(np.array(turns))))

    def _add_mesh(self, shape: Shape) -> int:
        """What is shown."""
        visual = merged(shape._shown())
        color = GREY if visual.color is None else visual.color
        return self._builder.add(
            "meshes", {"primitives": [self._builder.colored(self._builder.primitive(visual), color)]}
        )

    def _add_geometry(self, shape: Shape) -> tuple[Table, Floats]:
        """And where it stands in the shape's frame."""
        if isinstance(shape, Plane):
            pose = transforms.compose(shape.point, shape._rotation)
            return {"shape": self._listed("shapes", {"type": "plane", "plane": {}})}, pose
        if implicit := _implicit(shape):
            kind, own = implicit
            return {"shape": self._listed("shapes", {"type": kind, kind: own})}, transforms.compose(
                shape._arguments()["center"]
            )
        mesh = self._builder.add("meshes", {"primitives": [self._builder.primitive(Visual(*shape.surface()))]})
        return {"mesh": mesh, "convexHull": not isinstance(shape, TriangleMesh)}, transforms.UNMOVED

    def _material(self, own: Table) -> int:
        material = {"dynamicFriction": own["friction"], "staticFriction": max(own["friction"], own["static_friction"])}
        material["restitution"], unsaid = own["restitution"], {}
        for name in ("friction", "restitution"):
            if (rule := own.get(f"{name}_rule", self._model.settings[f"{name}_rule"])) in COMBINES:
                material[f"{name}Combine"] = COMBINES[rule]
            if f"{name}_rule" in own:
                unsaid[f"{name}_rule"] = rule
        unsaid |= {"rolling_resistance": own["rolling_resistance"]} if own["rolling_resistance"] else {}
        return self._listed("physicsMaterials", material | ({"extras": _extras(unsaid)} if unsaid else {}))

    def _filter(self, own: Table) -> Table:
        if not self._has_filters:
            return {}
        layers, mask = (own["layers"], own["mask"]) if own["layers"] else (1, 0)
        is_most = mask.bit_count() > 16 or not mask
        lists = {
            "collisionSystems": layers,
            "notCollideWithSystems" if is_most else "collideWithSystems": ~mask if is_most else mask,
        }
        names = {key: [f"Layer {bit}" for bit in range(32) if bits >> bit & 1] for key, bits in lists.items()}
        return {"collisionFilter": self._listed("collisionFilters", {key: each for key, each in names.items() if each})}

    def add_joint(self, constraint: Constraint) -> None:
        if not constraint.options.get("enabled", True):
            self._model.omit("Joints that are off are left out", constraint.name)
            return
        parents = [None if end is None else self._bodies[end] for end in constraint.bodies]
        frames = [matmul(frame, TO_Y_UP) for frame in constraint.frames]
        joint = {
            "connectedNode": self._node(parents[1], frames[1]),
            "joint": self._listed("physicsJoints", joints.described(constraint)),
            "enableCollision": constraint.options.get("collide", False),
            "extras": _extras(own_data.of_constraint(constraint)),
        }
        self._node(parents[0], frames[0], constraint.name, extensions={PHYSICS: {"joint": joint}})

    def add_area(self, name: str | None, collider: Collider) -> None:
        geometry, offset = self._geometry(collider.shape)
        trigger = {"geometry": geometry} | self._filter({"layers": checks.ALL_LAYERS} | collider.own)
        self._node(None, matmul(collider.pose, offset), name, extensions={PHYSICS: {"trigger": trigger}})

    def finish(self) -> None:
        lists = {section: list(map(json.loads, items)) for section, items in self._lists.items()}
        extensions = {SHAPES: {"shapes": lists.pop("shapes")}} if "shapes" in lists else {}
        extensions[PHYSICS] = lists
        own = _extras({"world": self._model.world, "settings": self._model.settings})
        others = {"extensionsUsed": list(extensions), "extensions": extensions, "extras": own}
        self._builder.write(self._model.path, self._roots, others)


def _extras(values: Table) -> Table:
    return {own_data.KEY: own_data.dumped(values)}


def _implicit(shape: Shape) -> tuple[str, Table] | None:
    match shape:
        case Sphere():
            return "sphere", {"radius": shape.radius}
        case Box():
            return "box", {"size": shape.size[[0, 2, 1]].tolist()}
        case Capsule() if shape.height > 2 * shape.radius:
            return "capsule", {
                "height": shape.height - 2 * shape.radius,
                "radiusBottom": shape.radius,
                "radiusTop": shape.radius,
            }
        case Capsule():
            return "sphere", {"radius": shape.radius}
        case Cylinder() | Cone():
            top = getattr(shape, "top_radius", shape.radius)
            return "cylinder", {"height": shape.height, "radiusBottom": shape.radius, "radiusTop": top}
    return None


def _motion(body: BodyDef) -> Table:
    keywords = body.keywords
    motion: Table = {"mass": keywords["mass"]} | ({"isKinematic": True} if keywords["kind"] == "kinematic" else {})
    for key, name in ("linearVelocity", "linear_velocity"), ("angularVelocity", "angular_velocity"):
        motion |= {key: y_up(matmul(keywords[name], body.pose[:3, :3])).tolist()} if name in keywords else {}
    motion |= {"gravityFactor": keywords["gravity_scale"]} if "gravity_scale" in keywords else {}
    if "inertia" in keywords:
        moments, axes = principal_axes(matmul(TO_Y_UP[:3, :3], keywords["inertia"], TO_Y_UP[:3, :3].T))
        motion |= {"inertiaDiagonal": moments.tolist(), "inertiaOrientation": np.roll(axes, -1).tolist()}
        motion["centerOfMass"] = y_up(keywords["center_of_mass"]).tolist()
    return motion
