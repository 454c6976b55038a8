"""The narrow phase for every active pair with a triangle mesh."""

from __future__ import annotations

from ..broadphase.tree import next_hit, rounded_out, start_search
from ..runtime.access import part
from ..runtime.atomics import fetch_add
from ..runtime.jit import inline, kernel
from ..runtime.maths import box_reach, highest, length, lowest, transform
from ..runtime.vectors import ONES, Vec
from ..state import NONE, SPHERE, ActivePair, Shape, State
from .collide import finish, is_settled, meeting_of, remember
from .convex import hull_of
from .manifolds import recycle, store_patches
from .mesh_hull import hull_on_triangle
from .mesh_sphere import sphere_on_triangle
from .patches import shrink
from .scratch import Scratch, scratch_of
from .sweep import Meeting, Sweep, longest_move, nearness, sweep_at
from .triangles import mesh_of


@inline
def _swept_box(shape: Shape, meeting: Meeting, start: Sweep) -> tuple[Vec, Vec]:
    """All that B can touch in the step, in the mesh's frame."""
    origin, turning = start.pose.origin, min(length(start.angular), 2.0) * start.radius
    middle, half = transform(start.pose, shape.middle), box_reach(start.pose.axes, shape.half) + ONES * turning
    low, high = (
        highest(middle - half, origin - ONES * shape.radius),
        lowest(middle + half, origin + ONES * shape.radius),
    )
    move = sweep_at(meeting, 1.0).pose.origin - origin
    slack = ONES * (meeting.margin + 0.25 * length(move - start.linear))  # seen from a turning mesh, the path bows
    return rounded_out(lowest(low, low + move) - slack, highest(high, high + move) + slack)


@inline
def _examine(state: State, entry: ActivePair, meeting: Meeting, start: Sweep, scratch: Scratch) -> bool:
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
    if not store_patches(state, entry, meeting, start.frame, part(scratch.patches, 0, count)):
        return False
    may_recycle = not (is_sphere and count) and longest_move(start) < meeting.margin
    remember(state, state.pairs[entry.pair], meeting, start, may_recycle, 0.0)
    return True


@kernel
def collide_meshes(state: State, begin: int, end: int, worker: int) -> None:
    scratch, examined, changes = scratch_of(state, worker), 0, 0
    for i in range(begin, end):
        entry = state.active[i]
        pair = state.pairs[entry.pair]
        if not entry.has_mesh or pair.stamp == state.step:
            continue
        meeting = meeting_of(state, pair)
        if not is_settled(entry, pair, meeting):
            start = sweep_at(meeting, 0.0)
            if not (pair.leeway > 0.0 and recycle(state, pair, meeting, start)):
                if not _examine(state, entry, meeting, start, scratch):
                    continue  # until the pool has grown
                examined += 1
        changes += finish(state, entry, pair)
    fetch_add(state.examined_count, examined)
    fetch_add(state.change_count, changes)
