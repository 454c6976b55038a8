"""From the poses of a ragdoll's bodies to the location, rotation and scale of its armature's bones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from bpy.types import Bone, Object
from mathutils import Matrix

import physcore as pc

from ...worker.quaternions import without_flips
from ...worker.tracks import Track, track_of
from .poses import quaternions, rotation_matrices

STILL = 1e-4  # of a bone's length, of a quaternion and of a scale: a channel that changes less does not


@dataclass(frozen=True)
class Rig:
    """An armature with its animation. Frames count from the first that was read, and bones as in its pose."""

    obj: Object
    names: list[str]
    rest: np.ndarray  # (bones, 4, 4), in the armature's space
    animated: np.ndarray  # (frames, bones, 4, 4), likewise
    placed: np.ndarray  # (frames, 4, 4): the armature, in the frame of `carrier`
    first_frame: int
    lead_in: int  # the first that is shown
    start: int  # the simulation's first
    is_in_cycle: bool  # its pre-roll has played the loop for long enough that it repeats
    carrier: int | None  # the row of a simulated body that it goes with, or else the world
    rows: np.ndarray  # of its limbs, in the world's bodies
    limbs: list[pc.Limb]
    clocks: np.ndarray  # (frames, limbs): the last frame on which each one's joint followed the animation
    carriers: dict[str, int]  # the simulated limb that each bone goes with
    timers: dict[str, int]  # for those that stop animating when it is limp, the limb whose clock they keep
    keyed: list[str]  # parents first

    @property
    def recorded(self) -> list[int]:
        """The rows whose poses `channels` takes."""
        return [*self.rows.tolist(), *([] if self.carrier is None else [self.carrier])] if self.keyed else []

    def tracks(self, poses: np.ndarray, unit: float, loop: int) -> dict[str, Track]:
        """The keys of each keyed bone, from a pose for each frame of the simulation. The last `loop` are blended."""
        frames, tracks = np.arange(self.lead_in, len(self.placed)), {}
        poses = np.concatenate([np.full((self.start - self.lead_in, *poses.shape[1:]), np.nan), poses])
        for name, values in self.channels(frames, poses, self.placed[frames], unit):
            for part in np.split(values[self.start - self.lead_in :, None], [3, 7], axis=2) if loop else ():
                part[:] = pc.blend_into_loop(part, loop, match_velocity=not self.is_in_cycle)
            values[:, 3:7] = without_flips(values[:, 3:7])
            # Without the rounding that would give a bone that is still a key on every frame.
            is_still = np.ptp(values, axis=0) < STILL * np.repeat([self.obj.data.bones[name].length, 1, 1], [3, 4, 3])
            tracks[name] = track_of(np.column_stack([self.first_frame + frames, np.where(is_still, values[0], values)]))
        return tracks

    def channels(
        self, frames: np.ndarray, poses: np.ndarray, placed: np.ndarray, unit: float
    ) -> Iterator[tuple[str, np.ndarray]]:
        """For each keyed bone (frames, 10), from `poses` (frames, recorded, 7) in metres. NaN plays the animation."""
        bones, rows = self.obj.data.bones, {name: row for row, name in enumerate(self.names)}
        moves, back = self._moves(frames, poses, placed, unit, rows), _inverse(placed)
        reached: dict[str, np.ndarray] = {}

        def wanted(name: str) -> np.ndarray:
            if (limb := self.carriers.get(name)) is None:
                return self.animated[frames, rows[name]].astype(float)
            when = self.clocks[frames, self.timers[name]] if name in self.timers else frames
            return back @ moves[:, limb] @ self._on_limb(when, rows[name], rows[self.limbs[limb].bones[0]])

        for name in self.keyed:
            bone, rest = bones[name], self.rest[rows[name]]
            above, parent = np.eye(4), np.tile(np.eye(4), (len(frames), 1, 1))
            if bone.parent:
                above = self.rest[rows[bone.parent.name]]
                parent = reached[bone.parent.name] if bone.parent.name in reached else wanted(bone.parent.name)
            values = _split(_converted(bone, wanted(name), rest, parent, above, True))
            values[:, :3] *= not bone.use_connect
            reached[name] = _converted(bone, _joined(values), rest, parent, above, False)
            yield name, values

    def _on_limb(self, frames: np.ndarray, bone: int, limb: int) -> np.ndarray:
        """A bone's animated matrix, in the frame of a limb's first bone."""
        placed = self.placed[frames]
        return _inverse_rigid(rigid(placed @ self.animated[frames, limb])) @ placed @ self.animated[frames, bone]

    def _moves(
        self, frames: np.ndarray, poses: np.ndarray, placed: np.ndarray, unit: float, rows: dict[str, int]
    ) -> np.ndarray:
        """Where each limb is. One that has a parent hangs exactly from it, so that no bone ever stretches."""
        moves = _joined(np.hstack([poses.reshape(-1, 7), np.ones((poses.size // 7, 3))])).reshape(len(frames), -1, 4, 4)
        moves[..., :3, 3] /= unit
        if self.carrier is not None:
            moves = _inverse_rigid(moves[:, -1:]) @ moves[:, :-1]
        is_played = np.isnan(poses[:, 0, 0])
        for place, limb in enumerate(self.limbs):
            bone = rows[limb.bones[0]]
            is_own = is_played | (limb.bones[0] not in self.carriers)
            moves[is_own, place] = rigid(placed[is_own] @ self.animated[frames[is_own], bone])
            if limb.parent is not None:
                anchors = self._on_limb(self.clocks[frames, place], bone, rows[self.limbs[limb.parent].bones[0]])
                pivot = np.append(np.divide(limb.joint.position, unit), 1)
                moves[:, place, :, 3] += (moves[:, limb.parent] @ anchors - moves[:, place]) @ pivot
        return moves


def rigid(matrices: np.ndarray) -> np.ndarray:
    """Without scale or shear. A bone keeps the way that it points."""
    result, y = np.array(matrices, float), _unit(matrices[..., :3, 1], 1)
    z = _unit(np.cross(matrices[..., :3, 0], y), 2)
    result[..., :3, :3] = np.stack([np.cross(y, z), y, z], axis=-1)
    return result


def _unit(vectors: np.ndarray, axis: int) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(lengths > 0, vectors / np.where(lengths > 0, lengths, 1), np.eye(3)[axis])


def _inverse_rigid(matrices: np.ndarray) -> np.ndarray:
    result = matrices.copy()
    result[..., :3, :3] = matrices[..., :3, :3].swapaxes(-1, -2)
    result[..., :3, 3:] = -result[..., :3, :3] @ matrices[..., :3, 3:]
    return result


def _inverse(matrices: np.ndarray) -> np.ndarray:
    """A bone may be hidden by a scale of zero."""
    return (np.linalg.inv if np.linalg.det(matrices).all() else np.linalg.pinv)(matrices)


def _split(matrices: np.ndarray) -> np.ndarray:
    axes = rigid(matrices)[:, :3, :3]
    return np.hstack([matrices[:, :3, 3], quaternions(axes), (axes * matrices[:, :3, :3]).sum(axis=1)])


def _joined(values: np.ndarray) -> np.ndarray:
    matrices = np.tile(np.eye(4), (len(values), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = rotation_matrices(values[:, 3:7]) * values[:, None, 7:], values[:, :3]
    return matrices


def _converted(
    bone: Bone, matrices: np.ndarray, rest: np.ndarray, parents: np.ndarray, above: np.ndarray, to_local: bool
) -> np.ndarray:
    """Between the armature's space and a bone's own channels. `above` is its parent's rest matrix."""
    if bone.use_local_location and (not bone.parent or (bone.use_inherit_rotation and bone.inherit_scale == "FULL")):
        spaces = parents @ (np.linalg.inv(above) @ rest)
        return (_inverse(spaces) if to_local else spaces) @ matrices
    fixed = {"parent_matrix_local": Matrix(above.tolist()), "invert": to_local}
    own = Matrix(rest.tolist())
    results = [
        bone.convert_local_to_pose(Matrix(matrix), own, parent_matrix=Matrix(parent), **fixed)
        for matrix, parent in zip(matrices.tolist(), parents.tolist(), strict=True)
    ]
    return np.array([[row[:] for row in each] for each in results])
