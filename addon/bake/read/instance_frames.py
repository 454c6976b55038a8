"""The instances of one object through the frames."""

import numpy as np
from bpy.types import Depsgraph, NodeTree, Object

from ...blender.actions import playing_curves
from . import scales
from .drivers import used_by
from .instance_tree import FlatInstances, iter_instances

CLOCKS = {"GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput", "GeometryNodeBake"}
TIMED = {"BUILD", "CLOTH", "DYNAMIC_PAINT", "MESH_CACHE", "MESH_SEQUENCE_CACHE", "OCEAN", "SOFT_BODY", "WAVE"}


def depends_on_time(obj: Object) -> bool:
    """Whether anything that it uses is keyed, or reads the frame."""
    for block in used_by([obj]):
        if getattr(block, "animation_data", None) and playing_curves(block):
            return True
        if isinstance(block, NodeTree) and any(node.bl_idname in CLOCKS for node in block.nodes):
            return True
        if isinstance(block, Object) and any(modifier.type in TIMED for modifier in block.modifiers):
            return True
    return False


class InstanceFrames:
    """An instance that is missing on a frame stays as it was. Without `with_matrices`, only scales are kept."""

    def __init__(self, obj: Object, start: FlatInstances, with_matrices: bool) -> None:
        self._obj, self._start, self._with_matrices = obj, start.matrices, with_matrices
        self._rows = {path: row for row, path in enumerate(start.paths)}
        self._now, self._fullest = start.matrices.astype(np.float32), start.matrices.copy()
        self._sizes: list[np.ndarray] = []
        self.matrices: list[np.ndarray] = []

    def sample(self, depsgraph: Depsgraph) -> None:
        rows, numbers = [], []
        for _, each, _, path in iter_instances(depsgraph, [self._obj]):
            if (row := self._rows.get(path)) is not None:
                matrix = each.matrix_world
                rows.append(row)
                numbers.append((*matrix[0], *matrix[1], *matrix[2]))
        found = np.reshape(numbers, (-1, 3, 4))
        is_finite, self._now = np.isfinite(found).all(axis=(1, 2)), self._now.copy()
        self._now[np.array(rows, int)[is_finite], :3] = found[is_finite]
        sizes, now, start = _sizes(self._now), self._now[:, :3, :3], self._start[:, :3, :3]
        mirrored = np.flatnonzero(np.linalg.det(now) * np.linalg.det(start) < 0)
        self._sizes.append(sizes.copy())
        self._sizes[-1][mirrored, np.einsum("nij,nij->nj", now[mirrored], start[mirrored]).argmin(axis=1)] *= -1
        is_fuller = sizes.prod(axis=1) > _sizes(self._fullest).prod(axis=1)
        self._fullest[is_fuller, :3, :3] = self._now[is_fuller, :3, :3]
        self.matrices += [self._now] * self._with_matrices

    def references(self) -> np.ndarray:
        """The matrices to fit colliders to: as at the start, but at full size for one that grows from nothing."""
        start, fullest = _sizes(self._start), _sizes(self._fullest)
        is_collapsed = (start < scales.SMALLEST * fullest).any(axis=1)
        return np.where(is_collapsed[:, None, None], self._fullest, self._start)

    def factors(self) -> np.ndarray | None:
        """(frames, n, 3), of the references' scales; or None if none changes."""
        sizes, references = np.array(self._sizes), _sizes(self.references()).astype(np.float32)
        if not len(sizes) or not scales.changes(sizes).any():
            return None
        return np.divide(sizes, references, out=np.ones_like(sizes), where=references > 0)


def _sizes(matrices: np.ndarray) -> np.ndarray:
    return np.linalg.norm(matrices[:, :3, :3], axis=1)
