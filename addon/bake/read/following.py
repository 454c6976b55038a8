"""Follow: what a body or an instance is pulled towards, and how hard."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
from bpy.types import ID, Depsgraph, Object
from mathutils.bvhtree import BVHTree

import physcore as pc

from ...common.errors import BakeError
from ...worker.quaternions import multiply, rotate
from .channels import Values, may_move
from .conventions import follows, own_settings
from .meshes import check_vertex_keys, may_deform, read_geometry
from .poses import matrix_on, nearest_rotations, quaternions, world_matrix


def follow_values(obj: Object, unit: float) -> Values:
    own = own_settings(obj)
    return {
        "follow_strength": own.follow * (own_settings(own.guide).guide_strength if own.guide else 1.0),
        "follow_position": own.follow_position,
        "follow_rotation": own.follow_rotation,
        "follow_acceleration": own.follow_acceleration,
        "let_go_distance": own.let_go_distance * unit if own.use_let_go_distance else math.inf,
        "let_go_speed": own.let_go_speed * unit if own.use_let_go_speed else math.inf,
    }


def watched_guide(obj: Object) -> dict[ID, tuple[str, ...]]:
    """For a `Channel` of `follow_values`."""
    guide = own_settings(obj).guide
    return {guide: ("physcore.guide_strength",)} if guide and guide != obj else {}


def moving_guide(obj: Object) -> Object | None:
    """Its guide, unless that moves it already, as its parent."""
    guide, ancestor = own_settings(obj).guide if follows(obj) else None, obj
    while ancestor and ancestor != guide:
        ancestor = ancestor.parent
    return None if ancestor else guide


class Guide:
    """An object's motion since the starting frame. One that deforms moves each follower as its nearest triangle."""

    def __init__(self, obj: Object, carrier: Object | None, depsgraph: Depsgraph, frames: int) -> None:
        self.obj, self.carrier, self._start = obj, carrier, world_matrix(obj, depsgraph)
        if not np.linalg.det(self._start):
            raise BakeError(f"The guide '{obj.name}' has a scale of 0 on the starting frame. Give it a size there.")
        mesh = read_geometry(obj, "FINAL", depsgraph) if obj.type == "MESH" and may_deform(obj) else None
        self._mesh = mesh if mesh and len(mesh.triangles) else None
        self.may_change = may_move(obj) or self._mesh is not None
        self._matrices: list[np.ndarray] = []
        self._vertices: list[np.ndarray] = []
        check_vertex_keys(obj, len(self._mesh.vertices) if self._mesh else 0, frames)

    def sample(self, depsgraph: Depsgraph) -> None:
        self._matrices.append(matrix_on(self.obj, self.carrier, depsgraph))
        if self._mesh:
            self._vertices.append(read_geometry(self.obj, "FINAL", depsgraph).vertices)
            if len(self._vertices[-1]) != len(self._mesh.vertices):
                raise BakeError(f"The guide '{self.obj.name}' has a number of vertices that changes. Keep it the same.")

    def carry(self, positions: np.ndarray, rotations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From a follower's own poses in the world, one or one for each frame, to its goals in the carrier's frame."""
        if self._bent is None:
            moves, turns = self._moves
            return (moves[:, :3, :3] @ positions[..., None])[..., 0] + moves[:, :3, 3], multiply(turns, rotations)
        tree, rest, triangles, vertices = self._bent
        nearest, _, triangle, _ = tree.find_nearest(positions[0])
        first, corners = rest[triangles[triangle]], vertices[:, triangles[triangle]]
        weights = np.linalg.lstsq((first[1:] - first[0]).T, np.subtract(nearest, first[0]), rcond=None)[0]
        turns = quaternions(nearest_rotations(_basis(corners) @ np.linalg.pinv(_basis(first))))
        anchors = corners[:, 0] + weights @ (corners[:, 1:] - corners[:, :1])
        return anchors + rotate(turns, positions - np.array(nearest)), multiply(turns, rotations)

    @cached_property
    def _moves(self) -> tuple[np.ndarray, np.ndarray]:
        moves = np.array(self._matrices) @ np.linalg.inv(self._start)
        return moves, quaternions(nearest_rotations(moves[:, :3, :3]))

    @cached_property
    def _bent(self) -> tuple[BVHTree, np.ndarray, np.ndarray, np.ndarray] | None:
        """Its surface at the start, and its vertices on each frame. None if it keeps its shape."""
        if self._mesh is None or not np.ptp(self._vertices, axis=0).any():
            return None
        matrices, rest = np.array(self._matrices), self._mesh.vertices @ self._start[:3, :3].T + self._start[:3, 3]
        vertices = np.array(self._vertices) @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]
        tree = BVHTree.FromPolygons(rest.tolist(), self._mesh.triangles.tolist(), all_triangles=True)
        return tree, rest, self._mesh.triangles, vertices


def _basis(corners: np.ndarray) -> np.ndarray:
    """As columns, two edges of each triangle, and a normal that is about as long."""
    one, other = (corners[..., end, :] - corners[..., 0, :] for end in (1, 2))
    normal = np.cross(one, other)
    return np.stack([one, other, normal / np.sqrt(np.linalg.norm(normal, axis=-1, keepdims=True) + 1e-60)], axis=-1)


class Goals:
    """Gives followers their tracks."""

    def __init__(
        self, guides: Iterable[Guide], bodies: Mapping[Object, pc.Body], times: np.ndarray, unit: float
    ) -> None:
        self._guides, self._bodies, self._times, self._unit = {each.obj: each for each in guides}, bodies, times, unit

    def give(self, body: pc.Body, positions: np.ndarray, rotations: np.ndarray, guide: Object | None) -> None:
        """From its own poses, in Blender's units: one, or one for each frame."""
        parent = None
        if guide is not None:
            positions, rotations = self._guides[guide].carry(positions, rotations)
            parent = self._bodies.get(self._guides[guide].carrier)
        is_step = np.diff(np.hstack([positions, rotations]), axis=0).any(axis=1)
        kept = np.flatnonzero(np.append(True, is_step) | np.append(is_step, False))
        if parent and body in _ancestors(parent):
            raise BakeError(f"'{body.name}' and '{parent.name}' are each other's Guide, in a circle. Clear one Guide.")
        body.follow(self._times[kept], positions[kept] * self._unit, rotations[kept], parent=parent)


def _ancestors(body: pc.Body) -> list[pc.Body]:
    return [body, *(_ancestors(body.parent) if body.parent else ())]
