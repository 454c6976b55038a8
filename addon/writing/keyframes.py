"""Making an object play a simulated motion."""

import bpy
import numpy as np
from bpy.types import Object

from ..actions import curves_of
from ..errors import BakeError
from . import record
from .curves import copy_curve, write_keys
from .originals import check_action_is_free
from .state import POSE_CHANNELS


def check_can_take_keys(obj: Object) -> None:
    check_action_is_free(obj)
    if obj.animation_data and any(track.is_solo for track in obj.animation_data.nla_tracks):
        raise BakeError(f"'{obj.name}' has a solo NLA track, which would hide the bake. Turn its star off.")


def write_motion(
    obj: Object, first_frame: int, positions: np.ndarray, rotations: np.ndarray, inherited_scale: np.ndarray
) -> None:
    """Key world-space poses, and switch off whatever else would move the object. Its other animation plays on."""
    deltas = {"delta_location": (0, 0, 0), "delta_rotation_quaternion": (1, 0, 0, 0)}
    if (inherited_scale != 1).any():
        deltas["delta_scale"] = tuple(inherited_scale * obj.delta_scale)
    start_action(obj, replaced=(*POSE_CHANNELS, *deltas, "rotation_mode", "constraints["))

    if obj.parent:
        obj.parent = None
    for constraint in obj.constraints:
        constraint.enabled = False
    obj.rotation_mode = "QUATERNION"
    for path, value in deltas.items():
        setattr(obj, path, value)
        if obj.animation_data.nla_tracks:  # only a key overrides what a strip plays
            write_keys(obj, path, first_frame, np.array([value]))
    write_keys(obj, "location", first_frame, positions)
    write_keys(obj, "rotation_quaternion", first_frame, rotations)


def action_name(obj: Object) -> str:
    return f"{obj.name} Physcore"


def start_action(obj: Object, replaced: tuple[str, ...]) -> None:
    """Give the object an action of its own, with all its animation but the paths that start with `replaced`."""
    animation = obj.animation_data or obj.animation_data_create()
    kept = [curve for curve in curves_of(animation) if not curve.data_path.startswith(replaced)]
    for driver in animation.drivers:
        if driver.data_path.startswith(replaced):
            driver.mute = True
    action = bpy.data.actions.new(action_name(obj))
    record.store(action, {})
    animation.action = action
    animation.action_blend_type, animation.action_extrapolation, animation.action_influence = "REPLACE", "HOLD", 1
    for curve in kept:
        copy_curve(curve, obj)
