"""Settle."""

from contextlib import ExitStack

import numpy as np
from bpy.types import Context, Object

import physcore as pc

from ..errors import BakeError
from ..reading.warnings import PLACING, Warnings, is_keyed
from ..simulating.process import Performer
from ..slices import Work
from ..starting import matrix_of, set_poses
from .visible import carrier, read_visible


def settle(
    context: Context, selected: list[Object], max_time: float, perform: Performer
) -> Work[tuple[int, list[str]]]:
    """Returns how many objects were moved, and warnings. Nothing changes before the last slice."""
    warnings, scene = Warnings(), context.scene
    keyed = {obj for obj in selected if is_keyed(obj, *PLACING)}
    if len(keyed) == len(selected):
        raise BakeError("The selected objects have keys that place them. Remove those, or Clear the bake.")
    if not scene.gravity.length:
        raise BakeError(f"Scene '{scene.name}' has no gravity to drop things along. Set it under Scene > Gravity.")
    try:
        world, objects, unit = yield from read_visible(context, sorted({*selected} - keyed, key=lambda obj: obj.name))
    except pc.PhyscoreError as error:
        raise BakeError(str(error)) from error
    loose = set(objects)
    left = {obj for obj in selected if carrier(obj, loose) is None}
    warnings.add("Left where they are, as keys place them", left & keyed)
    hollow = (obj for obj in left - keyed if obj.type == "MESH")
    warnings.add("Left where they are, having no surface or being drawn as wire or bounds", hollow)
    with ExitStack() as cleanup:
        results = yield from perform("settle", (world, max_time), "Settling", cleanup)
        positions, rotations, at_rest, fallen = next(results)
    try:
        warnings.add("Left where they were, having nothing to land on", [objects[row] for row in fallen])
        rows = np.setdiff1d(np.arange(len(objects)), fallen)
        poses = {objects[row]: matrix_of(np.hstack([positions[row] / unit, rotations[row]])) for row in rows}
        held = set_poses(scene, round(scene.frame_current_final), poses)
    except ReferenceError:
        raise BakeError("Objects were removed meanwhile. Settle again.") from None
    warnings.add("Held elsewhere by a constraint", held)
    restless = [] if at_rest else [f"Some were still moving after {max_time:g} s. Settle again to go on"]
    return len(poses), warnings.lines() + restless
