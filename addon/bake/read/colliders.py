"""Blender's collision shapes as Physcore's."""

from itertools import product

import numpy as np
from bpy.types import Depsgraph, Object

import physcore as pc

from .members import Member
from .meshes import Geometry, geometry_owner, read_geometry
from .poses import pose_of, quaternions

ROUNDNESS_TOLERANCE = 0.01  # scales that differ by less than this fraction leave a shape round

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
        if not member.parts:
            return self._single(member.obj, scale)
        whole, parts = pose_of(member.obj, self._depsgraph), []
        for child in member.parts:
            pose, is_holder = pose_of(child, self._depsgraph), child.rigid_body.collision_shape == "COMPOUND"
            if not is_holder and (shape := self._single(child, pose.scale)):
                position = (pose.position - whole.position) @ whole.axes * self._unit
                parts.append(pc.Part(shape, position, quaternions(whole.axes.T @ pose.axes)))
        return pc.Compound(parts) if parts else None

    def _single(self, obj: Object, scale: np.ndarray) -> pc.Shape | None:
        kind = obj.rigid_body.collision_shape
        source = geometry_owner(obj)
        key = (source.session_uid, kind, obj.rigid_body.mesh_source, self._match_blender, self._unit, *scale)
        if key in self._known:
            self.cache[key] = self._known[key]
        elif key not in self.cache:
            geometry = collision_mesh(obj, self._depsgraph)
            self.cache[key] = fit(kind, geometry, scale * self._unit, self._match_blender)
        return self.cache[key]


def collision_mesh(obj: Object, depsgraph: Depsgraph) -> Geometry:
    has_source = obj.rigid_body.collision_shape in ("CONVEX_HULL", "MESH")  # primitives fit what is seen
    return read_geometry(obj, obj.rigid_body.mesh_source if has_source else "FINAL", depsgraph)


def fit(kind: str, geometry: Geometry, scale: np.ndarray, on_origin: bool = False) -> pc.Shape | None:
    """None if there is nothing to collide with."""
    vertices, triangles = geometry
    if not (len(vertices) and scale.all()):
        return None
    try:
        if kind == "MESH":
            return pc.TriangleMesh(vertices * scale, triangles)
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        center = np.zeros(3) if on_origin else (low + high) / 2
        return _primitive(kind, high - low, center, scale) or pc.ConvexHull(vertices * scale)
    except pc.PhyscoreError:
        return None


def _primitive(kind: str, size: np.ndarray, center: np.ndarray, scale: np.ndarray) -> pc.Shape | None:
    """Around a box of that size. None if the hull of the mesh is to be used."""
    scaled, is_flat = np.abs(size * scale), size[2] <= 1e-6 * size.max()
    match kind:
        case "BOX" if scaled.min() > 1e-6 * max(scaled.max(), 1):
            return pc.Box(scaled, center * scale)
        case "BOX":
            return pc.ConvexHull(center * scale + scaled * list(product((-0.5, 0.5), repeat=3)))
        case "SPHERE":
            return pc.Sphere(size.max() / 2, center).scaled(_evened(scale, 3))
        case "CAPSULE":
            return pc.Capsule(scaled[:2].max() / 2, scaled.max(), center * scale)
        case "CYLINDER" if not is_flat:
            return pc.Cylinder(size[:2].max() / 2, size[2], center).scaled(_evened(scale, 2))
        case "CONE" if not is_flat:
            return pc.Cone(size[:2].max() / 2, size[2], center).scaled(_evened(scale, 2))
    return None


def _evened(scale: np.ndarray, count: int) -> np.ndarray:
    """With the first `count` factors made the same, if they nearly are."""
    sizes = np.abs(scale)
    if np.ptp(sizes[:count]) < ROUNDNESS_TOLERANCE * sizes[:count].max():
        sizes[:count] = sizes[:count].max()
    return np.copysign(sizes, scale)
