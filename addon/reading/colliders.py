"""Blender's collision shapes as Physcore's."""

from collections.abc import Hashable
from itertools import product

import numpy as np
from bpy.types import Depsgraph

import physcore as pc

from .members import Member
from .meshes import Geometry, is_modified, read_geometry, read_parts


class Colliders:
    """Makes members' shapes, once for all that have the same mesh, settings and scale."""

    def __init__(self, depsgraph: Depsgraph) -> None:
        self._depsgraph = depsgraph
        self._made: dict[Hashable, pc.Shape | None] = {}

    def shape_of(self, member: Member, scale: np.ndarray) -> pc.Shape | None:
        """The shape at that scale, or None if the mesh is too degenerate to collide."""
        obj, settings = member.obj, member.obj.rigid_body
        owner = obj if is_modified(obj) or member.parts else obj.data
        key = (owner, settings.collision_shape, settings.mesh_source, member.kind, *scale)
        if key not in self._made:
            vertices, triangles = self._geometry(member)
            try:
                self._made[key] = fit(member, vertices * scale, triangles) if len(vertices) and scale.all() else None
            except pc.PhyscoreError:
                self._made[key] = None
        return self._made[key]

    def _geometry(self, member: Member) -> Geometry:
        if member.parts:
            return read_parts(member.obj, member.parts, self._depsgraph)
        settings = member.obj.rigid_body
        has_source = settings.collision_shape in ("CONVEX_HULL", "MESH")  # primitives fit what is seen
        return read_geometry(member.obj, settings.mesh_source if has_source else "FINAL", self._depsgraph)


def fit(member: Member, vertices: np.ndarray, triangles: np.ndarray) -> pc.Shape:
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    size, center = high - low, (low + high) / 2
    match member.obj.rigid_body.collision_shape:
        case "SPHERE":
            return pc.Sphere(size.max() / 2, center=center)
        case "BOX" if size.all():
            return pc.Box(size, center=center)
        case "BOX":  # a plane
            return pc.ConvexHull(list(product(*zip(low, high, strict=True))))
        case "MESH" | "COMPOUND":
            return pc.TriangleMesh(vertices, triangles)
        case _:
            return pc.ConvexHull(vertices)
