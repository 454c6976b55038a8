"""An object's world matrix as a rigid pose and a scale."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from bpy.types import Context, Depsgraph, Object
from mathutils import Matrix

ROUNDING = 1e-5  # relative; Blender's matrices are float32


@dataclass(frozen=True)
class Pose:
    position: np.ndarray
    rotation: np.ndarray  # (w, x, y, z)
    scale: np.ndarray  # along the object's own axes; negative where it is mirrored
    inherited_scale: np.ndarray  # the factor of `scale` that comes from parents and constraints
    sheared: bool


def evaluate_frame(context: Context, frame: int, objects: Iterable[Object]) -> Depsgraph:
    """Go to the frame, and return a depsgraph in which those bodies stand where they should.

    A body that hangs from another is a dependency cycle to Blender, which may then place it by its parent's previous
    pose. Each further evaluation puts at least one more generation right.
    """
    dependents = [obj for obj in objects if obj.parent or obj.constraints]
    previous = None
    for _ in range(len(dependents) + 1):
        context.scene.frame_set(frame)
        depsgraph = context.evaluated_depsgraph_get()
        matrices = [obj.evaluated_get(depsgraph).matrix_world.copy() for obj in dependents]
        if matrices == previous:
            break
        previous = matrices
    return depsgraph


def pose_of(obj: Object, depsgraph: Depsgraph) -> Pose:
    evaluated = obj.evaluated_get(depsgraph)
    matrix = np.array(evaluated.matrix_world, float)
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
        rotation=np.array(Matrix(axes).to_quaternion().normalized(), float),
        scale=scale,
        inherited_scale=np.divide(scale, own_scale, out=np.ones(3), where=own_scale != 0),
        sheared=bool(abs(np.triu(axes.T @ axes, 1)).max() > 100 * ROUNDING),
    )
