"""A card that slides into a valley is as near the underside of its far slope as the top, and belongs on top."""

from __future__ import annotations

from typing import NamedTuple

from ...geometry.hull import Hull
from ...geometry.sat import Axis
from ...geometry.triangles import Facet, Mesh, edge_vector, next_corner, wing_of
from ...runtime.decorators import inline
from ...runtime.maths import cross, dot, shortened, transposed, unit
from ...runtime.vectors import ZERO, Vec
from ...state import NONE
from ..toi import PairQuery, Sweep
from .frames import mesh_is_b
from .sidedness import SAME_SIDE_COSINE, LastContacts

CARRIER_COSINE = 0.95  # between a triangle's normal and the last contact's, if it is what the card lies on
MIN_RISE = 0.005  # sine of the least angle that makes a valley


class Valley(NamedTuple):
    up: Vec  # the normal of the near slope, in the mesh's frame; zero if the triangle is no far slope
    sag: float  # m by which the card may lie under that


@inline
def valley_of(mesh: Mesh, index: int, facet: Facet, hull: Hull, query: PairQuery, last: LastContacts) -> Valley:
    """Whether a triangle rises from a neighbour that carries a card."""
    is_card = hull.shape.inner_radius < query.base_margin and last.first != NONE and not mesh_is_b(query)
    for edge in range(3 if is_card else 0):
        if mesh.triangles[index].wings[edge] != NONE:
            up = unit(cross(edge_vector(facet, edge), wing_of(mesh, mesh.triangles[index], edge)))
            up = up if dot(up, query.side) > 0.0 else -up
            if dot(up, query.side) > CARRIER_COSINE and dot(up, unit(edge_vector(facet, next_corner(edge)))) > MIN_RISE:
                return Valley(up, query.slop + 2.0 * last.overlap)
    return Valley(ZERO, 0.0)


@inline
def leads_under(valley: Valley, axis: Axis, sweep: Sweep) -> bool:
    """Whether an axis, in the card's frame, would let it slip under the far slope."""
    return axis.separation < valley.sag and dot(sweep.pose.axes * axis.normal, valley.up) < -SAME_SIDE_COSINE


@inline
def brought_nearer(facet: Facet, query: PairQuery, sweep: Sweep) -> Facet:
    """Within its plane, against the card's travel. At the TOI a card is just short of it, with no point over it."""
    travel = transposed(sweep.pose.axes) * sweep.linear * (1.0 - sweep.time)
    shift = shortened(travel - facet.normal * dot(facet.normal, travel), query.size)
    return Facet(facet.a - shift, facet.b - shift, facet.c - shift, facet.normal)
