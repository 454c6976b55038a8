"""Bouncy bodies with nothing bouncy to hit. A pair bounces only if both do."""

from collections import defaultdict

import numpy as np
from bpy.types import Context, Object

from ...bake.read.conventions import own_settings
from ...bake.read.members import collection_bits, find_members
from ...bake.read.reading import Reading
from ...common.errors import BakeError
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
    members, bouncy = find_members(context.scene), set(objects)
    masks = np.array([collection_bits(member.obj.rigid_body) for member in members], int)
    is_dynamic, rows = np.array([m.kind == "dynamic" for m in members]), {m.obj: row for row, m in enumerate(members)}
    bounces: dict[tuple, float] = defaultdict(float)
    for row in (rows[obj] for obj in objects if obj in rows):
        alike = masks[row], is_dynamic[row]
        bounces[alike] = max(bounces[alike], members[row].obj.rigid_body.restitution)
    wanted = np.zeros(len(members))
    for (mask, dynamic), bounce in bounces.items():
        obstacles = (masks & mask != 0) & ~is_dynamic & dynamic
        chosen = obstacles if obstacles.any() else (masks & mask != 0) & is_dynamic
        wanted[chosen] = np.maximum(wanted[chosen], 1.0 if own_settings(context.scene).match_blender else bounce)
    changes = [
        (m.obj, bounce) for m, bounce in zip(members, wanted, strict=True) if bounce > m.obj.rigid_body.restitution
    ]
    changes = [(obj, bounce) for obj, bounce in changes if obj not in bouncy]
    if changes and all(obj.library for obj, _ in changes):
        raise BakeError(f"'{changes[0][0].name}' is linked. Raise its Bounciness in its own file.")
    for obj, bounce in changes:
        if obj.library is None:
            obj.rigid_body.restitution = bounce
