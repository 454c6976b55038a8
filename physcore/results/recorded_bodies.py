"""What a recording knows of its bodies besides their poses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .._engine import state
from ..common.arrays import Flags, Floats, Ints
from ..shapes import Shape
from ..soft import SoftBody
from ..storage.storage import Storage


class SoftMesh(NamedTuple):
    name: str | None
    triangles: Ints
    vertex_count: int


class RecordedBodies(NamedTuple):
    names: tuple[str | None, ...]
    shapes: tuple[Shape, ...]
    is_static: Flags  # at the start
    vertex_keys: dict[int, tuple[Floats, Floats]]  # of the bodies that deform: times, and vertices as they were given
    soft_meshes: tuple[SoftMesh, ...]
    scale_keys: Mapping[int, tuple[Floats, Floats]]  # of those that resize

    @property
    def vertex_count(self) -> int:
        return sum(mesh.vertex_count for mesh in self.soft_meshes)

    @classmethod
    def of(cls, storage: Storage, soft_bodies: Sequence[SoftBody]) -> RecordedBodies:
        keys = {body: (deformation.times, deformation.keys) for body, deformation in storage.deformations.items()}
        meshes = tuple(SoftMesh(soft.name, soft.triangles, len(soft.rest_vertices)) for soft in soft_bodies)
        is_static = storage.bodies["kind"] == state.STATIC
        return cls(tuple(storage.names), tuple(storage.shapes), is_static, keys, meshes, dict(storage.scale_keys))
