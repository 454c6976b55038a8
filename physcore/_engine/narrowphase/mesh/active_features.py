"""Where two triangles of different meshes can touch: a vertex on a face, or an edge across an edge.

A feature is active only if it sticks out towards the other mesh. That picks the few pairs that bear a load, leaves out
ghost contacts at inner edges, and tells which way an overlap must be undone.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...geometry.triangles import ACTIVE_SINE, Facet, Mesh, corner, edge_normal, edge_vector, next_corner, wing_of
from ...runtime.jit import inline
from ...runtime.maths import dot, length, transposed, unit
from ...runtime.vectors import ZERO, Mat, Vec
from ...state import NONE

CREASE_SINE = 0.3  # of the angle from which an edge is the rim of a face
ONWARD_COSINE = 0.5  # within which one edge continues another


class PosedTriangle(NamedTuple):
    """One of the two triangles."""

    mesh: Mesh
    number: int
    facet: Facet  # in A's frame
    axes: Mat  # of its mesh, in A's frame


@inline
def _slopes(triangle: PosedTriangle, which: int, direction: Vec) -> tuple[float, float]:
    """The least and the greatest sine by which the edges from a corner rise along a direction."""
    mesh, direction = triangle.mesh, transposed(triangle.axes) * direction
    vertex, least, greatest = mesh.vertices[mesh.triangles[triangle.number].corners[which]], inf, -inf
    for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
        rise = dot(direction, unit(mesh.vertices[mesh.neighbours[i]].position - vertex.position))
        least, greatest = min(least, rise), max(greatest, rise)
    return least, greatest


@inline
def _is_active(least: float, greatest: float, is_border: bool, max_rise: float) -> bool:
    """Nothing beside it rises by more than `max_rise`, and it is not a flat that merely tilts."""
    return greatest <= max_rise and (is_border or greatest <= ACTIVE_SINE - 0.5 * least)


@inline
def is_support_vertex(triangle: PosedTriangle, which: int, direction: Vec, max_rise: float) -> bool:
    wings = triangle.mesh.triangles[triangle.number].wings
    least, greatest = _slopes(triangle, which, direction)
    return _is_active(least, greatest, wings[which] == NONE or wings[next_corner(next_corner(which))] == NONE, max_rise)


@inline
def _wing(triangle: PosedTriangle, edge: int) -> Vec:
    """The direction in which the next triangle leaves an edge, in A's frame."""
    return triangle.axes * unit(wing_of(triangle.mesh, triangle.mesh.triangles[triangle.number], edge))


@inline
def is_support_edge(triangle: PosedTriangle, edge: int, direction: Vec, max_rise: float) -> bool:
    own = -dot(direction, unit(edge_normal(triangle.facet, edge)))
    if own > max_rise or triangle.mesh.triangles[triangle.number].wings[edge] == NONE:
        return own <= max_rise
    other = dot(direction, _wing(triangle, edge))
    return _is_active(min(own, other), max(own, other), False, max_rise)


@inline
def vertex_meets_face(
    owner: PosedTriangle, which: int, face: PosedTriangle, normal: Vec, band: float, gap: float, ahead: float
) -> bool:
    """Whether a corner lies over a face, whose side with this normal it touches, and does not merely graze its rim."""
    point = corner(owner.facet, which)
    for edge in range(3):
        away = unit(edge_normal(face.facet, edge))
        outside = dot(away, point - corner(face.facet, edge))
        if outside > band + (-gap if gap < 0.0 else ahead):
            return False
        if outside > -band:
            is_border = face.mesh.triangles[face.number].wings[edge] == NONE
            fold = -1.0 if is_border else dot(normal, _wing(face, edge))
            if outside > band and fold < (0.0 if gap < 0.0 else ACTIVE_SINE):  # past a valley, its plane runs inside
                return False
            if abs(fold) > CREASE_SINE and _slopes(owner, which, -away)[1] < CREASE_SINE:
                return False
    return True


@inline
def _continues(triangle: PosedTriangle, which: int, onward: Vec, direction: Vec) -> tuple[bool, bool]:
    """Whether some edge leaves a corner onward, and whether it rises along a direction."""
    mesh, onward, best = triangle.mesh, transposed(triangle.axes) * onward, ZERO
    vertex = mesh.vertices[mesh.triangles[triangle.number].corners[which]]
    for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
        spoke = unit(mesh.vertices[mesh.neighbours[i]].position - vertex.position)
        best = spoke if dot(onward, spoke) > dot(onward, best) else best
    return dot(onward, best) > ONWARD_COSINE, dot(direction, triangle.axes * best) > ACTIVE_SINE


@inline
def crossing_is_on_edge(
    triangle: PosedTriangle, edge: int, t: float, direction: Vec, band: float, gap: float, ahead: float
) -> bool:
    """Whether a crossing lies on an edge. Near an end where no edge continues, the vertex there takes over.

    Past a valley the edge's line runs inside the mesh, so there it is a speculative contact for what slides on.
    """
    along = edge_vector(triangle.facet, edge)
    beyond, rim = max(-t, t - 1.0) * length(along), band + max(-gap, 0.0)
    if beyond < -band or beyond > max(rim, min(ahead, length(along))):
        return beyond < 0.0
    end, onward = (edge, -unit(along)) if t < 0.5 else (next_corner(edge), unit(along))
    goes_on, rises = _continues(triangle, end, onward, direction)
    return goes_on and (beyond <= rim or (rises and gap > 0.0))
