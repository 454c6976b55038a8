"""A mesh's triangles, and which directions each may push in.

A normal that leans over an edge or a vertex is real only if no neighbour rises above the plane it defines.
Otherwise the neighbour is touched first, and the normal would be a bump at an inner edge. The test needs no
orientation, so meshes are solid from both sides.
"""

from __future__ import annotations

from typing import NamedTuple

from ..runtime.access import part
from ..runtime.jit import inline
from ..runtime.maths import cross, dot, length, length_squared, unit
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import NONE, Node, State, Triangle, Vertex

LEVEL = 1e-6  # a neighbour that rises less than this, for its distance, does not count


class Mesh(NamedTuple):
    vertices: Span[Vertex]
    triangles: Span[Triangle]
    neighbours: Span[int]
    nodes: Span[Node]


class Facet(NamedTuple):
    """A triangle's corners. Edge i runs from corner i to the next."""

    a: Vec
    b: Vec
    c: Vec
    normal: Vec  # by the right-hand rule


@inline
def mesh_of(state: State, index: int) -> Mesh:
    shape = state.shapes[index]
    return Mesh(
        part(state.vertices, shape.first_vertex, shape.vertex_count),
        part(state.triangles, shape.first_face, shape.face_count),
        part(state.neighbours, shape.first_neighbour, shape.neighbour_count),
        part(state.mesh_nodes, shape.first_node, shape.node_count),
    )


@inline
def facet_of(mesh: Mesh, triangle: Triangle) -> Facet:
    corners, vertices = triangle.corners, mesh.vertices
    a, b, c = vertices[corners[0]].position, vertices[corners[1]].position, vertices[corners[2]].position
    return Facet(a, b, c, unit(cross(b - a, c - a)))


@inline
def following(i: int) -> int:
    return 0 if i == 2 else i + 1


@inline
def pick(values: Vec, i: int) -> float:
    return values.x if i == 0 else values.y if i == 1 else values.z


@inline
def corner(facet: Facet, i: int) -> Vec:
    return facet.a if i == 0 else facet.b if i == 1 else facet.c


@inline
def outward(facet: Facet, edge: int) -> Vec:
    """Away from the triangle across an edge, in its plane. As long as the edge."""
    return cross(corner(facet, following(edge)) - corner(facet, edge), facet.normal)


@inline
def edge_is_exposed(mesh: Mesh, triangle: Triangle, edge: int, normal: Vec) -> bool:
    if triangle.wings[edge] == NONE:
        return True
    start = mesh.vertices[triangle.corners[edge]].position
    along = mesh.vertices[triangle.corners[following(edge)]].position - start
    wing = mesh.vertices[triangle.wings[edge]].position - start
    wing -= along * (dot(wing, along) / length_squared(along))
    return dot(normal, wing) <= LEVEL * length(wing)


@inline
def vertex_is_exposed(mesh: Mesh, index: int, normal: Vec) -> bool:
    vertex = mesh.vertices[index]
    for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
        spoke = mesh.vertices[mesh.neighbours[i]].position - vertex.position
        if dot(normal, spoke) > LEVEL * length(spoke):
            return False
    return True
