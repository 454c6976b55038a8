"""Recording what a bake replaces, and finding the objects that have such a record."""

import bpy
from bpy.types import Object, Scene

from ...blender import marks
from .. import record
from ..record import Record
from ..write import state
from . import overrides


def keep_scene(scene: Scene, bake: Record) -> None:
    record.store(scene, {"solver_enabled": scene.rigidbody_world.enabled, **bake})


def keep_object(obj: Object, original: Record, baked: Record, in_scene: set[Object]) -> None:
    """Call it once the object has its keys. `baked` is how the bake has left it."""
    baked = baked | {"name": obj.name_full}
    if obj.override_library:
        baked["inherited"] = overrides.inherited(obj, original)
    if obj.parent:  # a record that named it would keep it in the file after it is deleted
        baked["parent_inverse"] = state.capture_parent(obj)["parent_inverse"]
        original = {name: value for name, value in original.items() if name != "parenting"}
    baked["parent_in_scene"] = original.get("parenting", {}).get("parent") in in_scene
    record.store(obj, original | {"baked": baked})


def baked_objects(scene: Scene) -> list[Object]:
    """Found by their records, so that copies of baked objects count, and so do those that are no longer bodies.

    One that is only shown here, and simulated in another scene, is that scene's. One that is locked is no scene's.
    """
    bodies = dict.fromkeys(_bodies_of(scene))
    elsewhere = baked_elsewhere(scene) - bodies.keys()
    candidates = (obj for obj in dict.fromkeys((*scene.objects, *bodies)) if not marks.is_locked(obj))
    return [obj for obj in candidates if record.exists(obj) and obj.library is None and obj not in elsewhere]


def _bodies_of(scene: Scene) -> list[Object]:
    world, armatures = scene.rigidbody_world, [obj for obj in scene.objects if obj.pose and record.is_rig(obj)]
    return armatures + (list(world.collection.all_objects) if world and world.collection else [])


def baked_elsewhere(scene: Scene) -> set[Object]:
    return {obj for other in bpy.data.scenes if other != scene and record.exists(other) for obj in _bodies_of(other)}
