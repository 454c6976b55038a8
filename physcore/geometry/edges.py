"""Edge adjacency. Half-edges are called sides: side i of triangle t has the number 3t + i, and starts at corner i."""

from __future__ import annotations

import numpy as np

from .._engine import state
from ..common.arrays import Ints
from .groups import run_starts


class Edges:
    def __init__(self, triangles: Ints, vertex_count: int) -> None:
        self.starts, self.ends = triangles.ravel(), triangles.take([1, 2, 0], axis=1).ravel()
        self.apexes = triangles.take([2, 0, 1], axis=1).ravel()
        keys = np.minimum(self.starts, self.ends) * vertex_count + np.maximum(self.starts, self.ends)
        self.sides = np.argsort(keys, kind="stable")  # edge by edge
        self.firsts = run_starts(keys[self.sides])
        self.counts = np.diff(self.firsts, append=len(keys))
        shared = self.firsts[self.counts == 2]
        self.one, self.other = self.sides[shared], self.sides[shared + 1]  # of the edges that have just two
        self.borders = self.sides[self.firsts[self.counts == 1]]

    def wings(self) -> Ints:
        """The far vertex across each side that exactly two triangles share."""
        wings = np.full(len(self.starts), state.NONE, np.int32)
        wings[self.one], wings[self.other] = self.apexes[self.other], self.apexes[self.one]
        return wings.reshape(-1, 3)
