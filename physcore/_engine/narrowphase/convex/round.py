"""Contact between convex shapes of which one is round, or a hull too dense to test axis by axis."""

from __future__ import annotations

from math import inf

from ...geometry.clipping import CLIP_SLACK, UNMOVED, blend_features, cut, keep_within, measure, reduce_points
from ...geometry.gjk import Gap, farthest_of, gap_along, refine
from ...geometry.hull import Hull
from ...geometry.scratch import Scratch
from ...geometry.support import flat_side, is_over_face, likeliest_face, line_of, load_outline
from ...runtime.access import part
from ...runtime.jit import inline, routine
from ...runtime.maths import (
    Pose,
    clamp,
    cross,
    dot,
    inverted,
    length,
    length_squared,
    transform,
    transposed,
    unit,
)
from ...runtime.records import Span
from ...runtime.vectors import AXIS, ZERO, Vec
from ...state import HULL, MAX_POINTS, PLANE, RIM_POINTS, ROUND, PointCandidate
from ..toi import (
    MAX_ADVANCES,
    NO_HIT,
    PairQuery,
    Sweep,
    advance_toi,
    coasting,
    nearness,
    reach,
    stays_above,
    sweep_at,
    up_axis,
)

SQUARE = 0.95  # cosine within which a face gives points to a contact
EXACT = 1.0 - 1e-8  # and within which its normal is the contact's, but for the search's error
PARALLEL = 0.1  # sine of the angle within which two lines touch along their length
LEANS = (0.3, 10.0)  # slops by which one side of a cap is higher while it leans, and is not yet tipping
WITNESS = 1 << 30  # the feature of the nearest point
NO_GAP = Gap(-inf, AXIS, ZERO)


@inline
def _over_face(a: Hull, b: Hull, pose: Pose) -> tuple[Gap, bool]:
    """The gap to A's likeliest face, and whether it is the true one, as it is for anything on a floor."""
    normal, offset, face = likeliest_face(a, pose.origin)
    if length_squared(normal) == 0.0:
        return NO_GAP, False
    point = farthest_of(b, pose, -normal) - normal * b.shape.skin
    distance = dot(normal, point) - offset
    return Gap(distance, normal, point), is_over_face(a, normal, face, point, max(-distance, 0.0))


@routine
def _first_guess(a: Hull, b: Hull, pose: Pose, side: Vec) -> tuple[Gap, bool]:
    best, is_exact = _over_face(a, b, pose)
    if is_exact or a.shape.kind == PLANE:
        return best, True
    of_b = -(pose.axes * likeliest_face(b, inverted(pose).origin)[0])
    for i in range(3):
        normal = side if i == 0 else of_b if i == 1 else unit(pose.origin)
        if length_squared(normal) > 0.0:
            gap = gap_along(a, b, pose, unit(normal))
            best = gap if gap.distance > best.distance else best
    return best if best.distance > -inf else gap_along(a, b, pose, Vec(1.0, 0.0, 0.0)), False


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
def clip_outlines(
    a: Hull, b: Hull, pose: Pose, normal: Vec, flat: Vec, on_b: bool, slop: float, scratch: Scratch
) -> Span[PointCandidate]:
    """One shape's outline over the other's face, whose outward normal is `flat`. The points end up on B."""
    face, polygon, spare = scratch.outline, scratch.polygon, scratch.spare_polygon
    count_a = 0 if a.shape.kind == PLANE else load_outline(polygon if on_b else face, a, normal, UNMOVED)
    count_b = load_outline(face if on_b else polygon, b, -(transposed(pose.axes) * normal), pose)
    sides, count = (count_b, count_a) if on_b else (count_a, count_b)
    is_whole_cap = count == RIM_POINTS and (a if on_b else b).shape.kind == ROUND
    for i in range(sides):
        start = face[i].position
        side = unit(cross(face[i + 1 if i + 1 < sides else 0].position - start, flat))
        if count and measure(polygon, count, side, dot(side, start))[1] > CLIP_SLACK * slop:
            count = cut(polygon, count, spare, CLIP_SLACK * slop, i)
            polygon, spare, is_whole_cap = spare, polygon, False
    least, greatest = measure(polygon, count, flat, dot(flat, face[0].position) if sides else 0.0)
    if is_whole_cap and LEANS[0] * slop < greatest - least < LEANS[1] * slop:
        polygon, count = _leaning_corners(polygon, spare), MAX_POINTS
    for i in range(count):
        scratch.outline[i].position = polygon[i].position - flat * (polygon[i].separation if on_b else 0.0)
        scratch.outline[i].separation = polygon[i].separation
        scratch.outline[i].feature = blend_features(polygon[i].feature, on_b)
    return part(scratch.outline, 0, count)


@inline
def _along_lines(a: Hull, b: Hull, pose: Pose, normal: Vec, size: float, points: Span[PointCandidate]) -> int:
    """The ends of the stretch along which two nearly parallel lines touch, as logs do."""
    start, end = line_of(a, normal)
    first, last = line_of(b, -(transposed(pose.axes) * normal))
    first, last = transform(pose, first), transform(pose, last)
    along, span = unit(end - start), length(end - start)
    run = dot(along, last - first)
    if length(cross(along, last - first)) >= PARALLEL * abs(run):
        return 0
    for i in range(2):
        point = first + (last - first) * clamp((i * span - dot(along, first - start)) / run, 0.0, 1.0)
        offset = point - start - along * clamp(dot(along, point - start), 0.0, span)
        aside = length_squared(offset - normal * dot(normal, offset))  # there the surfaces have curved away
        points[i].position, points[i].separation, points[i].feature = point, dot(normal, offset) + aside / size, i
    return 2


@routine
def touching_points(
    a: Hull, b: Hull, pose: Pose, gap: Gap, size: float, slop: float, limit: float, scratch: Scratch
) -> tuple[Span[PointCandidate], Vec]:
    """Points on B within `limit` of A, the nearest among them, and the normal. In A's frame."""
    normal, points, count = gap.normal, scratch.outline, 0
    flat_a = normal if a.shape.kind == PLANE else flat_side(a, normal)
    flat_b = pose.axes * flat_side(b, -(transposed(pose.axes) * normal))
    on_b = -dot(flat_b, normal) > dot(flat_a, normal) + (1.0 - EXACT)
    square = -flat_b if on_b else flat_a
    if dot(square, normal) > SQUARE:
        count = len(clip_outlines(a, b, pose, normal, flat_b if on_b else flat_a, on_b, slop, scratch))
        count = len(keep_within(points, count, limit))
        normal = square if dot(square, normal) > EXACT else normal
    if count < 2 and a.shape.kind != PLANE:
        count = len(keep_within(points, _along_lines(a, b, pose, normal, size, points), limit))
    least = inf
    for i in range(count):
        points[i].separation = max(points[i].separation, gap.distance)
        least = min(least, points[i].separation)
    if least > gap.distance + (2.0 * slop if count > 2 and normal == square else CLIP_SLACK * slop):
        points[count].position, points[count].separation, points[count].feature = gap.point, gap.distance, WITNESS
        count += 1
    return part(points, 0, count), normal


@inline
def _only_skims(a: Hull, b: Hull, meeting: PairQuery, sweep: Sweep, normal: Vec) -> bool:
    """Whether B arrives level with a hull's top, as from one tile to the next. A contact with the rim would trip it."""
    up = up_axis(meeting, sweep)
    if a.shape.kind != HULL or length_squared(meeting.side) > 0.0 or length_squared(up) == 0.0:
        return False
    top = flat_side(a, up)
    if dot(top, normal) > EXACT or dot(normal, coasting(meeting, sweep)) >= 0.0:
        return False
    return stays_above(meeting, sweep, top, gap_along(a, b, sweep.pose, top).distance)


@inline
def collide_curved(a: Hull, b: Hull, meeting: PairQuery, sweep: Sweep, scratch: Scratch) -> tuple[Sweep, float]:
    """Fill the first patch. Returns the sweep at which it was found, and a lower bound on the gap then."""
    size, side = meeting.size, meeting.side
    for attempt in range(MAX_ADVANCES):
        gap, is_exact = _first_guess(a, b, sweep.pose, side)
        if not is_exact and advance_toi(meeting, sweep, gap.distance, gap.normal) != NO_HIT:
            gap = refine(a, b, sweep.pose, gap, size, scratch.simplex)
        time = advance_toi(meeting, sweep, gap.distance, gap.normal)
        if time == NO_HIT:
            return sweep, gap.distance
        if time == sweep.time or attempt == MAX_ADVANCES - 1:
            break
        sweep, side = sweep_at(meeting, time), gap.normal
    if _only_skims(a, b, meeting, sweep, gap.normal):
        return sweep, min(gap.distance, meeting.slop)
    patch = scratch.candidates[0]
    points, patch.normal = touching_points(a, b, sweep.pose, gap, size, meeting.slop, reach(meeting, sweep), scratch)
    patch.count = reduce_points(points, patch.normal, nearness(meeting, sweep))
    for i in range(patch.count):
        patch.points[i] = points[i]
    return sweep, gap.distance
