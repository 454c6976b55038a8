"""Contact between two meshes. B is always dynamic."""

from __future__ import annotations

from math import inf

from ...geometry.scratch import Scratch, scratch_of
from ...geometry.triangles import Mesh, mesh_of
from ...graph.chunks import last_crack
from ...runtime.decorators import inline, kernel
from ...runtime.maths import dot, length, length_squared
from ...runtime.records import Span
from ...runtime.vectors import AXIS, ZERO
from ...state import CROSSING_FEATURE, DISABLED_SEPARATION, NONE, Collider, ManifoldCandidate, Pair, State
from ..manifolds import was_just_placed
from ..reduction import set_single_point
from ..toi import Sweep, pair_query, sweep_at
from .mesh_convex import finish_mesh
from .segments import is_enclosed
from .sidedness import last_contacts, sag_since
from .triangle_pairs import over_triangle_pairs
from .triangle_triangle import MeshQuery, collide_triangles

TANGLED_CROSSING = 2.0  # slops; meshes that cross less only fit tightly
IMPACT_OVERLAP = 0.15  # sizes that an impact can leave; a deeper search pairs many more triangles
PLACED_OVERLAP = 1.5  # sizes, between two dynamic meshes: a rod is about that thick
DEEPENING = 3.0  # from one search to the next
SAME_OVERLAP = 2.0  # depths within which two points belong to one overlap
OPPOSED_COSINE = -0.2  # between the normals of two ways out


@over_triangle_pairs
def _collide_triangles(
    context: tuple[Mesh, Mesh, MeshQuery, Sweep, Scratch], one: int, other: int, found: tuple[int, float]
) -> tuple[tuple[int, float], bool]:
    a, b, search, start, scratch = context
    count, gap = collide_triangles(a, one, b, other, search, start, scratch, found[0])
    return (count, min(found[1], gap)), False


@inline
def _traverse(a: Mesh, b: Mesh, search: MeshQuery, start: Sweep, scratch: Scratch) -> tuple[int, float]:
    """Returns the number of candidates, and the triangles' deepest crossing."""
    end = sweep_at(search.query, 1.0).pose
    bend = 0.25 * length(end.origin - start.pose.origin - start.linear)
    turning = min(0.125 * length_squared(start.angular), 2.0) * start.radius  # an arc's sagitta: r θ² / 8
    near = max(search.depth, search.query.margin) + bend + turning
    return _collide_triangles(a, b, start.pose, end, near, scratch, (a, b, search, start, scratch), (0, inf))


@inline
def _drop_opposed(candidates: Span[ManifoldCandidate], count: int, slop: float) -> int:
    """Of two opposite ways out of one overlap, keep the shorter. Both at once would lock the meshes together."""
    kept = 0
    for i in range(count):
        point = candidates[i].points[0]
        for j in range(count if point.separation < -slop else 0):
            other = candidates[j].points[0]
            is_shorter = other.separation < 0.0 and (other.separation, j) > (point.separation, i)
            is_near = length(other.position - point.position) < -SAME_OVERLAP * point.separation
            if is_shorter and is_near and dot(candidates[i].normal, candidates[j].normal) < OPPOSED_COSINE:
                candidates[i].count = 0
    for i in range(count):
        if candidates[i].count:
            candidates[kept] = candidates[i]
            kept += 1
    return kept


@kernel
def collide_meshes(state: State, a: Collider, b: Collider, pair: Pair, worker: int) -> None:
    """Fill the worker's result and candidates.

    A vertex behind a face may be in the open, beyond a tooth or a wall. So overlaps are sought only as deep as the last
    contacts are, and then deeper while triangles cross and no contact explains it. If that fails too, or the meshes
    were placed so, they may be tangled: a disabled contact says so to `untangle`.
    """
    query, scratch, last = pair_query(state, a, b, pair), scratch_of(state, worker), last_contacts(state, pair)
    start, count, deepest, is_explained = sweep_at(query, 0.0), 0, 0.0, True
    is_placed = pair.active and was_just_placed(state, pair)
    farthest = (PLACED_OVERLAP if is_placed else 1.0) * query.size if a.is_concave else b.radius
    has_cracked = pair.active and last_crack(state, a.body, b.body) > 0  # such pieces fitted, and are only crushed
    if has_cracked or (pair.active and not is_placed):  # CCD has no last contacts to go by
        farthest = min(farthest, query.base_margin + last.overlap + IMPACT_OVERLAP * query.size)
    unseen = state.tuning.margin * query.size if last.first == NONE else TANGLED_CROSSING * query.slop
    depth = min(unseen + sag_since(last, pair, query, start), query.base_margin) + last.overlap
    # A static mesh may be a container, but not for a body that was placed with its centre outside.
    is_filled = a.is_concave or (is_placed and not is_enclosed(mesh_of(state, a), start.pose.origin, scratch.stack))
    while True:
        search = MeshQuery(query, last, depth, deepest, is_filled)
        count, deepest = _traverse(mesh_of(state, a), mesh_of(state, b), search, start, scratch)
        least = inf
        for i in range(count):
            least = min(least, scratch.candidates[i].points[0].separation)
        is_explained = deepest > -query.slop or least < 0.5 * deepest
        if is_explained or not (search.crossing == 0.0 or depth < farthest):
            break
        depth = min(DEEPENING * max(depth, -deepest), farthest)
    count, scratch.result.is_unexplained = _drop_opposed(scratch.candidates, count, query.slop), not is_explained
    if not is_explained or (deepest < -TANGLED_CROSSING * query.slop and is_placed):
        count = min(count, len(scratch.candidates) - 1) + 1
        flag = scratch.candidates[count - 1]
        normal = scratch.candidates[0].normal if count > 1 else AXIS  # one of its own would take over old forces
        set_single_point(flag, normal, ZERO, DISABLED_SEPARATION, CROSSING_FEATURE)
        flag.points[0].arm, flag.deformation, flag.is_on_rim = ZERO, ZERO, False
    finish_mesh(state, pair, query, start, count, worker)
