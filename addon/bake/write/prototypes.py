"""Copies of what instances show, so that a bake plays whatever becomes of the nodes that made them."""

import bpy
from bpy.types import Depsgraph, Object

from ...blender.objects import copy_appearance
from .transaction import Transaction

# These need no other object. Copying them, and not their result, keeps the detail that they add for renders.
SELF_CONTAINED = {"BEVEL", "DECIMATE", "EDGE_SPLIT", "REMESH", "SOLIDIFY", "SUBSURF", "TRIANGULATE", "WEIGHTED_NORMAL"}


def copy_prototype(transaction: Transaction, shown: Object, name: str, depsgraph: Depsgraph) -> Object:
    """`shown` is the object of one of Blender's instances. The copy is in no collection."""
    original = shown.original
    has_modifiers = _has_plain_modifiers(shown, depsgraph)
    if shown.type == "LIGHT":
        data = original.data
    else:
        data = transaction.adopt((original if has_modifiers else shown).data.copy(), name)
        for index, slot in enumerate(shown.material_slots[: len(data.materials)]):  # an object can have its own
            data.materials[index] = slot.material and slot.material.original
    copy = transaction.adopt(bpy.data.objects.new(name, data), name)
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
