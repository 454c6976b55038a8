"""A mesh's meeting with a convex shape, worked out in the convex one's frame whichever of them is A.

The mesh is A unless it is loose and the smaller of the two. Normals point from the mesh to the convex shape.
"""

from __future__ import annotations

from math import inf

from ...geometry.clipping import blend_features
from ...geometry.hull import Hull
from ...geometry.triangles import Facet, Mesh, flow_at
from ...runtime.jit import inline
from ...runtime.maths import Pose, dot, inverted, length, length_squared, transform
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Vec
from ...state import MESH, ManifoldCandidate, PointCandidate
from ..reduction import SAME_DIRECTION, add_point, patch_for
from ..toi import PairQuery, Sweep, advance_toi, gap_at_start, has_crossed, has_passed, nearness, sweep_at
from .sidedness import History, recall


@inline
def mesh_is_b(meeting: PairQuery) -> bool:
    return meeting.a.shape_kind != MESH


@inline
def mesh_pose(meeting: PairQuery, sweep: Sweep) -> Pose:
    """The mesh's frame, as the convex shape sees it."""
    return sweep.pose if mesh_is_b(meeting) else inverted(sweep.pose)


@inline
def from_a_to_b(meeting: PairQuery, sweep: Sweep, normal: Vec) -> Vec:
    return -normal if mesh_is_b(meeting) else sweep.pose.axes * normal


@inline
def when_to_look(meeting: PairQuery, sweep: Sweep, gap: float, normal: Vec) -> float:
    return advance_toi(meeting, sweep, gap, from_a_to_b(meeting, sweep, normal))


@inline
def carried(sweep: Sweep, flow: Vec) -> Sweep:
    """B as a triangle of A sees it, if that moves by `flow` in the step."""
    pose = Pose(sweep.pose.axes, sweep.pose.origin - flow * sweep.time)
    return Sweep(sweep.time, sweep.frame, sweep.turn, pose, sweep.linear - flow, sweep.angular, sweep.bow, sweep.radius)


@inline
def advanced(meeting: PairQuery, flow: Vec, time: float) -> Sweep:
    return carried(sweep_at(meeting, time), flow)


@inline
def triangle_normal(facet: Facet, hull: Hull, meeting: PairQuery, sweep: Sweep) -> tuple[Vec, bool]:
    """The normal on the convex shape's side, and whether that is its last side, which its centre has sunk through."""
    below = dot(facet.normal, facet.a)
    normal = facet.normal if below <= 0.0 else -facet.normal
    overshoot = abs(below) + 2.0 * hull.shape.inner_radius
    has_sunk = not mesh_is_b(meeting) and has_crossed(meeting, from_a_to_b(meeting, sweep, normal), overshoot)
    return -normal if has_sunk else normal, has_sunk


@inline
def is_far_side(meeting: PairQuery, history: History, normal: Vec, gap: float) -> bool:
    """Whether a loose mesh has only sagged through a thin shape, whose far side must not hold it there."""
    if not mesh_is_b(meeting) or gap > meeting.slop + 2.0 * history.dent:
        return False
    agrees, opposes = recall(history, -normal)
    return opposes and not agrees


@inline
def add_points(
    mesh: Mesh,
    index: int,
    points: Span[PointCandidate],
    normal: Vec,
    meeting: PairQuery,
    sweep: Sweep,
    patches: Span[ManifoldCandidate],
    count: int,
) -> int:
    """File points of the convex shape's surface that touch a triangle, and return the new number of patches."""
    normal = from_a_to_b(meeting, sweep, normal)
    chosen, flow = -1, ZERO
    # At a time of impact they only just touch, but for a fall that a floor will prevent.
    least = -inf if sweep.time == 0.0 else -meeting.slop - length(meeting.b.travel - meeting.b.coast)
    for i in range(len(points)):
        point = points[i]
        if mesh_is_b(meeting):
            point.arm = point.position + normal * point.separation - sweep.pose.origin
        else:
            point.arm = sweep.pose.axes * point.position
            point.position = transform(sweep.pose, point.position) - normal * point.separation
            flow = flow_at(mesh, index, point.position)
        if has_passed(meeting, sweep, point.separation, normal, point.arm):
            continue
        if chosen < 0 or length_squared(flow) > 0.0:
            chosen = patch_for(patches, count, normal, SAME_DIRECTION, flow, meeting.slop)
        point.feature = blend_features(point.feature, index)
        point.separation = gap_at_start(sweep, max(point.separation, least), normal, point.arm)
        add_point(patches[chosen], point, normal, meeting.slop, nearness(meeting, sweep))
        count = max(count, chosen + 1)
    return count
