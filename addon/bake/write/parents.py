"""A parent that stands still stays in place under a bake. The parent inverse cancels it, so keys are world poses."""

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...blender.actions import has_transform_keys
from ...blender.custom_properties import user_constraints
from ..record import Record
from .state import capture_parent, matrix_from

TOLERANCE = 1e-5  # relative; Blender's matrices are float32


def cancelling_inverse(obj: Object) -> Matrix | None:
    """None if the parent cannot stay. Under an uneven scale it could, but exporters would drop the shear."""
    world = _parent_matrix(obj) if obj.parent and not user_constraints(obj) else None
    if world is None or not _is_similarity(world) or not _is_similarity(obj.matrix_parent_inverse):
        return None
    return world.inverted()


def _parent_matrix(obj: Object) -> Matrix | None:
    """None if it may move."""
    parent = obj.parent
    if obj.parent_type != "OBJECT" or parent.rigid_body or parent.constraints or has_transform_keys(parent):
        return None
    if parent.type == "CURVE" and parent.data.use_path:
        return None
    if parent.parent is None:
        return parent.matrix_basis.copy()
    outer = _parent_matrix(parent)
    return None if outer is None else outer @ parent.matrix_parent_inverse @ parent.matrix_basis


def _is_similarity(matrix: Matrix) -> bool:
    axes = np.array(matrix.to_3x3())
    squares = axes.T @ axes
    return matrix.determinant() > 0 and np.allclose(squares / squares[0, 0], np.eye(3), rtol=0, atol=TOLERANCE)


def has_stayed(obj: Object, original: Record) -> bool:
    """Whether the bake left the parent in place, and the object still has one."""
    return "parent_inverse" in original["baked"] and obj.parent is not None


def is_reparented(obj: Object, original: Record) -> bool:
    """Whether its own transform was meant for a parent that it will not get back."""
    if "parent_inverse" in original["baked"]:  # clearing a parent resets the inverse, and deleting one does not
        return obj.parent is None and obj.matrix_parent_inverse != matrix_from(original["baked"]["parent_inverse"])
    return obj.parent is not None and "parenting" in original


def undo_applied_inverse(obj: Object, original: Record) -> None:
    """Apply Parent Inverse moves all but its scale into the pose, so it must come back if that pose is dropped."""
    inverse = np.array(obj.matrix_parent_inverse)
    if has_stayed(obj, original) and np.allclose(inverse, np.diag(inverse.diagonal()), atol=TOLERANCE):
        obj.matrix_parent_inverse = matrix_from(original["baked"]["parent_inverse"])


def keys_to_basis(original: Record) -> Matrix:
    """From the space of the baked keys to that of the object's own transform, under a parent that has stayed."""
    return matrix_from(original["parent_inverse"]).inverted() @ matrix_from(original["baked"]["parent_inverse"])


def merged_parent(obj: Object, original: Record, in_scene: set[Object]) -> Record:
    """The part of a state that restores the parent."""
    now = capture_parent(obj)
    if has_stayed(obj, original):
        if now["parent_inverse"] == original["baked"]["parent_inverse"]:
            return now | {"parent_inverse": original["parent_inverse"]}
        inverse = obj.matrix_parent_inverse @ keys_to_basis(original).inverted()  # as after Apply on the parent
        return now | {"parent_inverse": np.ravel(inverse).tolist()}
    if obj.parent or is_reparented(obj, original):
        return now
    merged: Record = {name: original[name] for name in ("parenting", "parent_inverse") if name in original}
    parent = original.get("parenting", {}).get("parent")
    if parent and parent not in in_scene and original["baked"]["parent_in_scene"] and not parent.users_collection:
        del merged["parenting"]  # deleted, and only still in the file because the record names it
    return merged
