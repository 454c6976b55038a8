"""A glTF file's nodes as bodies, joints and areas."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ....common import checks
from ....common.arrays import Floats
from ....common.linalg import matmul
from ....shapes import Plane, Visual
from ....world.world import World
from ...common.documents import Table
from ...common.entries import Entry
from .. import building, own_data, transforms
from ..model import BodyDef, Constraint, Model, Placer
from . import joints
from .animation import Animation
from .document import PHYSICS, Document, extension, rotation, value, z_up
from .shapes import Shapes, extras_of

MOMENTS = checks.Quantity((3,), "three numbers, each zero or more", 0)
ENDLESS_MOMENT = 1e6  # times the greatest other: of an axis whose moment is given as zero


def load(path: Path) -> World:
    model = Model(path)
    with model.blamed():
        _Reader(model, Document(path)).read()
    return building.new_world(model)


def read_visuals(model: Model, path: Path) -> list[Visual]:
    document, placer = Document(path), Placer(model)
    shapes = Shapes(document, model, placer)
    shown = (
        (document.nodes[node], matrix) for node, matrix in document.scene().items() if not transforms.is_flat(matrix)
    )
    return [placer.visual(visual, matrix) for node, matrix in shown for visual in shapes.visuals(node)]


class _Reader:
    def __init__(self, model: Model, document: Document) -> None:
        self._model, self._document, self._placer = model, document, Placer(model)
        own_data.read_world(model, extras_of(model, document.root))
        self._shapes, self._matrices = Shapes(document, model, self._placer), document.scene()
        self._animation = Animation(document, model, self._placer)
        self._owners: dict[int | None, int | None] = {None: None}  # each node's body
        self._gathering: set[int] = set()  # the bodies that take the colliders below them

    def read(self) -> None:
        nodes = self._document.nodes
        if not any(extension(nodes[node], PHYSICS).data for node in self._matrices) and not self._model.world:
            raise self._model.error(f"it has no {PHYSICS}; export it with physics, or read it with pc.load_mesh")
        for node in self._matrices:
            self._add_node(node)
        for node in self._matrices:
            if "joint" in (physics := extension(nodes[node], PHYSICS)):
                self._add_joint(node, physics.table("joint"))

    def _name(self, node: int) -> str | None:
        return self._document.nodes[node].get("name", str, None)

    def _add_node(self, node: int) -> None:
        """A collider belongs to the nearest node with a motion, or else is a static body, as a lone mesh is."""
        model, entry, matrix = self._model, self._document.nodes[node], self._matrices[node]
        physics, extras = extension(entry, PHYSICS), extras_of(model, entry)
        owner, is_marked = self._owners[self._document.parents.get(node)], bool(extras and "is_body" in extras)
        is_shown = "mesh" in entry and not (extras and "is_stand_in" in extras)
        is_apart = ("collider" in physics and owner not in self._gathering) or (is_shown and owner is None)
        if "motion" in physics or is_marked or is_apart:
            owner = self._add_body(node, physics, extras)
            self._gathering |= {owner} if "motion" in physics or is_marked else set()
        self._owners[node] = owner
        if transforms.is_flat(matrix):
            if physics.data.keys() & {"collider", "trigger"} and matrix[:3, :3].any():
                model.omit("Shapes that a scale of zero flattens are left out", self._name(node))
            return
        if "geometry" in physics.table("trigger", {}):
            self._add_area(node, physics.table("trigger"), owner)
        if owner is None:
            return
        body = model.bodies[owner]
        local = matmul(transforms.inverse(body.pose), matrix)
        with entry.blamed():
            if "collider" in physics:
                collider = physics.table("collider")
                shape, own = self._shapes.shape(collider.table("geometry")), self._shapes.material(collider)
                body.colliders.append(self._placer.collider(shape, local, own))
            if "skin" in entry:
                model.omit("Skinned meshes are not shown", self._name(node))
            elif is_shown:
                body.visuals += [self._placer.visual(visual, local) for visual in self._shapes.visuals(entry)]

    def _add_body(self, node: int, physics: Entry, extras: Entry | None) -> int:
        matrix = self._matrices[node]
        body = BodyDef(self._name(node), transforms.rigid_part(matrix), {"kind": "static"})
        if "motion" in physics:
            body.keywords = _motion(physics.table("motion"), body.pose, matmul(transforms.inverse(body.pose), matrix))
        if keys := self._animation.keys(node, body.name):
            body.keys, body.keywords["kind"] = keys, "kinematic"
        own_data.read_body(body, extras)
        self._model.bodies.append(body)
        return len(self._model.bodies) - 1

    def _add_area(self, node: int, trigger: Entry, owner: int | None) -> None:
        geometry, name = trigger.table("geometry"), self._name(node)
        shape = self._shapes.shape(geometry, is_convex=True)
        if shape._has_mesh or isinstance(shape, Plane):
            self._model.omit("Triggers that are planes or concave are left out", name)
            return
        if "shape" not in geometry and not geometry.get("convexHull", bool, False):
            self._model.omit("A trigger's mesh is taken as its hull", name)
        if owner is not None and self._model.bodies[owner].keywords["kind"] != "static":
            self._model.omit("Triggers stay where they start, and do not follow their bodies", name)
        self._model.areas.append(
            (name, self._placer.collider(shape, self._matrices[node], self._shapes.filter(trigger)))
        )

    def _add_joint(self, node: int, entry: Entry) -> None:
        document, model = self._document, self._model
        other = document.index(entry, "connectedNode", len(document.nodes))
        if other not in self._matrices or self._owners[node] == self._owners[other]:
            model.omit("Joints that do not join two bodies of the scene are left out", self._name(node))
            return
        ends, frames = (self._owners[node], self._owners[other]), (self._frame(node), self._frame(other))
        constraint = Constraint(self._name(node), ends, frames)
        constraint.options["collide"] = entry.get("enableCollision", bool, False)
        joints.read(
            model, constraint, document.item(entry, "joint", "physicsJoints", extension(document.root, PHYSICS))
        )
        own_data.read_constraint(constraint, extras_of(model, entry))
        model.constraints.append(constraint)

    def _frame(self, node: int) -> Floats:
        """On its body, with the file's own axes."""
        owner, frame = self._owners[node], matmul(transforms.rigid_part(self._matrices[node]), transforms.Y_TO_Z)
        return frame if owner is None else matmul(transforms.inverse(self._model.bodies[owner].pose), frame)


def _motion(motion: Entry, pose: Floats, stretch: Floats) -> Table:
    """Velocities are along the node's axes. A mass or a moment of zero is an endless one."""
    keywords: Table = {"kind": "kinematic" if motion.get("isKinematic", bool, False) else "dynamic"}
    keywords["gravity_scale"] = value(motion, "gravityFactor", checks.NUMBER, 1.0)
    for key, name in ("linearVelocity", "linear_velocity"), ("angularVelocity", "angular_velocity"):
        keywords[name] = matmul(pose[:3, :3], z_up(value(motion, key, checks.VECTOR, (0, 0, 0))))
    if "mass" in motion:
        mass = value(motion, "mass", checks.NOT_NEGATIVE)
        keywords |= {"mass": mass} if mass else {"lock_position": (True,) * 3}
    if "centerOfMass" in motion:
        keywords["center_of_mass"] = transforms.apply(stretch, z_up(value(motion, "centerOfMass", checks.POINT)))
    if "inertiaDiagonal" in motion:
        if (moments := value(motion, "inertiaDiagonal", MOMENTS)).any():
            axes = matmul(transforms.Y_TO_Z, transforms.compose(rotation=rotation(motion, "inertiaOrientation")))
            keywords["inertia"] = transforms.tensor_in(axes, np.where(moments, moments, ENDLESS_MOMENT * moments.max()))
        else:
            keywords["lock_rotation"] = (True,) * 3
    return keywords
