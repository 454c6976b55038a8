"""The tables of queries. They stand apart from `State`, which a query only reads."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F64, I32, I64, Flag, Quat64, Record, Span, Vec64
from .bvh import TREE_STACK, Bvh, BvhLeaf, BvhNode
from .contacts import SimplexVertex
from .shapes import TriangleHull

RAY, CAST, CLOSEST, OVERLAP = range(4)  # Search.mode
POLYTOPE_CORNERS = 4096
POLYTOPE_SIDES = 2 * POLYTOPE_CORNERS


class Question(Record):
    position: Vec64
    rotation: Quat64
    direction: Vec64  # of a cast
    reach: F64
    first_collider: I32  # of the shape that asks
    collider_count: I32
    target: I32  # the one body to look at, or NONE for all


class Answer(Record):
    query: I64
    body: I64  # NONE for a miss
    part: I64
    triangle: I64
    point: Vec64  # on the body
    normal: Vec64  # out of it
    distance: F64
    own_part: I64  # of the shape that asks
    own_triangle: I64


class Visit(Record):
    """A child that a search of a tree has yet to look at."""

    child: I64
    distance: F64  # a lower bound


class MeshTree(Record):
    first_node: I64
    node_count: I64


class Side(Record):
    """A triangle of the polytope, anticlockwise from outside."""

    area: Vec64  # the cross product of two edges
    offset: F64
    corners: Annotated[Span[I32], 3]


class Rim(Record):
    """An edge of the hole that a new corner makes in the polytope."""

    start: I32
    end: I32


class Workspace(Record):
    """Scratch space for two convex shapes."""

    simplex: Annotated[Span[SimplexVertex], 4]
    moves: Annotated[Span[Vec64], POLYTOPE_CORNERS]
    corners: Annotated[Span[Vec64], POLYTOPE_CORNERS]  # the same, on a grid
    sides: Annotated[Span[Side], POLYTOPE_SIDES]
    rims: Annotated[Span[Rim], 3 * POLYTOPE_SIDES]


class Search(Record, align=64):
    tree: Bvh  # of every collider, where it is now
    places: Span[I32]  # by collider: WIDTH * node + lane, or NONE
    moved: Span[I32]  # bodies
    leaves: Span[BvhLeaf]
    node_queue: Span[I32]
    mesh_trees: Span[MeshTree]  # by shape
    mesh_nodes: Span[BvhNode]
    mesh_node_count: I64

    mode: I64
    mask: I64
    kinds: I64  # a bit for each
    excluded: Span[Flag]  # by body
    questions: Span[Question]
    answers: Span[Answer]
    answer_count: I64
    answer_rows: Span[I32]  # by body: where its overlap may be

    stack: Annotated[Span[Visit], TREE_STACK]
    mesh_stack: Annotated[Span[Visit], TREE_STACK]
    tile: TriangleHull
    own_tile: TriangleHull
    workspace: Workspace
