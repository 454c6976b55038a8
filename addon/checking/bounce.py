"""Bouncy bodies with nothing bouncy to hit. A pair bounces only if both do."""

import numpy as np
from bpy.types import Context, Object

from ..reading.conventions import own_settings
from ..reading.members import find_members
from ..reading.world import Reading
from .problems import Problem

TOPIC = "BOUNCE"


def find(reading: Reading) -> list[Problem]:
    bodies, objects = reading.world.bodies, reading.objects("bodies")
    is_bouncy, is_dynamic, masks = bodies.restitutions > 0, bodies.kinds == "dynamic", bodies.masks
    problems = []
    for mask, dynamic in {*zip(masks[is_bouncy].tolist(), is_dynamic[is_bouncy].tolist(), strict=True)}:
        alike, can_hit = (masks == mask) & (is_dynamic == dynamic), (masks & mask != 0) & (is_dynamic | dynamic)
        itself = int(dynamic and mask != 0)  # it is among those that its kind can hit
        if np.count_nonzero(can_hit) > itself and np.count_nonzero(can_hit & is_bouncy) == itself:
            for obj in (objects[row] for row in np.flatnonzero(alike & is_bouncy)):
                text = f"'{obj.name}' will not bounce: it is bouncy, but nothing that it can hit is"
                problems.append(Problem(TOPIC, text, "Make Those Bouncy", [obj]))
    return sorted(problems, key=lambda problem: problem.text)


def give_bounce(context: Context, objects: list[Object]) -> None:
    """To the obstacles that each can hit, or else to the simulated bodies, so that the pair bounces as it does."""
    members = find_members(context.scene)
    for obj in (obj for obj in objects if obj.rigid_body):
        own = obj.rigid_body
        others = [m for m in members if m.obj != obj and m.obj.library is None and _share_a_collection(m.obj, obj)]
        is_simulated = any(m.obj == obj and m.kind == "dynamic" for m in members)
        obstacles = [m for m in others if m.kind != "dynamic"] if is_simulated else []
        wanted = 1.0 if own_settings(context.scene).match_blender else own.restitution
        for member in obstacles or [m for m in others if m.kind == "dynamic"]:
            member.obj.rigid_body.restitution = max(member.obj.rigid_body.restitution, wanted)


def _share_a_collection(one: Object, other: Object) -> bool:
    return any(map(min, one.rigid_body.collision_collections, other.rigid_body.collision_collections))
