"""Making an object play a simulated motion."""

from collections.abc import Callable, Sequence

import bpy
import numpy as np
from bpy.types import Action, Object

from ...blender.actions import AS_KEYED, animated_paths, curves_of
from ...common.errors import BakeError
from .. import record
from . import parents, renames
from .curves import copy_curve, write_keys
from .state import POSE_CHANNELS

CHANNELS = (*(("location", index) for index in range(3)), *(("rotation_quaternion", index) for index in range(4)))
ALTERED = "While baked, keys play without the action's blending"
NEUTRAL_DELTAS = {"delta_location": (0, 0, 0), "delta_rotation_quaternion": (1, 0, 0, 0)}


def baked_action(obj: Object) -> Action | None:
    action = obj.animation_data and obj.animation_data.action
    return action if action and record.exists(action) else None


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


def alters_other_animation(obj: Object) -> bool:
    """Whether `write_motion` cannot keep all of the object's other animation as it is."""
    animation = obj.animation_data
    if animation is None:
        return False
    blended = animation.action_blend_type != "REPLACE" or animation.action_influence != 1
    return blended and any(not is_replaced(curve.data_path, False) for curve in curves_of(animation))


def write_motion(obj: Object, track: list[np.ndarray], delta_scale: list[np.ndarray], frame_start: int) -> None:
    """Key world-space poses, and switch off whatever else would move the object. Its other animation plays on.

    `track` has the keys of each of CHANNELS. `delta_scale` has those of each axis, or none if no scale is inherited.
    """
    inverse = parents.cancelling_inverse(obj)
    renames.watch(obj)
    start_action(obj, lambda path: is_replaced(path, bool(delta_scale)))
    detach(obj, _values_on(frame_start, delta_scale), keep_parent=inverse is not None)
    if inverse is not None:
        obj.matrix_parent_inverse = inverse
    if obj.animation_data.nla_tracks:  # only a key overrides what a strip plays
        for path, values in (NEUTRAL_DELTAS | _keyed_switches(obj)).items():
            for index, value in enumerate(values):
                write_keys(obj, path, index, np.array([[frame_start, value]], np.float32))
    for index, points in enumerate(delta_scale):
        if len(points) > 1 or obj.animation_data.nla_tracks:
            write_keys(obj, "delta_scale", index, points)
    for (path, index), points in zip(CHANNELS, track, strict=True):
        write_keys(obj, path, index, points)
    start = _values_on(frame_start, track)  # Blender may never play the keys of a hidden object
    obj.location, obj.rotation_quaternion = start[:3], start[3:]


def _values_on(frame: int, track: list[np.ndarray]) -> list[float]:
    return [float(np.interp(frame, *points.T)) for points in track]


def _keyed_switches(obj: Object) -> dict[str, tuple]:
    return {path: (value,) for path in sorted(animated_paths(obj)) if (value := switch_key(path)) is not None}


def switch_key(path: str) -> float | None:
    """The key that a switch needs to stay as `detach` leaves it. The quaternion mode is number 0."""
    return float(path.endswith(".mute")) if is_replaced(path, False) and path not in POSE_CHANNELS else None


def detach(obj: Object, delta_scale: Sequence[float] = (), keep_parent: bool = False) -> None:
    """Make the object's location and quaternion its world pose. `delta_scale` stands in for inherited scale."""
    for driver in obj.animation_data.drivers if obj.animation_data else ():
        if is_replaced(driver.data_path, rescaled=bool(delta_scale)):
            driver.mute = True
    if obj.parent and not keep_parent:
        obj.parent = None
    for constraint in obj.constraints:
        constraint.enabled = False
    obj.rotation_mode = "QUATERNION"
    for path, values in NEUTRAL_DELTAS.items():
        setattr(obj, path, values)
    if delta_scale:
        obj.delta_scale = delta_scale


def action_name(obj: Object) -> str:
    return f"{obj.name} Physcore"


def start_action(obj: Object, is_taken: Callable[[str], bool]) -> None:
    """Give the object an action of its own, with all its animation but what the bake replaces."""
    animation = obj.animation_data or obj.animation_data_create()
    kept = [curve for curve in curves_of(animation) if not is_taken(curve.data_path)]
    action = bpy.data.actions.new(action_name(obj))
    record.store(action, {})
    animation.action = action
    for name, value in AS_KEYED.items():
        setattr(animation, name, value)
    for curve in kept:
        copy_curve(curve, obj)
