"""The mid phase between two meshes: their BVHs give the pairs of triangles that may touch."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from ...bvh.tree import EMPTY, lane_bounds, next_overlap, rounded_out, start_traversal
from ...geometry.scratch import Scratch
from ...geometry.triangles import Mesh, has_area, posed_aabb
from ...runtime.decorators import inline
from ...runtime.maths import Pose, highest, lowest
from ...runtime.records import WIDTH
from ...runtime.vectors import ONES
from ...state import NONE

Context = TypeVar("Context")
Result = TypeVar("Result")


def over_triangle_pairs(
    visit: Callable[[Context, int, int, Result], tuple[Result, bool]],
) -> Callable[[Mesh, Mesh, Pose, Pose, float, Scratch, Context, Result], Result]:
    """Make a fold over the pairs. `visit` takes a triangle of each and the result so far, and may say that it is done.

    The fold takes the meshes, B's poses in A's frame at both ends of its path, and the distance that counts as near.
    """
    step = inline(visit)

    @inline
    def fold(
        a: Mesh, b: Mesh, start: Pose, end: Pose, near: float, scratch: Scratch, context: Context, result: Result
    ) -> Result:
        waiting = start_traversal(scratch.outer_stack, len(b.nodes))
        while waiting:  # descend B's BVH as far as it meets A's
            waiting -= 1
            node = b.nodes[scratch.outer_stack[waiting]]
            for lane in range(WIDTH):
                child = node.children[lane]
                if child == EMPTY:
                    continue
                low, high = lane_bounds(node, lane)
                end_low, end_high = posed_aabb(b, child, low, high, end)
                low, high = posed_aabb(b, child, low, high, start)
                low, high = rounded_out(lowest(low, end_low) - ONES * near, highest(high, end_high) + ONES * near)
                top = start_traversal(scratch.stack, len(a.nodes))
                found, top = next_overlap(a.nodes, low, high, scratch.stack, top)
                if child > 0 and found != NONE:
                    scratch.outer_stack[waiting] = child
                    waiting += 1
                while child < 0 and found != NONE:
                    if has_area(a, found):
                        result, is_done = step(context, found, ~child, result)
                        if is_done:
                            return result
                    found, top = next_overlap(a.nodes, low, high, scratch.stack, top)
        return result

    return fold
