"""An object's mesh as arrays, in its own unscaled space."""

from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, Mesh, Object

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
    return bool(obj.modifiers or obj.data.shape_keys)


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


def read_geometry(obj: Object, source: str, depsgraph: Depsgraph) -> Geometry:
    """`source` is Blender's mesh source: BASE, DEFORM or FINAL."""
    final = source == "FINAL" or (source == "DEFORM" and is_deformed(obj))
    return arrays(obj.evaluated_get(depsgraph).data if final else obj.data)


def arrays(mesh: Mesh) -> Geometry:
    # Buffers of Blender's own types are filled by one copy; others, element by element.
    vertices = np.empty(3 * len(mesh.vertices), np.float32)
    triangles = np.empty(3 * len(mesh.loop_triangles), np.int32)
    mesh.vertices.foreach_get("co", vertices)
    mesh.loop_triangles.foreach_get("vertices", triangles)
    return Geometry(vertices.reshape(-1, 3).astype(float), triangles.reshape(-1, 3))
