"""Giving pieces the animation and the parent of the whole."""

import bpy
from bpy.types import Object

from ...bake.write.curves import copy_curve
from ...blender.actions import SLOTTED, curves_of, has_transform_keys, new_curve, playing_curves

ANIMATED = "rigid_body.kinematic"


def give_motion(whole: Object, pieces: list[Object]) -> None:
    """They become its children if it moves by itself, so that its keys and constraints stay the ones to edit.

    They share one action, with the keys of its rigid body. If it is not Active, they are Animated until its last key.
    """
    moves, native = has_transform_keys(whole) or bool(whole.constraints), whole.rigid_body
    for piece in pieces if moves or whole.parent else ():
        piece.parent = whole if moves else whole.parent
        if moves:
            piece.matrix_parent_inverse = whole.matrix_world.inverted_safe()
        else:
            piece.parent_type, piece.parent_bone = whole.parent_type, whole.parent_bone
            piece.parent_vertices = whole.parent_vertices
            piece.matrix_parent_inverse = (
                whole.matrix_parent_inverse @ whole.matrix_basis @ whole.matrix_world.inverted_safe()
            )
    first, settings = pieces[0], [c for c in curves_of(whole.animation_data) if _is_shared(c.data_path)]
    is_active = native is not None and native.type == "ACTIVE"
    last = None if is_active else _last_key(whole)
    for piece in pieces:
        piece.rigid_body.kinematic = native.kinematic if is_active else last is not None
    if not (settings if is_active else last is not None):
        return
    first.animation_data_create().action = bpy.data.actions.new(f"{whole.name} Pieces")
    if last is None:
        for curve in settings:
            copy_curve(curve, first)
    else:
        curve = new_curve(first, ANIMATED, 0)
        curve.update_autoflags(first)
        for frame, value in (last, 1), (last + 1, 0):
            curve.keyframe_points.insert(frame, value).interpolation = "CONSTANT"
    for piece in pieces[1:]:
        piece.animation_data_create().action = first.animation_data.action
        if SLOTTED:
            piece.animation_data.action_slot = first.animation_data.action_slot


def _is_shared(path: str) -> bool:
    """Each piece has a mass of its own."""
    return path.startswith(("rigid_body.", "physcore.")) and path != "rigid_body.mass"


def _last_key(obj: Object | None) -> float | None:
    """Of those that move it or an ancestor."""
    frames = []
    while obj:
        animation, own = obj.animation_data, curves_of(obj.animation_data)
        if has_transform_keys(obj):
            placing = (
                c for c in playing_curves(obj) if c.data_path.startswith(("location", "rotation", "scale", "delta_"))
            )
            frames += [curve.range()[1] for curve in placing if curve in own]
            frames += [strip.frame_end for track in animation.nla_tracks if not track.mute for strip in track.strips]
        obj = obj.parent
    return max(frames, default=None)
