"""Carrying edits made to a baked object over to what the bake replaced."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Constraint, Object
from mathutils import Quaternion

from ...blender.actions import animated_paths, curves_of
from ...blender.custom_properties import user_constraints
from ..record import Record
from ..write import parents, state
from ..write.curves import BakedCurve, copy_curve, fingerprint, name_of, overwrite_curve, remove_curve
from ..write.keyframes import baked_action
from ..write.renames import Renamed, renamed_path
from ..write.transaction import Transaction
from .edits import Edits
from .placing import set_rotation
from .start_pose import keyed_pose, rotation_path


def merged_settings(obj: Object, original: Record, in_scene: set[Object]) -> Record:
    """The state to restore: the original, but for each setting that is no longer as the bake left it."""
    merged = {name: value for name, value in original.items() if name not in ("parenting", "parent_inverse")}
    merged |= parents.merged_parent(obj, original, in_scene)
    merged["transform"] = original["transform"] | {"delta_scale": merged_delta_scale(obj, original)}
    if obj.rotation_mode != "QUATERNION":
        merged["rotation_mode"] = obj.rotation_mode

    merged["constraints"] = merged_constraints(obj.constraints, original["constraints"])
    is_reassigned = "playback" in (playback := merged_playback(obj, original))
    if is_reassigned and any(curve.data_path == rotation_path(obj) for curve in curves_of(obj.animation_data)):
        merged["rotation_mode"] = obj.rotation_mode
    return merged | playback


def merged_constraints(constraints: Iterable[Constraint], entries: list[Record]) -> list[Record]:
    enabled = {constraint.name for constraint in constraints if constraint.enabled}
    return [entry | {"enabled": entry["enabled"] or entry["name"] in enabled} for entry in entries]


def merged_playback(obj: Object, original: Record) -> Record:
    """Drivers that were switched on since stay on, and another action that it was given stays its action."""
    merged: Record = {}
    if animation := obj.animation_data:
        running = {name_of(driver) for driver in animation.drivers if not driver.mute}
        merged["drivers"] = [entry for entry in original.get("drivers", ()) if entry["name"] not in running]
        if animation.action and not baked_action(obj):
            merged["playback"] = state.capture(obj)["playback"]
    return merged


def merged_delta_scale(obj: Object, original: Record) -> list[float]:
    own, baked = original["transform"]["delta_scale"], original["baked"]["delta_scale"]
    is_played = original["baked"]["scale"] == "keyed" or "delta_scale" in animated_paths(obj)
    now = baked if is_played else list(obj.delta_scale)
    if parents.is_reparented(obj, original) or (obj.parent and not parents.has_stayed(obj, original)):
        return now  # nothing is inherited from the old parent any more
    if now == baked:
        return own
    inherited = np.divide(baked, [factor or 1 for factor in own])
    return np.divide(now, np.where(inherited, inherited, 1)).tolist()


def rename_curves(obj: Object, renamed: Renamed, transaction: Transaction) -> None:
    """Blender renames a constraint or a bone only in the action that is playing, which was the baked one."""
    if any(renamed_path(curve.data_path, renamed) != curve.data_path for curve in curves_of(obj.animation_data)):
        transaction.draft_action(obj)
        for curve in curves_of(obj.animation_data):
            curve.data_path = renamed_path(curve.data_path, renamed)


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
    if obj.parent or user_constraints(obj) or any(deltas):  # its channels are not world poses, as the keys are
        return False
    adopted = False
    for path, curves in (("location", edits.motion[:3]), (rotation_path(obj), edits.motion[3:])):
        frames = {frame for curve in curves if curve for frame in BakedCurve(curve).frames_keyed_by_hand()}
        frames.discard(frame_start)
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
