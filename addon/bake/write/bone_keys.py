"""Making an armature's bones play a simulated motion."""

from collections.abc import Collection, Iterable

import numpy as np
from bpy.types import Object

from ...blender.actions import animated_paths, set_group
from ...blender.bones import path_of, split_path
from . import renames
from .curves import write_keys
from .keyframes import is_replaced, start_action, switch_key

CHANNELS = [
    (name, i) for name, size in (("location", 3), ("rotation_quaternion", 4), ("scale", 3)) for i in range(size)
]


def is_replaced_on(bones: Collection[str], path: str) -> bool:
    """Whether a bake takes this property over, given the paths of the bones that it keys."""
    bone, rest = split_path(path)
    return bone in bones and (rest == "scale" or is_replaced(rest, False))


def detach_bones(obj: Object, names: Iterable[str]) -> None:
    """Make their location, quaternion and scale all that moves them on their parents."""
    paths = set()
    for bone in (obj.pose.bones[name] for name in names):
        paths.add(path_of(bone.name))
        if bone.rotation_mode != "QUATERNION":
            bone.rotation_mode = "QUATERNION"
        for constraint in (each for each in bone.constraints if each.enabled):
            constraint.enabled = False
    for driver in obj.animation_data.drivers if obj.animation_data else ():
        if not driver.mute and is_replaced_on(paths, driver.data_path):
            driver.mute = True


def write_bones(obj: Object, tracks: dict[str, list[np.ndarray]], frame_start: int) -> None:
    """Each track has the keys of each of CHANNELS. All the armature's other animation plays on."""
    paths = {path_of(name): name for name in tracks}
    for name in tracks:
        renames.tag(obj.pose.bones[name].constraints)
    start_action(obj, lambda path: is_replaced_on(paths, path))
    detach_bones(obj, tracks)
    for path in sorted(animated_paths(obj)):  # only a key overrides what a strip plays
        if is_replaced_on(paths, path) and (value := switch_key(split_path(path)[1])) is not None:
            write_keys(obj, path, 0, np.array([[frame_start, value]], np.float32))
    for path, name in paths.items():
        for (channel, index), points in zip(CHANNELS, tracks[name], strict=True):
            set_group(write_keys(obj, f"{path}.{channel}", index, points), name)
        start, bone = [points[0, 1] for points in tracks[name]], obj.pose.bones[name]
        bone.location, bone.rotation_quaternion, bone.scale = start[:3], start[3:7], start[7:]
