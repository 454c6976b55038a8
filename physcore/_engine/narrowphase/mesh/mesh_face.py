"""A dynamic mesh that lies wholly over one face of a convex shape. Only its vertices can touch, however deep it is."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...bvh.tree import next_overlap_below, start_traversal
from ...geometry.hull import Hull
from ...geometry.scratch import Scratch
from ...geometry.support import is_over_face, reference_face
from ...geometry.triangles import Mesh
from ...runtime.decorators import inline
from ...runtime.maths import cross, dot, length, transposed
from ...runtime.vectors import ONES, ZERO, Vec
from ...state import FAR, NONE, Shape
from ..reduction import add_point
from ..toi import (
    PairQuery,
    Sweep,
    conservative_advancement,
    criteria_at,
    gap_at_start,
)

EVERYWHERE = ONES * (0.5 * FAR)


class Floor(NamedTuple):
    """A face of A."""

    normal: Vec
    offset: float
    is_under_all: bool


@inline
def floor_of(hull: Hull, mesh: Shape, query: PairQuery, start: Sweep) -> Floor:
    """A mesh stays on the side that it last touched, even if its centre has sagged through."""
    normal, offset, face = reference_face(hull, start.pose.origin + query.side * query.margin)
    clearance = mesh.radius + query.margin + length(cross(start.linear, normal)) + start.bend
    return Floor(normal, offset, is_over_face(hull, normal, face, start.pose.origin, clearance))


@inline
def plane_in_b(floor: Floor, sweep: Sweep, height: float) -> tuple[Vec, float]:
    """The plane at a height over the floor, in B's frame."""
    return transposed(sweep.pose.axes) * floor.normal, floor.offset + height - dot(floor.normal, sweep.pose.origin)


@inline
def max_approach(floor: Floor, sweep: Sweep) -> float:
    """The most that any point of B can come nearer in the rest of the step."""
    rate = length(cross(sweep.angular, floor.normal)) * sweep.radius - dot(sweep.linear, floor.normal) + sweep.bend
    return max(rate, 0.0) * (1.0 - sweep.time)


@conservative_advancement
def _advance(shapes: tuple[Mesh, Floor, Scratch], query: PairQuery, sweep: Sweep, _: Vec) -> tuple[float, Vec, int]:
    """Fill the first candidate with the vertices that may touch. The gap is their least height."""
    mesh, floor, scratch = shapes
    limit = min(query.margin + max_approach(floor, sweep), criteria_at(query, sweep).reach)
    normal, level = plane_in_b(floor, sweep, limit)
    candidate, point, least = scratch.candidates[0], scratch.point, inf
    point.is_tip = True
    candidate.count, candidate.deformation, top = 0, ZERO, start_traversal(scratch.stack, len(mesh.nodes))
    while True:
        index, top = next_overlap_below(mesh.nodes, -EVERYWHERE, EVERYWHERE, normal, level, scratch.stack, top)
        if index == NONE:
            return least, floor.normal, candidate.count
        for i in range(3):
            vertex = mesh.triangles[index].corners[i]
            height = dot(normal, mesh.vertices[vertex].position) - level + limit
            if height <= limit:
                point.arm, point.feature = sweep.pose.axes * mesh.vertices[vertex].position, vertex
                point.position = sweep.pose.origin + point.arm - floor.normal * height
                point.separation, least = gap_at_start(sweep, height, floor.normal, point.arm), min(least, height)
                add_point(candidate, point, floor.normal, criteria_at(query, sweep))


@inline
def collide_mesh_floor(mesh: Mesh, floor: Floor, query: PairQuery, start: Sweep, scratch: Scratch) -> int:
    """Returns the number of candidates, 0 or 1."""
    is_hit, _, points = _advance((mesh, floor, scratch), query, start, ZERO)
    return min(points, 1) if is_hit else 0
