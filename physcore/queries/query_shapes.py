"""The shapes that queries bring, kept out of the world's own tables."""

from __future__ import annotations

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from ..geometry import round
from ..shapes.base import Piece, Shape
from ..storage.colliders import Catalogue, append

MAX_SHAPES = 64
MAX_ROWS = 100_000  # of vertices and colliders
POINT = round.sphere(0.0, np.zeros(3))


class QueryShapes:
    """Remembers recent shapes, and forgets them all when it is full."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.tables = Tables(state.State)
        self._catalogue = Catalogue(self.tables)
        self._ranges: dict[Shape | None, tuple[int, int]] = {}

    def colliders_of(self, shape: Shape | None) -> tuple[int, int]:
        """The first of a shape's colliders, and their number. None stands for a point."""
        if shape not in self._ranges:
            head = self.tables.head
            if len(self._ranges) >= MAX_SHAPES or head["vertex_count"] + head["collider_count"] > MAX_ROWS:
                self._clear()
            rows = self._catalogue.colliders([Piece(POINT, POINT.center)] if shape is None else shape._pieces(False))
            self._ranges[shape] = append(self.tables, "colliders", "collider_count", rows), len(rows)
        return self._ranges[shape]
