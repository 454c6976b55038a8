"""A mesh's triangles, and their active edges and vertices.

An edge or a vertex is active for a normal if no neighbour rises above the plane that the normal defines there.
Otherwise the neighbour is touched first, and the contact would be a ghost: a bump at an inner edge. The test needs no
winding, so meshes are two-sided.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..runtime.decorators import inline
from ..runtime.intrinsics import part
from ..runtime.maths import (
    Pose,
    box_reach,
    clamp,
    cross,
    dot,
    highest,
    length,
    length_squared,
    lowest,
    sqrt,
    transform,
    unit,
)
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import HULL, NONE, BvhNode, Collider, State, Triangle, TriangleHull, Vertex
from .hull import Hull

ACTIVE_SINE = 1e-6  # sine of the angle by which a neighbour may rise beside an active edge or vertex
SMOOTH_COSINE = 0.98  # of the fold at an edge, 11 degrees, from which it is a crease
ROCKING_SINE = 0.05  # the same for a dynamic mesh, which rocks: a corner that is nearly the lowest is about to be


class Mesh(NamedTuple):
    vertices: Span[Vertex]
    triangles: Span[Triangle]
    neighbours: Span[int]
    nodes: Span[BvhNode]
    moves: Span[Vec]  # of each vertex in a whole step; empty unless it deforms
    phase: float  # the fraction of the step before the collider's path begins
    span: float  # and that which it covers


class Facet(NamedTuple):
    """A triangle's corners. Edge i runs from corner i to the next."""

    a: Vec
    b: Vec
    c: Vec
    normal: Vec  # by the right-hand rule


@inline
def mesh_of(state: State, collider: Collider) -> Mesh:
    shape = state.shapes[collider.shape]
    return Mesh(
        part(state.vertices, shape.first_vertex, shape.vertex_count),
        part(state.triangles, shape.first_face, shape.face_count),
        part(state.neighbours, shape.first_neighbour, shape.neighbour_count),
        part(state.mesh_nodes, shape.first_node, shape.node_count),
        part(state.moves, shape.first_move, 0 if shape.first_move == NONE else shape.vertex_count),
        collider.phase,
        collider.span,
    )


@inline
def _vertex(mesh: Mesh, index: int) -> Vec:
    position = mesh.vertices[index].position
    return position + mesh.moves[index] * mesh.phase if len(mesh.moves) else position


@inline
def facet_of(mesh: Mesh, index: int) -> Facet:
    corners = mesh.triangles[index].corners
    a, b, c = _vertex(mesh, corners[0]), _vertex(mesh, corners[1]), _vertex(mesh, corners[2])
    return Facet(a, b, c, unit(cross(b - a, c - a)))


@inline
def has_area(mesh: Mesh, index: int) -> bool:
    """A triangle can lose it by deforming."""
    return len(mesh.moves) == 0 or length_squared(facet_of(mesh, index).normal) > 0.5


@inline
def posed_facet(facet: Facet, pose: Pose) -> Facet:
    return Facet(transform(pose, facet.a), transform(pose, facet.b), transform(pose, facet.c), pose.axes * facet.normal)


@inline
def deformation_at(mesh: Mesh, index: int, point: Vec) -> Vec:
    """How far a triangle's surface moves near a point as the mesh deforms: a blend of its vertices' moves."""
    if len(mesh.moves) == 0:
        return ZERO
    facet, deformation, total = facet_of(mesh, index), ZERO, 0.0
    for edge in range(3):
        weight = max(dot(edge_normal(facet, edge), corner(facet, edge) - point), 0.0)
        deformation += mesh.moves[mesh.triangles[index].corners[next_corner(next_corner(edge))]] * weight
        total += weight
    return deformation * (mesh.span / total)


@inline
def triangle_hull_of(flat: TriangleHull, facet: Facet) -> Hull:
    """The triangle as a flat hull with no edges. It lasts until `flat` is used again."""
    flat.shape.kind = HULL
    for side in range(2):
        face, normal = flat.faces[side], -facet.normal if side else facet.normal
        face.normal, face.offset, face.first_corner, face.corner_count = normal, dot(normal, facet.a), 3 * side, 3
        flat.neighbours[side] = side
    for i in range(3):
        flat.vertices[i].position, flat.vertices[i].neighbour_count = corner(facet, i), 2
        flat.corners[i].vertex = flat.corners[5 - i].vertex = i
    return Hull(flat.shape, flat.vertices, flat.faces, part(flat.edges, 0, 0), flat.corners, flat.neighbours)


@inline
def next_corner(i: int) -> int:
    return 0 if i == 2 else i + 1


@inline
def component(values: Vec, i: int) -> float:
    return values.x if i == 0 else values.y if i == 1 else values.z


@inline
def corner(facet: Facet, i: int) -> Vec:
    return facet.a if i == 0 else facet.b if i == 1 else facet.c


@inline
def edge_vector(facet: Facet, edge: int) -> Vec:
    return corner(facet, next_corner(edge)) - corner(facet, edge)


@inline
def edge_normal(facet: Facet, edge: int) -> Vec:
    """Away from the triangle across an edge, in its plane. As long as the edge."""
    return cross(edge_vector(facet, edge), facet.normal)


@inline
def is_over(facet: Facet, point: Vec) -> bool:
    outside = -1.0
    for edge in range(3):
        outside = max(outside, dot(edge_normal(facet, edge), point - corner(facet, edge)))
    return outside <= 0.0


@inline
def wing_of(mesh: Mesh, triangle: Triangle, edge: int) -> Vec:
    """From an edge to the far vertex of the triangle across it, at right angles to the edge. In the mesh's frame."""
    start = mesh.vertices[triangle.corners[edge]].position
    along = mesh.vertices[triangle.corners[next_corner(edge)]].position - start
    wing = mesh.vertices[triangle.wings[edge]].position - start
    return wing - along * (dot(wing, along) / length_squared(along))


@inline
def is_active_edge(mesh: Mesh, triangle: Triangle, edge: int, normal: Vec, max_rise: float) -> bool:
    """Whether an edge is active for a normal in the mesh's frame. A border edge always is."""
    if triangle.wings[edge] == NONE:
        return True
    wing = wing_of(mesh, triangle, edge)
    return dot(normal, wing) <= max_rise * length(wing)


@inline
def has_rim(mesh: Mesh, index: int) -> bool:
    """Whether an edge of a triangle is a border or a crease, as at the rim of a tile."""
    triangle, facet = mesh.triangles[index], facet_of(mesh, index)
    for edge in range(3):
        if triangle.wings[edge] == NONE:
            return True
        wing, outward = wing_of(mesh, triangle, edge), edge_normal(facet, edge)
        if dot(wing, outward) < SMOOTH_COSINE * sqrt(length_squared(wing) * length_squared(outward)):
            return True
    return False


@inline
def is_active_vertex(mesh: Mesh, index: int, normal: Vec, max_rise: float) -> bool:
    """Whether a vertex is active for a normal in the mesh's frame."""
    vertex = mesh.vertices[index]
    for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
        spoke = mesh.vertices[mesh.neighbours[i]].position - vertex.position
        if dot(normal, spoke) > max_rise * length(spoke):
            return False
    return True


@inline
def segment_fraction(start: Vec, end: Vec, point: Vec) -> float:
    """The fraction of a segment at which it comes nearest a point."""
    return clamp(dot(point - start, end - start) / length_squared(end - start), 0.0, 1.0)


@inline
def closest_on_facet(facet: Facet, point: Vec) -> tuple[float, Vec, int, float]:
    """Distance, direction from the triangle, and the nearest edge and fraction of it, or NONE over the face."""
    above = dot(facet.normal, point - facet.a)
    normal = facet.normal if above >= 0.0 else -facet.normal
    away, nearest, best_edge, best_t = normal, inf, NONE, 0.0
    for edge in range(3):
        start, end = corner(facet, edge), corner(facet, next_corner(edge))
        if dot(edge_normal(facet, edge), point - start) > 0.0:
            t = segment_fraction(start, end, point)
            offset = point - start - (end - start) * t
            if length_squared(offset) < nearest:
                away, nearest, best_edge, best_t = offset, length_squared(offset), edge, t
    if not 0.0 < nearest < inf:
        return abs(above), normal, NONE, 0.0
    return sqrt(nearest), away / sqrt(nearest), best_edge, best_t


@inline
def posed_aabb(mesh: Mesh, child: int, low: Vec, high: Vec, pose: Pose) -> tuple[Vec, Vec]:
    """The AABB, after a pose, of a triangle or of a BVH node with these bounds."""
    if child < 0:
        facet = posed_facet(facet_of(mesh, ~child), pose)
        return lowest(lowest(facet.a, facet.b), facet.c), highest(highest(facet.a, facet.b), facet.c)
    middle, half = transform(pose, (low + high) * 0.5), box_reach(pose.axes, (high - low) * 0.5)
    return middle - half, middle + half
