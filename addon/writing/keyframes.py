"""Making an object play a simulated motion."""

import bpy
import numpy as np
from bpy.types import Object

from ..actions import animated_paths, curves_of
from ..errors import BakeError
from . import record
from .curves import copy_curve, write_keys
from .state import POSE_CHANNELS

CHANNELS = (*(("location", index) for index in range(3)), *(("rotation_quaternion", index) for index in range(4)))
ALTERED = "While baked, keys play without the action's blending, and an inherited scale overrules a keyed delta scale"
NEUTRAL_DELTAS = {"delta_location": (0, 0, 0), "delta_rotation_quaternion": (1, 0, 0, 0)}


def check_action_is_free(obj: Object) -> None:
    if obj.animation_data and obj.animation_data.use_tweak_mode:
        raise BakeError(f"'{obj.name}' has an NLA strip in tweak mode. Press Tab in the NLA editor to leave it.")


def check_can_take_keys(obj: Object) -> None:
    check_action_is_free(obj)
    if obj.animation_data and any(track.is_solo for track in obj.animation_data.nla_tracks):
        raise BakeError(f"'{obj.name}' has a solo NLA track, which would hide the bake. Turn its star off.")


def is_replaced(path: str, rescaled: bool) -> bool:
    """Whether a bake takes this property over. `rescaled`: it has put inherited scale in the delta scale."""
    if path.startswith("constraints["):
        return path.endswith((".enabled", ".mute"))
    return path in POSE_CHANNELS or path == "rotation_mode" or (rescaled and path == "delta_scale")


def alters_other_animation(obj: Object, inherited_scale: np.ndarray) -> bool:
    """Whether `write_motion` cannot keep all of the object's other animation as it is."""
    animation = obj.animation_data
    if animation is None:
        return False
    if (inherited_scale != 1).any() and "delta_scale" in animated_paths(obj):
        return True
    blended = animation.action_blend_type != "REPLACE" or animation.action_influence != 1
    return blended and any(not is_replaced(curve.data_path, False) for curve in curves_of(animation))


def write_motion(obj: Object, track: list[np.ndarray], inherited_scale: np.ndarray) -> None:
    """Key world-space poses, and switch off whatever else would move the object. Its other animation plays on.

    `track` has the keys of each of CHANNELS.
    """
    start_action(obj, rescaled=bool((inherited_scale != 1).any()))
    first_frame = track[0][0, 0]
    for path, values in set_free(obj, inherited_scale).items():
        if obj.animation_data.nla_tracks:  # only a key overrides what a strip plays
            for index, value in enumerate(values):
                write_keys(obj, path, index, np.array([[first_frame, value]], np.float32))
    for (path, index), points in zip(CHANNELS, track, strict=True):
        write_keys(obj, path, index, points)
    start = [points[0, 1] for points in track]  # Blender may never play the keys of a hidden object
    obj.location, obj.rotation_quaternion = start[:3], start[3:]


def set_free(obj: Object, inherited_scale: np.ndarray) -> dict[str, tuple]:
    """Make the object's location and quaternion its world pose. Returns the deltas that this gave it."""
    deltas: dict[str, tuple] = dict(NEUTRAL_DELTAS)
    if rescaled := bool((inherited_scale != 1).any()):
        deltas["delta_scale"] = tuple(inherited_scale * obj.delta_scale)
    for driver in obj.animation_data.drivers if obj.animation_data else ():
        if is_replaced(driver.data_path, rescaled):
            driver.mute = True
    if obj.parent:
        obj.parent = None
    for constraint in obj.constraints:
        constraint.enabled = False
    obj.rotation_mode = "QUATERNION"
    for path, values in deltas.items():
        setattr(obj, path, values)
    return deltas


def action_name(obj: Object) -> str:
    return f"{obj.name} Physcore"


def start_action(obj: Object, rescaled: bool) -> None:
    """Give the object an action of its own, with all its animation but what the bake replaces."""
    animation = obj.animation_data or obj.animation_data_create()
    kept = [curve for curve in curves_of(animation) if not is_replaced(curve.data_path, rescaled)]
    action = bpy.data.actions.new(action_name(obj))
    record.store(action, {})
    animation.action = action
    animation.action_blend_type, animation.action_extrapolation, animation.action_influence = "REPLACE", "HOLD", 1
    for curve in kept:
        copy_curve(curve, obj)
