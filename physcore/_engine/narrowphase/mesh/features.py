"""Where two triangles of different meshes can touch: a vertex on a face, or an edge across an edge.

A feature counts only if it sticks out towards the other mesh. That picks the few pairs that bear a load, leaves out
the bumps at inner edges, and tells which way an overlap must be undone.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...geometry.triangles import LEVEL, Facet, Mesh, corner, edge_vector, following, outward, wing_of
from ...runtime.jit import inline
from ...runtime.maths import dot, length, transposed, unit
from ...runtime.vectors import ZERO, Mat, Vec
from ...state import NONE

CREASE = 0.3  # sine of the angle from which an edge is the rim of a face
ONWARD = 0.5  # cosine within which one edge carries another on


class Side(NamedTuple):
    """One of the two triangles."""

    mesh: Mesh
    number: int
    facet: Facet  # in A's frame
    axes: Mat  # of its mesh, in A's frame


@inline
def _slopes(side: Side, which: int, direction: Vec) -> tuple[float, float]:
    """The least and the greatest sine by which the edges from a corner rise along a direction."""
    mesh, direction = side.mesh, transposed(side.axes) * direction
    vertex, least, greatest = mesh.vertices[mesh.triangles[side.number].corners[which]], inf, -inf
    for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
        rise = dot(direction, unit(mesh.vertices[mesh.neighbours[i]].position - vertex.position))
        least, greatest = min(least, rise), max(greatest, rise)
    return least, greatest


@inline
def _sticks_out(least: float, greatest: float, is_border: bool, lean: float) -> bool:
    """Nothing beside it rises by more than `lean`, and it is not a flat that merely tilts."""
    return greatest <= lean and (is_border or greatest <= LEVEL - 0.5 * least)


@inline
def vertex_sticks_out(side: Side, which: int, direction: Vec, lean: float) -> bool:
    wings = side.mesh.triangles[side.number].wings
    least, greatest = _slopes(side, which, direction)
    return _sticks_out(least, greatest, wings[which] == NONE or wings[following(following(which))] == NONE, lean)


@inline
def _wing(side: Side, edge: int) -> Vec:
    """The direction in which the next triangle leaves an edge, in A's frame."""
    return side.axes * unit(wing_of(side.mesh, side.mesh.triangles[side.number], edge))


@inline
def edge_sticks_out(side: Side, edge: int, direction: Vec, lean: float) -> bool:
    own = -dot(direction, unit(outward(side.facet, edge)))
    if own > lean or side.mesh.triangles[side.number].wings[edge] == NONE:
        return own <= lean
    other = dot(direction, _wing(side, edge))
    return _sticks_out(min(own, other), max(own, other), False, lean)


@inline
def lands_on(tips: Side, which: int, face: Side, normal: Vec, band: float, gap: float, ahead: float) -> bool:
    """Whether a corner lies over a face, whose side with this normal it touches, and does not merely graze its rim."""
    point = corner(tips.facet, which)
    for edge in range(3):
        away = unit(outward(face.facet, edge))
        outside = dot(away, point - corner(face.facet, edge))
        if outside > band + (-gap if gap < 0.0 else ahead):
            return False
        if outside > -band:
            is_border = face.mesh.triangles[face.number].wings[edge] == NONE
            fold = -1.0 if is_border else dot(normal, _wing(face, edge))
            if outside > band and fold < (0.0 if gap < 0.0 else LEVEL):  # past a valley, its plane runs inside
                return False
            if abs(fold) > CREASE and _slopes(tips, which, -away)[1] < CREASE:
                return False
    return True


@inline
def _carries_on(side: Side, which: int, onward: Vec, direction: Vec) -> tuple[bool, bool]:
    """Whether some edge leaves a corner onward, and whether it rises along a direction."""
    mesh, onward, best = side.mesh, transposed(side.axes) * onward, ZERO
    vertex = mesh.vertices[mesh.triangles[side.number].corners[which]]
    for i in range(vertex.first_neighbour, vertex.first_neighbour + vertex.neighbour_count):
        spoke = unit(mesh.vertices[mesh.neighbours[i]].position - vertex.position)
        best = spoke if dot(onward, spoke) > dot(onward, best) else best
    return dot(onward, best) > ONWARD, dot(direction, side.axes * best) > LEVEL


@inline
def crosses_within(side: Side, edge: int, share: float, direction: Vec, band: float, gap: float, ahead: float) -> bool:
    """Whether a crossing lies on an edge. Near an end where nothing carries on, the vertex there takes over.

    Past a valley the edge's line runs inside the mesh, so there it can stand ready for what slides its way.
    """
    along = edge_vector(side.facet, edge)
    beyond, rim = max(-share, share - 1.0) * length(along), band + max(-gap, 0.0)
    if beyond < -band or beyond > max(rim, min(ahead, length(along))):
        return beyond < 0.0
    end, onward = (edge, -unit(along)) if share < 0.5 else (following(edge), unit(along))
    goes_on, rises = _carries_on(side, end, onward, direction)
    return goes_on and (beyond <= rim or (rises and gap > 0.0))
