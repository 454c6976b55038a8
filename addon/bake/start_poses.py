"""Giving bodies new start poses, as if the artist had moved them on the starting frame."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Context, Depsgraph, Object, Scene
from mathutils import Matrix, Quaternion, Vector

from ..common.slices import finish
from ..common.wording import name_objects
from .read.conventions import own_settings
from .read.joints import constraint_objects, frame_offsets
from .read.members import world_objects
from .read.poses import ROUNDING, Pose, constraint_pose, evaluate_frame, pose_of
from .read.warnings import Warnings
from .restore.placing import HELD, Placement, place
from .restore.start_pose import key_start_pose
from .write.keyframes import baked_action
from .write.transaction import Transaction

RESET = "Linked, so their limits and springs now count from the new pose"
RANGES = [f"use_{part}_{axis}" for part in ("limit_lin", "limit_ang", "spring", "spring_ang") for axis in "xyz"]


def set_start_poses(context: Context, frame: int, poses: dict[Object, Matrix], with_joints: bool = True) -> list[str]:
    """Poses are in the world, without scale. A constraint goes along with its first body.

    It leaves the playhead on `frame`, and returns warnings.
    """
    scene = context.scene
    with _solver_muted(scene):
        depsgraph = evaluate_frame(context, frame, world_objects(scene))
        goals, frames = dict(poses), {}
        for holder in constraint_objects(scene, Warnings()) if with_joints else ():
            joint = holder.rigid_body_constraint
            if own_settings(holder).joint.use_pulley:
                continue
            if joint.object1 in poses and not holder.rigid_body and holder.library is None:
                goals[holder] = poses[joint.object1] @ _relative(holder, joint.object1, depsgraph)
            ends = joint.object1, joint.object2
            if all(ends) and poses.keys() & ends and any(getattr(joint, name) for name in RANGES):
                pairs = zip(ends, frame_offsets(holder), strict=True)
                frames[holder] = [_frame_on(end, holder, depsgraph) @ offset for end, offset in pairs]
        held = set_poses(scene, frame, goals)
        depsgraph = evaluate_frame(context, frame, world_objects(scene))
        for holder in (holder for holder in frames if holder.library is None):
            _keep_frames(holder, frames[holder], depsgraph)
    return name_objects(HELD, held) + name_objects(RESET, [holder for holder in frames if holder.library])


def _relative(obj: Object, to: Object, depsgraph: Depsgraph) -> Matrix:
    return rigid_matrix(pose_of(to, depsgraph)).inverted() @ rigid_matrix(pose_of(obj, depsgraph))


def _frame_on(end: Object, holder: Object, depsgraph: Depsgraph) -> Matrix:
    return rigid_matrix(pose_of(end, depsgraph)).inverted() @ rigid_matrix(constraint_pose(holder, depsgraph))


def _keep_frames(holder: Object, frames: list[Matrix], depsgraph: Depsgraph) -> None:
    """Put a constraint's frames where they were on its bodies, so that its limits and springs stay there too."""
    joint, own = holder.rigid_body_constraint, holder.physcore.joint
    for side, end, frame in zip("ab", (joint.object1, joint.object2), frames, strict=True):
        offset = _frame_on(end, holder, depsgraph).inverted() @ frame
        for name, values in (f"location_{side}", offset.translation), (f"rotation_{side}", offset.to_euler()):
            setattr(own, name, [value if abs(value) > ROUNDING else 0 for value in values])


def set_poses(scene: Scene, frame: int, poses: dict[Object, Matrix]) -> list[Object]:
    """All of them or none. Returns the objects that something holds elsewhere."""
    placements = []
    with _solver_muted(scene), Transaction(scene) as transaction:
        depsgraph = bpy.context.evaluated_depsgraph_get()
        for obj, goal in poses.items():
            transaction.guard(obj)
            if (action := baked_action(obj)) and obj.rotation_mode == "QUATERNION" and not obj.parent:
                obj.location, obj.rotation_quaternion = goal.translation, goal.to_quaternion()
                key_start_pose(obj, action, frame)
            else:
                axes = goal.to_3x3() @ Matrix.Diagonal(np.copysign(1, pose_of(obj, depsgraph).scale))
                placements.append(Placement(obj, frame, goal.translation.copy(), axes, False))
        held = place(placements, transaction)
        finish(transaction.commit())
    return held


@contextmanager
def _solver_muted(scene: Scene) -> Iterator[None]:
    native = scene.rigidbody_world
    was_enabled = bool(native and native.enabled)
    if was_enabled:
        native.enabled = False
    try:
        yield
    finally:
        if was_enabled:
            native.enabled = True


def matrix_of(position: np.ndarray | Vector, rotation: np.ndarray | Quaternion) -> Matrix:
    return Matrix.LocRotScale(Vector(position), Quaternion(rotation).normalized(), None)


def rigid_matrix(pose: Pose) -> Matrix:
    return matrix_of(pose.position, pose.rotation)
