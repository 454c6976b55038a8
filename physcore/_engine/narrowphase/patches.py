"""Gathering a body's contacts with many triangles into a few patches, by direction."""

from __future__ import annotations

from ..runtime.access import part
from ..runtime.jit import inline
from ..runtime.maths import dot
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import PATCH_POINTS, Patch, Point
from .clipping import reduce_points


@inline
def patch_for(patches: Span[Patch], count: int, normal: Vec, cosine: float) -> int:
    """The patch whose normal is nearest, if it is within `cosine`; otherwise a new one, at `count`."""
    best, nearest = 0, -2.0
    for i in range(count):
        if dot(patches[i].normal, normal) > nearest:
            best, nearest = i, dot(patches[i].normal, normal)
    if nearest >= cosine or count == len(patches):
        return best
    patches[count].normal, patches[count].count = normal, 0
    return count


@inline
def add_point(patch: Patch, point: Point, normal: Vec, slop: float, nearness: float) -> None:
    """The deepest point stays first, and gives the patch its normal."""
    if patch.count == PATCH_POINTS:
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
def shrink(patch: Patch, nearness: float) -> None:
    patch.count = reduce_points(part(patch.points, 0, patch.count), patch.normal, nearness)
