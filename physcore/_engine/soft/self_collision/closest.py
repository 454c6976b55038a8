"""The closest points of a vertex and a face, or of two edges, for floats and lanes."""

from __future__ import annotations

from typing import NamedTuple

from ...runtime.decorators import formula
from ...runtime.maths import TINY, clamp, cross, dot, length_squared, maximum, minimum, where
from ...runtime.vectors import Vec

PARALLEL = 1e-6  # sin² of the angle within which two edges are taken to be nearest at the first one's middle


class Corners(NamedTuple):
    """The vertex a and the face b c d, or the edges a b and c d."""

    a: Vec
    b: Vec
    c: Vec
    d: Vec


class Weights(NamedTuple):
    """Barycentric, and negative on the second primitive."""

    a: float
    b: float
    c: float
    d: float


@formula
def blend(corners: Corners, weights: Weights) -> Vec:
    """From the second primitive's point to the first's. The weights add up to zero."""
    a, b, c, d = corners
    return (b - a) * weights.b + (c - a) * weights.c + (d - a) * weights.d


@formula
def advanced(corners: Corners, paths: Corners, time: float) -> Corners:
    return Corners(*(corner + path * time for corner, path in zip(corners, paths, strict=True)))


@formula
def _nearest_fraction(along: Vec, point: Vec) -> float:
    return clamp(dot(point, along) / (length_squared(along) + TINY), 0.0, 1.0)


@formula
def vertex_face_weights(corners: Corners) -> Weights:
    """The projection if it is inside the face, or else the nearest point of its three sides."""
    u, v, point = corners.c - corners.b, corners.d - corners.b, corners.a - corners.b
    on_u, on_v, on_w = _nearest_fraction(u, point), _nearest_fraction(v, point), _nearest_fraction(v - u, point - u)
    to_u, to_v = length_squared(point - u * on_u), length_squared(point - v * on_v)
    is_w = length_squared(point - u - (v - u) * on_w) < minimum(to_u, to_v)
    side_s = where(is_w, 1.0 - on_w, where(to_u < to_v, on_u, 0.0))
    side_t = where(is_w, on_w, where(to_u < to_v, 0.0, on_v))

    area = cross(u, v)
    dual = area / (length_squared(area) + TINY)
    s, t = dot(cross(point, v), dual), dot(cross(u, point), dual)
    is_inside = (s > 0.0) & (t > 0.0) & (s + t < 1.0)
    s, t = where(is_inside, s, side_s), where(is_inside, t, side_t)
    return Weights(1.0, s + t - 1.0, -s, -t)


@formula
def edge_edge_weights(corners: Corners, parallel: float) -> Weights:
    """The two lines' closest points, clamped in turn. Regularized, so that those of parallel edges do not jump."""
    u, v, start = corners.b - corners.a, corners.d - corners.c, corners.c - corners.a
    area, rounding = cross(u, v), length_squared(u) * length_squared(v) * parallel + TINY
    s = clamp((dot(cross(start, v), area) + 0.5 * rounding) / (length_squared(area) + rounding), 0.0, 1.0)
    t = _nearest_fraction(v, u * s - start)
    s = _nearest_fraction(u, start + v * t)
    return Weights(1.0 - s, s, t - 1.0, -t)


@formula
def separation_along(corners: Corners, normal: Vec, is_edges: bool) -> float:
    """The gap between the two along any unit vector, which is a lower bound on their distance.

    While the corners move along straight lines it is concave in time, and so least at one end.
    """
    b, c, d = (dot(normal, corner - corners.a) for corner in corners[1:])
    return where(is_edges, minimum(b, 0.0) - maximum(c, d), -maximum(b, maximum(c, d)))
