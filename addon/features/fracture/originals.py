"""Keeping an object while its pieces stand in for it. docs/files.md has the layout of what it stores."""

from typing import Any

import bpy
from bpy.types import Collection, Object, Scene

from ...bake import record
from ...bake.read.members import FRACTURE_KEY as KEY
from ...bake.read.members import PIECE_KEY
from ...blender import custom_properties, marks
from ...common.errors import BakeError

VERSION = 1
HIDING = ("hide_viewport", "hide_render")


def set_aside(obj: Object, scene: Scene, pieces: Collection) -> None:
    """Hidden, and out of the rigid body world, with its settings as they are."""
    world = scene.rigidbody_world.collection
    left = [each for each in (world, *world.children_recursive) if each in obj.users_collection]
    has_joined = len(left) == len(obj.users_collection)
    kept = {"collection": pieces, "left": {str(i): each for i, each in enumerate(left)}, "joined": has_joined}
    custom_properties.put(obj, KEY, {"version": VERSION, **kept, **{name: getattr(obj, name) for name in HIDING}})
    if has_joined:
        scene.collection.objects.link(obj)
    for collection in left:
        collection.objects.unlink(obj)
    obj.select_set(False)
    obj.hide_viewport = obj.hide_render = True


def _kept(obj: Object) -> Any:
    """None unless it is set aside."""
    return custom_properties.get(obj, KEY)


def original_of(obj: Object) -> Object | None:
    original = obj if _kept(obj) else obj.get(PIECE_KEY)
    return original if isinstance(original, Object) and _kept(original) else None


def pieces_of(original: Object) -> list[Object]:
    """And theirs."""
    if _kept(original)["version"] > VERSION:
        raise BakeError(f"'{original.name}' was fractured by a newer Physcore. Update the add-on.")
    pieces, wholes = list[Object](), {original}
    while wholes:
        wholes = {obj for obj in bpy.data.objects if obj.get(PIECE_KEY) in wholes}
        pieces += wholes
    return pieces


def require_whole(obj: Object) -> None:
    if _kept(obj) and any(piece.users_collection or record.exists(piece) for piece in pieces_of(obj)):
        raise BakeError(f"'{obj.name}' is fractured already. Press Restore first, or delete its pieces.")


def restore(original: Object, scene: Scene) -> None:
    """Delete its pieces, and theirs."""
    pieces, kept = pieces_of(original), _kept(original).to_dict()
    if any(map(record.exists, pieces)):
        raise BakeError(f"The pieces of '{original.name}' are baked. Clear the bake first.")
    collections = {_kept(obj).get("collection") for obj in (original, *pieces) if _kept(obj)} - {None}
    owned = {block for obj in pieces for block in (obj.data, obj.animation_data and obj.animation_data.action) if block}
    trees = {each.node_group for obj in pieces for each in obj.modifiers if each.type == "NODES"}
    owned |= {tree for tree in trees if marks.read(tree, marks.TOOL)}
    bpy.data.batch_remove(pieces)
    bpy.data.batch_remove([block for block in owned if not block.users])
    emptied = {each for each in collections if not each.all_objects}
    bpy.data.batch_remove([each for each in emptied if emptied.issuperset(each.children_recursive)])

    custom_properties.put(original, KEY, None)
    for name in HIDING:
        setattr(original, name, kept[name])
    for collection in set(kept["left"].values()) - {None, *original.users_collection}:
        collection.objects.link(original)
    if kept["joined"] and scene.collection in original.users_collection and len(original.users_collection) > 1:
        scene.collection.objects.unlink(original)
    if scene not in original.users_scene:  # it was deleted, and only its pieces kept it in the file
        scene.collection.objects.link(original)
