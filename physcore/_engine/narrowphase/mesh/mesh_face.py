"""A loose mesh that lies wholly over one face of a convex shape. Only its vertices can touch, however deep it is."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ...bvh.tree import next_hit_below, start_search
from ...geometry.hull import Hull
from ...geometry.scratch import Scratch
from ...geometry.support import is_over_face, likeliest_face
from ...geometry.triangles import Mesh
from ...runtime.jit import inline, routine
from ...runtime.maths import cross, dot, length, transposed
from ...runtime.vectors import ONES, ZERO, Vec
from ...state import FAR, NONE, Shape
from ..reduction import add_point
from ..toi import MAX_ADVANCES, NO_HIT, PairQuery, Sweep, advance_toi, gap_at_start, nearness, reach, sweep_at

EVERYWHERE = ONES * (0.5 * FAR)


class Floor(NamedTuple):
    """A face of A."""

    normal: Vec
    offset: float
    is_under_all: bool


@inline
def floor_of(hull: Hull, mesh: Shape, meeting: PairQuery, start: Sweep) -> Floor:
    """A mesh stays on the side that it last touched, even if its centre has sagged through."""
    normal, offset, face = likeliest_face(hull, start.pose.origin + meeting.side * meeting.margin)
    clearance = mesh.radius + meeting.margin + length(cross(start.linear, normal)) + start.bow
    return Floor(normal, offset, is_over_face(hull, normal, face, start.pose.origin, clearance))


@inline
def seen_by_b(floor: Floor, sweep: Sweep, height: float) -> tuple[Vec, float]:
    """The plane at a height over the floor, in B's frame."""
    return transposed(sweep.pose.axes) * floor.normal, floor.offset + height - dot(floor.normal, sweep.pose.origin)


@inline
def closing_on(floor: Floor, sweep: Sweep) -> float:
    """The most that any point of B can come nearer in the rest of the step."""
    rate = length(cross(sweep.angular, floor.normal)) * sweep.radius - dot(sweep.linear, floor.normal) + sweep.bow
    return max(rate, 0.0) * (1.0 - sweep.time)


@routine
def _gather(mesh: Mesh, floor: Floor, meeting: PairQuery, sweep: Sweep, scratch: Scratch) -> float:
    """Fill the first patch with the vertices that may touch, and return the least height."""
    limit = min(meeting.margin + closing_on(floor, sweep), reach(meeting, sweep))
    normal, level = seen_by_b(floor, sweep, limit)
    patch, point, least = scratch.candidates[0], scratch.polygon[0], inf
    patch.count, patch.flow, top = 0, ZERO, start_search(scratch.stack, len(mesh.nodes))
    while True:
        index, top = next_hit_below(mesh.nodes, -EVERYWHERE, EVERYWHERE, normal, level, scratch.stack, top)
        if index == NONE:
            return least
        for i in range(3):
            vertex = mesh.triangles[index].corners[i]
            height = dot(normal, mesh.vertices[vertex].position) - level + limit
            if height <= limit:
                point.arm, point.feature = sweep.pose.axes * mesh.vertices[vertex].position, vertex
                point.position = sweep.pose.origin + point.arm - floor.normal * height
                point.separation, least = gap_at_start(sweep, height, floor.normal, point.arm), min(least, height)
                add_point(patch, point, floor.normal, meeting.slop, nearness(meeting, sweep))


@inline
def mesh_on_floor(mesh: Mesh, floor: Floor, meeting: PairQuery, sweep: Sweep, scratch: Scratch) -> int:
    """Returns the number of patches."""
    for attempt in range(MAX_ADVANCES):
        time = advance_toi(meeting, sweep, _gather(mesh, floor, meeting, sweep, scratch), floor.normal)
        if time == NO_HIT or time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep = sweep_at(meeting, time)
    return 0 if time == NO_HIT else min(scratch.candidates[0].count, 1)
