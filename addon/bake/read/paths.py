"""Where an Animated, Deforming, rescaled or following object goes, frame by frame."""

from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph

from ...blender.actions import has_transform_keys, is_keyed
from .authored import may_rescale
from .colliders import collision_mesh
from .keyed_matrices import keyed_matrices, moves_by_keys_alone
from .members import Member
from .meshes import Geometry, check_vertex_keys
from .poses import Pose, matrix_on, nearest_rotations, quaternions
from .scales import TOLERANCE

EXACT = 1e-12  # from a rotation, within which no nearer one is sought


class Motion(NamedTuple):
    """For each frame, in Blender's units."""

    positions: np.ndarray
    rotations: np.ndarray
    stretches: np.ndarray  # what is left of each matrix: (frames, 3, 3)

    @property
    def sizes(self) -> np.ndarray:
        return np.linalg.norm(self.stretches, axis=1)

    @property
    def warps(self) -> bool:
        """Whether it changes in a way that no scale can give: by shear, or by being mirrored."""
        diagonals = np.diagonal(self.stretches, axis1=1, axis2=2)
        shears = np.ptp(self.stretches * (1 - np.eye(3)), axis=0)
        is_mirrored = (diagonals.max(axis=0) * diagonals.min(axis=0) < 0).any()
        return bool(is_mirrored or shears.max() > TOLERANCE * np.abs(diagonals).max())


class Path:
    """Poses are in the frame of the member's carrier, if it has one."""

    def __init__(self, member: Member, start: Pose, frames: range) -> None:
        obj, settings = member.obj, member.obj.rigid_body
        self._member, self._obj, self._signs, self._frames = member, obj, np.copysign(1.0, start.scale), frames
        self.is_animated = member.kind == "kinematic" or is_keyed(obj, "rigid_body.kinematic")
        self.is_animated |= bool(member.carrier or member.follows_lock) and is_keyed(obj, "rigid_body.enabled")
        self._follows = member.follows and bool(has_transform_keys(obj) or obj.parent or obj.constraints)
        self.is_animated |= self._follows
        self.deforms = settings.collision_shape == "MESH" and settings.use_deform and not member.parts
        self.may_change = self.is_animated or self.deforms or may_rescale(obj)
        self._matrices: list[np.ndarray] = []
        self._shown: list[int] = []  # for each frame, the one whose pose it has
        self._meshes: list[np.ndarray] = []
        self._was_due = True
        self.changes_topology = False
        self.is_whole = False  # once it needs no more frames

    def sample(self, depsgraph: Depsgraph) -> None:
        now, is_due = len(self._matrices), self._follows or self._member.kind == "kinematic"
        if not now and self._is_told_by_keys():
            self._matrices, self.is_whole = list(keyed_matrices(self._obj, self._frames)), True
            self._shown = [frame * is_due for frame in range(len(self._frames))]
            return
        is_due |= not now
        self._matrices.append(matrix_on(self._obj, self._member.carrier, depsgraph))
        self._shown.append(now if is_due else self._shown[-1])
        if is_due and not self._was_due:  # it jumps back to its animation, and must not sweep through the scene
            self._shown[-2] = now
        self._was_due = is_due
        if self.deforms:
            vertices = collision_mesh(self._obj, depsgraph).vertices
            check_vertex_keys(self._obj, len(vertices), len(self._frames))
            is_other = bool(self._meshes) and len(vertices) != len(self._meshes[0])
            self.changes_topology |= is_other
            self._meshes.append(self._meshes[-1] if is_other else vertices)

    def _is_told_by_keys(self) -> bool:
        is_steady = not (self.deforms or self._member.carrier or is_keyed(self._obj, "rigid_body."))
        return is_steady and len(self._frames) > 1 and moves_by_keys_alone(self._obj)

    def motion(self) -> Motion:
        matrices = np.array(self._matrices)
        axes = matrices[:, :3, :3] * self._signs
        lengths = np.linalg.norm(axes, axis=1, keepdims=True)
        rotations = axes / np.where(lengths, lengths, 1)
        if abs(np.cross(rotations[..., 0], rotations[..., 1]) - rotations[..., 2]).max() > EXACT or not lengths.all():
            rotations = nearest_rotations(rotations)
        # Shrunk to nothing it shows no rotation, so it keeps that of the nearest frame on which it does.
        shown = np.flatnonzero(lengths.all(axis=(1, 2)))
        if len(shown):
            nearest = np.interp(np.arange(len(rotations)), shown, np.arange(len(shown))).round().astype(int)
            rotations = rotations[shown[nearest]]
        stretches = rotations.transpose(0, 2, 1) @ matrices[:, :3, :3]
        return Motion(matrices[self._shown, :3, 3], quaternions(rotations)[self._shown], stretches)

    def vertices(self, start: Geometry, motion: Motion) -> np.ndarray:
        """(frames, n, 3), in the body's frame."""
        check_vertex_keys(self._obj, len(start.vertices), len(self._frames))
        return np.array(self._meshes or start.vertices) @ motion.stretches.transpose(0, 2, 1)
