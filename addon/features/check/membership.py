"""Bodies and constraints outside the world's collections."""

import bpy
from bpy.types import Context, Object, Scene

from ...bake.read.members import WORLD_COLLECTIONS, inside_world, outside_world
from .problems import Problem

TOPIC = "OUTSIDE"
NEW_NAMES = {"collection": "RigidBodyWorld", "constraints": "RigidBodyConstraints"}  # as Blender names them


def find(scene: Scene) -> list[Problem]:
    problems = []
    for settings, group in WORLD_COLLECTIONS.items():
        for obj in outside_world(scene, settings):
            text = f"'{obj.name}' is outside the rigid body world's {group}, so it is left out"
            problems.append(Problem(TOPIC, text, "Add to World", [obj]))
    return problems


def link(context: Context, objects: list[Object]) -> None:
    if context.scene.rigidbody_world is None:
        bpy.ops.rigidbody.world_add()
    world = context.scene.rigidbody_world
    for settings, group in WORLD_COLLECTIONS.items():
        inside = inside_world(context.scene, settings)
        for obj in (obj for obj in objects if getattr(obj, settings) and obj not in inside):
            if getattr(world, group) is None:
                setattr(world, group, bpy.data.collections.new(NEW_NAMES[group]))
            getattr(world, group).objects.link(obj)
