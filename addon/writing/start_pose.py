"""The pose that a baked object is seen to start in, which the artist may have changed, with or without a key."""

import math

import numpy as np
from bpy.types import FCurve, Object
from mathutils import Quaternion

from ..actions import curves_of
from . import record
from .curves import read_keys
from .keyframes import CHANNELS

SAME = 2e-6  # relative; what a float32 may lose on its way through Blender's tools

Curves = list[FCurve | None]  # one for each of CHANNELS


def baked_curves(obj: Object) -> Curves:
    playing = curves_of(obj.animation_data)
    found = {(curve.data_path, curve.array_index): curve for curve in playing if len(curve.keyframe_points)}
    return [None if (curve := found.get(channel)) is None or curve.mute else curve for channel in CHANNELS]


def rotation_of(obj: Object) -> Quaternion:
    if obj.rotation_mode == "QUATERNION":
        return obj.rotation_quaternion.copy()
    if obj.rotation_mode == "AXIS_ANGLE":
        return Quaternion(obj.rotation_axis_angle[1:], obj.rotation_axis_angle[0])
    return obj.rotation_euler.to_quaternion()


def present_pose(obj: Object) -> list[float]:
    return [*obj.location, *rotation_of(obj)]


def keyed_pose(obj: Object, curves: Curves, frame: float) -> list[float]:
    """What the keys give. A channel that has none stays as it is."""
    return [curve.evaluate(frame) if curve else value for curve, value in zip(curves, present_pose(obj), strict=True)]


def differences(a: list[float], b: list[float]) -> tuple[bool, bool]:
    """Whether two poses differ in location, and whether in rotation."""
    if a == b:
        return False, False
    apart = min(math.dist(a[3:], b[3:]), math.dist(a[3:], [-value for value in b[3:]]))
    return math.dist(a[:3], b[:3]) > SAME * math.hypot(*b[:3]), apart > SAME


def is_moved_without_key(obj: Object, curves: Curves, frame: float) -> bool:
    pose = present_pose(obj)
    if not any(differences(pose, keyed_pose(obj, curves, frame))):
        return False
    if obj.visible_get():
        return True
    # Blender may have stopped playing a hidden object, which then stands as on some other frame.
    frames = np.unique(np.concatenate([read_keys(curve)[:, 0] for curve in curves if curve]))
    return all(any(differences(pose, keyed_pose(obj, curves, other))) for other in frames.tolist())


def hold_start_pose(obj: Object, frame_start: int) -> None:
    """On the starting frame, write a move into the first keys, or the next change of frame would discard it."""
    action = obj.animation_data and obj.animation_data.action
    if not action or action.library or not record.exists(action) or obj.rotation_mode != "QUATERNION":
        return
    if present_pose(obj) == keyed_pose(obj, baked_curves(obj), frame_start):
        return
    if action.users > 1 + action.use_fake_user:  # a duplicate must not take its source along
        obj.animation_data.action = action.copy()
    for curve, value in zip(baked_curves(obj), present_pose(obj), strict=True):
        if curve and curve.evaluate(frame_start) != value:
            curve.keyframe_points.insert(frame_start, value).co.y = value  # inserting over a key rounds its value
