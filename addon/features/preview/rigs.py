"""Posing the bones of ragdolls and chains in a preview."""

import numpy as np

from ...bake.read.bone_poses import Rig
from ...bake.write.bone_keys import detach_bones


def show_rig(rig: Rig, frame: float, rows: np.ndarray, poses: np.ndarray, unit: float) -> None:
    """`poses` are those of the bodies in `rows`. The armature stands where its animation has it on that frame."""
    frames = np.array([round(frame) - rig.first_frame])
    placed = np.array(rig.obj.matrix_world)[None] if rig.carrier is None else rig.placed[frames]
    detach_bones(rig.obj, rig.keyed)
    for name, [values] in rig.channels(frames, poses[None, np.searchsorted(rows, rig.recorded)], placed, unit):
        bone = rig.obj.pose.bones[name]
        bone.location, bone.rotation_quaternion, bone.scale = np.split(values, [3, 7])
