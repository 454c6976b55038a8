"""Giving a restored object a new start pose, through whatever parents, deltas and keys it has."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix, Quaternion, Vector

from ...blender.actions import animated_paths
from ...blender.frames import show_frame
from ..write.transaction import Transaction
from .start_pose import rotation_of, rotation_path

HELD = "The new start pose cannot be kept, as keys, a constraint, a driver or an unevenly scaled parent overrule it"
TOLERANCE = 1e-5  # relative; Blender's matrices are float32


class Placement(NamedTuple):
    obj: Object
    frame: int
    location: Vector | None
    axes: Matrix | None
    local: bool  # in its parent's space, not the world's
    may_key: bool = True  # the channels that it has keys for


def place(placements: list[Placement], transaction: Transaction) -> list[Object]:
    """Returns the objects that something holds elsewhere. Moves the playhead, so Blender's solver must be muted."""
    scene, held = transaction.scene, []

    def order(placement: Placement) -> tuple[int, int]:
        return placement.frame, parent_depth(placement.obj)

    for (frame, depth), generation in groupby(sorted(placements, key=order), order):
        go_to(scene, frame, depth)
        changed = [placement for placement in generation if move_to_goal(placement, transaction)]
        if changed:
            go_to(scene, frame, depth)
            held += [p.obj for p in changed if any(error is not None for error in pose_errors(p))]
    return held


def parent_depth(obj: Object) -> int:
    return 1 + parent_depth(obj.parent) if obj.parent else 0


def go_to(scene: Scene, frame: int, depth: int) -> None:
    for _ in range(depth + 1):  # Blender may place a body by the pose that its parent had before
        show_frame(scene, frame)


def pose_errors(placement: Placement) -> tuple[np.ndarray | None, Matrix | None]:
    """The shift and the turn that would bring the object there; None for one that is not needed."""
    obj, _, location, axes, local, _ = placement
    matrix = obj.matrix_basis if local else obj.matrix_world
    shift = turn = None
    distance = 0 if location is None else (location - matrix.translation).length
    if location is not None and distance > TOLERANCE * max(location.length, *obj.dimensions):
        shift = np.array(location, float) - np.array(matrix.translation, float)
    if axes is not None and abs(np.array(axes - matrix.to_3x3().normalized())).max() > TOLERANCE:
        turn = axes @ matrix.to_3x3().normalized().inverted_safe()
    return shift, turn


def move_to_goal(placement: Placement, transaction: Transaction) -> bool:
    """Returns whether anything had to change."""
    obj, (shift, turn) = placement.obj, pose_errors(placement)
    outer = Matrix.Identity(3)
    if obj.parent and not placement.local:
        outer = obj.matrix_world.to_3x3() @ obj.matrix_basis.to_3x3().inverted_safe()
    before = {path: list(getattr(obj, path)) for path in ("location", rotation_path(obj))}
    if shift is not None:
        obj.location = np.array(obj.location, float) + np.array(outer.inverted_safe(), float) @ shift
    if turn is not None:
        outer = outer @ delta_rotation(obj).to_matrix()
        rotation = outer.inverted_safe() @ turn @ outer @ rotation_of(obj).normalized().to_matrix()
        set_rotation(obj, rotation.to_quaternion())
    for path in before.keys() & animated_paths(obj) if placement.may_key else ():
        for index, value in enumerate(before[path]):
            if getattr(obj, path)[index] != value:
                transaction.draft_action(obj)
                obj.keyframe_insert(path, index=index, frame=placement.frame)
    return shift is not None or turn is not None


def delta_rotation(obj: Object) -> Quaternion:
    if obj.rotation_mode == "QUATERNION":
        return obj.delta_rotation_quaternion.normalized()
    return Quaternion() if obj.rotation_mode == "AXIS_ANGLE" else obj.delta_rotation_euler.to_quaternion()


def set_rotation(obj: Object, rotation: Quaternion) -> None:
    """In the object's own mode, and as near as can be to the numbers that it has."""
    if obj.rotation_mode == "QUATERNION":
        obj.rotation_quaternion = -rotation if rotation.dot(obj.rotation_quaternion) < 0 else rotation
    elif obj.rotation_mode == "AXIS_ANGLE":
        obj.rotation_axis_angle = (rotation.angle, *rotation.axis)
    else:
        obj.rotation_euler = rotation.to_euler(obj.rotation_mode, obj.rotation_euler)
