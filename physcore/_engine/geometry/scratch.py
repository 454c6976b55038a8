"""One worker's share of the scratch tables."""

from __future__ import annotations

from typing import NamedTuple

from ..runtime.decorators import inline
from ..runtime.intrinsics import part
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import (
    MAX_CANDIDATES,
    STACKS,
    TREE_STACK,
    CollideResult,
    Face,
    ManifoldCandidate,
    PointCandidate,
    Segment,
    SimplexVertex,
    State,
    TriangleHull,
)


class PatchScratch(NamedTuple):
    """For one of the two shapes."""

    heights: Span[float]  # of its vertices; for SAT, of the other's centre over its faces
    cosines: Span[float]  # of its faces; for SAT, the heights of the other's nearest vertex
    indices: Span[int]
    points: Span[PointCandidate]
    segments: Span[Segment]
    faces: Span[Face]


class Scratch(NamedTuple):
    a: PatchScratch
    b: PatchScratch
    corner_heights: Span[Vec]
    candidates: Span[ManifoldCandidate]
    spare_candidate: ManifoldCandidate
    point: PointCandidate
    stack: Span[int]
    outer_stack: Span[int]
    simplex: Span[SimplexVertex]
    triangle_hull: TriangleHull
    result: CollideResult


@inline
def _patch_scratch(state: State, worker: int, side: int) -> PatchScratch:
    count, share = state.edge_capacity, 2 * worker + side
    return PatchScratch(
        part(state.heights, 2 * share * count, count),
        part(state.heights, (2 * share + 1) * count, count),
        part(state.edge_lists, share * count, count),
        part(state.polygons, share * count, count),
        part(state.segments, share * count, count),
        part(state.planes, share * count, count),
    )


@inline
def scratch_of(state: State, worker: int) -> Scratch:
    faces, result = state.face_capacity, state.collide_results[worker]
    return Scratch(
        _patch_scratch(state, worker, 0),
        _patch_scratch(state, worker, 1),
        part(state.corner_heights, worker * faces, faces),
        part(state.candidates, worker * MAX_CANDIDATES, MAX_CANDIDATES),
        result.spare_candidate,
        result.spare_point,
        part(state.stacks, (STACKS * worker + 1) * TREE_STACK, TREE_STACK),
        part(state.stacks, (STACKS * worker + 2) * TREE_STACK, TREE_STACK),
        result.simplex,
        result.triangle_hull,
        result,
    )
