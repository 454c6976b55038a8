"""What the artist's own animation still decides about a simulated object: all before the start, and its scale."""

import math
from typing import NamedTuple

import numpy as np
from bpy.types import Context, Object, Scene

from ...blender.actions import is_keyed
from ...common.slices import READING, Progress, Work
from .channels import may_move
from .poses import ROUNDING, Pose, evaluate_frame, pose_of


class Authored(NamedTuple):
    """Rows that begin with a frame."""

    lead_in: np.ndarray  # world positions and rotations, up to and with the starting frame; none if they are all alike
    delta_scales: np.ndarray  # times the inherited scale; one if they are all alike, and none if nothing is inherited

    @classmethod
    def at_start(cls, obj: Object, pose: Pose, frame: int) -> "Authored":
        inherits = (pose.inherited_scale != 1).any()
        scales = [[frame, *(pose.inherited_scale * obj.delta_scale)]] if inherits else []
        return cls(np.zeros((0, 8)), np.reshape(scales, (-1, 4)))


def read_authored(context: Context, starts: dict[Object, Authored], frames: range) -> Work[dict[Object, Authored]]:
    """Moves the playhead, so Blender's solver must be muted."""
    shown = shown_frames(context.scene, frames)
    poses: dict[Object, list] = {obj: [] for obj in starts if shown[0] < frames[0] and may_move(obj)}
    scales: dict[Object, list] = {obj: [] for obj in starts if may_inherit_changing_scale(obj)}
    for frame in shown:
        if not (due := {*scales, *(poses if frame <= frames[0] else ())}):
            break
        depsgraph = evaluate_frame(context, frame, due)
        for obj in due:
            pose = pose_of(obj, depsgraph)
            if obj in poses and frame <= frames[0]:
                poses[obj].append([frame, *pose.position, *pose.rotation])
            if obj in scales:
                scales[obj].append([frame, *(pose.inherited_scale * obj.evaluated_get(depsgraph).delta_scale)])
            yield Progress(READING, 1.0)
    found = dict(starts)
    for obj, rows in poses.items():
        if _changes(table := np.array(rows), 0):
            found[obj] = found[obj]._replace(lead_in=table)
    for obj, rows in scales.items():
        if _changes(table := np.array(rows), ROUNDING):
            found[obj] = found[obj]._replace(delta_scales=table)
    return found


def shown_frames(scene: Scene, simulated: range) -> range:
    """All that can be played or rendered, as keys count them."""
    ends = [scene.frame_start, scene.frame_end]
    if scene.use_preview_range:
        ends += [scene.frame_preview_start, scene.frame_preview_end]
    stretch = scene.render.frame_map_old / scene.render.frame_map_new
    first, last = math.floor(min(ends) * stretch), math.ceil(max(ends) * stretch)
    return range(min(first, simulated[0]), max(last, simulated[-1]) + 1)


def may_rescale(obj: Object) -> bool:
    return is_keyed(obj, "scale", "delta_scale") or may_inherit_changing_scale(obj)


def may_inherit_changing_scale(obj: Object) -> bool:
    parent = obj.parent
    if obj.constraints or (parent and (obj.parent_type != "OBJECT" or is_keyed(obj, "delta_scale"))):
        return True
    return bool(parent) and (is_keyed(parent, "scale", "delta_scale") or may_inherit_changing_scale(parent))


def _changes(rows: np.ndarray, tolerance: float) -> bool:
    return not np.allclose(rows[:, 1:], rows[:1, 1:], rtol=tolerance, atol=0)
