"""Bodies and constraints outside the world's collections."""

import bpy
from bpy.types import Collection, Context, Object, Scene

from ...bake.read.members import left_outside
from .problems import Problem

TOPIC = "OUTSIDE"
# An object's settings, the world's collection for those that have them, and Blender's name for a new one.
GROUPS = (
    ("rigid_body", "collection", "RigidBodyWorld"),
    ("rigid_body_constraint", "constraints", "RigidBodyConstraints"),
)


def find(scene: Scene) -> list[Problem]:
    problems = []
    for settings, group, _ in GROUPS:
        inside = _members(scene.rigidbody_world and getattr(scene.rigidbody_world, group))
        for obj in left_outside(scene, settings, inside):
            text = f"'{obj.name}' is outside the rigid body world's {group}, so it is left out"
            problems.append(Problem(TOPIC, text, "Add to World", [obj]))
    return problems


def link(context: Context, objects: list[Object]) -> None:
    if context.scene.rigidbody_world is None:
        bpy.ops.rigidbody.world_add()
    world = context.scene.rigidbody_world
    for settings, group, name in GROUPS:
        inside = _members(getattr(world, group))
        for obj in (obj for obj in objects if getattr(obj, settings) and obj not in inside):
            if getattr(world, group) is None:
                setattr(world, group, bpy.data.collections.new(name))
            getattr(world, group).objects.link(obj)


def _members(collection: Collection | None) -> set[Object]:
    return set(collection.all_objects) if collection else set()
