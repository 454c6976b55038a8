"""Lending objects to a live preview, which poses them without keys, and taking them back.

What is needed to take them back is a custom property beside the change. So an undo step or an automatic save that
catches a preview half-way can be put right as well.
"""

from collections.abc import Iterable

import bpy
from bpy.types import Object, Scene

from . import state
from .record import PREVIEW_KEY as KEY


def is_lent(owner: Object | Scene) -> bool:
    return KEY in owner


def lend(scene: Scene, objects: Iterable[Object]) -> None:
    """Mutes Blender's solver. The playhead may then be moved, and the objects set free and posed."""
    playhead = {"frame": scene.frame_current, "subframe": scene.frame_subframe}
    scene[KEY] = {"solver_enabled": scene.rigidbody_world.enabled, **playhead}
    scene.rigidbody_world.enabled = False
    for obj in objects:
        before = state.capture(obj)
        before.pop("playback", None)  # its action is left alone
        obj[KEY] = before | {"name": obj.name}


def take_back() -> None:
    """All that is lent in the file."""
    scenes = [scene for scene in bpy.data.scenes if is_lent(scene) and scene.library is None]
    lent = {obj: obj[KEY].to_dict() for obj in bpy.data.objects if is_lent(obj) and obj.library is None}
    names = {obj.name for obj, before in lent.items() if obj.name == before["name"]}
    for obj, before in lent.items():
        del obj[KEY]
        if obj.name == before["name"] or before["name"] not in names:
            state.restore_pose(obj, before)
        else:  # a duplicate made meanwhile stays where it was put
            before["transform"] = state.read_values(obj, state.TRANSFORM)
    for scene in scenes:
        stored = scene[KEY].to_dict()
        del scene[KEY]
        if scene.rigidbody_world:
            scene.rigidbody_world.enabled = stored["solver_enabled"]
        scene.frame_set(stored["frame"], subframe=stored["subframe"])
    for obj, before in lent.items():
        state.keep_unkeyed_move(obj, before)
