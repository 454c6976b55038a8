"""One worker's share of the scratch tables."""

from __future__ import annotations

from typing import NamedTuple

from ..runtime.access import part
from ..runtime.jit import inline
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import (
    MAX_CANDIDATES,
    STACKS,
    TREE_STACK,
    ManifoldCandidate,
    PointCandidate,
    SimplexVertex,
    State,
    TriangleHull,
)


class Scratch(NamedTuple):
    heights_a: Span[float]  # SAT: the other hull's centre over each face
    heights_b: Span[float]
    corner_heights: Span[Vec]
    edges: Span[int]  # SAT: the edges that may give an axis
    polygon: Span[PointCandidate]  # clipping goes back and forth between these two
    spare_polygon: Span[PointCandidate]
    outline: Span[PointCandidate]
    candidates: Span[ManifoldCandidate]
    stack: Span[int]
    outer_stack: Span[int]
    simplex: Span[SimplexVertex]
    triangle_hull: TriangleHull


@inline
def scratch_of(state: State, worker: int) -> Scratch:
    faces, edges, points = state.face_capacity, state.edge_capacity, state.polygon_capacity
    return Scratch(
        part(state.heights, 2 * worker * faces, faces),
        part(state.heights, (2 * worker + 1) * faces, faces),
        part(state.corner_heights, worker * faces, faces),
        part(state.edge_lists, worker * edges, edges),
        part(state.polygons, 3 * worker * points, points),
        part(state.polygons, (3 * worker + 1) * points, points),
        part(state.polygons, (3 * worker + 2) * points, points),
        part(state.candidates, worker * MAX_CANDIDATES, MAX_CANDIDATES),
        part(state.stacks, (STACKS * worker + 1) * TREE_STACK, TREE_STACK),
        part(state.stacks, (STACKS * worker + 2) * TREE_STACK, TREE_STACK),
        state.collide_results[worker].simplex,
        state.collide_results[worker].triangle_hull,
    )
