"""The one contact point between a sphere and another sphere or a hull."""

from __future__ import annotations

from math import inf

from ...geometry.hull import Hull, face_distance, highest_face, projects_onto_face
from ...geometry.triangles import segment_fraction
from ...runtime.decorators import inline, routine
from ...runtime.maths import dot, length, length_squared, sqrt
from ...runtime.vectors import AXIS, ZERO, Vec
from ...state import ManifoldCandidate
from ..reduction import set_single_point
from ..toi import NO_HIT, PairQuery, Sweep, advance_toi, conservative_advancement, sweep_at


@inline
def collide_spheres(
    radius_a: float, radius_b: float, query: PairQuery, sweep: Sweep, candidate: ManifoldCandidate
) -> tuple[Sweep, float]:
    """Fill the candidate. Returns the sweep at the TOI, the first root of |p + v t| = r_a + r_b, and the gap then."""
    touching = radius_a + radius_b
    distance = length(sweep.pose.origin)
    normal = sweep.pose.origin / distance if distance > 0.0 else AXIS
    time = advance_toi(query, sweep, distance - touching, normal)
    approach, excess = -dot(sweep.pose.origin, sweep.linear), (distance - touching) * (distance + touching)
    if time != NO_HIT and 0.0 < (distance - touching) * distance < approach:  # the exact TOI is a quadratic's root
        discriminant = approach * approach - length_squared(sweep.linear) * excess
        moment = excess / (approach + sqrt(discriminant)) if discriminant > 0.0 else NO_HIT
        if moment > 1.0 and (time > 0.0 or length_squared(query.side) == 0.0):
            return sweep, min(distance - touching, query.slop)
        if time > 0.0:
            sweep = sweep_at(query, moment)
            distance, normal = touching, sweep.pose.origin / length(sweep.pose.origin)
    if time != NO_HIT:
        set_single_point(candidate, normal, sweep.pose.origin - normal * radius_b, distance - touching, 0)
    return sweep, distance - touching


@routine
def distance_to_hull(hull: Hull, point: Vec) -> tuple[float, Vec]:
    """The signed distance from the surface, and the outward normal there."""
    best, highest = highest_face(hull, point)
    if highest <= 0.0 or projects_onto_face(hull, best, point, 0.0):
        return highest, hull.faces[best].normal
    away, nearest = AXIS, inf
    for i in range(len(hull.edges)):
        edge = hull.edges[i]
        if face_distance(hull.faces[edge.left], point) > 0.0 or face_distance(hull.faces[edge.right], point) > 0.0:
            start, end = hull.vertices[edge.start].position, hull.vertices[edge.end].position
            offset = point - start - (end - start) * segment_fraction(start, end, point)
            if length_squared(offset) < nearest:
                away, nearest = offset, length_squared(offset)
    if not 0.0 < nearest < inf:
        return highest, hull.faces[best].normal
    return sqrt(nearest), away / sqrt(nearest)


@conservative_advancement
def _advance(
    shapes: tuple[Hull, float], query: PairQuery, sweep: Sweep, _: Vec
) -> tuple[float, Vec, tuple[float, Vec]]:
    distance, normal = distance_to_hull(shapes[0], sweep.pose.origin)
    return distance - shapes[1], normal, (distance - shapes[1], normal)


@inline
def collide_hull_and_sphere(
    hull: Hull, radius: float, query: PairQuery, start: Sweep, candidate: ManifoldCandidate
) -> tuple[Sweep, float]:
    """Fill the candidate. Returns the sweep at the TOI, and the gap then."""
    is_hit, sweep, (gap, normal) = _advance((hull, radius), query, start, ZERO)
    if is_hit:
        set_single_point(candidate, normal, sweep.pose.origin - normal * radius, gap, 0)
    return sweep, gap
