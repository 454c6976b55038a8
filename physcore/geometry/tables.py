"""A shape's geometry, in the rows that the engine reads."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from .._engine import state
from ..common.arrays import Floats, Ints, Rows
from .mass import Solid


@dataclass(frozen=True, eq=False)
class Geometry:
    kind: int
    solid: Solid
    center: Floats  # in the body's frame; the rows are relative to it
    radius: float
    inner_radius: float
    rows: dict[str, Rows] = field(default_factory=dict)  # by table
    is_box: bool = False
    sources: Ints | None = None  # of a mesh: which of the given vertices each of its own is
    skin: float = 0.0  # of a round shape: the radius of the ball that it is grown by

    @property
    def size(self) -> float:
        """The length that tolerances are fractions of: about the thickness."""
        return max(2 * self.inner_radius, state.THINNEST * self.radius)

    @property
    def points(self) -> Floats:
        """The vertices, in the body's frame."""
        return self.rows["vertices"]["position"] + self.center

    @property
    def profile(self) -> Floats:
        """Of a round shape: radii and heights (n, 2) about the centre, from bottom to top."""
        return self.rows["vertices"]["position"][:, ::2]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def bounds(self) -> tuple[Floats, Floats]:
        """The local AABB, about the centre."""
        if self.kind == state.PLANE:
            return np.full(3, -self.radius), np.array([self.radius, self.radius, 0])
        points = np.ascontiguousarray(self.rows["vertices"]["position"].T)
        low, high = points.min(axis=1), points.max(axis=1)
        if self.kind <= state.ROUND:
            low[:2], high[:2] = -high[0], high[0]
        return low - self.skin, high + self.skin

    def edges(self) -> Ints:
        """Of a hull or a mesh, as pairs of vertices."""
        if self.kind == state.HULL:
            return np.stack([self.rows["edges"]["start"], self.rows["edges"]["end"]], axis=1)
        counts, ends = self.rows["vertices"]["neighbour_count"], self.rows["neighbours"]
        starts = np.repeat(np.arange(len(counts)), counts)
        return np.stack([starts, ends], axis=1)[starts < ends]

    def outline(self) -> Floats:
        """The edges as segments (n, 2, 3)."""
        return self.points[self.edges()]


def vertex_rows(positions: Floats, owners: Ints, neighbours: Ints) -> dict[str, Rows]:
    """Vertices with their lists of neighbours, given as (owner, neighbour) pairs."""
    vertices = np.zeros(len(positions), state.Vertex.dtype)
    counts = np.bincount(owners, minlength=len(positions))
    vertices["position"], vertices["neighbour_count"] = positions, counts
    vertices["first_neighbour"] = np.cumsum(counts) - counts
    return {"vertices": vertices, "neighbours": neighbours[np.argsort(owners, kind="stable")].astype(np.int32)}
