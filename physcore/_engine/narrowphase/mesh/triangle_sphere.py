"""Contact between a sphere and one triangle of a mesh."""

from __future__ import annotations

from ...geometry.scratch import Scratch
from ...geometry.triangles import (
    ACTIVE_SINE,
    Facet,
    Mesh,
    closest_on_facet,
    corner,
    deformation_at,
    edge_normal,
    facet_of,
    has_rim,
    is_active_edge,
    is_active_vertex,
    next_corner,
)
from ...runtime.decorators import inline
from ...runtime.maths import dot
from ...runtime.vectors import Vec
from ...state import NONE
from ..reduction import candidate_for
from ..toi import PairQuery, Sweep, conservative_advancement, gap_at_start

SPHERE_MERGE_COSINE = 0.99985  # 1 degree


@inline
def _is_active(mesh: Mesh, index: int, edge: int, t: float, normal: Vec) -> bool:
    triangle = mesh.triangles[index]
    if edge == NONE:
        return True
    if 0.0 < t < 1.0:
        return is_active_edge(mesh, triangle, edge, normal, ACTIVE_SINE)
    return is_active_vertex(mesh, triangle.corners[edge if t == 0.0 else next_corner(edge)], normal, ACTIVE_SINE)


@inline
def _runs_into(facet: Facet, sweep: Sweep, gap: float, normal: Vec) -> bool:
    """Whether the ball will come over the face and hit it, as it does one after another inside a curved wall."""
    path, enters, leaves = sweep.linear * (1.0 - sweep.time), 0.0, 1.0
    for edge in range(3):
        side = edge_normal(facet, edge)
        outside, rate = dot(side, sweep.pose.origin - corner(facet, edge)), dot(side, path)
        if rate < 0.0:
            enters = max(enters, -outside / rate)
        elif outside + rate > 0.0:
            leaves = min(leaves, -outside / rate) if outside < 0.0 else -1.0
    return enters <= leaves and dot(normal, path) * leaves < min(-gap, 0.0)


@conservative_advancement
def _advance(
    shapes: tuple[Facet, float], query: PairQuery, sweep: Sweep, _: Vec
) -> tuple[float, Vec, tuple[float, Vec, int, float]]:
    closest = closest_on_facet(shapes[0], sweep.pose.origin)
    return closest[0] - shapes[1], closest[1], closest


@inline
def collide_triangle_sphere(
    mesh: Mesh, index: int, radius: float, query: PairQuery, start: Sweep, scratch: Scratch, count: int
) -> int:
    """Add the contact, if there is one, and return the new number of candidates. Each keeps only its deepest point."""
    facet, deformation = facet_of(mesh, index), deformation_at(mesh, index, start.pose.origin)
    is_hit, sweep, (distance, normal, edge, t) = _advance((facet, radius), query, start, deformation)
    if not is_hit:
        return count
    if not _is_active(mesh, index, edge, t, normal):
        above = dot(facet.normal, sweep.pose.origin - facet.a)
        if abs(above) < min(distance, radius) - query.base_margin:
            return count
        distance, normal = abs(above), facet.normal if above >= 0.0 else -facet.normal
        if not _runs_into(facet, sweep, distance - radius, normal):
            return count

    arm = normal * -radius
    separation = gap_at_start(sweep, distance - radius, normal, arm)
    chosen = candidate_for(scratch.candidates, count, normal, SPHERE_MERGE_COSINE, deformation, query.slop)
    candidate, point = scratch.candidates[chosen], scratch.candidates[chosen].points[0]
    candidate.is_on_rim |= has_rim(mesh, index)
    if candidate.count == 0 or separation < point.separation:
        candidate.normal, candidate.count = normal, 1
        point.position, point.arm = sweep.pose.origin - normal * distance, arm
        point.separation, point.feature = separation, 0
    return max(count, chosen + 1)
