"""The geometry of shapes."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import (
    F64,
    I8,
    I32,
    Flag,
    Record,
    Span,
    Vec64,
)

SPHERE, HULL, MESH = range(3)  # Shape.kind


class Shape(Record):
    """Geometry is stored about the shape's centre, which lies inside a hull."""

    radius: F64
    inner_radius: F64
    middle: Vec64  # of the bounding box
    half: Vec64
    first_vertex: I32
    vertex_count: I32
    first_face: I32  # or triangle
    face_count: I32
    first_edge: I32
    edge_count: I32
    first_corner: I32
    corner_count: I32
    first_neighbour: I32
    neighbour_count: I32
    first_node: I32
    node_count: I32
    kind: I8
    is_box: Flag  # vertex i has a positive x, y, z where i has bit 0, 1, 2


class Vertex(Record):
    position: Vec64
    first_neighbour: I32  # on a hull, the faces around it; on a mesh, the vertices
    neighbour_count: I32


class Face(Record):
    normal: Vec64
    offset: F64
    first_corner: I32  # anticlockwise from outside
    corner_count: I32


class Corner(Record):
    side: Vec64  # the outward normal, in the face's plane, of the edge that starts here
    vertex: I32


class Edge(Record):
    direction: Vec64  # along left normal x right normal
    bulge: F64  # 1 / cos of half the angle between those normals
    start: I32
    end: I32
    left: I32
    right: I32


class Triangle(Record):
    corners: Annotated[Span[I32], 3]
    wings: Annotated[Span[I32], 3]  # the far vertex of the triangle across each edge, or NONE
