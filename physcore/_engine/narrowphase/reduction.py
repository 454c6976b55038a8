"""Merging a body's contacts with many triangles into a few manifold candidates, by normal."""

from __future__ import annotations

from ..geometry.clipping import reduce_points
from ..runtime.access import part
from ..runtime.jit import inline
from ..runtime.maths import dot, length_squared
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import CANDIDATE_POINTS, ManifoldCandidate, PointCandidate

MERGE_COSINE = 0.9986  # 3 degrees


@inline
def candidate_for(
    candidates: Span[ManifoldCandidate], count: int, normal: Vec, cosine: float, deformation: Vec, slop: float
) -> int:
    """The candidate that deforms alike and has the nearest normal, if within `cosine`; else a new one, at `count`."""
    best, nearest = 0, -2.0
    for i in range(count):
        is_alike = count == len(candidates) or length_squared(candidates[i].deformation - deformation) < slop * slop
        if is_alike and dot(candidates[i].normal, normal) > nearest:
            best, nearest = i, dot(candidates[i].normal, normal)
    if nearest >= cosine or count == len(candidates):
        return best
    candidates[count].normal, candidates[count].deformation, candidates[count].count = normal, deformation, 0
    return count


@inline
def set_single_point(candidate: ManifoldCandidate, normal: Vec, position: Vec, separation: float, feature: int) -> None:
    candidate.normal, candidate.count, point = normal, 1, candidate.points[0]
    point.position, point.separation, point.feature = position, separation, feature


@inline
def add_point(candidate: ManifoldCandidate, point: PointCandidate, normal: Vec, slop: float, depth_band: float) -> None:
    """The deepest point stays first, and gives the candidate its normal. A full candidate is reduced first."""
    if candidate.count == CANDIDATE_POINTS:
        reduce_candidate(candidate, depth_band)
    slot = candidate.count
    for i in range(candidate.count):
        offset = candidate.points[i].position - point.position
        if dot(offset, offset) < slop * slop:  # the same point, seen from a neighbouring triangle
            if candidate.points[i].separation <= point.separation:
                return
            slot = i
            break
    candidate.count = max(candidate.count, slot + 1)
    if slot > 0 and point.separation < candidate.points[0].separation:
        candidate.points[slot] = candidate.points[0]
        slot = 0
    if slot == 0:
        candidate.normal = normal
    candidate.points[slot] = point


@inline
def reduce_candidate(candidate: ManifoldCandidate, depth_band: float) -> None:
    candidate.count = reduce_points(part(candidate.points, 0, candidate.count), candidate.normal, depth_band)
