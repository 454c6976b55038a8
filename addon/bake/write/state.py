"""Everything a bake may change on an object, as values that fit in a custom property."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from bpy.types import Constraint, Object, PoseBone
from mathutils import Matrix

from ...blender.actions import SLOTTED
from ...blender.custom_properties import user_constraints
from ..record import Record
from . import renames
from .curves import name_of

POSE_CHANNELS = (
    "location",
    "rotation_euler",
    "rotation_quaternion",
    "rotation_axis_angle",
    "delta_location",
    "delta_rotation_euler",
    "delta_rotation_quaternion",
)
# Each in the order it must be set in: a rotation mode converts the rotation, and a parent resets the parent type.
TRANSFORM = ("rotation_mode", *POSE_CHANNELS, "delta_scale")
BONE_TRANSFORM = (*TRANSFORM[:5], "scale")
ARRAYS = {*POSE_CHANNELS, "delta_scale", "scale"}
PARENTING = ("parent", "parent_type", "parent_bone")
PLAYBACK = ("action", "action_blend_type", "action_extrapolation", "action_influence")
SLOT = ("action_slot_handle", "last_slot_identifier") if SLOTTED else ()


def capture(obj: Object) -> Record:
    state = {
        "transform": read_values(obj, TRANSFORM),
        "constraints": [capture_constraint(constraint) for constraint in user_constraints(obj)],
    }
    if bone := renames.bookmark_of(obj):
        state["bookmark"] = bone
    state |= capture_parent(obj)
    if obj.pose:
        state["skeleton"], state["bones"] = renames.rest_poses(obj), [_capture_bone(bone) for bone in obj.pose.bones]
    if animation := obj.animation_data:
        state["playback"] = read_values(animation, PLAYBACK + SLOT)
        state["drivers"] = [{"name": name_of(d), "mute": d.mute} for d in animation.drivers]
    return state


def _capture_bone(bone: PoseBone) -> Record:
    constraints = [capture_constraint(constraint) for constraint in bone.constraints]
    return {"name": bone.name, "transform": read_values(bone, BONE_TRANSFORM), "constraints": constraints}


def capture_constraint(constraint: Constraint) -> Record:
    names = ("name", "enabled", renames.TAG) if renames.takes_tag(constraint) else ("name", "enabled")
    return read_values(constraint, names)


def capture_parent(obj: Object) -> Record:
    if obj.parent is None:
        return {}
    return {"parenting": read_values(obj, PARENTING), "parent_inverse": np.ravel(obj.matrix_parent_inverse).tolist()}


def restore(obj: Object, state: Record) -> None:
    restore_pose(obj, state)
    restore_animation(obj, state)


def restore_pose(obj: Object, state: Record) -> None:
    """All but its action. Constraints and drivers that were added since the capture are left alone."""
    if "transform" in state:  # a bake leaves an armature's own alone
        write_values(obj, TRANSFORM, state["transform"])
        _restore_constraints(user_constraints(obj), state["constraints"])
        renames.set_bookmark(obj, state.get("bookmark"))
        restore_parent(obj, state)
    for bone, entry in _bones(obj, state):
        _restore_channels(bone, BONE_TRANSFORM, entry.get("transform", {}))
        _restore_constraints(bone.constraints, entry["constraints"])
    muted = {entry["name"]: entry["mute"] for entry in state.get("drivers", ())}
    for driver in obj.animation_data.drivers if obj.animation_data else ():
        driver.mute = muted.get(name_of(driver), driver.mute)


def keep_unkeyed_move(obj: Object, state: Record) -> None:
    """For after a change of frame, which discards a move that has no key yet."""
    _restore_channels(obj, TRANSFORM, state.get("transform", {}))
    for bone, entry in _bones(obj, state):
        _restore_channels(bone, BONE_TRANSFORM, entry.get("transform", {}))


def _bones(obj: Object, state: Record) -> list[tuple[PoseBone, Record]]:
    found = ((obj.pose.bones.get(entry["name"]), entry) for entry in state.get("bones", ()))
    return [(bone, entry) for bone, entry in found if bone]


def _restore_channels(owner: Object | PoseBone, names: tuple[str, ...], values: Record) -> None:
    if read_values(owner, names) != values:
        write_values(owner, names, values)


def _restore_constraints(constraints: Iterable[Constraint], entries: list[Record]) -> None:
    by_name = {entry["name"]: entry for entry in entries}
    for constraint in constraints:
        entry = by_name.get(constraint.name, {})
        changed = {name: value for name, value in entry.items() if getattr(constraint, name) != value}
        write_values(constraint, ("enabled", renames.TAG), changed)


def restore_parent(obj: Object, state: Record) -> None:
    parenting = state.get("parenting", {})
    if parenting.get("parent"):
        write_values(obj, PARENTING, parenting)
    elif obj.parent:
        obj.parent = None
    if "parent_inverse" in state:
        obj.matrix_parent_inverse = matrix_from(state["parent_inverse"])


def matrix_from(values: list[float]) -> Matrix:
    return Matrix(np.reshape(values, (4, 4)).tolist())


def restore_animation(obj: Object, state: Record) -> None:
    animation = obj.animation_data or obj.animation_data_create()
    animation.action = None
    if "playback" not in state:
        inherited = obj.override_library and obj.override_library.reference.animation_data
        if not animation.drivers and not animation.nla_tracks and not inherited:
            obj.animation_data_clear()
        return
    write_values(animation, PLAYBACK + SLOT, state["playback"])
    if SLOTTED and "action_slot_handle" not in state["playback"]:  # captured by a Blender without slots
        animation.last_slot_identifier = ""
        if animation.action:
            animation.action_slot = next(iter(animation.action_suitable_slots), None)


def read_values(owner: Any, names: tuple[str, ...]) -> Record:
    values = {name: getattr(owner, name) for name in names}
    return {name: list(value) if name in ARRAYS else value for name, value in values.items()}


def write_values(owner: Any, names: tuple[str, ...], values: Record) -> None:
    for name in names:
        if name in values:
            setattr(owner, name, values[name])
