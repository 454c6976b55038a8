"""Settle."""

from contextlib import ExitStack
from itertools import groupby

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ...bake.read.poses import pose_of
from ...bake.read.warnings import Warnings
from ...bake.restore.placing import parent_depth
from ...bake.start_poses import matrix_of, rigid_matrix, set_poses
from ...blender.actions import has_transform_keys
from ...common.errors import BakeError, engine_errors
from ...common.slices import Work
from ...worker.process import TaskRunner
from . import draping
from .visible import chosen_ancestor, read_visible

UNEVEN = 1e-4  # relative


def settle(
    context: Context, selected: list[Object], max_time: float, perform: TaskRunner
) -> Work[tuple[int, list[str]]]:
    """Returns how many objects were moved, and warnings. Nothing changes before the last slice."""
    warnings, scene = Warnings(), context.scene
    selected = sorted(selected, key=lambda obj: obj.name)
    rigid = [obj for obj in selected if not draping.is_soft(obj)]
    soft = draping.drapable(filter(draping.is_soft, selected), warnings)
    keyed = {obj for obj in rigid if has_transform_keys(obj)}
    if not (rigid or soft):
        raise BakeError("\n".join(warnings.lines()))
    if len(keyed) == len(rigid) and not soft:
        raise BakeError("The selected objects have keys that place them. Remove those, or Clear the bake.")
    if not scene.gravity.length:
        raise BakeError(f"Scene '{scene.name}' has no gravity to drop things along. Set it under Scene > Gravity.")
    with engine_errors():
        world, objects, unit = yield from read_visible(context, [obj for obj in rigid if obj not in keyed], soft)
        draping.add_soft_bodies(context, world, soft, unit, warnings)
    starts = [
        (np.array(obj.matrix_world), each.vertices / unit) for obj, each in zip(soft, world.soft_bodies, strict=True)
    ]
    dynamic = set(objects)
    left = {obj for obj in rigid if chosen_ancestor(obj, dynamic) is None}
    warnings.add("Left where they are, as keys place them", left & keyed)
    without_surface = (obj for obj in left - keyed if obj.type == "MESH")
    warnings.add("Left where they are, having no surface or being drawn as wire or bounds", without_surface)
    with ExitStack() as cleanup:
        results = yield from perform("settle", (world, max_time), "Settling", cleanup)
        positions, rotations, at_rest, fallen, shapes = next(results)
    try:
        draping.check_unchanged(soft, [start for _, start in starts])
        lost = [obj for obj, shape in zip(soft, shapes, strict=True) if shape is None]
        warnings.add("Left where they were, having nothing to land on", [objects[row] for row in fallen] + lost)
        staying = {row for row in fallen if not objects[row].parent}  # a child is put back, or would follow its parent
        rows = (row for row in range(len(objects)) if row not in staying)
        poses = {objects[row]: matrix_of(positions[row] / unit, rotations[row]) for row in rows}
        held = _place(context, poses)
        context.view_layer.update()
        for obj, (matrix, start), shape in zip(soft, starts, shapes, strict=True):
            if shape is not None:
                draping.add_to_key(obj, draping.move_of(obj, matrix, start, shape / unit))
    except ReferenceError:
        raise BakeError("Objects were removed meanwhile. Settle again.") from None
    warnings.add("Held elsewhere by a constraint", held)
    unsettled = [] if at_rest else [f"Some were still moving after {max_time:g} s. Settle again to go on"]
    return len(objects) - len(fallen) + len(soft) - len(lost), warnings.lines() + unsettled


def _place(context: Context, poses: dict[Object, Matrix]) -> list[Object]:
    """Returns those that something holds elsewhere.

    Under a parent that stretches it unevenly, an object would change its shape as it turns. So it is moved by its
    parent inverse, which can give it any place.
    """
    scene, depsgraph, held = context.scene, context.evaluated_depsgraph_get(), []
    goals = {
        obj: poses[obj] @ rigid_matrix(pose_of(obj, depsgraph)).inverted() @ obj.matrix_world
        for obj in poses
        if _is_stretched(obj)
    }
    for _, generation in groupby(sorted(poses, key=parent_depth), parent_depth if goals else lambda obj: 0):
        together = list(generation)
        for obj in goals.keys() & together:
            basis = obj.matrix_basis
            obj.matrix_parent_inverse @= basis @ obj.matrix_world.inverted() @ goals[obj] @ basis.inverted()
        held += set_poses(scene, round(scene.frame_current_final), {o: poses[o] for o in together if o not in goals})
    return held


def _is_stretched(obj: Object) -> bool:
    if not obj.parent or obj.constraints or not obj.matrix_world.determinant():
        return False
    scales = np.linalg.svd((obj.matrix_world @ obj.matrix_basis.inverted()).to_3x3(), compute_uv=False)
    return bool(scales[2] < (1 - UNEVEN) * scales[0])
