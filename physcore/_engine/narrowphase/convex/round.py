"""The manifold of convex shapes of which one is round or a dense hull: GJK's normal, then clipped support faces."""

from __future__ import annotations

from math import inf

from ...geometry.clipping import (
    CLIP_SLACK,
    IDENTITY_POSE,
    clip_polygon,
    hash_features,
    keep_within,
    plane_distances,
    reduce_points,
)
from ...geometry.gjk import Separation, posed_support, separation_along, signed_distance
from ...geometry.hull import Hull
from ...geometry.scratch import Scratch
from ...geometry.support import flat_normal, is_over_face, load_support_face, reference_face, support_edge
from ...runtime.access import part
from ...runtime.jit import inline, routine
from ...runtime.maths import Pose, clamp, cross, dot, inverted, length, length_squared, transform, transposed, unit
from ...runtime.records import Span
from ...runtime.vectors import AXIS, ZERO, Vec
from ...state import HULL, MAX_POINTS, PLANE, RIM_POINTS, ROUND, PointCandidate
from ..toi import (
    MAX_ADVANCES,
    NO_HIT,
    PairQuery,
    Sweep,
    advance_toi,
    coasting_travel,
    contact_reach,
    depth_band,
    stays_above,
    sweep_at,
    up_axis,
)

FACE_COSINE = 0.95  # to the normal, within which a face gives points to a contact
EXACT_COSINE = 1.0 - 1e-8  # and within which its normal is the contact's, but for GJK's error
MAX_LINE_SLOPE = 0.1  # tangent of the angle within which two lines touch along their length
LEAN_RANGE = (0.3, 10.0)  # slops by which one side of a cap is higher while it leans, and is not yet tipping
WITNESS_FEATURE = 1 << 30  # the ID of GJK's closest point
NO_SEPARATION = Separation(-inf, AXIS, ZERO)


@inline
def _face_separation(a: Hull, b: Hull, pose: Pose) -> tuple[Separation, bool]:
    """From A's reference face, and whether that is the true distance, as it is for anything on a floor."""
    normal, offset, face = reference_face(a, pose.origin)
    if length_squared(normal) == 0.0:
        return NO_SEPARATION, False
    point = posed_support(b, pose, -normal) - normal * b.shape.skin
    distance = dot(normal, point) - offset
    return Separation(distance, normal, point), is_over_face(a, normal, face, point, max(-distance, 0.0))


@routine
def _first_guess(a: Hull, b: Hull, pose: Pose, side: Vec) -> tuple[Separation, bool]:
    """The best of both reference faces, the last normal and the line of centres, and whether it is exact."""
    best, is_exact = _face_separation(a, b, pose)
    if is_exact or a.shape.kind == PLANE:
        return best, True
    of_b = -(pose.axes * reference_face(b, inverted(pose).origin)[0])
    for i in range(3):
        normal = side if i == 0 else of_b if i == 1 else unit(pose.origin)
        if length_squared(normal) > 0.0:
            gap = separation_along(a, b, pose, unit(normal))
            best = gap if gap.distance > best.distance else best
    return best if best.distance > -inf else separation_along(a, b, pose, Vec(1.0, 0.0, 0.0)), False


@inline
def _leaning_corners(cap: Span[PointCandidate], chosen: Span[PointCandidate]) -> Span[PointCandidate]:
    """The two lowest, and two behind. Any square would let a leaning cylinder tip long before its rim does."""
    low = 0
    for i in range(RIM_POINTS):
        height = cap[i].separation + cap[(i + 1) % RIM_POINTS].separation
        if height < cap[low].separation + cap[(low + 1) % RIM_POINTS].separation:
            low = i
    for i, steps in enumerate((0, 1, 1 + RIM_POINTS // 3, 2 * RIM_POINTS // 3)):
        chosen[i] = cap[(low + steps) % RIM_POINTS]
    return chosen


@inline
def clip_support_faces(
    a: Hull, b: Hull, pose: Pose, normal: Vec, flat: Vec, on_b: bool, slop: float, scratch: Scratch
) -> Span[PointCandidate]:
    """Clip one shape's support face to the other's, whose outward normal is `flat`. The points end up on B."""
    face, polygon, spare = scratch.outline, scratch.polygon, scratch.spare_polygon
    count_a = 0 if a.shape.kind == PLANE else load_support_face(polygon if on_b else face, a, normal, IDENTITY_POSE)
    count_b = load_support_face(face if on_b else polygon, b, -(transposed(pose.axes) * normal), pose)
    sides, count = (count_b, count_a) if on_b else (count_a, count_b)
    is_whole_cap = count == RIM_POINTS and (a if on_b else b).shape.kind == ROUND
    for i in range(sides):
        start = face[i].position
        side = unit(cross(face[i + 1 if i + 1 < sides else 0].position - start, flat))
        if count and plane_distances(polygon, count, side, dot(side, start))[1] > CLIP_SLACK * slop:
            count = clip_polygon(polygon, count, spare, CLIP_SLACK * slop, i)
            polygon, spare, is_whole_cap = spare, polygon, False
    least, greatest = plane_distances(polygon, count, flat, dot(flat, face[0].position) if sides else 0.0)
    if is_whole_cap and LEAN_RANGE[0] * slop < greatest - least < LEAN_RANGE[1] * slop:
        polygon, count = _leaning_corners(polygon, spare), MAX_POINTS
    for i in range(count):
        scratch.outline[i].position = polygon[i].position - flat * (polygon[i].separation if on_b else 0.0)
        scratch.outline[i].separation = polygon[i].separation
        scratch.outline[i].feature = hash_features(polygon[i].feature, on_b)
    return part(scratch.outline, 0, count)


@inline
def _along_lines(a: Hull, b: Hull, pose: Pose, normal: Vec, size: float, points: Span[PointCandidate]) -> int:
    """The ends of the stretch along which two nearly parallel lines touch, as logs do."""
    start, end = support_edge(a, normal)
    first, last = support_edge(b, -(transposed(pose.axes) * normal))
    first, last = transform(pose, first), transform(pose, last)
    along, span = unit(end - start), length(end - start)
    run = dot(along, last - first)
    if length(cross(along, last - first)) >= MAX_LINE_SLOPE * abs(run):
        return 0
    for i in range(2):
        point = first + (last - first) * clamp((i * span - dot(along, first - start)) / run, 0.0, 1.0)
        offset = point - start - along * clamp(dot(along, point - start), 0.0, span)
        aside = length_squared(offset - normal * dot(normal, offset))  # there the surfaces have curved away
        points[i].position, points[i].separation, points[i].feature = point, dot(normal, offset) + aside / size, i
    return 2


@routine
def contact_points(
    a: Hull, b: Hull, pose: Pose, gap: Separation, size: float, slop: float, limit: float, scratch: Scratch
) -> tuple[Span[PointCandidate], Vec]:
    """Points on B within `limit` of A, the closest among them, and the normal. In A's frame."""
    normal, points, count = gap.normal, scratch.outline, 0
    flat_a = normal if a.shape.kind == PLANE else flat_normal(a, normal)
    flat_b = pose.axes * flat_normal(b, -(transposed(pose.axes) * normal))
    on_b = -dot(flat_b, normal) > dot(flat_a, normal) + (1.0 - EXACT_COSINE)
    face_normal = -flat_b if on_b else flat_a
    if dot(face_normal, normal) > FACE_COSINE:
        count = len(clip_support_faces(a, b, pose, normal, flat_b if on_b else flat_a, on_b, slop, scratch))
        count = len(keep_within(points, count, limit))
        normal = face_normal if dot(face_normal, normal) > EXACT_COSINE else normal
    if count < 2 and a.shape.kind != PLANE:
        count = len(keep_within(points, _along_lines(a, b, pose, normal, size, points), limit))
    least = inf
    for i in range(count):
        points[i].separation = max(points[i].separation, gap.distance)
        least = min(least, points[i].separation)
    if least > gap.distance + (2.0 * slop if count > 2 and normal == face_normal else CLIP_SLACK * slop):
        witness = points[count]
        witness.position, witness.separation, witness.feature = gap.point, gap.distance, WITNESS_FEATURE
        count += 1
    return part(points, 0, count), normal


@inline
def _is_ghost_contact(a: Hull, b: Hull, query: PairQuery, sweep: Sweep, normal: Vec) -> bool:
    """Whether B arrives level with a hull's top, as at a seam in a floor. A contact with the rim would trip it."""
    up = up_axis(query, sweep)
    if a.shape.kind != HULL or length_squared(query.side) > 0.0 or length_squared(up) == 0.0:
        return False
    top = flat_normal(a, up)
    if dot(top, normal) > EXACT_COSINE or dot(normal, coasting_travel(query, sweep)) >= 0.0:
        return False
    return stays_above(query, sweep, top, separation_along(a, b, sweep.pose, top).distance)


@inline
def collide_by_gjk(a: Hull, b: Hull, query: PairQuery, sweep: Sweep, scratch: Scratch) -> tuple[Sweep, float]:
    """Fill the first candidate. Returns the sweep at the TOI, and a lower bound on the gap then."""
    size, side = query.size, query.side
    for attempt in range(MAX_ADVANCES):
        gap, is_exact = _first_guess(a, b, sweep.pose, side)
        if not is_exact and advance_toi(query, sweep, gap.distance, gap.normal) != NO_HIT:
            gap = signed_distance(a, b, sweep.pose, gap, size, scratch.simplex)
        time = advance_toi(query, sweep, gap.distance, gap.normal)
        if time == NO_HIT:
            return sweep, gap.distance
        if time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep, side = sweep_at(query, time), gap.normal
    if _is_ghost_contact(a, b, query, sweep, gap.normal):
        return sweep, min(gap.distance, query.slop)
    candidate, limit = scratch.candidates[0], contact_reach(query, sweep)
    points, candidate.normal = contact_points(a, b, sweep.pose, gap, size, query.slop, limit, scratch)
    candidate.count = reduce_points(points, candidate.normal, depth_band(query, sweep))
    for i in range(candidate.count):
        candidate.points[i] = points[i]
    return sweep, gap.distance
