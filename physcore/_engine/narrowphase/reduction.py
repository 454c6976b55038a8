"""Gathering a body's contacts with many triangles into a few patches, by direction."""

from __future__ import annotations

from ..geometry.clipping import reduce_points
from ..runtime.access import part
from ..runtime.jit import inline
from ..runtime.maths import dot, length_squared
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import CANDIDATE_POINTS, ManifoldCandidate, PointCandidate

SAME_DIRECTION = 0.9986  # cos 3 degrees


@inline
def patch_for(patches: Span[ManifoldCandidate], count: int, normal: Vec, cosine: float, flow: Vec, slop: float) -> int:
    """The patch that moves alike and has the nearest normal, if within `cosine`; otherwise a new one, at `count`."""
    best, nearest = 0, -2.0
    for i in range(count):
        is_alike = count == len(patches) or length_squared(patches[i].flow - flow) < slop * slop
        if is_alike and dot(patches[i].normal, normal) > nearest:
            best, nearest = i, dot(patches[i].normal, normal)
    if nearest >= cosine or count == len(patches):
        return best
    patches[count].normal, patches[count].flow, patches[count].count = normal, flow, 0
    return count


@inline
def set_single_point(patch: ManifoldCandidate, normal: Vec, position: Vec, separation: float, feature: int) -> None:
    patch.normal, patch.count, point = normal, 1, patch.points[0]
    point.position, point.separation, point.feature = position, separation, feature


@inline
def add_point(patch: ManifoldCandidate, point: PointCandidate, normal: Vec, slop: float, nearness: float) -> None:
    """The deepest point stays first, and gives the patch its normal."""
    if patch.count == CANDIDATE_POINTS:
        shrink(patch, nearness)
    place = patch.count
    for i in range(patch.count):
        offset = patch.points[i].position - point.position
        if dot(offset, offset) < slop * slop:  # the same point, seen from a neighbouring triangle
            if patch.points[i].separation <= point.separation:
                return
            place = i
            break
    patch.count = max(patch.count, place + 1)
    if place > 0 and point.separation < patch.points[0].separation:
        patch.points[place] = patch.points[0]
        place = 0
    if place == 0:
        patch.normal = normal
    patch.points[place] = point


@inline
def shrink(patch: ManifoldCandidate, nearness: float) -> None:
    patch.count = reduce_points(part(patch.points, 0, patch.count), patch.normal, nearness)
