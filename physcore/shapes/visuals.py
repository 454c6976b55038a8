"""What a shape looks like, where that is not what it collides as."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from ..common import checks
from ..common.arrays import Floats, frozen
from ..common.errors import InvalidValueError
from ..common.linalg import det, inv, matmul, norm
from ..geometry.columns import TINY
from ..geometry.surfaces import Surface, joined

COLOR = checks.Quantity((3,), "red, green and blue, each from 0 to 1", 0, 1)
GREY = (0.67, 0.69, 0.72)  # of a piece with no color, beside others that have one
ORIGIN = frozen(np.zeros(3))


@dataclass(frozen=True, eq=False, repr=False)
class Visual:
    """A mesh to show in a shape's place, on the web page and in exports. With no mesh, it colors the shape itself."""

    vertices: Any = None
    triangles: Any = None
    _: KW_ONLY
    color: Any = None
    """In sRGB, from 0 to 1: one, or one for each vertex."""
    normals: Any = None
    """One for each vertex. Without them the triangles look flat."""

    def __post_init__(self) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None}
        if given.keys() - {"color"} and not given.keys() >= {"vertices", "triangles"}:
            raise InvalidValueError("Visual: a mesh needs both vertices and triangles; give both, or only a color")
        if "vertices" in given:
            given["vertices"] = checks.VECTOR.rows(self.vertices, "Visual", "vertices")
            given["triangles"] = checks.triangles(self.triangles, len(given["vertices"]), "Visual").astype(np.int32)
        if "normals" in given:
            given["normals"] = checks.VECTOR.rows(self.normals, "Visual", "normals", len(given["vertices"]))
        if "color" in given:
            is_each = "vertices" in given and len(checks.shape_of(self.color, "Visual: color", COLOR.advice)) > 1
            given["color"] = (
                COLOR.rows(self.color, "Visual", "color", len(given["vertices"]))
                if is_each
                else COLOR.one(self.color, "Visual", "color")
            )
        for name, array in given.items():
            object.__setattr__(self, name, frozen(array))

    def _mapped(self, matrix: Floats, offset: Floats = ORIGIN) -> Visual:
        """With each point p at matrix @ p + offset."""
        if self.vertices is None:
            return self
        normals = None if self.normals is None else matmul(self.normals, inv(matrix))
        return replace(
            self,
            vertices=matmul(self.vertices, matrix.T) + offset,
            triangles=self.triangles[:, ::-1] if det(matrix) < 0 else self.triangles,
            normals=None if normals is None else normals / (norm(normals, keepdims=True) + TINY),
        )

    def __repr__(self) -> str:
        return "<Visual of a color>" if self.vertices is None else f"<Visual of {len(self.triangles):,} triangles>"


def visual_of(surface: Surface, color: Any = None) -> Visual:
    return Visual(surface.vertices, surface.triangles, color=color, normals=surface.normals)


def merged(visuals: list[Visual]) -> Visual:
    """Meshes as one. It has a color for each vertex if they differ."""
    if len(visuals) == 1:
        return visuals[0]
    surface = joined([Surface(each.vertices, each.triangles, each.normals) for each in visuals])
    if all(each.color is None for each in visuals):
        return visual_of(surface)
    colors = [np.broadcast_to(GREY if each.color is None else each.color, each.vertices.shape) for each in visuals]
    by_vertex = np.concatenate(colors)
    return visual_of(surface, by_vertex[0] if (by_vertex == by_vertex[0]).all() else by_vertex)
