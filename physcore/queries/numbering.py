"""The engine numbers soft bodies after the rows of rigid ones, and has its own order of their faces."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .._engine.state import NONE
from ..common.arrays import Ints
from ..soft import SoftBody
from ..storage.storage import Storage


class Numbering:
    def __init__(self, storage: Storage, soft_bodies: Sequence[SoftBody]) -> None:
        self.storage, self.soft_bodies = storage, soft_bodies
        self._triangles: dict[int, Ints] = {}  # by soft body

    def soft_indices(self, bodies: Ints) -> Ints:
        """Into `soft_bodies`, or NONE for a rigid body and for a miss."""
        return np.maximum(bodies - self.storage.tables.head["body_count"], NONE)

    def name_triangles(self, bodies: Ints, faces: Ints) -> None:
        """Replace each face of a soft body with its first row of `triangles`."""
        softs = np.where(faces == NONE, NONE, self.soft_indices(bodies))
        for index in np.unique(softs[softs != NONE]).tolist():
            if index not in self._triangles:
                self._triangles[index] = np.unique(self.soft_bodies[index]._faces, return_index=True)[1]
            faces[softs == index] = self._triangles[index][faces[softs == index]]
