"""A shape's geometry, in the rows that the engine reads."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from .._engine import state
from ..arrays import Floats, Ints, Rows
from .mass import Solid

THINNEST = 0.2  # of the radius: the least size of a flat or slender shape


@dataclass(frozen=True)
class Geometry:
    kind: int
    solid: Solid
    center: Floats  # in the body's frame; the rows are relative to it
    radius: float
    inner_radius: float
    rows: dict[str, Rows] = field(default_factory=dict)  # by table
    is_box: bool = False

    @property
    def size(self) -> float:
        """The length that tolerances are fractions of: about the thickness."""
        return max(2 * self.inner_radius, THINNEST * self.radius)


def vertex_rows(positions: Floats, owners: Ints, neighbours: Ints) -> dict[str, Rows]:
    """Vertices with their lists of neighbours, given as (owner, neighbour) pairs."""
    vertices = np.zeros(len(positions), state.Vertex.dtype)
    counts = np.bincount(owners, minlength=len(positions))
    vertices["position"], vertices["neighbour_count"] = positions, counts
    vertices["first_neighbour"] = np.cumsum(counts) - counts
    return {"vertices": vertices, "neighbours": neighbours[np.argsort(owners, kind="stable")].astype(np.int32)}
