"""Any surface at all."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats, Ints, frozen
from ..common.linalg import matmul
from ..geometry import dynamic_mesh, mesh
from ..geometry.tables import Geometry
from .base import Piece, Shape, checked_points, require_at_most

MAX_TRIANGLES = 10_000_000


class TriangleMesh(Shape):
    """A surface that is solid from both sides. It may be open, in pieces, and wound either way.

    Vertices at the same place are welded, and repeated or empty triangles are left out. On a dynamic body a convex
    mesh becomes a hull, and a dense one is simplified.
    """

    _has_mesh = True

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike) -> None:
        require_at_most(triangles, MAX_TRIANGLES, "TriangleMesh", "triangles")
        points = checked_points(vertices, "TriangleMesh", "vertices")
        indices = checks.triangles(triangles, len(points), "TriangleMesh")
        self._geometry = mesh.triangle_mesh(points, indices)
        self._given_vertices, self._given_triangles = points, indices.astype(np.int32)

    @property
    def vertices(self) -> Floats:
        return frozen(self._geometry.points)

    @property
    def triangles(self) -> Ints:
        return frozen(self._geometry.rows["triangles"]["corners"].copy())

    def outline(self, dynamic: bool = False) -> Floats:
        return (self._dynamic_geometry if dynamic else self._geometry).outline()

    def _arguments(self) -> dict[str, Any]:
        return {"vertices": self._given_vertices, "triangles": self._given_triangles}

    @cached_property
    def _dynamic_geometry(self) -> Geometry:
        return dynamic_mesh.dynamic_geometry(self._geometry)

    def _pieces(self, is_dynamic: bool) -> list[Piece]:
        geometry = self._dynamic_geometry if is_dynamic else self._geometry
        return [Piece(geometry, geometry.center)]

    def _mapped(self, matrix: Floats) -> Shape:
        return TriangleMesh(matmul(self.vertices, matrix.T), self.triangles)

    def __repr__(self) -> str:
        return f"<TriangleMesh of {len(self._geometry.rows['triangles'])} triangles>"
