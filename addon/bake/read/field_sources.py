"""The surface, the vertices or the particles that a field comes from, in its object's unscaled space."""

from typing import Any

import numpy as np
from bpy.types import Depsgraph, Mesh, Object

from .effectors import Effector
from .meshes import arrays, shown_mesh
from .poses import rotation_matrices


def has_surface(obj: Object) -> bool:
    return any(modifier.type == "SURFACE" and modifier.show_viewport for modifier in obj.modifiers)


def read_surface(obj: Object, depsgraph: Depsgraph) -> np.ndarray:
    """Its triangles (n, 3, 3), or with no faces its edges (n, 2, 3), which point backwards in Blender."""
    with shown_mesh(obj, depsgraph) as mesh:
        if mesh is None:
            return np.zeros((0, 3, 3))
        vertices, triangles = arrays(mesh)
        return vertices[triangles if len(triangles) else _column(mesh.edges, "vertices", 2, np.int32)[:, ::-1]]


def read_vertices(obj: Object, depsgraph: Depsgraph) -> np.ndarray:
    """Rows of a position, a normal and a weight."""
    with shown_mesh(obj, depsgraph) as mesh:
        return _vertices(mesh) if mesh and (obj.type == "MESH" or mesh.polygons) else np.zeros((0, 7))


def _vertices(mesh: Mesh) -> np.ndarray:
    places, normals = _column(mesh.vertices, "co", 3), _column(mesh.vertex_normals, "vector", 3)
    return np.hstack([places, normals, np.ones((len(places), 1))])


def read_particles(effector: Effector, depsgraph: Depsgraph, lags: bool) -> np.ndarray:
    """The same, but in the world. One that does not act has no weight. With `lags` they are as on the last frame."""
    system = effector.obj.evaluated_get(depsgraph).particle_systems[effector.particles]
    settings, particles, prefix = system.settings, system.particles, "prev_" * lags
    frame = depsgraph.scene.frame_current_final - lags
    is_born = (_column(particles, "birth_time", 1) <= frame) | settings.show_unborn
    is_alive = (_column(particles, "die_time", 1) > frame) | settings.use_dead
    weights = (is_born & is_alive) | (settings.type == "HAIR")
    if 0 < settings.effector_amount < len(weights):
        weights[np.arange(len(weights)) % -(-len(weights) // settings.effector_amount) > 0] = False
    normals = rotation_matrices(_column(particles, f"{prefix}rotation", 4))[:, :, 0]
    return np.hstack([_column(particles, f"{prefix}location", 3), normals, weights])


def stretch_of(axes: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """What its matrix does besides turning it, without the rounding errors that would pass for a change."""
    stretch = axes.T @ matrix[:3, :3]
    grain = 2.0 ** (np.ceil(np.log2(np.abs(stretch).max() or 1)) - 16)
    return np.round(stretch / grain) * grain + 0.0


def _column(items: Any, name: str, width: int, dtype: type = np.float32) -> np.ndarray:
    values: np.ndarray = np.empty((len(items), width), dtype)
    items.foreach_get(name, values.ravel())
    return values
