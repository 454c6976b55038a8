"""Carrying edits made to a baked object over to what the bake replaced."""

import numpy as np
from bpy.types import Object
from mathutils import Quaternion

from ..actions import curves_of
from . import record, state
from .curves import copy_curve, fingerprint, frames_keyed_by_hand, name_of, overwrite_curve, remove_curve
from .edits import Edits
from .placing import rotation_path, set_rotation
from .record import Record
from .start_pose import keyed_pose
from .transaction import Transaction


def merged_settings(obj: Object, original: Record, in_scene: set[Object]) -> Record:
    """The state to restore: the original, but for each setting that is no longer as the bake left it."""
    merged = original | {"transform": dict(original["transform"])}
    transform, baked = merged["transform"], original["baked"]
    action = obj.animation_data and obj.animation_data.action
    if obj.rotation_mode != "QUATERNION" and action and record.exists(action):
        merged["rotation_mode"] = obj.rotation_mode
    if list(obj.delta_scale) != baked["delta_scale"]:
        inherited = np.divide(baked["delta_scale"], [factor or 1 for factor in transform["delta_scale"]])
        transform["delta_scale"] = np.divide(obj.delta_scale, np.where(inherited, inherited, 1)).tolist()

    if obj.parent:
        now = state.capture(obj)
        merged |= {"parenting": now["parenting"], "parent_inverse": now["parent_inverse"]}
        transform["delta_scale"] = list(obj.delta_scale)
    elif baked.get("parent_in_scene") and original["parenting"].get("parent") not in in_scene:
        del merged["parenting"]  # deleted, and only still in the file because this record names it

    enabled = {constraint.name for constraint in obj.constraints if constraint.enabled}
    merged["constraints"] = [entry for entry in original["constraints"] if entry["name"] not in enabled]
    if animation := obj.animation_data:
        running = {name_of(driver) for driver in animation.drivers if not driver.mute}
        merged["drivers"] = [entry for entry in original.get("drivers", ()) if entry["name"] not in running]
        if action and not record.exists(action):
            merged["playback"] = state.capture(obj)["playback"]
    return merged


def merge_curves(obj: Object, edits: Edits, transaction: Transaction) -> None:
    """Into the action that the object, now restored, plays."""
    if not edits.changed and not edits.deleted:
        return
    own = {name_of(curve): fingerprint(curve) for curve in curves_of(obj.animation_data)}
    changed = [curve for curve in edits.changed if fingerprint(curve) != own.get(name_of(curve))]
    if not changed and not edits.deleted & own.keys():
        return
    transaction.draft_action(obj)
    curves = {name_of(curve): curve for curve in curves_of(obj.animation_data)}
    for curve in changed:
        if name_of(curve) in curves:
            overwrite_curve(curve, curves[name_of(curve)])
        else:
            copy_curve(curve, obj)
    for name in edits.deleted & curves.keys():
        remove_curve(curves[name])


def adopt_keys(obj: Object, edits: Edits, frame_start: int, transaction: Transaction) -> bool:
    """Poses keyed by hand on an Animated body are its path, so they join its own action. Returns whether they did."""
    paths = {curve.data_path for curve in curves_of(obj.animation_data)}
    if not obj.rigid_body or not (obj.rigid_body.kinematic or "rigid_body.kinematic" in paths):
        return False
    deltas = (*obj.delta_location, *obj.delta_rotation_euler, *obj.delta_rotation_quaternion[1:])
    if obj.parent or obj.constraints or any(deltas):  # its channels are not world poses, as the keys are
        return False
    adopted = False
    for path, curves in (("location", edits.motion[:3]), (rotation_path(obj), edits.motion[3:])):
        frames = {frame for curve in curves if curve for frame in frames_keyed_by_hand(curve)} - {frame_start}
        if not frames:
            continue
        adopted = True
        transaction.draft_action(obj)
        for frame in sorted(frames if path in paths else frames | {frame_start}):
            pose = keyed_pose(obj, edits.motion, frame)
            if path == "location":
                obj.location = pose[:3]
            else:
                set_rotation(obj, Quaternion(pose[3:]).normalized())
            obj.keyframe_insert(path, frame=frame)
    return adopted
