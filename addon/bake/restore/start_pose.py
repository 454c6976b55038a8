"""The pose that the artist has given a baked object to start in, with or without a key.

Only an edit counts: a first key with another value, or a move on the starting frame. An object whose keys were deleted,
shifted or muted also stands somewhere else on that frame, but nobody put it there.
"""

import math
from typing import NamedTuple

import numpy as np
from bpy.types import Action, FCurve, Object
from mathutils import Quaternion

from ...blender.actions import curves_of, playing_curves, plays_as_keyed
from .. import record
from ..record import Record
from ..write.curves import read_keys
from ..write.keyframes import CHANNELS, baked_action

TOLERANCE = 2e-6  # relative; what a float32 may lose on its way through Blender's tools
PATH_BOXES = 16  # around the stretches of a baked path
LOCATION, ROTATION = [0, 1, 2], [3, 4, 5, 6]  # among CHANNELS

Curves = list[FCurve | None]  # one for each of CHANNELS


class Start(NamedTuple):
    pose: list[float]  # a value for each of CHANNELS
    is_keyless: bool  # moved where it has no baked keys any more
    moved_later: bool  # without a key, on another frame


def edited_start(obj: Object, baked: Record, frame: float, keyed_at_start: list[int]) -> Start:
    """Call it before any change of frame, which would discard a move that has no key.

    `keyed_at_start` lists the channels whose first key has another value.
    """
    curves, present, start = baked_curves(obj), present_pose(obj), baked["frame"]
    pose, keyed = list(baked["pose"]), keyed_pose(obj, curves, start)
    for i in _whole_rotation(keyed_at_start):
        pose[i] = keyed[i]
    unkeyed, keyless = _moved_off_keys(obj, curves, baked, frame), _moved_without_keys(obj, baked)
    if not shows_start(obj, curves, frame, start):
        return Start(pose, False, bool(unkeyed or keyless))
    for i in _whole_rotation(unkeyed + keyless):
        pose[i] = present[i]
    return Start(pose, bool(keyless), False)


def _whole_rotation(channels: list[int]) -> list[int]:
    return channels + ROTATION if set(channels) & set(ROTATION) else channels


def shows_start(obj: Object, curves: Curves, frame: float, start: int) -> bool:
    return frame == start or (frame < start and keyed_pose(obj, curves, frame) == keyed_pose(obj, curves, start))


def _moved_off_keys(obj: Object, curves: Curves, baked: Record, frame: float) -> list[int]:
    """The channels that differ from their keys."""
    present, keyed = present_pose(obj), keyed_pose(obj, curves, frame)
    parts = [part for part, differs in zip((LOCATION, ROTATION), differences(present, keyed), strict=True) if differs]
    if not parts or _is_left_over(obj, curves, baked):
        return []
    return [i for part in parts for i in part if present[i] != keyed[i]]


def _is_left_over(obj: Object, curves: Curves, baked: Record) -> bool:
    """Whether it stands as on another frame. Blender does not play a hidden object, or one that was just appended."""
    present = present_pose(obj)
    if any(_is_off_path(present, part, baked) for part in (LOCATION, ROTATION)):
        return False
    if "path" in baked and not obj.visible_get():
        return True
    frames = np.unique(np.concatenate([read_keys(curve)[:, 0] for curve in curves if curve]))
    return not all(any(differences(present, keyed_pose(obj, curves, frame))) for frame in frames.tolist())


def _moved_without_keys(obj: Object, baked: Record) -> list[int]:
    """The channels that nothing animates. They stay as the bake last played them, which is on its path."""
    animated = {(curve.data_path, curve.array_index) for curve in playing_curves(obj)}
    location = [i for i in LOCATION if CHANNELS[i] not in animated]
    is_turned_by_keys = any(path == rotation_path(obj) for path, _ in animated)
    parts = (location, [] if is_turned_by_keys else ROTATION)
    return [i for part in parts if part and _is_off_path(present_pose(obj), part, baked) for i in part]


def path_bounds(track: list[np.ndarray]) -> list[float]:
    """The least and the greatest value of each channel in each stretch of the keys, flattened."""
    frames = np.arange(track[0][0, 0], track[0][-1, 0] + 1)
    poses = np.column_stack([np.interp(frames, *points.T) for points in track])
    firsts = np.unique(np.linspace(0, len(frames) - 1, PATH_BOXES, endpoint=False).astype(int))
    bounds = [pick.reduceat(pick(poses[:-1], poses[1:]), firsts) for pick in (np.minimum, np.maximum)]
    return np.ravel(bounds).tolist()


def _is_off_path(pose: list[float], channels: list[int], baked: Record) -> bool:
    if "path" not in baked:
        return False
    low, high = np.reshape(baked["path"], (2, -1, len(CHANNELS)))[..., channels]
    values, slack = np.array(pose)[channels], 10 * TOLERANCE * max(1, abs(low).max(), abs(high).max())
    candidates = (values, -values) if channels == ROTATION else (values,)
    return not any(((low - slack <= each) & (each <= high + slack)).all(axis=1).any() for each in candidates)


def baked_curves(obj: Object) -> Curves:
    """None for a channel that does not follow its baked keys."""
    curves = curves_of(obj.animation_data) if baked_action(obj) and plays_as_keyed(obj.animation_data) else []
    playing = {(c.data_path, c.array_index): c for c in curves if len(c.keyframe_points) and not c.mute}
    used = ("location", rotation_path(obj))
    return [playing.get(channel) if channel[0] in used else None for channel in CHANNELS]


def rotation_path(obj: Object) -> str:
    paths = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
    return paths.get(obj.rotation_mode, "rotation_euler")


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
    return math.dist(a[:3], b[:3]) > TOLERANCE * math.hypot(*b[:3]), apart > TOLERANCE


def hold_start_pose(obj: Object, frame: float) -> None:
    """On the starting frame, write a move into the first keys, or the next change of frame would discard it."""
    action, curves, baked = baked_action(obj), baked_curves(obj), record.peek(obj)["baked"]
    if action and shows_start(obj, curves, frame, baked["frame"]) and _moved_off_keys(obj, curves, baked, frame):
        key_start_pose(obj, action, baked["frame"])


def key_start_pose(obj: Object, action: Action, start: int) -> None:
    """`action` is the baked one."""
    if action.library or action.users > 1 + action.use_fake_user:  # a duplicate must not take its source along
        obj.animation_data.action = action.copy()
    for curve, value in zip(baked_curves(obj), present_pose(obj), strict=True):
        if curve and curve.evaluate(start) != value:
            curve.keyframe_points.insert(start, value).co.y = value  # inserting over a key rounds its value
