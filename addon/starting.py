"""Giving bodies new start poses, as if the artist had moved them on the starting frame."""

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix, Quaternion, Vector

from .reading.joints import joint_holders
from .reading.members import world_objects
from .reading.poses import Pose, evaluate_frame, pose_of
from .reading.warnings import Warnings
from .writing import record
from .writing.originals import HELD, listed
from .writing.placing import Placement, place
from .writing.start_pose import hold_start_pose
from .writing.transaction import Transaction

RESET = "Their limits and springs now count from the new pose"
RANGES = [f"use_{part}_{axis}" for part in ("limit_lin", "limit_ang", "spring", "spring_ang") for axis in "xyz"]


def set_start_poses(context: Context, frame: int, poses: dict[Object, Matrix], with_joints: bool = True) -> list[str]:
    """Poses are in the world, without scale. A constraint goes along with its first body.

    It leaves the playhead on `frame`, and returns warnings.
    """
    scene, native = context.scene, context.scene.rigidbody_world
    was_enabled, native.enabled = native.enabled, False
    try:
        depsgraph = evaluate_frame(context, frame, world_objects(scene))
        goals, reset = dict(poses), []
        for holder in joint_holders(scene, Warnings()) if with_joints else ():
            joint = holder.rigid_body_constraint
            if joint.object1 in poses and not holder.rigid_body and holder.library is None:
                was, own = (rigid_matrix(pose_of(obj, depsgraph)) for obj in (joint.object1, holder))
                goals[holder] = poses[joint.object1] @ was.inverted() @ own
            if {joint.object1, joint.object2} & poses.keys() and any(getattr(joint, name) for name in RANGES):
                reset.append(holder)
        placements = []
        with Transaction(scene) as transaction:
            for obj, goal in goals.items():
                transaction.guard(obj)
                if record.exists(obj) and obj.rotation_mode == "QUATERNION" and not obj.parent:
                    obj.location, obj.rotation_quaternion = goal.translation, goal.to_quaternion()
                    hold_start_pose(obj, frame)
                else:
                    axes = goal.to_3x3() @ Matrix.Diagonal(np.copysign(1, pose_of(obj, depsgraph).scale))
                    placements.append(Placement(obj, frame, goal.translation.copy(), axes, False))
            held = place(placements, transaction)
            transaction.commit()
    finally:
        native.enabled = was_enabled
    return [f"{text}: {listed(objects)}" for text, objects in ((HELD, held), (RESET, reset)) if objects]


def matrix_of(pose: np.ndarray) -> Matrix:
    """From a position and a rotation in one row."""
    return Matrix.LocRotScale(Vector(pose[:3]), Quaternion(pose[3:]).normalized(), None)


def rigid_matrix(pose: Pose) -> Matrix:
    return matrix_of(np.hstack([pose.position, pose.rotation]))
