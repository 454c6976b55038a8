"""Where two triangles of different meshes can touch: a vertex on a face, or an edge across an edge.

A feature is active only if it sticks out towards the other mesh. That picks the few pairs that bear a load, leaves out
ghost contacts at inner edges, and tells which way an overlap must be undone.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...geometry.triangles import (
    ACTIVE_SINE,
    Facet,
    Mesh,
    closest_on_facet,
    corner,
    edge_normal,
    edge_vector,
    next_corner,
    wing_of,
)
from ...runtime.decorators import inline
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


class Rim(NamedTuple):
    """How a face or an edge ends, in m."""

    width: float  # within it, a feature may only graze
    slop: float  # by which any end is overshot
    ahead: float  # how far past a valley a gap is measured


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
def _is_in_valley(sine: float, cosine: float, beyond: float, gap: float, slop: float) -> bool:
    """Whether a face or an edge holds for a point beyond its end, where the surface turns up by this angle.

    Over it, the point must be over what follows too, from where it may slide on. Under it, the point must be in the
    wedge that is under neither. Any other point is only near a plane that runs on through the open.
    """
    return sine > ACTIVE_SINE and (beyond * sine - gap * cosine if gap > 0.0 else beyond * cosine + gap * sine) < slop


@inline
def _farthest(rim: Rim, gap: float) -> float:
    return rim.slop + (-gap if gap < 0.0 else rim.ahead)


@inline
def vertex_meets_face(owner: PosedTriangle, which: int, face: PosedTriangle, normal: Vec, gap: float, rim: Rim) -> bool:
    """Whether a corner lies over a face, whose side with this normal it touches, and does not merely graze its rim."""
    point = corner(owner.facet, which)
    for edge in range(3):
        away = unit(edge_normal(face.facet, edge))
        outside = dot(away, point - corner(face.facet, edge))
        if outside > _farthest(rim, gap):
            return False
        if outside > -rim.width:
            wing = -normal if face.mesh.triangles[face.number].wings[edge] == NONE else _wing(face, edge)
            fold = dot(normal, wing)
            if outside > rim.slop and not _is_in_valley(fold, dot(away, wing), outside, gap, rim.slop):
                return False
            if abs(fold) > CREASE_SINE and _slopes(owner, which, -away)[1] < CREASE_SINE:
                return False
    return closest_on_facet(face.facet, point - normal * gap)[0] <= _farthest(rim, gap)  # past a sharp corner


@inline
def _continuation(triangle: PosedTriangle, which: int, onward: Vec, direction: Vec) -> tuple[float, float]:
    """Of the edge that leaves a corner most nearly onward: its cosine with that, and its sine along a direction."""
    mesh, onward, best = triangle.mesh, transposed(triangle.axes) * onward, ZERO
    vertex = mesh.vertices[mesh.triangles[triangle.number].corners[which]]
    for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
        spoke = unit(mesh.vertices[mesh.neighbours[i]].position - vertex.position)
        best = spoke if dot(onward, spoke) > dot(onward, best) else best
    return dot(onward, best), dot(direction, triangle.axes * best)


@inline
def crossing_is_on_edge(triangle: PosedTriangle, edge: int, t: float, direction: Vec, gap: float, rim: Rim) -> bool:
    """Whether a crossing lies on an edge. Near an end where no edge continues, the vertex there takes over."""
    along = edge_vector(triangle.facet, edge)
    beyond = max(-t, t - 1.0) * length(along)
    if beyond < -rim.width or beyond > min(_farthest(rim, gap), rim.slop + max(length(along), -gap)):
        return beyond < 0.0
    end, onward = (edge, -unit(along)) if t < 0.5 else (next_corner(edge), unit(along))
    cosine, sine = _continuation(triangle, end, onward, direction)
    return cosine > ONWARD_COSINE and (beyond <= rim.slop or _is_in_valley(sine, cosine, beyond, gap, rim.slop))
