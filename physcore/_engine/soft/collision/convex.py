"""Contacts of a face with a convex shape: its corners, its sides, and the shape's own corners against its inside."""

from __future__ import annotations

from math import inf

from ...geometry.hull import Hull, hull_of
from ...geometry.scratch import scratch_of
from ...geometry.support import load_support_face
from ...geometry.triangles import next_corner
from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import part
from ...runtime.maths import Pose, clamp, cross, dot, length_squared, matrix
from ...runtime.records import Span
from ...runtime.vectors import IDENTITY, ZERO, Vec
from ...state import OWNS_CORNER, OWNS_INSIDE, OWNS_SIDE, PLANE, DistanceSample, SoftContact, SoftPair, State
from .candidates import (
    ColliderFrame,
    Face,
    add_contact,
    collider_frame,
    corners_of,
    face_of,
    to_collider_frame,
    weights_of,
)
from .distances import Closest, advance_to_impact, closest_on_segment, distance_to, height_over
from .warm_start import begin_face, begin_search, end_face, least_dip, next_face, old_contacts_of

PARALLEL_COSINE = 0.9999  # between two normals that count as the same
SURFACE_DEPTH = 0.6  # of half the thickness: how far a shape's rim may sink and still lie on the surface
KEPT_DISTANCE = 0.01  # between barycentric weights, from which a loaded point is kept beside the nearest
FIRST_SIDE, INSIDE = 3, 6  # SoftContact.feature: three corners, three sides, and then points inside the face
Corners = tuple[DistanceSample, DistanceSample, DistanceSample]


@inline
def weights_on_side(side: int, t: float) -> Vec:
    """The barycentric weights of a point that lies `t` of the way from corner `side` to the next."""
    return Vec(1.0 - t, t, 0.0) if side == 0 else Vec(0.0, 1.0 - t, t) if side == 1 else Vec(t, 0.0, 1.0 - t)


@inline
def _without_ghost_normal(hull: Hull, frame: ColliderFrame, point: Vec, near: Closest, face_normal: Vec) -> Closest:
    """A rim that lies on the surface takes the face's normal, or each edge ahead of it would be a step to climb."""
    face_normal = face_normal if dot(face_normal, near.normal) >= 0.0 else -face_normal
    cosine = dot(face_normal, near.normal)
    if hull.shape.skin > 0.0 or hull.shape.kind == PLANE or cosine > PARALLEL_COSINE or near.distance <= 0.0:
        return near
    own, lowest = cosine * near.distance, height_over(hull, face_normal, point)
    depth = SURFACE_DEPTH * frame.radius
    is_on_surface = lowest > frame.radius - depth and own - lowest < depth
    return Closest(own, face_normal, near.fraction) if is_on_surface else near


@inline
def predict_contact(
    hull: Hull, frame: ColliderFrame, a: Vec, b: Vec, path: Vec, near: Closest, face_normal: Vec
) -> tuple[Closest, Vec, float]:
    """Where a segment or a point may meet the shape along its path.

    Returns the closest approach and the shape's point then, and the separation now: infinite if it stays clear.
    """
    time, near = 0.0, _without_ghost_normal(hull, frame, a + (b - a) * near.fraction, near, face_normal)
    if near.distance - frame.radius + frame.slop < -dot(near.normal, path) and hull.shape.kind != PLANE:
        near, time = advance_to_impact(hull, a, b, path, near, frame.radius, frame.slop)
    closing, point = -dot(near.normal, path), a + (b - a) * near.fraction + path * time - near.normal * near.distance
    gap = near.distance - frame.radius + closing * time
    return near, point, gap if gap - max(closing, 0.0) < frame.speculative_distance else inf


@inline
def weights_under(a: Vec, b: Vec, c: Vec, path: Vec, normal: Vec, gap: float, point: Vec) -> Vec:
    """The barycentric weights of a point on a face, as they will be when it lands. One is negative if it misses."""
    closing, area = -dot(normal, path), cross(b - a, c - a)
    point -= path * clamp(gap / closing, 0.0, 1.0) if closing > max(gap, 0.0) else ZERO
    second, third = dot(cross(point - a, c - a), area), dot(cross(b - a, point - a), area)
    second, third = second / length_squared(area), third / length_squared(area)
    return Vec(1.0 - second - third, second, third)


@inline
def _sample(
    state: State, pair: SoftPair, frame: ColliderFrame, hull: Hull, samples: Span[DistanceSample], index: int
) -> DistanceSample:
    """A particle's signed distance, computed once in a search."""
    sample = samples[1 + index % (len(samples) - 1)]
    if sample.stamp != samples[0].stamp:
        sample.point, sample.path = to_collider_frame(state, pair, frame, index)
        near = distance_to(hull, sample.point)
        sample.distance, sample.normal, sample.stamp = near.distance, near.normal, samples[0].stamp
    return sample


@inline
def _closest(sample: DistanceSample) -> Closest:
    return Closest(sample.distance, sample.normal, 0.0)


@inline
def _distance_bound(corners: Corners) -> float:
    """A lower bound for the whole face: distance is convex, so it lies above its tangent plane at each corner."""
    bound = -inf
    for i in range(3):
        own, one, other = corners[i], corners[next_corner(i)], corners[next_corner(next_corner(i))]
        dip = min(dot(own.normal, one.point - own.point), dot(own.normal, other.point - own.point), 0.0)
        bound = max(bound, own.distance + dip)
    return bound


@inline
def _may_dip(a: DistanceSample, b: DistanceSample, slop: float) -> bool:
    """Whether a side may come nearer between its ends than at them."""
    return dot(a.normal, b.point - a.point) < -slop and dot(b.normal, a.point - b.point) < -slop


@inline
def _collide_segment(
    state: State,
    pair: SoftPair,
    frame: ColliderFrame,
    hull: Hull,
    face: Face,
    feature: int,
    a: DistanceSample,
    b: DistanceSample,
    near: Closest,
) -> None:
    near, point, gap = predict_contact(hull, frame, a.point, b.point, (a.path + b.path) * 0.5, near, face.normal)
    if gap < inf and (feature < FIRST_SIDE or 0.0 < near.fraction < 1.0):
        weights = weights_on_side(feature % 3, near.fraction)
        add_contact(state, pair, frame, face, feature, weights, point, near.normal, gap, ZERO)


@inline
def _collide_inside(
    state: State, pair: SoftPair, frame: ColliderFrame, hull: Hull, face: Face, corners: Corners, worker: int
) -> None:
    """The corners of the shape's support face or edge, against the inside of the soft face."""
    a, b, c = corners[0].point, corners[1].point, corners[2].point
    normal, path = face.normal, (corners[0].path + corners[1].path + corners[2].path) / 3.0
    normal, outline = -normal if dot(normal, a) < 0.0 else normal, scratch_of(state, worker).a.points
    for i in range(load_support_face(outline, hull, normal, ZERO, Pose(matrix(IDENTITY), ZERO))):
        point = outline[i].position
        gap = dot(normal, a - point) - frame.radius
        if gap + min(dot(normal, path), 0.0) >= frame.speculative_distance:
            continue
        weights = weights_under(a, b, c, path, normal, gap, point)
        if not min(weights.x, weights.y, weights.z) >= 0.0:
            continue
        on_face = a * weights.x + b * weights.y + c * weights.z
        near = distance_to(hull, on_face)  # a face that is deep for the far side of a plate may lie on its near side
        if gap > -frame.radius or (near.distance < frame.radius and dot(near.normal, normal) > 0.0):
            add_contact(state, pair, frame, face, INSIDE + outline[i].feature, weights, point, normal, gap, ZERO)


@inline
def _keep_loaded_points(
    state: State,
    pair: SoftPair,
    frame: ColliderFrame,
    hull: Hull,
    face: Face,
    corners: Corners,
    olds: Span[SoftContact],
) -> None:
    """A side would rock on a curve or a flat, if it had only the point that was nearest as each step began."""
    frame = ColliderFrame(
        frame.pose,
        frame.center,
        frame.radius,
        frame.slop,
        frame.speculative_distance,
        frame.horizon,
        frame.merge_cosine,
        KEPT_DISTANCE,
    )
    for i in range(len(olds)):
        if olds[i].impulse > 0.0 and FIRST_SIDE <= olds[i].feature < INSIDE:
            weights = weights_of(olds[i], face)
            point = corners[0].point * weights.x + corners[1].point * weights.y + corners[2].point * weights.z
            near = distance_to(hull, point)
            if 0.0 < near.distance < frame.radius:
                on_shape, gap = point - near.normal * near.distance, near.distance - frame.radius
                add_contact(state, pair, frame, face, olds[i].feature, weights, on_shape, near.normal, gap, ZERO)


@kernel
def collide_soft_convex(state: State, pair: SoftPair, worker: int) -> None:
    """Find a pair's speculative contacts from the shape's signed distance, face by face.

    Corners are always tested. Sides and insides are tested where they may be nearer, or if the pair closes fast.
    """
    frame, hull = collider_frame(state, pair), hull_of(state, state.colliders[pair.collider].shape)
    samples = part(state.soft.distance_samples, worker * state.soft.sample_capacity, state.soft.sample_capacity)
    samples[0].stamp += 1
    is_fast = pair.closing_speed * state.substep > pair.margin
    search, top = begin_search(state, pair, frame, worker)
    cursor = 0
    while True:
        number, top = next_face(search, top)
        if not begin_face(state, pair, number):
            return
        particles = corners_of(state, pair, number)
        corners = (
            _sample(state, pair, frame, hull, samples, particles[0]),
            _sample(state, pair, frame, hull, samples, particles[1]),
            _sample(state, pair, frame, hull, samples, particles[2]),
        )
        bound, least = _distance_bound(corners), min(corners[0].distance, corners[1].distance, corners[2].distance)
        if bound > frame.radius + frame.speculative_distance:
            continue
        face = face_of(state, pair, frame, number)
        olds, cursor = old_contacts_of(state, pair, number, cursor)
        dip = least_dip(frame, olds)
        dips = hull.shape.kind != PLANE and (is_fast or bound < least - dip)
        for i in range(3):
            a, b = corners[i], corners[next_corner(i)]
            if face.owns & OWNS_CORNER << i and a.distance < frame.radius + frame.speculative_distance:
                _collide_segment(state, pair, frame, hull, face, i, a, a, _closest(a))
            if face.owns & OWNS_SIDE << i and hull.shape.kind != PLANE and (is_fast or _may_dip(a, b, dip)):
                near = closest_on_segment(hull, a.point, b.point, _closest(a), _closest(b), frame.slop)
                if is_fast or near.distance < min(a.distance, b.distance) - dip:
                    _collide_segment(state, pair, frame, hull, face, FIRST_SIDE + i, a, b, near)
        if dips and face.owns & OWNS_INSIDE:
            _collide_inside(state, pair, frame, hull, face, corners, worker)
        if dip == 0.0:
            _keep_loaded_points(state, pair, frame, hull, face, corners, olds)
        if pair.contacts.count > face.first:
            end_face(state, pair, face, olds)
