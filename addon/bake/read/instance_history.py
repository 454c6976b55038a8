"""The instances of one object through the frames."""

import hashlib
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from bpy.types import NodeTree, Object

from ...blender import marks
from ...blender.actions import playing_curves
from ...blender.attributes import read_attributes
from ...common.errors import BakeError
from . import scales
from .drivers import used_by
from .instance_tree import FlatInstances
from .meshes import Geometry, arrays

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


def deletes_without_ids(obj: Object) -> bool:
    """Whether a simulation zone may delete points that nothing has numbered, so that the rest take their indices."""
    trees = (block for block in used_by([obj]) if isinstance(block, NodeTree) and marks.PART not in block)
    kinds = {node.bl_idname.removeprefix("GeometryNode") for tree in trees for node in tree.nodes if not node.mute}
    return "SimulationOutput" in kinds and bool(kinds & {"DeleteGeometry", "SeparateGeometry"}) and "SetID" not in kinds


Path = tuple[int, ...]


class Sighting(NamedTuple):
    """Where to find a prototype again."""

    frame: int  # counted from the start
    path: Path


class InstanceHistory:
    """A row for each instance, in order of birth. They are known by their paths, and one that comes back is new.

    On each frame, `see` each instance and then call `end_frame`. Without `with_matrices`, only scales are kept.
    """

    def __init__(self, obj: Object, may_change: bool, with_matrices: bool) -> None:
        self._obj, self._may_change, self._with_matrices = obj, may_change, with_matrices
        self._alive: dict[Path, int] = {}
        self._seen: list[tuple[Path, int, tuple]] = []  # on this frame: a path, a row and a matrix
        self._born: list[tuple[int, int, int, int]] = []  # a frame, an outermost id, a prototype and a random
        self._numbers: dict[int, int] = {}  # of this frame's prototypes
        self._looks: dict[Hashable, int] = {}
        self._meshes: list[Geometry | None] = []
        self._first = self._now = self._fullest = np.zeros((0, 4, 4), np.float32)
        self._sizes: list[np.ndarray] = []
        self._matrices: list[np.ndarray] = []
        self.sightings: list[Sighting] = []
        self.frames, self.present, self.lasts = 0, np.zeros(0, int), np.zeros(0, int)

    def __len__(self) -> int:
        return len(self._born)

    def see(self, instance: Any, prototype: int, path: Path) -> None:
        if (row := self._alive.get(path)) is None:
            if prototype not in self._numbers:
                self._numbers[prototype] = self._number_of(instance.object, prototype, path)
            row = len(self._born)
            self._born.append((self.frames, path[0], self._numbers[prototype], instance.random_id))
        matrix = instance.matrix_world
        self._seen.append((path, row, (*matrix[0], *matrix[1], *matrix[2], 0, 0, 0, 1)))

    def end_frame(self) -> None:
        paths, rows, numbers = zip(*self._seen, strict=True) if self._seen else ((), (), ())
        self._alive, self._seen, self._numbers = dict(zip(paths, rows, strict=True)), [], {}
        self.present, found = np.array(rows, int), np.array(numbers, np.float32).reshape(-1, 4, 4)
        is_finite, is_new = np.isfinite(found).all(axis=(1, 2)), self.present >= len(self._first)
        for place in np.flatnonzero(is_new & ~is_finite)[:1]:
            name = self._obj.name
            raise BakeError(f"Instance {place} of '{name}' has a transform that is not finite. Check its nodes.")
        self._first, self._now, self._fullest = (
            np.concatenate([each, found[is_new]]) for each in (self._first, self._now, self._fullest)
        )
        self._now[self.present[is_finite]] = found[is_finite]
        self.lasts = np.append(self.lasts, self.present[is_new])
        self.lasts[self.present] = self.frames
        self._keep_sizes()
        self._matrices += [self._now] * self._with_matrices
        self.frames += 1

    def as_now(self) -> FlatInstances:
        """Those that are `present`."""
        prototypes = np.array([self._born[row][2] for row in self.present.tolist()], int)
        return FlatInstances(self._now[self.present].astype(float), prototypes, self.present, self._meshes)

    def as_born(self) -> tuple[FlatInstances, np.ndarray, np.ndarray]:
        """All, with the matrices to fit colliders to; their first frames; and what Object Info's Random is made of."""
        births, outermost, prototypes, randoms = np.array(self._born).T
        outermost *= self._obj.instance_type != "COLLECTION"  # the collection is the one outermost instance
        instances = FlatInstances(self._references().astype(float), prototypes, births << 32 ^ outermost, self._meshes)
        return instances, births, randoms.astype(np.uint32)

    def matrices(self, row: int) -> np.ndarray:
        """On each frame. Outside its life it stands still."""
        return np.array([each[row] if row < len(each) else self._first[row] for each in self._matrices], float)

    def factors(self) -> np.ndarray | None:
        """(frames, n, 3), of the scales that `as_born` gives; or None if none changes."""
        first, references = _sizes(self._first), _sizes(self._references())
        sizes = np.array([np.concatenate([each, first[len(each) :]]) for each in self._sizes])
        if not scales.changes(sizes).any():
            return None
        return np.divide(sizes, references, out=np.ones_like(sizes), where=references > 0)

    def _number_of(self, shown: Object, prototype: int, path: Path) -> int:
        """Nodes make their meshes anew on each frame, so those are known by their contents."""
        mesh = arrays(shown.data) if shown.type == "MESH" else None
        look = _look(shown, mesh) if mesh and self._may_change else (self.frames, prototype)
        if (number := self._looks.setdefault(look, len(self._meshes))) == len(self._meshes):
            self._meshes.append(mesh)
            self.sightings.append(Sighting(self.frames, path))
        return number

    def _keep_sizes(self) -> None:
        sizes, now, first = _sizes(self._now), self._now[:, :3, :3], self._first[:, :3, :3]
        is_fuller = sizes.prod(axis=1) > _sizes(self._fullest).prod(axis=1)
        self._fullest[is_fuller, :3, :3] = now[is_fuller]
        mirrored = np.flatnonzero(np.linalg.det(now) * np.linalg.det(first) < 0)
        sizes[mirrored, np.einsum("nij,nij->nj", now[mirrored], first[mirrored]).argmin(axis=1)] *= -1
        self._sizes.append(sizes)

    def _references(self) -> np.ndarray:
        """As at its birth, but at full size for one that grows from nothing."""
        is_collapsed = (_sizes(self._first) < scales.SMALLEST * _sizes(self._fullest)).any(axis=1)
        return np.where(is_collapsed[:, None, None], self._fullest, self._first)


def _look(shown: Object, mesh: Geometry) -> Hashable:
    digest = hashlib.blake2b(mesh.triangles.tobytes())
    for _, attribute in sorted(read_attributes(shown.data).items()):
        digest.update(attribute.values.tobytes())
    materials = (slot.material and slot.material.name_full for slot in shown.material_slots)
    return shown.original.session_uid, digest.digest(), *materials


def _sizes(matrices: np.ndarray) -> np.ndarray:
    return np.linalg.norm(matrices[:, :3, :3], axis=1)
