"""Obstacles that move without Animated, and so leave their colliders behind."""

import numpy as np
from bpy.types import Context, Object

from ...bake.read.channels import may_move
from ...bake.read.members import has_simulated_ancestor
from ...bake.read.poses import evaluate_frame, world_matrix
from ...bake.read.reading import Reading
from ...blender.actions import is_keyed
from ...common.slices import Work, counted
from .problems import Problem

TOPIC = "ANIMATED"
STILL = 1e-5  # relative


def find(context: Context, reading: Reading, frames: range) -> Work[list[Problem]]:
    """The scene must be on its starting frame. It is played, since keys and parents need not move anything."""
    kinds = zip(reading.objects("bodies"), reading.world.bodies.kinds, strict=False)
    still = [obj for obj, kind in kinds if kind == "static"]
    suspects = [
        obj
        for obj in still
        if may_move(obj) and not (has_simulated_ancestor(obj) or is_keyed(obj, "rigid_body.kinematic"))
    ]
    starts = {obj: world_matrix(obj, context.evaluated_depsgraph_get()) for obj in suspects if obj.library is None}
    problems = []
    for frame, progress in counted(frames[1:], "Looking for motion"):
        if not starts:
            break
        depsgraph = evaluate_frame(context, frame, starts)
        for obj, start in list(starts.items()):
            if np.abs(world_matrix(obj, depsgraph) - start).max() > STILL * np.abs(start).max():
                text = f"'{obj.name}' moves from frame {frame} on, but Animated is off, so its collider stays behind"
                problems.append(Problem(TOPIC, text, "Set Animated", [obj]))
                del starts[obj]
        yield progress
    return problems


def set_animated(context: Context, objects: list[Object]) -> None:
    for obj in objects:
        if obj.rigid_body:
            obj.rigid_body.kinematic = True
