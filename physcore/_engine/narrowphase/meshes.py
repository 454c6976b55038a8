"""Contact between a triangle mesh and a convex shape."""

from __future__ import annotations

from math import inf

from ..broadphase.tree import next_hit, rounded_out, start_search
from ..runtime.jit import inline, kernel
from ..runtime.maths import box_reach, highest, length, lowest, transform
from ..runtime.vectors import ONES, Vec
from ..state import NONE, SPHERE, Collider, Pair, Shape, State
from .convex import hull_of
from .manifolds import remember
from .mesh_hull import hull_on_triangle
from .mesh_sphere import sphere_on_triangle
from .patches import shrink
from .scratch import scratch_of
from .sweep import Meeting, Sweep, meeting_of, nearness, sweep_at
from .triangles import mesh_of


@inline
def _swept_box(shape: Shape, meeting: Meeting, start: Sweep) -> tuple[Vec, Vec]:
    """All that B can touch in the step, in the mesh's frame."""
    origin, turning = start.pose.origin, min(length(start.angular), 2.0) * start.radius
    middle, half = transform(start.pose, shape.middle), box_reach(start.pose.axes, shape.half) + ONES * turning
    low = highest(middle - half, origin - ONES * shape.radius)
    high = lowest(middle + half, origin + ONES * shape.radius)
    move = sweep_at(meeting, 1.0).pose.origin - origin
    slack = ONES * (meeting.margin + 0.25 * length(move - start.linear))  # seen from a turning mesh, the path bows
    return rounded_out(lowest(low, low + move) - slack, highest(high, high + move) + slack)


@kernel
def find_on_mesh(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """Fill the worker's finding and patches."""
    meeting, scratch, finding = meeting_of(state, a, b, pair), scratch_of(state, worker), state.findings[worker]
    start = sweep_at(meeting, 0.0)
    mesh, hull = mesh_of(state, meeting.a.shape), hull_of(state, meeting.b.shape)
    low, high = _swept_box(hull.shape, meeting, start)
    count, top, is_sphere = 0, start_search(scratch.stack, len(mesh.nodes)), hull.shape.kind == SPHERE
    while True:
        triangle, top = next_hit(mesh.nodes, low, high, scratch.stack, top)
        if triangle == NONE:
            break
        if is_sphere:
            count = sphere_on_triangle(mesh, triangle, hull.shape.radius, meeting, start, scratch.patches, count)
        else:
            count = hull_on_triangle(mesh, triangle, hull, meeting, start, scratch, count)
    for i in range(count):
        shrink(scratch.patches[i], nearness(meeting, start))
    finding.count, finding.frame, finding.time, finding.gap = count, start.frame, 0.0, inf
    remember(state, pair, meeting, start, not (is_sphere and count), 0.0)
