"""The instances that objects show on the present frame, however deeply they are nested."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...blender import marks
from .conventions import own_settings
from .members import by_name
from .meshes import Geometry

MAX_INSTANCES = 200_000  # in a scene
MAX_POSES = 50_000_000  # instances times frames: 1.8 GB
NO_LEVEL = 2**31 - 1  # pads a persistent_id
# The surface of a curve object or a text is a mesh instance of its own.
SHOWN = {"MESH", "LIGHT", "CURVES", "POINTCLOUD", "VOLUME"}


@dataclass
class FlatInstances:
    """Of one instancer: the instances that hold geometry rather than more instances, in Blender's order."""

    matrices: np.ndarray  # (n, 4, 4), in the world
    prototypes: np.ndarray  # (n,), into `meshes`
    groups: np.ndarray  # (n,), the same for all that are in one outermost instance
    meshes: list[Geometry | None]  # None for what is no mesh


def instancers(scene: Scene) -> list[Object]:
    """Those that are to be simulated."""
    ticked = (obj for obj in scene.objects if own_settings(obj).instances.use and marks.OUTPUT not in obj)
    return by_name(obj for obj in ticked if not marks.is_locked(obj))


def locked_outputs(scene: Scene) -> list[Object]:
    """Those that play the instances of an earlier bake, and that go on doing so."""
    return by_name(obj for obj in scene.objects if marks.OUTPUT in obj and marks.is_locked(obj))


def iter_instances(depsgraph: Depsgraph, owners: list[Object]) -> Iterator[tuple[Object, Any, int, tuple[int, ...]]]:
    """Its owner, Blender's instance, the number of its prototype and its path: its ids from the outside in.

    An instance lasts until the next is asked for, and the scene must not change before the last.
    """
    depsgraph.update()  # Blender crashes on an object that has been removed since
    by_address = {owner.evaluated_get(depsgraph).as_pointer(): owner for owner in owners}
    prototypes: dict[Object, dict[tuple[int, int], int]] = defaultdict(dict)
    has_geometry = set()
    for each in depsgraph.object_instances:
        owner = by_address.get(each.parent.as_pointer()) if each.is_instance else None
        if owner is None or each.particle_system:
            continue
        obj, path = each.object, tuple(index for index in reversed(each.persistent_id[:]) if index != NO_LEVEL)
        if len(path) == 1 and obj.original == owner:  # its own geometry, which puts its instances a level deeper
            has_geometry.add(owner)
        elif len(path) == 1 and owner.instance_type == "COLLECTION" and obj.original.hide_render:  # a cutter or a guide
            continue
        elif obj.type in SHOWN and each.show_self and (obj.type != "MESH" or obj.data.vertices):
            known, key = prototypes[owner], (obj.original.session_uid, obj.data.as_pointer())
            yield owner, each, known.setdefault(key, len(known)), path[owner in has_geometry :]
