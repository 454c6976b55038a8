"""The matrices of an object that only its own keys move. Having Blender show each frame takes many times as long."""

import bpy
import numpy as np
from bpy.types import FCurve, Object

from ...blender.actions import curves_of, is_keyed, plays_as_keyed
from .poses import rotation_matrices

AXES = "XYZ"


def moves_by_keys_alone(obj: Object) -> bool:
    """A script's frame handler could move anything."""
    animation, handlers = obj.animation_data, bpy.app.handlers
    if obj.parent or obj.constraints or handlers.frame_change_pre or handlers.frame_change_post or not animation:
        return False
    is_plain = not (animation.drivers or animation.nla_tracks) and plays_as_keyed(animation)
    return is_plain and obj.rotation_mode != "AXIS_ANGLE" and not is_keyed(obj, "rotation_mode")


def keyed_matrices(obj: Object, frames: range) -> np.ndarray:
    """(frames, 4, 4): T(location + its delta) R(delta) R S(scale × its delta)."""
    curves = [curve for curve in curves_of(obj.animation_data) if _plays(curve)]

    def channel(path: str) -> np.ndarray:
        """One row stands for every frame."""
        keyed = [curve for curve in curves if curve.data_path == path]
        values = np.tile(getattr(obj, path)[:], (len(frames) if keyed else 1, 1))
        for curve in keyed:
            if curve.array_index < values.shape[1]:
                values[:, curve.array_index] = [*map(curve.evaluate, frames)]
        return values

    def rotations(prefix: str) -> np.ndarray:
        if obj.rotation_mode == "QUATERNION":
            return _of_quaternions(channel(f"{prefix}rotation_quaternion"))
        return _of_eulers(channel(f"{prefix}rotation_euler"), obj.rotation_mode)

    matrices = np.tile(np.eye(4), (len(frames), 1, 1))
    matrices[:, :3, :3] = rotations("delta_") @ rotations("") * (channel("scale") * channel("delta_scale"))[:, None]
    matrices[:, :3, 3] = channel("location") + channel("delta_location")
    return matrices


def _plays(curve: FCurve) -> bool:
    return not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))


def _of_quaternions(values: np.ndarray) -> np.ndarray:
    """Blender takes one of no length as half a turn about X."""
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return rotation_matrices(np.where(lengths, values / np.where(lengths, lengths, 1), (0, 1, 0, 0)))


def _of_eulers(angles: np.ndarray, order: str) -> np.ndarray:
    """The first letter's turn comes first."""
    matrices = np.tile(np.eye(3), (len(angles), 1, 1))
    for axis in map(AXES.index, order):
        one, other = (axis + 1) % 3, (axis + 2) % 3
        cosines, sines = np.cos(angles[:, axis, None]), np.sin(angles[:, axis, None])
        first, second = matrices[:, one], matrices[:, other]
        matrices[:, one], matrices[:, other] = cosines * first - sines * second, sines * first + cosines * second
    return matrices
