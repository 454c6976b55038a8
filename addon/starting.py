"""Giving bodies new start poses, as if the artist had moved them on the starting frame."""

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix, Quaternion, Vector

from .reading.joints import joint_holders
from .reading.members import world_objects
from .reading.poses import evaluate_frame, pose_of
from .reading.warnings import Warnings
from .writing import record
from .writing.originals import HELD, listed
from .writing.placing import Placement, place
from .writing.start_pose import hold_start_pose
from .writing.transaction import Transaction


def set_start_poses(context: Context, frame: int, poses: dict[Object, np.ndarray]) -> list[str]:
    """Each pose is a position and a rotation, in the world. A constraint goes along with its first body.

    It leaves the playhead on `frame`, and returns warnings.
    """
    scene, native = context.scene, context.scene.rigidbody_world
    was_enabled, native.enabled = native.enabled, False
    try:
        depsgraph = evaluate_frame(context, frame, world_objects(scene))
        goals = {obj: _matrix(pose[:3], pose[3:]) for obj, pose in poses.items()}
        for holder in joint_holders(scene, Warnings()):
            carrier = holder.rigid_body_constraint.object1
            if carrier in poses and not holder.rigid_body and holder.library is None:
                was, own = (_matrix(p.position, p.rotation) for p in (pose_of(o, depsgraph) for o in (carrier, holder)))
                goals[holder] = goals[carrier] @ was.inverted() @ own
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
    return [f"{HELD}: {listed(held)}"] if held else []


def _matrix(position: np.ndarray, rotation: np.ndarray) -> Matrix:
    return Matrix.LocRotScale(Vector(position), Quaternion(rotation), None)
