"""Contact between two meshes: finding the pairs of triangles that may touch. B is always loose."""

from __future__ import annotations

from math import inf

from ...bvh.tree import EMPTY, lane_bounds, next_hit, rounded_out, start_search
from ...geometry.scratch import Scratch, scratch_of
from ...geometry.triangles import Mesh, facet_of, has_area, mesh_of, moved
from ...runtime.jit import inline, kernel
from ...runtime.maths import Pose, box_reach, dot, highest, length, length_squared, lowest, transform
from ...runtime.records import WIDTH, Span
from ...runtime.vectors import ONES, Vec
from ...state import NONE, Collider, ManifoldCandidate, Pair, State
from ..toi import Sweep, meeting_of, sweep_at
from .mesh_convex import conclude
from .sidedness import history_of
from .triangle_triangle import Search, facet_on_facet

NEARBY = 2.0  # depths
OPPOSED = -0.2  # cosine


@inline
def _box_at(mesh: Mesh, child: int, low: Vec, high: Vec, pose: Pose) -> tuple[Vec, Vec]:
    """The bounds, in A's frame, of a node of B's tree or of a triangle."""
    if child < 0:
        facet = moved(facet_of(mesh, ~child), pose)
        return lowest(lowest(facet.a, facet.b), facet.c), highest(highest(facet.a, facet.b), facet.c)
    middle, half = transform(pose, (low + high) * 0.5), box_reach(pose.axes, (high - low) * 0.5)
    return middle - half, middle + half


@inline
def _visit(a: Mesh, b: Mesh, search: Search, start: Sweep, scratch: Scratch) -> tuple[int, float]:
    """Walk B's tree as far as it meets A's. Returns the number of patches, and the deepest crossing of triangles."""
    end = sweep_at(search.meeting, 1.0).pose
    bowing = 0.25 * length(end.origin - start.pose.origin - start.linear)
    turning = min(0.125 * length_squared(start.angular), 2.0) * start.radius  # an arc's sagitta: r θ² / 8
    room = ONES * (max(search.depth, search.meeting.margin) + bowing + turning)
    count, deepest, waiting = 0, inf, start_search(scratch.outer_stack, len(b.nodes))
    while waiting:
        waiting -= 1
        node = b.nodes[scratch.outer_stack[waiting]]
        for lane in range(WIDTH):
            child = node.children[lane]
            if child == EMPTY:
                continue
            low, high = lane_bounds(node, lane)
            end_low, end_high = _box_at(b, child, low, high, end)
            low, high = _box_at(b, child, low, high, start.pose)
            low, high = rounded_out(lowest(low, end_low) - room, highest(high, end_high) + room)
            found, top = next_hit(a.nodes, low, high, scratch.stack, start_search(scratch.stack, len(a.nodes)))
            if child > 0 and found != NONE:
                scratch.outer_stack[waiting] = child
                waiting += 1
            while child < 0 and found != NONE:
                if has_area(a, found):
                    count, gap = facet_on_facet(a, found, b, ~child, search, start, scratch, count)
                    deepest = min(deepest, gap)
                found, top = next_hit(a.nodes, low, high, scratch.stack, top)
    return count, deepest


@inline
def _without_detours(patches: Span[ManifoldCandidate], count: int, slop: float) -> int:
    """Of two opposite ways out of one overlap, keep the shorter. Both at once would lock the meshes together."""
    kept = 0
    for i in range(count):
        point = patches[i].points[0]
        for j in range(count if point.separation < -slop else 0):
            other = patches[j].points[0]
            is_shorter = other.separation < 0.0 and (other.separation, j) > (point.separation, i)
            is_near = length(other.position - point.position) < -NEARBY * point.separation
            if is_shorter and is_near and dot(patches[i].normal, patches[j].normal) < OPPOSED:
                patches[i].count = 0
    for i in range(count):
        if patches[i].count:
            patches[kept] = patches[i]
            kept += 1
    return kept


@kernel
def collide_meshes(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """Fill the worker's finding and patches. If triangles cross and no contact explains it, look deeper."""
    meeting, scratch, history = meeting_of(state, a, b, pair), scratch_of(state, worker), history_of(state, pair)
    start, count, deepest, size = sweep_at(meeting, 0.0), 0, 0.0, min(a.size, b.size)
    for is_rescue in range(2):
        farthest = size if a.is_concave else b.radius  # two dynamic meshes would pair every triangle
        depth = farthest if is_rescue else meeting.give + history.dent
        search = Search(meeting, history, depth, deepest)
        count, deepest = _visit(mesh_of(state, a), mesh_of(state, b), search, start, scratch)
        least = inf
        for i in range(count):
            least = min(least, scratch.candidates[i].points[0].separation)
        if deepest > -meeting.slop or least < 0.5 * deepest:
            break
    conclude(state, pair, meeting, start, _without_detours(scratch.candidates, count, meeting.slop), worker)
