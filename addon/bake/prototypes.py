"""Copies of what instances show, so that a bake plays whatever becomes of the nodes that made them."""

from collections import defaultdict

import bpy
from bpy.types import Depsgraph, Object, Scene

from ..blender.evaluation import run_up_to
from ..blender.objects import copy_appearance
from ..common.errors import BakeError
from ..common.slices import Progress, Work
from .read.instance_tree import iter_instances
from .read.members import world_objects
from .read.poses import evaluate_frame
from .read.reading import Reading
from .write.transaction import Adopt

# These need no other object. Copying them, and not their result, keeps the detail that they add for renders.
SELF_CONTAINED = {"BEVEL", "DECIMATE", "EDGE_SPLIT", "REMESH", "SOLIDIFY", "SUBSURF", "TRIANGULATE", "WEIGHTED_NORMAL"}


def copy_prototypes(scene: Scene, reading: Reading, adopt: Adopt) -> Work[list[list[Object]]]:
    """For each instancer and then each emitter. Their names are in order, and they are in no collection.

    It plays the scene again, as far as the last that is new, since a reading holds nothing that Blender could free.
    """
    if not reading.instanced:
        return []
    wanted: defaultdict[int, dict[tuple, int]] = defaultdict(dict)
    for each in reading.instance_sets:
        for number, (frame, path) in enumerate(each.sightings):
            wanted[frame][each.obj, path] = number
    copies: dict[Object, dict[int, Object]] = {each.obj: {} for each in reading.instance_sets}
    run_up_to(scene, reading.frame_start)
    depsgraph = evaluate_frame(bpy.context, reading.frame_start, world_objects(scene))
    emitted = [
        [_copy(obj.evaluated_get(depsgraph), n, each.obj, depsgraph, adopt) for n, obj in enumerate(each.pieces)]
        for each in reading.emitters
    ]
    for frame in range(max(wanted, default=-1) + 1):
        if frame:
            yield Progress("Writing instances", 0)
            depsgraph = evaluate_frame(bpy.context, reading.frame_start + frame, ())
        for owner, instance, _, path in iter_instances(depsgraph, list(copies)) if wanted[frame] else ():
            if (owner, path) in wanted[frame]:
                number = wanted[frame].pop((owner, path))
                copies[owner][number] = _copy(instance.object, number, owner, depsgraph, adopt)
        for owner, _ in wanted[frame]:
            raise BakeError(f"The instances of '{owner.name}' changed during the bake. Bake again.")
    return [[own[number] for number in sorted(own)] for own in copies.values()] + emitted


def _copy(shown: Object, number: int, owner: Object, depsgraph: Depsgraph, adopt: Adopt) -> Object:
    """`shown` is evaluated, or is the object of one of Blender's instances."""
    name = f"{number:06} {owner.name}"
    original = shown.original
    has_modifiers = _has_plain_modifiers(shown, depsgraph)
    if shown.type == "LIGHT":
        data = original.data
    elif shown.type in ("CURVE", "FONT", "SURFACE"):
        data = adopt(bpy.data.meshes.new_from_object(shown, preserve_all_data_layers=True, depsgraph=depsgraph), name)
    else:
        data = adopt((original if has_modifiers else shown).data.copy(), name)
        for index, slot in enumerate(shown.material_slots[: len(data.materials)]):  # an object can have its own
            data.materials[index] = slot.material and slot.material.original
    copy = adopt(bpy.data.objects.new(name, data), name)
    copy_appearance(original, copy)
    for modifier in original.modifiers if has_modifiers else ():
        twin = copy.modifiers.new(modifier.name, modifier.type)
        for setting in modifier.bl_rna.properties:
            if not setting.is_readonly:
                setattr(twin, setting.identifier, getattr(modifier, setting.identifier))
    return copy


def _has_plain_modifiers(shown: Object, depsgraph: Depsgraph) -> bool:
    original = shown.original
    kinds = {modifier.type for modifier in original.modifiers}
    is_plain = original.type == "MESH" and bool(kinds) and kinds <= SELF_CONTAINED and not original.data.shape_keys
    return is_plain and shown.data == original.evaluated_get(depsgraph).data
