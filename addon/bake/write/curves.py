"""Filling, reading and copying F-curves in bulk."""

import hashlib
from contextlib import suppress
from typing import Any

import numpy as np
from bpy.types import FCurve, Object

from ...blender.actions import holder_of, new_curve, set_group

LINEAR = 1  # as foreach_set numbers the interpolation modes
STAMP = "back"  # a setting that linear keys do not use; each baked key repeats its value there, so an edit shows
UNSTAMPED = np.float32(1.70158)  # that setting on a key that Blender has inserted
FEW_KEYS = 3  # keys; a hand may change all of a curve that has no more
PLAYING = ("extrapolation", "auto_smoothing", "mute")
KEY_PROPERTIES = (
    *((name, 1, np.int32) for name in ("interpolation", "easing", "type", "handle_left_type", "handle_right_type")),
    *((name, 1, np.float32) for name in ("amplitude", "back", "period")),
    *((name, 2, np.float32) for name in ("co", "handle_left", "handle_right")),
)


def write_keys(obj: Object, path: str, index: int, points: np.ndarray) -> FCurve:
    """Linear keys, from (frame, value) rows in float32."""
    curve = new_curve(obj, path, index)
    keys = curve.keyframe_points
    keys.add(len(points))
    keys.foreach_set("co", points.ravel())
    keys.foreach_set("interpolation", np.full(len(points), LINEAR, np.int32))
    keys.foreach_set(STAMP, points[:, 1].copy())
    curve.update()  # places the handles, for whoever edits the keys later
    return curve


def read_keys(curve: FCurve, name: str = "co", width: int = 2, dtype: type = np.float32) -> np.ndarray:
    """One property of every key, a row each."""
    values: np.ndarray = np.empty(width * len(curve.keyframe_points), dtype)
    curve.keyframe_points.foreach_get(name, values)
    return values.reshape(-1, width)


class BakedCurve:
    """A curve that `write_keys` made, as it is now."""

    def __init__(self, curve: FCurve) -> None:
        self.curve, self._keys = curve, read_keys(curve)
        stamps = read_keys(curve, STAMP, 1)[:, 0]
        self._is_changed = self._keys[:, 1] != stamps
        self.is_changed = bool(self._is_changed.any())
        self._is_baked = ~self._is_changed | (stamps != UNSTAMPED)
        self._keys[:, 1] = stamps

    @property
    def keys(self) -> np.ndarray:
        """What is left of those that were baked: their present frames, and the values that they were given."""
        return self._keys[self._is_baked] if self.is_changed else self._keys

    def frames_keyed_by_hand(self) -> set[float]:
        """Where it has been given another value. Nowhere if that is most of it, as after smoothing."""
        if not self.is_changed or (self._is_baked & self._is_changed).sum() > max(FEW_KEYS, self._is_baked.sum() / 2):
            return set()
        return set(self._keys[self._is_changed, 0].tolist())

    def has_baked_settings(self) -> bool:
        """Whether it still runs straight between its baked keys, and holds its ends."""
        curve = self.curve
        is_linear = read_keys(curve, "interpolation", 1, np.int32)[self._is_baked] == LINEAR
        return bool(is_linear.all()) and curve.extrapolation == "CONSTANT" and not curve.mute and not curve.modifiers


def name_of(curve: FCurve) -> str:
    return f"{curve.data_path}[{curve.array_index}]"


def fingerprint(curve: FCurve, settings: tuple[str, ...] = PLAYING) -> str:
    """Changes with anything that changes what the curve plays."""
    digest = hashlib.blake2b(repr([getattr(curve, name) for name in settings]).encode(), digest_size=8)
    for name, width, dtype in KEY_PROPERTIES:
        digest.update(read_keys(curve, name, width, dtype).tobytes())
    for modifier in curve.modifiers:
        names = [name for name in editable(modifier) if name not in ("active", "show_expanded")]
        values = [np.array(getattr(modifier, name)).tolist() for name in names]
        points = [(point.frame, point.min, point.max) for point in getattr(modifier, "control_points", ())]
        digest.update(repr((modifier.type, values, points)).encode())
    return digest.hexdigest()


def remove_curve(curve: FCurve) -> None:
    holder_of(curve).fcurves.remove(curve)


def copy_curve(source: FCurve, obj: Object) -> None:
    """Add a copy to the object's action. Copying a whole action would bring along every other user's slot."""
    curve = new_curve(obj, source.data_path, source.array_index)
    with suppress(RuntimeError):  # the property may be gone
        curve.update_autoflags(obj)  # or a switch or a whole number would be blended like any other value
    overwrite_curve(source, curve)
    if source.group and obj.pose:
        set_group(curve, source.group.name)


def overwrite_curve(source: FCurve, curve: FCurve) -> None:
    if len(curve.sampled_points):
        curve.convert_to_keyframes(0, 1)  # the only way to be rid of samples
    while curve.modifiers:
        curve.modifiers.remove(curve.modifiers[0])
    copy_settings(source, curve, *PLAYING, "color_mode", "color")
    keys = curve.keyframe_points
    keys.clear()
    keys.add(len(source.keyframe_points))
    for name, width, dtype in KEY_PROPERTIES:
        keys.foreach_set(name, read_keys(source, name, width, dtype).ravel())
    for sample in source.sampled_points:
        keys.insert(*sample.co, options={"FAST"}).interpolation = "LINEAR"
    for original in source.modifiers:
        copy_modifier(original, curve)


def copy_modifier(source: Any, curve: FCurve) -> None:
    modifier = curve.modifiers.new(source.type)
    names = editable(source)
    copy_settings(source, modifier, *names, *names)  # twice, as each end of a range is clamped by the other
    for point in getattr(source, "control_points", ()):
        copy_settings(point, modifier.control_points.add(point.frame), "min", "max")


def copy_settings(source: Any, target: Any, *names: str) -> None:
    for name in names:
        setattr(target, name, getattr(source, name))


def editable(struct: Any) -> list[str]:
    return [prop.identifier for prop in struct.bl_rna.properties if not prop.is_readonly]
