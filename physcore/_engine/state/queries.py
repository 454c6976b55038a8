"""The tables of queries. They stand apart from `State`, which a query only reads."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F64, I32, I64, Flag, Quat64, Record, Span, Vec64
from .bvh import TREE_STACK, Bvh, BvhLeaf, BvhNode, StackEntry
from .contacts import SimplexVertex
from .shapes import TriangleHull

RAY, CAST, CLOSEST, OVERLAP = range(4)  # QueryState.mode
SOFT_KIND = 1 << 8  # in QueryState.kinds, above the bits of rigid bodies
POLYTOPE_VERTICES = 4096
POLYTOPE_FACES = 2 * POLYTOPE_VERTICES


class QueryInput(Record):
    position: Vec64
    rotation: Quat64
    direction: Vec64  # of a cast
    reach: F64  # m, the greatest distance
    first_collider: I32  # of the query shape
    collider_count: I32
    soft: I32  # the soft body that is the query shape instead, or NONE
    target: I32  # the one body to test, or NONE for all


class QueryHit(Record):
    query: I64
    body: I64  # NONE for a miss; soft bodies are numbered after the rigid ones
    part: I64
    triangle: I64
    point: Vec64  # on the body
    normal: Vec64  # out of it
    distance: F64
    own_part: I64  # of the query shape
    own_triangle: I64


class MeshBvh(Record):
    first_node: I64
    node_count: I64


class EpaFace(Record):
    """A triangle of EPA's polytope, anticlockwise from outside."""

    area: Vec64  # the cross product of two edges
    offset: F64  # of its plane from the origin, in grid cells
    vertices: Annotated[Span[I32], 3]


class HorizonEdge(Record):
    """An edge of the hole that a new vertex makes in the polytope."""

    start: I32
    end: I32


class ConvexScratch(Record):
    """Scratch space for GJK and EPA."""

    simplex: Annotated[Span[SimplexVertex], 4]
    supports: Annotated[Span[Vec64], POLYTOPE_VERTICES]  # points of the Minkowski difference
    vertices: Annotated[Span[Vec64], POLYTOPE_VERTICES]  # the same, snapped to a grid
    faces: Annotated[Span[EpaFace], POLYTOPE_FACES]
    horizon: Annotated[Span[HorizonEdge], 3 * POLYTOPE_FACES]


class QueryState(Record, align=64):
    tree: Bvh  # of every collider, where it is now
    slots: Span[I32]  # by collider: WIDTH * node + lane, or NONE
    moved: Span[I32]  # bodies
    leaves: Span[BvhLeaf]
    node_queue: Span[I32]
    mesh_trees: Span[MeshBvh]  # by shape
    mesh_nodes: Span[BvhNode]
    mesh_node_count: I64
    soft_nodes: Span[BvhNode]  # a soft body's begin where its faces do

    mode: I64
    mask: I64
    kinds: I64  # a bit for each
    excluded: Span[Flag]  # by body
    inputs: Span[QueryInput]
    hits: Span[QueryHit]
    hit_count: I64
    hit_rows: Span[I32]  # by body: the row that may already hold its overlap

    stack: Annotated[Span[StackEntry], TREE_STACK]
    mesh_stack: Annotated[Span[StackEntry], TREE_STACK]
    triangle_hull: TriangleHull
    own_triangle_hull: TriangleHull
    workspace: ConvexScratch
