"""Blender's collision shapes as Physcore's."""

import numpy as np
from bpy.types import Depsgraph, Object

import physcore as pc

from .conventions import own_settings
from .fitting import fit, fit_as_blender
from .members import Member
from .meshes import Geometry, geometry_owner, read_geometry
from .poses import pose_of, world_matrix
from .proxies import proxy_of
from .shape_choice import best_shape

ShapeCache = dict[tuple, pc.Shape | None]


class Colliders:
    """Makes members' shapes, once for all that have the same mesh, settings and scale.

    `known` is what an earlier one `cache` from meshes that are unchanged since. Each key starts with a session_uid.
    """

    def __init__(
        self, depsgraph: Depsgraph, match_blender: bool, unit: float = 1.0, known: ShapeCache | None = None
    ) -> None:
        self._depsgraph, self._match_blender, self._unit = depsgraph, match_blender, unit
        self._known = known or {}
        self.cache: ShapeCache = {}

    def shape_of(self, member: Member, scale: np.ndarray) -> pc.Shape | None:
        """The shape at that scale, or None if the mesh is too degenerate to collide."""
        whole = member.obj
        if not member.parts:
            return self._single(whole, scale)
        own = own_settings(whole).use_children and self._part(whole, scale)
        parts = [pc.Part(own)] if own else []
        for child in member.parts:
            matrix = np.diag([*scale, 1]) @ _matrix_in(child, whole, self._depsgraph)
            pose = pose_of(child, self._depsgraph, matrix)
            keeps_scale = own_settings(whole).use_children or not self._match_blender
            shape = self._part(child, pose.scale if keeps_scale else scale)
            if shape and keeps_scale and pose.sheared:
                shape = self._sheared(child, pose.axes.T @ matrix[:3, :3], isinstance(shape, pc.TriangleMesh))
            if shape:
                parts.append(pc.Part(shape, pose.position * self._unit, pose.rotation))
        return pc.Compound(parts) if parts else None

    def _sheared(self, obj: Object, stretch: np.ndarray, is_concave: bool) -> pc.Shape | None:
        vertices, triangles = collision_mesh(obj, self._depsgraph)
        geometry = Geometry(vertices @ stretch.T, triangles[:, :: 1 if np.linalg.det(stretch) > 0 else -1])
        return fit("MESH" if is_concave else "CONVEX_HULL", geometry, np.full(3, self._unit))

    def _part(self, obj: Object, scale: np.ndarray) -> pc.Shape | None:
        is_holder = obj.rigid_body and obj.rigid_body.collision_shape == "COMPOUND"
        return None if is_holder else self._single(obj, scale)

    def _single(self, obj: Object, scale: np.ndarray) -> pc.Shape | None:
        settings = obj.rigid_body and (obj.rigid_body.collision_shape, obj.rigid_body.mesh_source)
        key = (geometry_owner(obj).session_uid, settings, self._match_blender, self._unit, *scale)
        if key in self._known:
            self.cache[key] = self._known[key]
        elif key not in self.cache:
            geometry, size = collision_mesh(obj, self._depsgraph), scale * self._unit
            if not settings:
                self.cache[key] = fit(best_shape(geometry, scale), geometry, size)
            else:
                self.cache[key] = (fit_as_blender if self._match_blender else fit)(settings[0], geometry, size)
        return self.cache[key]


def _matrix_in(obj: Object, ancestor: Object, depsgraph: Depsgraph) -> np.ndarray:
    """In the space of an ancestor, even if that is scaled to nothing."""
    outer = world_matrix(ancestor, depsgraph)
    if np.linalg.det(outer[:3, :3]):
        return np.linalg.solve(outer, world_matrix(obj, depsgraph))
    evaluated = obj.evaluated_get(depsgraph)
    own = np.array(evaluated.matrix_parent_inverse @ evaluated.matrix_basis)
    return own if obj.parent == ancestor else _matrix_in(obj.parent, ancestor, depsgraph) @ own


def collision_mesh(obj: Object, depsgraph: Depsgraph) -> Geometry:
    has_source = obj.rigid_body and obj.rigid_body.collision_shape in ("CONVEX_HULL", "MESH")  # others fit what is seen
    return proxy_of(obj, read_geometry(obj, obj.rigid_body.mesh_source if has_source else "FINAL", depsgraph))
