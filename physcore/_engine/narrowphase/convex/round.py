"""The manifold of convex shapes of which one is round or a dense hull: GJK's normal, then their patches' overlay."""

from __future__ import annotations

from math import inf

from ...geometry.features import IDENTITY_POSE
from ...geometry.gjk import Separation, posed_support, separation_along, signed_distance
from ...geometry.hull import Hull
from ...geometry.patches import Patch, face_patch, hull_patch, polygon_patch
from ...geometry.scratch import PatchScratch, Scratch
from ...geometry.support import flat_normal, is_over_face, load_support_face, reference_face, support_edge
from ...runtime.decorators import inline, routine
from ...runtime.maths import Pose, clamp, cross, dot, inverted, length, length_squared, transform, transposed, unit
from ...runtime.records import Span
from ...runtime.vectors import AXIS, ZERO, Vec
from ...state import PLANE, RIM_POINTS, ROUND, ManifoldCandidate, PointCandidate
from ..overlay import RIM_SLACK, overlay
from ..reduction import Criteria, add_point, downhill, reduce_candidate
from ..toi import NO_HIT, PairQuery, Sweep, advance_toi, conservative_advancement, criteria_at

EXACT_COSINE = 1.0 - 1e-8  # within which a face's normal is the contact's, but for GJK's error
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
def _keep_leaning_corners(cap: Span[PointCandidate], slop: float, candidate: ManifoldCandidate) -> None:
    """Of a cap that leans, the two lowest and two behind. Any square would let it tip long before its rim does."""
    low, least, greatest = 0, inf, -inf
    for i in range(RIM_POINTS):
        height = 0.5 * (cap[i].separation + cap[(i + 1) % RIM_POINTS].separation)
        low, least, greatest = i if height < least else low, min(least, height), max(greatest, height)
    if LEAN_RANGE[0] * slop < greatest - least < LEAN_RANGE[1] * slop:
        kept = 0
        for i in range(candidate.count):
            point = candidate.points[i]
            for steps in (0, 1, 1 + RIM_POINTS // 3, 2 * RIM_POINTS // 3):
                offset = point.position - cap[(low + steps) % RIM_POINTS].position
                if length_squared(cross(offset, candidate.normal)) < slop * slop and kept <= i:
                    candidate.points[kept] = point
                    kept += 1
        candidate.count = kept


@inline
def _patch(hull: Hull, pose: Pose, normal: Vec, lean: Vec, depth: float, scratch: PatchScratch) -> Patch:
    if hull.shape.kind == PLANE:
        return face_patch(hull, 0, scratch)
    if len(hull.edges):
        return hull_patch(hull, pose, normal, depth, 1.0, scratch)
    back = transposed(pose.axes)
    return polygon_patch(load_support_face(scratch.points, hull, back * normal, back * lean, pose), normal, scratch)


@routine
def overlay_shapes(
    a: Hull, b: Hull, pose: Pose, gap: Separation, criteria: Criteria, scratch: Scratch, candidate: ManifoldCandidate
) -> None:
    """Fill the candidate from the patches that face each other along the gap's normal."""
    normal, lean, depth = gap.normal, downhill(gap.normal, criteria), criteria.reach - gap.distance
    patch_a = _patch(a, IDENTITY_POSE, normal, lean, depth, scratch.a)
    patch_b = _patch(b, pose, -normal, lean, depth, scratch.b)
    overlay(patch_a, patch_b, normal, criteria, scratch.point, candidate)
    for side in range(2):
        shape, points = (b.shape, patch_b.points) if side else (a.shape, patch_a.points)
        if shape.kind == ROUND and len(points) == candidate.count == RIM_POINTS:
            _keep_leaning_corners(points, criteria.slop, candidate)


@inline
def _along_lines(
    a: Hull, b: Hull, pose: Pose, size: float, criteria: Criteria, point: PointCandidate, candidate: ManifoldCandidate
) -> None:
    """Make the points the ends of the stretch along which two lines touch, as logs do, if they are nearly parallel."""
    normal = candidate.normal
    start, end = support_edge(a, normal)
    first, last = support_edge(b, -(transposed(pose.axes) * normal))
    first, last = transform(pose, first), transform(pose, last)
    along, span = unit(end - start), length(end - start)
    run = dot(along, last - first)
    if length(cross(along, last - first)) >= MAX_LINE_SLOPE * abs(run):
        return
    candidate.count = 0
    for i in range(2):
        point.position = first + (last - first) * clamp((i * span - dot(along, first - start)) / run, 0.0, 1.0)
        point.arm, point.is_tip = point.position, False
        offset = point.position - start - along * clamp(dot(along, point.position - start), 0.0, span)
        aside = length_squared(offset - normal * dot(normal, offset))  # there the surfaces have curved away
        point.separation, point.feature = dot(normal, offset) + aside / size, i
        if point.separation <= criteria.reach:
            add_point(candidate, point, normal, criteria)


@routine
def contact_points(
    a: Hull,
    b: Hull,
    pose: Pose,
    gap: Separation,
    size: float,
    criteria: Criteria,
    scratch: Scratch,
    candidate: ManifoldCandidate,
) -> None:
    """Fill the candidate with points on B, the closest among them. In A's frame."""
    flat_a = gap.normal if a.shape.kind == PLANE else flat_normal(a, gap.normal)
    flat_b = -(pose.axes * flat_normal(b, -(transposed(pose.axes) * gap.normal)))
    flat = flat_a if dot(flat_a, gap.normal) > EXACT_COSINE else flat_b
    is_flat = dot(flat, gap.normal) > EXACT_COSINE
    normal = flat if is_flat else gap.normal
    overlay_shapes(a, b, pose, Separation(gap.distance, normal, gap.point), criteria, scratch, candidate)
    if candidate.count < 2 and a.shape.kind != PLANE:
        _along_lines(a, b, pose, size, criteria, scratch.point, candidate)
    least = inf
    for i in range(candidate.count):
        candidate.points[i].separation = max(candidate.points[i].separation, gap.distance)
        least = min(least, candidate.points[i].separation)
    if least > gap.distance + (2.0 if candidate.count > 2 and is_flat else RIM_SLACK) * criteria.slop:
        witness = scratch.point
        witness.position, witness.separation, witness.feature = gap.point, gap.distance, WITNESS_FEATURE
        witness.arm, witness.is_tip = gap.point, False
        add_point(candidate, witness, normal, criteria)


@conservative_advancement
def _advance(
    shapes: tuple[Hull, Hull, Scratch], query: PairQuery, sweep: Sweep, guess: Vec
) -> tuple[float, Vec, Separation]:
    a, b, scratch = shapes
    gap, is_exact = _first_guess(a, b, sweep.pose, guess)
    if not is_exact and advance_toi(query, sweep, gap.distance, gap.normal) != NO_HIT:
        gap = signed_distance(a, b, sweep.pose, gap, query.size, scratch.simplex)
    return gap.distance, gap.normal, gap


@inline
def collide_by_gjk(a: Hull, b: Hull, query: PairQuery, start: Sweep, scratch: Scratch) -> tuple[Sweep, float]:
    """Fill the first candidate. Returns the sweep at the TOI, and a lower bound on the gap then."""
    is_hit, sweep, gap = _advance((a, b, scratch), query, start, ZERO)
    if is_hit:
        criteria = criteria_at(query, sweep)
        contact_points(a, b, sweep.pose, gap, query.size, criteria, scratch, scratch.candidates[0])
        reduce_candidate(scratch.candidates[0], criteria)
    return sweep, gap.distance
