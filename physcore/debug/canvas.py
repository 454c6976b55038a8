"""What a layer draws from and on, and the figures that several layers use."""

from __future__ import annotations

from functools import cached_property
from itertools import product

import numpy as np

from .._engine import state
from ..common.arrays import Flags, Floats, Ints, Rows
from .data import InspectionData
from .drawing import Drawing, Label, Lines, Points

MAX_LABELS = 12  # in a layer
BARB = 0.15  # of an arrow's length
# For each coordinate of each end of a box's twelve edges, its column in (low, high).
_EDGES = [
    (a, b) for a, b in product(product((0, 1), repeat=3), repeat=2) if a < b and np.abs(np.subtract(a, b)).sum() == 1
]
_BOX = (3 * np.array(_EDGES) + np.arange(3)).ravel()


class Canvas:
    def __init__(
        self, data: InspectionData, drawing: Drawing, chosen: Flags, softs: Flags, history: Floats | None
    ) -> None:
        self.data, self.drawing, self.history = data, drawing, history
        self.chosen, self.softs = chosen, softs  # by body, and by soft body
        self.layer = ""

    @cached_property
    def movers(self) -> Ints:
        return np.flatnonzero(self.chosen & (self.data.bodies["kind"] >= state.KINEMATIC))

    @cached_property
    def colliders(self) -> Rows:
        return self.data.colliders.compress(self.chosen[self.data.colliders["body"]])

    @cached_property
    def contacts(self) -> Rows:
        return self.between_chosen(self.data.contacts)

    @cached_property
    def contact_sizes(self) -> Floats:
        return self.least("size", self.contacts)

    def between_chosen(self, rows: Rows) -> Rows:
        """Those with a chosen body at either end."""
        chosen = np.append(self.chosen, False)  # for the world, at -1
        return rows if self.chosen.all() else rows.compress(chosen[rows["body_a"]] | chosen[rows["body_b"]])

    def least(self, field: str, rows: Rows) -> Floats:
        """Of the dynamic bodies at the ends of each row."""
        bodies = self.data.bodies
        values = np.append(np.where(bodies["kind"] == state.DYNAMIC, bodies[field], np.inf), np.float32(np.inf))
        least = np.minimum(values[rows["body_a"]], values[rows["body_b"]])
        others = np.flatnonzero(np.isinf(least))
        least[others] = bodies[field][np.maximum(rows["body_a"][others], rows["body_b"][others])]
        return least

    def segments(self, segments: Floats, colors: Floats) -> None:
        if segments.size:
            ends = segments.astype(np.float32, copy=False).reshape(-1, 2, 3)
            self.drawing.lines.append(Lines(self.layer, ends, colors))

    def rays(self, starts: Floats, vectors: Floats, colors: Floats) -> None:
        segments = np.empty((len(starts), 2, 3), np.float32)
        for axis in range(3):  # several times quicker than rows of three
            segments[:, 0, axis] = starts[:, axis]
            np.add(starts[:, axis], vectors[:, axis], out=segments[:, 1, axis])
        self.segments(segments, colors)

    def arrows(self, starts: Floats, vectors: Floats, color: Floats) -> None:
        x, y, z = vectors.T
        aside = np.stack([z - y, x - z, y - x], axis=1) * np.float32(BARB / 3)  # across the arrow and (1, 1, 1)
        tips, back = starts + vectors, vectors * np.float32(-BARB)
        self.rays(np.concatenate([starts, tips, tips]), np.concatenate([vectors, back + aside, back - aside]), color)

    def boxes(self, low: Floats, high: Floats, colors: Floats) -> None:
        each = np.repeat(colors, len(_EDGES), axis=0) if colors.ndim > 1 else colors
        self.segments(np.hstack([low, high]).take(_BOX, axis=1), each)

    def dots(self, positions: Floats, colors: Floats) -> None:
        if len(positions):
            self.drawing.points.append(Points(self.layer, np.ascontiguousarray(positions, np.float32), colors))

    def label(self, position: Floats, text: str, color: Floats) -> None:
        self.drawing.labels.append(Label(self.layer, np.array(position, np.float32), text, color))


def lengths(vectors: Floats) -> Floats:
    x, y, z = vectors.T
    return np.sqrt(x * x + y * y + z * z)


def greatest_few(values: Floats, count: int = MAX_LABELS) -> Ints:
    """Their places, the greatest first."""
    places = np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))
    return places[np.argsort(-values[places], kind="stable")]
