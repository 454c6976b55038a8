"""Contacts of a face with a convex shape: its corners, its sides, and the shape's own corners against its inside."""

from __future__ import annotations

from math import inf

from ...geometry.hull import Hull, hull_of
from ...geometry.scratch import scratch_of
from ...geometry.support import load_outline
from ...geometry.triangles import following
from ...runtime.access import part
from ...runtime.jit import inline, kernel
from ...runtime.maths import Pose, clamp, cross, dot, length_squared, matrix
from ...runtime.records import Span
from ...runtime.vectors import IDENTITY, ZERO, Vec
from ...state import OWNS_CORNER, OWNS_INSIDE, OWNS_SIDE, PLANE, DistanceSample, SoftPair, State
from .candidates import Face, View, corners_of, face_of, offer, seen, view_of
from .distances import Nearness, distance_to, height_over, look_ahead, nearest_between
from .warm_start import begin_face, begin_search, end_face, next_face

SQUARE = 0.9999  # cosine between two normals that are alike
SUNK = 0.6  # of half the thickness
INSIDE = 6  # the first feature after three corners and three sides
Corners = tuple[DistanceSample, DistanceSample, DistanceSample]


@inline
def weights_on_side(side: int, share: float) -> Vec:
    """From corner `side` towards the next."""
    keep = 1.0 - share
    return Vec(keep, share, 0.0) if side == 0 else Vec(0.0, keep, share) if side == 1 else Vec(share, 0.0, keep)


@inline
def _smoothed(hull: Hull, view: View, point: Vec, near: Nearness, across: Vec) -> Nearness:
    """A rim that lies on the surface meets its plane, or each edge ahead of it would be a step to climb."""
    across = across if dot(across, near.normal) >= 0.0 else -across
    if hull.shape.skin > 0.0 or hull.shape.kind == PLANE or dot(across, near.normal) > SQUARE or near.distance <= 0.0:
        return near
    own, lowest = dot(across, near.normal) * near.distance, height_over(hull, across, point)
    is_on_surface = lowest > view.radius - SUNK * view.radius and own - lowest < SUNK * view.radius
    return Nearness(own, across, near.share) if is_on_surface else near


@inline
def meet(hull: Hull, view: View, a: Vec, b: Vec, path: Vec, near: Nearness, across: Vec) -> tuple[Nearness, Vec, float]:
    """Where a segment or a point may meet the shape: the nearness and the shape's point then, and the gap now.

    `across` is the normal of its face.
    """
    time, near = 0.0, _smoothed(hull, view, a + (b - a) * near.share, near, across)
    if near.distance - view.radius + view.slop < -dot(near.normal, path) and hull.shape.kind != PLANE:
        near, time = look_ahead(hull, a, b, path, near, view.radius, view.slop)
    closing, point = -dot(near.normal, path), a + (b - a) * near.share + path * time - near.normal * near.distance
    gap = near.distance - view.radius + closing * time
    return near, point, gap if gap - max(closing, 0.0) < view.reach else inf


@inline
def weights_under(a: Vec, b: Vec, c: Vec, path: Vec, normal: Vec, gap: float, point: Vec) -> Vec:
    """Of a point on a face, as they will be when it lands. One is negative if it misses."""
    closing, area = -dot(normal, path), cross(b - a, c - a)
    point -= path * clamp(gap / closing, 0.0, 1.0) if closing > max(gap, 0.0) else ZERO
    second, third = dot(cross(point - a, c - a), area), dot(cross(b - a, point - a), area)
    second, third = second / length_squared(area), third / length_squared(area)
    return Vec(1.0 - second - third, second, third)


@inline
def _sound(
    state: State, partner: SoftPair, view: View, hull: Hull, soundings: Span[DistanceSample], index: int
) -> DistanceSample:
    sounding = soundings[1 + index % (len(soundings) - 1)]
    if sounding.stamp != soundings[0].stamp:
        sounding.point, sounding.path = seen(state, partner, view, index)
        near = distance_to(hull, sounding.point)
        sounding.distance, sounding.normal, sounding.stamp = near.distance, near.normal, soundings[0].stamp
    return sounding


@inline
def _nearness(sounding: DistanceSample) -> Nearness:
    return Nearness(sounding.distance, sounding.normal, 0.0)


@inline
def _least_possible(corners: Corners) -> float:
    """No point of the face is nearer than it is to the plane that any corner faces."""
    bound = -inf
    for i in range(3):
        own, one, other = corners[i], corners[following(i)], corners[following(following(i))]
        dip = min(dot(own.normal, one.point - own.point), dot(own.normal, other.point - own.point), 0.0)
        bound = max(bound, own.distance + dip)
    return bound


@inline
def _sags(a: DistanceSample, b: DistanceSample, slop: float) -> bool:
    """Whether a side may come nearer between its ends than at them."""
    return dot(a.normal, b.point - a.point) < -slop and dot(b.normal, a.point - b.point) < -slop


@inline
def _offer_segment(
    state: State,
    partner: SoftPair,
    view: View,
    hull: Hull,
    face: Face,
    feature: int,
    a: DistanceSample,
    b: DistanceSample,
    near: Nearness,
) -> None:
    near, point, gap = meet(hull, view, a.point, b.point, (a.path + b.path) * 0.5, near, face.normal)
    if gap < inf and (feature < 3 or 0.0 < near.share < 1.0):
        offer(
            state, partner, view, face, feature, weights_on_side(feature % 3, near.share), point, near.normal, gap, ZERO
        )


@inline
def _offer_inside(
    state: State, partner: SoftPair, view: View, hull: Hull, face: Face, corners: Corners, worker: int
) -> None:
    a, b, c = corners[0].point, corners[1].point, corners[2].point
    normal, path = face.normal, (corners[0].path + corners[1].path + corners[2].path) / 3.0
    normal, outline = -normal if dot(normal, a) < 0.0 else normal, scratch_of(state, worker).outline
    for i in range(load_outline(outline, hull, normal, Pose(matrix(IDENTITY), ZERO))):
        point = outline[i].position
        gap = dot(normal, a - point) - view.radius
        if gap + min(dot(normal, path), 0.0) >= view.reach:
            continue
        weights = weights_under(a, b, c, path, normal, gap, point)
        if not min(weights.x, weights.y, weights.z) >= 0.0:
            continue
        if (
            gap > -view.radius
            or distance_to(hull, a * weights.x + b * weights.y + c * weights.z).distance < view.radius
        ):
            offer(state, partner, view, face, INSIDE + outline[i].feature, weights, point, normal, gap, ZERO)


@kernel
def find_on_solid(state: State, partner: SoftPair, worker: int) -> None:
    view, hull = view_of(state, partner), hull_of(state, state.colliders[partner.collider].shape)
    soundings = part(state.soft.distance_samples, worker * state.soft.sample_capacity, state.soft.sample_capacity)
    soundings[0].stamp += 1
    is_fast = partner.closing * state.substep > partner.skin
    search, top = begin_search(state, partner, view, worker)
    cursor = 0
    while True:
        number, top = next_face(search, top)
        if not begin_face(state, partner, number):
            return
        particles = corners_of(state, partner, number)
        corners = (
            _sound(state, partner, view, hull, soundings, particles[0]),
            _sound(state, partner, view, hull, soundings, particles[1]),
            _sound(state, partner, view, hull, soundings, particles[2]),
        )
        bound, least = _least_possible(corners), min(corners[0].distance, corners[1].distance, corners[2].distance)
        if bound > view.radius + view.reach:
            continue
        face = face_of(state, partner, view, number)
        dips = hull.shape.kind != PLANE and (is_fast or bound < least - view.slop)
        for i in range(3):
            a, b = corners[i], corners[following(i)]
            if face.owns & OWNS_CORNER << i and a.distance < view.radius + view.reach:
                _offer_segment(state, partner, view, hull, face, i, a, a, _nearness(a))
            if face.owns & OWNS_SIDE << i and hull.shape.kind != PLANE and (is_fast or _sags(a, b, view.slop)):
                near = nearest_between(hull, a.point, b.point, _nearness(a), _nearness(b), view.slop)
                if is_fast or near.distance < min(a.distance, b.distance) - view.slop:
                    _offer_segment(state, partner, view, hull, face, 3 + i, a, b, near)
        if dips and face.owns & OWNS_INSIDE:
            _offer_inside(state, partner, view, hull, face, corners, worker)
        if partner.contacts.count > face.first:
            cursor = end_face(state, partner, face, cursor)
