"""Nearest-first BVH traversal, from an AABB that stands still or is cast along a line."""

from __future__ import annotations

from typing import NamedTuple

from ..runtime.decorators import formula, inline
from ..runtime.intrinsics import bits, lowest_bit, only_lane
from ..runtime.maths import TINY, highest, highest_lane, length, maximum, minimum, where
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import NONE, BvhNode, StackEntry
from .tree import rounded_out

ROUND_DOWN = 1.0 - 1e-6  # keeps a distance that was found in float32 a lower bound
MAX_DISTANCE = 1e18  # m; beyond any body, and short of an empty AABB
MISSED = -1.0


class QueryBox(NamedTuple):
    low: Vec
    high: Vec
    inverse: Vec  # 1 / direction, by component
    is_cast: bool


@formula
def _reciprocals(direction: Vec) -> Vec:
    return Vec(*(1.0 / where(abs(part) > TINY, part, TINY) for part in direction))


@inline
def query_box(middle: Vec, half: Vec, direction: Vec, is_cast: bool) -> QueryBox:
    low, high = rounded_out(middle - half, middle + half)
    return QueryBox(low, high, _reciprocals(direction), is_cast)


@formula
def _slab_test(below: Vec, above: Vec, inverse: Vec) -> float:
    """How far an AABB goes before it meets another, given the offsets at which their sides are level."""
    enter, leave = 0.0, MAX_DISTANCE
    for first, second, rate in zip(below, above, inverse, strict=True):
        enter = maximum(enter, where(rate > 0.0, first, second) * rate * ROUND_DOWN)
        leave = minimum(leave, where(rate > 0.0, second, first) * rate)
    return where(enter <= leave, enter, MISSED)


@inline
def _distances(node: BvhNode, box: QueryBox) -> float:
    """A lower bound for each of the eight children, or MISSED."""
    below, above = node.bounds.low - box.high, node.bounds.high - box.low
    if box.is_cast:
        return _slab_test(below, above, box.inverse)
    return length(highest(highest(below, -above), ZERO)) * ROUND_DOWN


@inline
def start_nearest(stack: Span[StackEntry]) -> int:
    """Returns the height of the stack, which `next_nearest` takes and gives back."""
    stack[0].child, stack[0].distance = 0, 0.0
    return 1


@inline
def next_nearest(
    nodes: Span[BvhNode], box: QueryBox, reach: float, stack: Span[StackEntry], top: int
) -> tuple[int, int]:
    """The next item whose AABB is within reach, or NONE. The reach may shrink from call to call."""
    reach = min(max(reach, 0.0), MAX_DISTANCE)
    while top:
        top -= 1
        child = stack[top].child
        if stack[top].distance > reach:
            continue
        if child < 0:
            return ~child, top
        distances = _distances(nodes[child], box)
        distances = where(distances <= reach, distances, MISSED)
        while bits(distances >= 0.0):
            farthest = highest_lane(Vec(distances, distances, distances)).x
            lane = lowest_bit(bits(distances >= farthest))
            stack[top].child, stack[top].distance = nodes[child].children[lane], farthest
            distances = where(only_lane(lane), MISSED, distances)
            top += 1
    return NONE, top
