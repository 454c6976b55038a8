"""Meshes that are no rigid bodies, but that the simulation must know of: shelters, and locked soft bodies."""

from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene

import physcore as pc

from ...blender.marks import is_locked
from .channels import may_move
from .conventions import own_settings
from .fitting import fit
from .members import by_name, collection_bits, world_objects
from .meshes import Geometry, check_vertex_keys, may_deform, read_geometry
from .poses import world_matrix
from .timing import motion_times


def absorption_of(obj: Object) -> float:
    """The share of a field that its Collision settings stop."""
    has_collision = any(modifier.type == "COLLISION" and modifier.show_viewport for modifier in obj.modifiers)
    return obj.collision.absorption if has_collision and obj.collision else 0.0


class PropReader:
    def __init__(self, obj: Object, depsgraph: Depsgraph, unit: float, frames: int, **keywords: Any) -> None:
        self.obj, self._unit, self._keywords = obj, unit, keywords
        self._triangles = (mesh := read_geometry(obj, "FINAL", depsgraph)).triangles
        self.may_change = may_move(obj) or may_deform(obj)
        self._keys: list[np.ndarray] = []
        check_vertex_keys(obj, len(mesh.vertices), frames if self.may_change else 1)

    def sample(self, depsgraph: Depsgraph) -> None:
        matrix = world_matrix(self.obj, depsgraph) * self._unit
        vertices, triangles = read_geometry(self.obj, "FINAL", depsgraph)
        if self._keys and len(vertices) != len(self._keys[0]):
            self._keys.append(self._keys[-1])
        else:
            self._keys.append(vertices @ matrix[:3, :3].T + matrix[:3, 3])
            self._triangles = min(self._triangles, triangles, key=len)  # or torn faces would span their gap

    def add(self, world: pc.World, times: np.ndarray) -> pc.Body | None:
        if not (shape := fit("MESH", Geometry(self._keys[0], self._triangles), np.ones(3))):
            return None
        moves = bool(np.ptp(self._keys, axis=0).any())
        kind: Any = "kinematic" if moves else "static"
        body = world.add_body(shape, kind=kind, name=self.obj.name_full, **self._keywords)
        if moves:
            body.deform(motion_times(times), self._keys)
        return body


def find_props(scene: Scene, depsgraph: Depsgraph, unit: float, frames: int, with_shelters: bool) -> list[PropReader]:
    props, bodies = [], set(world_objects(scene))
    for obj in by_name(obj for obj in scene.objects if obj.type == "MESH" and obj not in bodies):
        keywords: dict[str, Any] = {"absorption": absorption_of(obj) * with_shelters, "layers": 0, "mask": 0}
        if is_locked(obj) and (soft := own_settings(obj).soft).use:
            keywords |= {"layers": collection_bits(soft), "mask": collection_bits(soft), "friction": soft.friction}
        if keywords["absorption"] or keywords["mask"]:
            props.append(PropReader(obj, depsgraph, unit, frames, **keywords))
    return props
