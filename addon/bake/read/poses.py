"""An object's world matrix as a rigid pose and a scale."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Context, Depsgraph, Object, Scene

from ...blender.frames import show_frame

ROUNDING = 1e-5  # relative; Blender's matrices are float32


@dataclass(frozen=True)
class Pose:
    position: np.ndarray
    axes: np.ndarray  # the rotation, as a matrix
    scale: np.ndarray  # along the object's own axes; negative where it is mirrored
    inherited_scale: np.ndarray  # the factor of `scale` that comes from parents and constraints
    sheared: bool

    @property
    def rotation(self) -> np.ndarray:
        return quaternions(self.axes)

    def values(self, unit: float) -> dict[str, Any]:
        """The keywords of a field or an area."""
        return {"position": tuple(self.position * unit), "rotation": tuple(self.rotation)}


def evaluate_frame(context: Context, frame: int, objects: Iterable[Object]) -> Depsgraph:
    """Go to the frame, and return a depsgraph in which those bodies stand where they should.

    A body that hangs from another is a dependency cycle to Blender, which may then place it by its parent's previous
    pose. Each further evaluation puts at least one more generation right.
    """
    dependents = [obj for obj in objects if obj.parent or obj.constraints]
    previous = None
    for _ in range(len(dependents) + 1):
        show_frame(context.scene, frame)
        depsgraph = context.evaluated_depsgraph_get()
        matrices = [obj.evaluated_get(depsgraph).matrix_world.copy() for obj in dependents]
        if matrices == previous:
            break
        previous = matrices
    return depsgraph


def world_matrix(obj: Object, depsgraph: Depsgraph) -> np.ndarray:
    return np.array([row[:] for row in obj.evaluated_get(depsgraph).matrix_world])  # numpy is slow on a Matrix


def world_matrices(scene: Scene, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the bodies with these session_uids, all at once, and which of them are still in the rigid body world."""
    collection = scene.rigidbody_world and scene.rigidbody_world.collection
    count = len(collection.all_objects) if collection else 0
    if not count:
        return np.zeros((len(ids), 4, 4), np.float32), np.zeros(len(ids), bool)
    present, matrices = np.empty(count, np.int32), np.empty(16 * count, np.float32)
    collection.all_objects.foreach_get("session_uid", present)
    collection.all_objects.foreach_get("matrix_world", matrices)
    order = np.argsort(present)
    rows = order[np.minimum(np.searchsorted(present[order], ids), count - 1)]
    return matrices.reshape(-1, 4, 4)[rows].transpose(0, 2, 1), present[rows] == ids


def pose_of(obj: Object, depsgraph: Depsgraph, matrix: np.ndarray | None = None) -> Pose:
    """`matrix` stands in for its world matrix."""
    evaluated, matrix = obj.evaluated_get(depsgraph), world_matrix(obj, depsgraph) if matrix is None else matrix
    own_scale = np.multiply(evaluated.scale, evaluated.delta_scale)

    # A matrix does not say which axis is mirrored. Follow the object's own signs, as its keys will have to.
    signs = np.copysign(1.0, own_scale)
    if np.linalg.det(matrix[:3, :3] * signs) < 0:
        signs[0] = -signs[0]
    scale = np.linalg.norm(matrix[:3, :3], axis=0) * signs
    axes = matrix[:3, :3] / np.where(scale, scale, 1)

    # Without rounding errors, equal objects can share a shape however they are turned.
    inherits = abs(scale - own_scale) > ROUNDING * abs(own_scale)
    scale = np.where(inherits, scale, own_scale)
    return Pose(
        position=matrix[:3, 3],
        axes=nearest_rotations(axes),
        scale=scale,
        inherited_scale=np.divide(scale, own_scale, out=np.ones(3), where=own_scale != 0),
        sheared=bool(abs(np.triu(axes.T @ axes, 1)).max() > 100 * ROUNDING),
    )


def matrix_on(obj: Object, carrier: Object | None, depsgraph: Depsgraph) -> np.ndarray:
    """In the frame of a body, without that one's scale; or else in the world."""
    matrix = world_matrix(obj, depsgraph)
    if carrier is not None:
        frame = pose_of(carrier, depsgraph)
        matrix[:3, 3] -= frame.position
        matrix[:3] = frame.axes.T @ matrix[:3]
    return matrix


def constraint_pose(holder: Object, depsgraph: Depsgraph) -> Pose:
    """Blender takes a mirrored constraint's axes as they point, and then reverses all three."""
    pose = pose_of(holder, depsgraph)
    signs = np.copysign(1.0, pose.scale)
    return replace(pose, axes=pose.axes * signs * signs.prod())


def nearest_rotations(matrices: np.ndarray) -> np.ndarray:
    """The rotations nearest to matrices (..., 3, 3)."""
    left, _, right = np.linalg.svd(matrices)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return left @ right


def rotation_matrices(rotations: np.ndarray) -> np.ndarray:
    """Matrices (n, 3, 3) from quaternions (n, 4)."""
    crossings = np.cross(np.eye(3), rotations[:, None, 1:])
    return np.eye(3) + 2 * rotations[:, 0, None, None] * crossings + 2 * crossings @ crossings


def quaternions(matrices: np.ndarray) -> np.ndarray:
    """(..., 4) as (w, x, y, z), from rotations (..., 3, 3)."""
    trace, flipped = np.trace(matrices, axis1=-2, axis2=-1), np.swapaxes(matrices, -1, -2)
    contents = np.empty((*matrices.shape[:-2], 4, 4))  # 4 q qᵀ, of which each row is a multiple of q
    contents[..., 0, 0] = 1 + trace
    contents[..., 0, 1:] = contents[..., 1:, 0] = (matrices - flipped)[..., [2, 0, 1], [1, 2, 0]]
    contents[..., 1:, 1:] = matrices + flipped + np.multiply.outer(1 - trace, np.eye(3))
    longest = np.diagonal(contents, axis1=-2, axis2=-1).argmax(axis=-1)
    rows = np.take_along_axis(contents, longest[..., None, None], axis=-2)[..., 0, :]
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)
