"""One worker's share of the scratch tables."""

from __future__ import annotations

from typing import NamedTuple

from ..runtime.access import part
from ..runtime.jit import inline
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import MAX_PATCHES, STACKS, TREE_STACK, Patch, Point, Probe, State, Tile


class Scratch(NamedTuple):
    heights_a: Span[float]  # for each face of a hull
    heights_b: Span[float]
    corner_heights: Span[Vec]
    edges: Span[int]
    polygon: Span[Point]
    spare_polygon: Span[Point]
    outline: Span[Point]
    patches: Span[Patch]
    stack: Span[int]
    outer_stack: Span[int]
    simplex: Span[Probe]
    tile: Tile


@inline
def scratch_of(state: State, worker: int) -> Scratch:
    faces, edges, points = state.face_room, state.edge_room, state.polygon_room
    return Scratch(
        part(state.heights, 2 * worker * faces, faces),
        part(state.heights, (2 * worker + 1) * faces, faces),
        part(state.corner_heights, worker * faces, faces),
        part(state.edge_lists, worker * edges, edges),
        part(state.polygons, 3 * worker * points, points),
        part(state.polygons, (3 * worker + 1) * points, points),
        part(state.polygons, (3 * worker + 2) * points, points),
        part(state.patches, worker * MAX_PATCHES, MAX_PATCHES),
        part(state.stacks, (STACKS * worker + 1) * TREE_STACK, TREE_STACK),
        part(state.stacks, (STACKS * worker + 2) * TREE_STACK, TREE_STACK),
        state.findings[worker].simplex,
        state.findings[worker].tile,
    )
