"""Saving and restoring the objects that a live preview poses without keys.

Their state is saved in a custom property, so an undo step or an automatic save that was made during a preview can be
restored as well.
"""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object, Scene

from ...blender import custom_properties, marks
from ..record import PREVIEW_KEY as KEY
from ..record import Record
from ..write import renames, state
from ..write.instancers import mute_instancer, muted_instancers, unmute_instancer
from ..write.modifiers import SOFT_PLAYER, SOFT_PREVIEW, modifiers_with_role
from ..write.outputs import PART_KINDS, outputs_of


def is_saved(owner: Object | Scene) -> bool:
    return custom_properties.get(owner, KEY) is not None


def save(scene: Scene, objects: Iterable[Object]) -> None:
    """Mutes Blender's solver. The playhead may then be moved, and the objects detached and posed."""
    playhead = {"frame": scene.frame_current, "subframe": scene.frame_subframe}
    scene[KEY] = {"solver_enabled": scene.rigidbody_world.enabled, **playhead}
    scene.rigidbody_world.enabled = False
    for obj in objects:
        before = state.capture(obj)
        before.pop("playback", None)  # its action is left alone
        if "bones" in before:  # and so is an armature's own pose
            before = {name: value for name, value in before.items() if name in ("skeleton", "bones", "drivers")}
            for bone in obj.pose.bones:
                renames.tag(bone.constraints)
        else:
            renames.watch(obj)
        before |= {"name": obj.name, "uid": obj.session_uid, "matrix": np.ravel(obj.matrix_world).tolist()}
        custom_properties.put(obj, KEY, before)


def adopt(part: ID, name: str, role: str = "") -> Any:
    """New data, which `restore` removes."""
    marks.mark(part, marks.PART, role=role, preview=True)
    part.use_fake_user = False
    return part


def hide_instances(scene: Scene, instancers: list[Object]) -> None:
    """Theirs, and those of the last bake."""
    for obj in set(instancers) - set(muted_instancers(scene)):
        mute_instancer(obj, None, adopt)
        if marks.INSTANCER in obj:
            obj[marks.INSTANCER]["preview"] = True
    for obj in (each for each in outputs_of(scene) if marks.source_of(each) and not each.hide_viewport):
        obj.hide_viewport = obj[marks.OUTPUT]["preview"] = True


def mute_soft_bake(obj: Object) -> None:
    for modifier in (each for each in modifiers_with_role(obj, SOFT_PLAYER) if each.show_viewport):
        modifier.show_viewport, modifier.node_group[marks.PART]["muted"] = False, True


def _restore_soft_bodies() -> None:
    modifiers = [(obj, each) for obj in bpy.data.objects if obj.library is None for each in obj.modifiers]
    muted = set()
    for obj, modifier in modifiers:
        mark = marks.read(modifier.node_group, marks.PART) if modifier.type == "NODES" else {}
        if mark.get("role") == SOFT_PREVIEW:
            obj.modifiers.remove(modifier)
        elif "muted" in mark:
            modifier.show_viewport = True
            muted.add(modifier.node_group)
    for tree in muted:
        del tree[marks.PART]["muted"]


def _show_instances() -> None:
    def is_own(block: ID | None, key: str) -> bool:
        return block is not None and block.library is None and key in block and "preview" in block[key]

    for obj in bpy.data.objects:
        trees = (modifier.node_group for modifier in obj.modifiers if modifier.type == "NODES")
        if is_own(obj, marks.INSTANCER) or any(is_own(tree, marks.PART) and marks.INSTANCER in tree for tree in trees):
            unmute_instancer(obj)
        if is_own(obj, marks.OUTPUT):
            del obj[marks.OUTPUT]["preview"]
            obj.hide_viewport = False
    if parts := [block for kind in PART_KINDS for block in getattr(bpy.data, kind) if is_own(block, marks.PART)]:
        bpy.data.batch_remove(parts)


def restore() -> None:
    """All that is saved in the file. A duplicate made meanwhile stays where it was put, and a new parent is kept."""
    _restore_soft_bodies()
    _show_instances()
    scenes = [scene for scene in bpy.data.scenes if is_saved(scene) and scene.library is None]
    objects = [obj for obj in bpy.data.objects if is_saved(obj) and obj.library is None]
    saved = {obj: renames.follow(obj, custom_properties.get(obj, KEY).to_dict())[0] for obj in objects}
    duplicates, places = _duplicates(saved), {}
    collections = (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes))
    collected = {obj for collection in collections for obj in collection.objects}
    for obj, before in saved.items():
        custom_properties.put(obj, KEY, None)
        parent = before.get("parenting", {}).get("parent")
        if "transform" in before and (obj.parent or (parent and parent not in collected)):  # new, or deleted
            places[obj] = state.matrix_from(before["matrix"])
            before.pop("parenting", None)
            before.update(state.capture_parent(obj))
        if obj in duplicates:
            places[obj] = obj.matrix_world.copy()
        state.restore_pose(obj, before)
    for scene in scenes:
        stored = scene[KEY].to_dict()
        del scene[KEY]
        if scene.rigidbody_world:
            scene.rigidbody_world.enabled = stored["solver_enabled"]
        scene.frame_set(stored["frame"], subframe=stored["subframe"])
    for obj, before in saved.items():
        state.keep_unkeyed_move(obj, before)
    for obj, matrix in places.items():
        obj.matrix_world = matrix


def _duplicates(saved: dict[Object, Record]) -> set[Object]:
    """Those that share a scene with their original. A file that was opened has new uids, so then names must tell."""
    originals = {before["uid"]: obj for obj, before in saved.items() if obj.name == before["name"]}
    originals |= {before["uid"]: obj for obj, before in saved.items() if obj.session_uid == before["uid"]}
    copies = {
        obj: originals[before["uid"]] for obj, before in saved.items() if originals.get(before["uid"], obj) != obj
    }
    scenes = [set(scene.objects) for scene in bpy.data.scenes] if copies else []
    return {copy for copy, original in copies.items() if any({copy, original} <= objects for objects in scenes)}
