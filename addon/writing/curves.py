"""Filling F-curves in bulk."""

from typing import Any

import numpy as np
from bpy.types import FCurve, Object

from ..actions import new_curve

LINEAR = 1  # as foreach_set numbers the interpolation modes


def write_keys(obj: Object, path: str, first_frame: int, values: np.ndarray) -> None:
    """One linear key a frame, from values[frame, component]."""
    count = len(values)
    points = np.empty((count, 2), np.float32)
    points[:, 0] = first_frame + np.arange(count)
    for index, component in enumerate(values.T):
        points[:, 1] = component
        curve = new_curve(obj, path, index)
        curve.keyframe_points.add(count)
        curve.keyframe_points.foreach_set("co", points.ravel())
        curve.keyframe_points.foreach_set("interpolation", np.full(count, LINEAR, np.int32))
        curve.update()  # places the handles, for whoever edits the keys later


def copy_curve(source: FCurve, obj: Object) -> None:
    """Add a copy to the object's action. Copying a whole action would bring along every other user's slot."""
    curve = new_curve(obj, source.data_path, source.array_index)
    copy_settings(source, curve, "extrapolation", "auto_smoothing", "mute", "color_mode", "color")
    keys, count = curve.keyframe_points, len(source.keyframe_points)
    keys.add(count)
    for names, buffer in (
        (("interpolation", "easing", "handle_left_type", "handle_right_type"), np.empty(count, np.int32)),
        (("amplitude", "back", "period"), np.empty(count, np.float32)),
        (("co", "handle_left", "handle_right"), np.empty(2 * count, np.float32)),
    ):
        for name in names:
            source.keyframe_points.foreach_get(name, buffer)
            keys.foreach_set(name, buffer)
    for sample in source.sampled_points:
        keys.insert(*sample.co, options={"FAST"}).interpolation = "LINEAR"
    for original in source.modifiers:
        copy_modifier(original, curve)


def copy_modifier(source: Any, curve: FCurve) -> None:
    modifier = curve.modifiers.new(source.type)
    names = [prop.identifier for prop in source.bl_rna.properties if not prop.is_readonly]
    copy_settings(source, modifier, *names, *names)  # twice, as each end of a range is clamped by the other
    for point in getattr(source, "control_points", ()):
        copy_settings(point, modifier.control_points.add(point.frame), "min", "max")


def copy_settings(source: Any, target: Any, *names: str) -> None:
    for name in names:
        setattr(target, name, getattr(source, name))
