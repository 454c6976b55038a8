"""Apply Transform and Set Origin on a parent that a bake has taken off.

They move the parent's frame and leave its shape in place. Blender keeps its children in place too, but it did not know
of this one. So the record has a few of the parent's own points, by which Clear can tell this from a move.
"""

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ..record import Record
from ..write.state import matrix_from
from .placing import TOLERANCE, go_to, parent_depth


def describe_parents(scene: Scene, objects: list[Object], frame: int) -> dict[Object, Record]:
    """Moves the playhead, so Blender's solver must be muted."""
    children = [obj for obj in objects if _landmarks(obj)]
    if children:
        go_to(scene, frame, max(map(parent_depth, children)))
    return {obj: {"parent_shape": _describe(obj)} for obj in children}


def is_reshaped(obj: Object, original: Record) -> bool:
    """Call it once the parent is back."""
    before, is_back = original["baked"].get("parent_shape"), obj.parent == original.get("parenting", {}).get("parent")
    return bool(before and obj.parent and is_back) and _landmarks(obj) not in ([], before["landmarks"])


def compensate(scene: Scene, children: list[tuple[Object, Record]]) -> None:
    """Each with the "baked" of its record. Moves the playhead, so Blender's solver must be muted."""
    shown = None
    for obj, baked in sorted(children, key=lambda child: parent_depth(child[0])):
        if shown != (baked["frame"], parent_depth(obj)):
            go_to(scene, *(shown := (baked["frame"], parent_depth(obj))))
        before, now = baked["parent_shape"], _describe(obj)
        places = [_in_world(obj, each) for each in (before, now)]
        if np.allclose(places[0], places[1], rtol=0, atol=10 * TOLERANCE * np.abs(places).max()):
            change = matrix_from(now["space"]).inverted_safe() @ matrix_from(before["space"])
            obj.matrix_parent_inverse = change @ obj.matrix_parent_inverse


def _landmarks(obj: Object) -> list[float]:
    """Points of its parent, in the parent's own space and flattened. Empty for a kind of parent that has none."""
    parent = obj.parent
    if parent and obj.parent_type == "BONE" and parent.type == "ARMATURE" and obj.parent_bone in parent.data.bones:
        bone = parent.data.bones[obj.parent_bone]
        return [*bone.head_local, *bone.tail_local]
    if parent and obj.parent_type == "OBJECT" and parent.type == "MESH" and (count := len(parent.data.vertices)):
        return [value for index in (0, count // 3, count // 2, -1) for value in parent.data.vertices[index].co]
    return [parent.empty_display_size, 0.0, 0.0] if parent and parent.type == "EMPTY" else []


def _describe(obj: Object) -> Record:
    world = space = obj.parent.matrix_world
    if obj.parent_type == "BONE":
        bone = obj.parent.pose.bones[obj.parent_bone]
        space = world @ bone.matrix @ Matrix.Translation((0, bone.bone.length, 0))
    return {"landmarks": _landmarks(obj), "world": np.ravel(world).tolist(), "space": np.ravel(space).tolist()}


def _in_world(obj: Object, shape: Record) -> np.ndarray:
    world, points = np.reshape(shape["world"], (4, 4)), np.reshape(shape["landmarks"], (-1, 3))
    if obj.parent.type == "EMPTY":  # only its size is applied to it
        return points[0, :1] * np.linalg.norm(world[:3, :3], axis=0).max()
    return points @ world[:3, :3].T + world[:3, 3]
