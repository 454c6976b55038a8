"""What a recording knows of its bodies besides their poses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .._engine import state
from ..common.arrays import Flags, Floats, Ints
from ..shapes import Shape
from ..soft import SoftBody
from ..storage.storage import Storage

SERIES = JOINT_VALUES, CONTACT_FORCES = "joint_values", "contact_forces"  # arrays (rows, width, 3), kept on request


class SoftMesh(NamedTuple):
    name: str | None
    triangles: Ints
    vertex_count: int
    tear_times: Floats  # by triangle


class RecordedBodies(NamedTuple):
    names: tuple[str | None, ...]
    shapes: tuple[Shape, ...]
    is_static: Flags  # at the start
    vertex_keys: dict[int, tuple[Floats, Floats]]  # of the bodies that deform: times, and vertices as they were given
    soft_meshes: tuple[SoftMesh, ...]
    scale_keys: Mapping[int, tuple[Floats, Floats]]  # of those that resize
    series: Mapping[str, int] = {}  # the width of each that is kept

    @property
    def vertex_count(self) -> int:
        return sum(mesh.vertex_count for mesh in self.soft_meshes)

    @classmethod
    def of(cls, storage: Storage, soft_bodies: Sequence[SoftBody]) -> RecordedBodies:
        serials = storage.serials
        vertex_keys = {int(serials[body]): (each.times, each.keys) for body, each in storage.deformations.items()}
        scale_keys = {int(serials[body]): keys for body, keys in storage.scale_keys.items()}
        meshes = tuple(
            SoftMesh(soft.name, soft.triangles, len(soft.rest_vertices), soft.tear_times) for soft in soft_bodies
        )
        is_static = storage.by_serial(storage.bodies["kind"] == state.STATIC, False)
        return cls(tuple(storage.names), tuple(storage.shapes), is_static, vertex_keys, meshes, scale_keys)

    def with_later(self, storage: Storage, soft_bodies: Sequence[SoftBody]) -> RecordedBodies:
        """And the rigid bodies that have been added since, and the faces that have torn."""
        now = RecordedBodies.of(storage, soft_bodies[: len(self.soft_meshes)])
        return now._replace(
            is_static=np.concatenate([self.is_static, now.is_static[len(self.names) :]]),
            vertex_keys=now.vertex_keys | self.vertex_keys,
            series=self.series,
            scale_keys={**now.scale_keys, **self.scale_keys},
        )
