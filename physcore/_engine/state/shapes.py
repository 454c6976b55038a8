"""The geometry of shapes."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F64, I8, I32, Flag, Record, Span, Vec64

SPHERE, ROUND, HULL, MESH, PLANE = range(5)  # Shape.kind
RIM_POINTS = 12  # of the polygon that stands for a disc where it lies flat
THINNEST = 0.2  # of the radius: the least size of a flat or slender shape
MIN_COMPOUND_SIZE = 0.05  # of its radius: the least size of a compound, however small its parts
SHARPEST = 1e-9  # rad, the least angle of an edge
SAT_VERTICES = 128  # a hull with more is dense: it has too many axes for SAT, and goes through GJK


class Shape(Record):
    """Geometry is stored about the shape's centre, which lies inside a convex one. A plane is a hull with one face.

    A sphere's or a round shape's vertices are its profile: two or more points (radius, 0, height), from bottom to top.
    """

    radius: F64  # m, of the bounding sphere about the centre
    inner_radius: F64  # m, of the largest sphere inside it about the centre
    middle: Vec64  # of the local AABB
    half: Vec64  # and its half extents
    skin: F64  # the radius of the sphere that it is grown by; only a profile that lies on the axis has one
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
    first_move: I32  # of a mesh that deforms, or NONE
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
    encloses: Flag  # its normal points out of a solid


class TriangleHull(Record):
    """A triangle in the form of a flat hull, so that GJK and clipping can take it."""

    shape: Shape
    vertices: Annotated[Span[Vertex], 3]
    faces: Annotated[Span[Face], 2]
    edges: Annotated[Span[Edge], 1]
    corners: Annotated[Span[Corner], 6]
    neighbours: Annotated[Span[I32], 2]
