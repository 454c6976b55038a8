"""Walking a tree nearest first, from a box that stands still or moves in a line."""

from __future__ import annotations

from typing import NamedTuple

from ..runtime.formula import formula
from ..runtime.jit import inline
from ..runtime.lanes import bits, lowest_bit, only_lane
from ..runtime.maths import TINY, highest, highest_lane, length, maximum, minimum, where
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Vec
from ..state import NONE, BvhNode
from ..state.queries import Visit
from .tree import rounded_out

SHORT = 1.0 - 1e-6  # keeps a distance that was found in float32 a lower bound
FARTHEST = 1e18  # m; beyond any body, and short of an empty box
MISSED = -1.0


class Region(NamedTuple):
    low: Vec
    high: Vec
    slowness: Vec  # distance along the line for each metre along an axis
    is_cast: bool


@formula
def _slowness(direction: Vec) -> Vec:
    return Vec(*(1.0 / where(abs(part) > TINY, part, TINY) for part in direction))


@inline
def region_of(middle: Vec, half: Vec, direction: Vec, is_cast: bool) -> Region:
    low, high = rounded_out(middle - half, middle + half)
    return Region(low, high, _slowness(direction), is_cast)


@formula
def _along(below: Vec, above: Vec, slowness: Vec) -> float:
    """How far a box goes before it meets another, given the offsets at which their sides are level."""
    enter, leave = 0.0, FARTHEST
    for first, second, rate in zip(below, above, slowness, strict=True):
        enter = maximum(enter, where(rate > 0.0, first, second) * rate * SHORT)
        leave = minimum(leave, where(rate > 0.0, second, first) * rate)
    return where(enter <= leave, enter, MISSED)


@inline
def _distances(node: BvhNode, region: Region) -> float:
    below, above = node.bounds.low - region.high, node.bounds.high - region.low
    if region.is_cast:
        return _along(below, above, region.slowness)
    return length(highest(highest(below, -above), ZERO)) * SHORT


@inline
def start_walk(stack: Span[Visit]) -> int:
    """Returns the height of the stack, which `next_leaf` takes and gives back."""
    stack[0].child, stack[0].distance = 0, 0.0
    return 1


@inline
def next_leaf(nodes: Span[BvhNode], region: Region, reach: float, stack: Span[Visit], top: int) -> tuple[int, int]:
    """The next item whose box is within reach, or NONE. The reach may shrink from call to call."""
    reach = min(max(reach, 0.0), FARTHEST)
    while top:
        top -= 1
        child = stack[top].child
        if stack[top].distance > reach:
            continue
        if child < 0:
            return ~child, top
        distances = _distances(nodes[child], region)
        distances = where(distances <= reach, distances, MISSED)
        while bits(distances >= 0.0):
            farthest = highest_lane(Vec(distances, distances, distances)).x
            lane = lowest_bit(bits(distances >= farthest))
            stack[top].child, stack[top].distance = nodes[child].children[lane], farthest
            distances = where(only_lane(lane), MISSED, distances)
            top += 1
    return NONE, top
