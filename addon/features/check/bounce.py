"""Bouncy bodies with nothing bouncy to hit. A pair bounces only if both do."""

from collections import defaultdict

import numpy as np
from bpy.types import Context, Object

from ...bake.read.conventions import own_settings
from ...bake.read.instance_tree import instancers
from ...bake.read.members import collection_bits, find_members
from ...bake.read.reading import Reading
from ...common.errors import BakeError
from .problems import Problem

TOPIC = "BOUNCE"


def find(reading: Reading) -> list[Problem]:
    bodies, objects = reading.world.bodies, reading.owners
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
    scene, bouncy = context.scene, set(objects)
    members = [(each.obj, each.obj.rigid_body, each.kind == "dynamic") for each in find_members(scene)]
    members += [(obj, own_settings(obj).instances, True) for obj in instancers(scene)]
    masks = np.array([collection_bits(settings) for _, settings, _ in members], int)
    is_dynamic = np.array([dynamic for *_, dynamic in members])
    bounces: dict[tuple, float] = defaultdict(float)
    for mask, (obj, settings, dynamic) in zip(masks, members, strict=True):
        if obj in bouncy:
            bounces[mask, dynamic] = max(bounces[mask, dynamic], settings.restitution)
    wanted = np.zeros(len(members))
    for (mask, dynamic), bounce in bounces.items():
        obstacles = (masks & mask != 0) & ~is_dynamic & dynamic
        chosen = obstacles if obstacles.any() else (masks & mask != 0) & is_dynamic
        wanted[chosen] = np.maximum(wanted[chosen], 1.0 if own_settings(context.scene).match_blender else bounce)
    changes = [
        (obj, settings, bounce)
        for (obj, settings, _), bounce in zip(members, wanted, strict=True)
        if bounce > settings.restitution and obj not in bouncy
    ]
    if changes and all(obj.library for obj, *_ in changes):
        raise BakeError(f"'{changes[0][0].name}' is linked. Raise its Bounciness in its own file.")
    for obj, settings, bounce in changes:
        if obj.library is None:
            settings.restitution = bounce
