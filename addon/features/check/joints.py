"""Constraints that lack a body."""

import bpy
import numpy as np
from bpy.types import Context, Object, Scene

from ...bake.read.joints import constraint_objects
from ...bake.read.members import world_objects
from ...bake.read.warnings import Warnings
from ...blender.actions import is_keyed
from ...common.errors import BakeError
from .problems import Problem

TOPIC = "JOINT"
ENDS = {"object1": "first", "object2": "second"}


def find(scene: Scene) -> list[Problem]:
    problems = []
    for holder in constraint_objects(scene, Warnings()):
        settings = holder.rigid_body_constraint
        if (ends := _missing(holder)) and (settings.enabled or is_keyed(holder, "rigid_body_constraint.enabled")):
            given = getattr(settings, ends[0])
            if given is None:
                fault, fix = f"has no {ENDS[ends[0]]} body" if len(ends) == 1 else "has no bodies", "Join Nearest"
            elif given.rigid_body:
                fault, fix = f"joins '{given.name}' to itself", "Join Nearest"
            else:
                fault = f"names '{given.name}', which is not a rigid body"
                fix = "Make It Passive" if given.type == "MESH" else "Join Nearest"
            problems.append(Problem(TOPIC, f"Constraint '{holder.name}' {fault}, so it is left out", fix, [holder]))
    return problems


def complete(context: Context, holders: list[Object]) -> None:
    bodies = world_objects(context.scene)
    holders = [holder for holder in holders if holder.rigid_body_constraint]
    if len(bodies) < 2 and not all(_plain_meshes(holder) for holder in holders):
        raise BakeError("A constraint needs two rigid bodies, and the scene has fewer. Add one first.")
    matrices = np.array([obj.matrix_world for obj in bodies]).reshape(-1, 4, 4)
    corners = np.array([obj.bound_box for obj in bodies]).reshape(-1, 8, 3) @ matrices[:, :3, :3].transpose(0, 2, 1)
    low, high = corners.min(axis=1) + matrices[:, :3, 3], corners.max(axis=1) + matrices[:, :3, 3]
    for holder in holders:
        for mesh in _plain_meshes(holder):
            with context.temp_override(active_object=mesh, object=mesh):
                bpy.ops.rigidbody.object_add(type="PASSIVE")
        place, settings = np.array(holder.matrix_world.translation), holder.rigid_body_constraint
        nearest = [bodies[i] for i in np.argsort(np.linalg.norm(np.clip(place, low, high) - place, axis=1))[:3]]
        for end in _missing(holder):
            others = [obj for obj in nearest if obj not in (settings.object1, settings.object2)]
            setattr(settings, end, others[0] if others else None)


def _missing(holder: Object) -> list[str]:
    settings = holder.rigid_body_constraint
    ends = [end for end in ENDS if getattr(settings, end) is None or getattr(settings, end).rigid_body is None]
    return ["object2"] if not ends and settings.object1 == settings.object2 else ends


def _plain_meshes(holder: Object) -> set[Object]:
    given = (getattr(holder.rigid_body_constraint, end) for end in ENDS)
    return {obj for obj in given if obj and obj.type == "MESH" and not obj.rigid_body}
