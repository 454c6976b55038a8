"""An object's mesh as arrays, in its own unscaled space."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Depsgraph, Mesh, Modifier, NodeTree, Object

from ...common.errors import BakeError
from .conventions import is_cue, own_settings

MAX_VERTEX_KEYS = 100_000_000  # vertices times frames; 2.4 GB
DEFORMING = {
    "ARMATURE", "CAST", "CLOTH", "CORRECTIVE_SMOOTH", "CURVE", "DISPLACE", "HOOK", "LAPLACIANDEFORM", "LAPLACIANSMOOTH",
    "LATTICE", "MESH_CACHE", "MESH_DEFORM", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH", "SOFT_BODY", "SURFACE_DEFORM",
    "WARP", "WAVE",
}  # fmt: skip
INERT = {"COLLISION", "PARTICLE_SYSTEM", "SURFACE"}  # they leave the mesh as it is


class Geometry(NamedTuple):
    vertices: np.ndarray  # (n, 3)
    triangles: np.ndarray  # (m, 3)


def is_modified(obj: Object) -> bool:
    """Whether the object may look different from others that use its mesh."""
    return obj.type != "MESH" or bool(obj.modifiers or obj.data.shape_keys)


def geometry_owner(obj: Object) -> Object | Mesh:
    """A cache key, equal for objects that have the same geometry."""
    return obj if is_modified(obj) else obj.data


def modifier_types(obj: Object) -> list[str]:
    return [modifier.type for modifier in obj.modifiers if modifier.show_viewport and modifier.type not in INERT]


def is_deformed(obj: Object) -> bool:
    """Whether Blender's Deform source differs from Base. It stops at the first modifier that does more than deform."""
    return bool(obj.data.shape_keys) or not DEFORMING.isdisjoint(modifier_types(obj)[:1])


def deform_is_out_of_reach(obj: Object) -> bool:
    """Whether Deform is neither Base nor Final, which are the only two meshes that Python is given."""
    return is_deformed(obj) and not DEFORMING.issuperset(modifier_types(obj))


def modifiers_past_deform(bodies: list[Object]) -> list[Modifier]:
    """Those that must be muted while the scene is read, for Final to be the Deform source.

    Not on an object whose final mesh something else may need.
    """
    found = [obj for obj in bodies if wants_deform(obj) and deform_is_out_of_reach(obj) and obj.library is None]
    users = bpy.data.user_map(subset=found) if found else {}
    muted: list[Modifier] = []
    for obj in found:
        own, has_field = own_settings(obj), obj.field and obj.field.type != "NONE"
        is_read = any(isinstance(user, NodeTree) or getattr(user, "modifiers", None) for user in users[obj])
        if not (is_read or has_field or obj.particle_systems or own.area.use or own.instances.use or is_cue(obj)):
            shown = (each for each in obj.modifiers if each.show_viewport and each.type not in INERT)
            muted += dropwhile(lambda each: each.type in DEFORMING, shown)
    return muted


def wants_deform(obj: Object) -> bool:
    return obj.rigid_body.collision_shape in ("CONVEX_HULL", "MESH") and obj.rigid_body.mesh_source == "DEFORM"


def may_deform(obj: Object) -> bool:
    """Whether its final mesh may differ from frame to frame."""
    return bool(obj.data.animation_data or getattr(obj.data, "shape_keys", None) or modifier_types(obj))


@contextmanager
def shown_mesh(obj: Object, depsgraph: Depsgraph) -> Iterator[Mesh | None]:
    """Of a curve or a text too."""
    evaluated = obj.evaluated_get(depsgraph)
    try:
        yield evaluated.data if obj.type == "MESH" else evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()


def read_geometry(obj: Object, source: str, depsgraph: Depsgraph) -> Geometry:
    """`source` is Blender's mesh source: BASE, DEFORM or FINAL."""
    if obj.type != "MESH":
        with shown_mesh(obj, depsgraph) as mesh:
            return arrays(mesh) if mesh else Geometry(np.zeros((0, 3)), np.zeros((0, 3), np.int32))
    final = source == "FINAL" or (source == "DEFORM" and is_deformed(obj))
    return arrays(obj.evaluated_get(depsgraph).data if final else obj.data)


def arrays(mesh: Mesh) -> Geometry:
    # Buffers of Blender's own types are filled by one copy; others, element by element.
    vertices = np.empty(3 * len(mesh.vertices), np.float32)
    triangles = np.empty(3 * len(mesh.loop_triangles), np.int32)
    mesh.vertices.foreach_get("co", vertices)
    mesh.loop_triangles.foreach_get("vertices", triangles)
    return Geometry(vertices.reshape(-1, 3).astype(float), triangles.reshape(-1, 3))


def check_vertex_keys(obj: Object, vertices: int, frames: int) -> None:
    if vertices * frames > MAX_VERTEX_KEYS:
        raise BakeError(
            f"'{obj.name}' changes shape with {vertices:,} vertices over {frames:,} frames, and "
            f"the limit is {MAX_VERTEX_KEYS:,} of both together. Give it a simpler mesh, or bake fewer frames."
        )
