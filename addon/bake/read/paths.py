"""Where an Animated or Deforming collider goes, frame by frame."""

from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph

from ...blender.actions import animated_paths
from ...common.errors import BakeError
from .colliders import collision_mesh
from .members import Member
from .meshes import Geometry
from .poses import Pose, nearest_rotations, quaternions, world_matrix

SCALE_TOLERANCE = 1e-3  # a smaller change of scale is none
MAX_VERTEX_KEYS = 100_000_000  # vertices times frames; 2.4 GB


class Motion(NamedTuple):
    """For each frame, in Blender's units."""

    positions: np.ndarray
    rotations: np.ndarray
    stretches: np.ndarray  # what is left of each matrix: (frames, 3, 3)

    @property
    def resizes(self) -> bool:
        return bool(np.ptp(self.stretches, axis=0).max() > SCALE_TOLERANCE * np.abs(self.stretches).max())


class Path:
    def __init__(self, member: Member, start: Pose, frames: int) -> None:
        obj, settings = member.obj, member.obj.rigid_body
        keyed = animated_paths(obj)
        self._obj, self._signs, self._frames = obj, np.copysign(1.0, start.scale), frames
        self.is_animated = settings.kinematic or "rigid_body.kinematic" in keyed
        self.deforms = settings.collision_shape == "MESH" and settings.use_deform and member.kind != "dynamic"
        self._matrices: list[np.ndarray] = []
        self._meshes: list[np.ndarray] = []
        self._was_due = True
        self.changes_topology = False

    @property
    def may_change(self) -> bool:
        return self.is_animated or self.deforms

    def sample(self, depsgraph: Depsgraph) -> None:
        is_due = self._obj.rigid_body.kinematic or not self._matrices
        self._matrices.append(world_matrix(self._obj, depsgraph) if is_due else self._matrices[-1])
        if is_due and not self._was_due:  # it jumps back to its animation, and must not sweep through the scene
            self._matrices[-2:] = self._matrices[-1:] * 2
        self._was_due = is_due
        if self.deforms:
            vertices = collision_mesh(self._obj, depsgraph).vertices
            self._check_size(len(vertices))
            is_other = bool(self._meshes) and len(vertices) != len(self._meshes[0])
            self.changes_topology |= is_other
            self._meshes.append(self._meshes[-1] if is_other else vertices)

    def motion(self) -> Motion:
        matrices = np.array(self._matrices)
        axes = matrices[:, :3, :3] * self._signs
        lengths = np.linalg.norm(axes, axis=1, keepdims=True)
        rotations = nearest_rotations(axes / np.where(lengths, lengths, 1))
        # Shrunk to nothing it shows no rotation, so it keeps that of the nearest frame on which it does.
        shown = np.flatnonzero(lengths.all(axis=(1, 2)))
        if len(shown):
            nearest = np.interp(np.arange(len(rotations)), shown, np.arange(len(shown))).round().astype(int)
            rotations = rotations[shown[nearest]]
        return Motion(matrices[:, :3, 3], quaternions(rotations), rotations.transpose(0, 2, 1) @ matrices[:, :3, :3])

    def vertices(self, start: Geometry, motion: Motion) -> np.ndarray:
        """(frames, n, 3), in the body's frame."""
        self._check_size(len(start.vertices))
        return np.array(self._meshes or start.vertices) @ motion.stretches.transpose(0, 2, 1)

    def _check_size(self, vertices: int) -> None:
        if vertices * self._frames > MAX_VERTEX_KEYS:
            raise BakeError(
                f"'{self._obj.name}' changes shape with {vertices:,} vertices over {self._frames:,} frames, and "
                f"the limit is {MAX_VERTEX_KEYS:,} of both together. Give it a simpler mesh, or bake fewer frames."
            )
