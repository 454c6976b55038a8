"""Keeping a pair's manifolds from step to step: recycling them, or handing their forces on to new ones."""

from __future__ import annotations

from math import inf

from ..runtime.access import part
from ..runtime.atomics import fetch_add
from ..runtime.jit import inline, routine
from ..runtime.maths import HUGE, conjugate, dot, imaginary, length, length_squared, rotate, sqrt, swing, unrotate
from ..runtime.records import Span
from ..runtime.vectors import IDENTITY, ZERO, Quat, Vec
from ..state import (
    DYNAMIC,
    GEOMETRIC_MEAN,
    MAX_POINTS,
    MAXIMUM,
    MEAN,
    MINIMUM,
    NONE,
    RESHAPED,
    ROUND,
    ActivePair,
    Collider,
    ContactForce,
    ContactPoint,
    Manifold,
    ManifoldCandidate,
    Pair,
    State,
)
from .contact_loads import note_bearing
from .toi import PairQuery, Sweep, longest_move

SAME_NORMAL = 0.9  # cosine within which a new manifold carries on an old one
STATIC_STIFFNESS = 2.0


@inline
def recycle(state: State, pair: Pair, meeting: PairQuery, sweep: Sweep) -> bool:
    """If B has barely moved since it was examined, and will not, tell the manifolds how far it has."""
    drift, turn = sweep.pose.origin - pair.origin, sweep.turn * conjugate(pair.turn)
    moved = length(drift) + 2.0 * length(imaginary(turn)) * sweep.radius
    if not moved + longest_move(sweep) + (meeting.margin - meeting.give) < pair.recycle_limit:
        return False
    index = pair.manifold
    if index != NONE:
        turn = turn if turn.w > 0.0 else Quat(-turn.w, -turn.x, -turn.y, -turn.z)
        drift += swing(conjugate(turn), unrotate(sweep.frame, meeting.b.arm))  # of the centre of mass
    while index != NONE:
        manifold = state.manifolds[index]
        manifold.frame, manifold.turn, manifold.drift = sweep.frame, turn, drift
        index = state.manifold_nodes[index].next
    return True


@inline
def remember(state: State, pair: Pair, meeting: PairQuery, start: Sweep, may_recycle: bool, clearance: float) -> None:
    pair.origin, pair.turn = start.pose.origin, start.turn
    distance = state.tuning.recycle_distance * meeting.size
    may_recycle &= longest_move(start) < max(meeting.margin, clearance)
    pair.recycle_limit = max(distance, clearance - meeting.margin) if may_recycle and distance > 0.0 else 0.0


@inline
def combine(rule: int, a: float, b: float) -> float:
    if rule == GEOMETRIC_MEAN:
        return sqrt(a * b)
    if rule == MEAN:
        return 0.5 * (a + b)
    return min(a, b) if rule == MINIMUM else max(a, b) if rule == MAXIMUM else a * b


@inline
def _heir(old: ContactPoint, patch: ManifoldCandidate, arm_b: Vec) -> int:
    """The new point with the same features, or else the nearest."""
    best, nearest = 0, inf
    for i in range(patch.count):
        if patch.points[i].feature == old.feature:
            return i
        distance = length_squared(patch.points[i].arm + arm_b - old.anchor_b)
        if distance < nearest:
            best, nearest = i, distance
    return best


@inline
def clear_force(force: ContactForce) -> None:
    force.friction, force.twist, force.rolling, force.start_overlap = ZERO, 0.0, ZERO, 0.0
    for k in range(MAX_POINTS):
        force.normal[k] = 0.0


@inline
def is_excused(state: State, pair: Pair) -> bool:
    """Whether a new overlap would come from one of the two having been placed."""
    a, b = state.body_nodes[pair.bodies[0]], state.body_nodes[pair.bodies[1]]
    return max(a.placed_until, b.placed_until) >= state.step


@inline
def _inherit(state: State, pair: Pair, patches: Span[ManifoldCandidate], arm_b: Vec) -> None:
    """Every old force goes to the likeliest new point, so a load is still carried when features change."""
    is_placed = is_excused(state, pair) and len(patches) > 0 and not state.manifold_nodes[pair.manifold].points
    start_overlap = HUGE if is_placed else 0.0
    for i in range(len(patches)):
        clear_force(patches[i].force)
    index = pair.manifold
    while index != NONE:
        node, old = state.manifold_nodes[index], state.forces[index]
        start_overlap = max(start_overlap, old.start_overlap if node.points else 0.0)
        best, nearest = NONE, SAME_NORMAL
        for i in range(len(patches)):
            if dot(patches[i].normal, state.manifolds[index].normal) > nearest:
                best, nearest = i, dot(patches[i].normal, state.manifolds[index].normal)
        if best != NONE and node.points:
            patch = patches[best]
            patch.force.friction += old.friction
            patch.force.rolling += old.rolling
            patch.force.twist += old.twist if patch.count > 1 else 0.0
            for k in range(node.points):
                if old.normal[k] > 0.0:
                    patch.force.normal[_heir(state.points[MAX_POINTS * index + k], patch, arm_b)] += old.normal[k]
        index = node.next
    for i in range(len(patches)):
        patches[i].force.start_overlap = start_overlap


@inline
def _extend(state: State, pair: Pair, count: int) -> bool:
    """Give the pair at least `count` manifolds. Fails if the pool is empty."""
    index, last = pair.manifold, NONE
    for _ in range(count):
        if index == NONE:
            place = fetch_add(state.free_manifold_count, -1) - 1
            if place < 0:
                return False
            index = state.free_manifolds[place]
            node = state.manifold_nodes[index]
            node.next, node.color, node.points = NONE, NONE, 0
            state.contact_results[index].strain = state.contact_results[index].speed = 0.0
            if last == NONE:
                pair.manifold = index
            else:
                state.manifold_nodes[last].next = index
        last, index = index, state.manifold_nodes[index].next
    return True


@inline
def _rolling_radius(state: State, collider: Collider) -> float:
    shape = state.shapes[collider.shape]
    return max(shape.bottom_radius, shape.top_radius) + shape.skin if shape.kind == ROUND else collider.radius


@inline
def _set_material(state: State, manifold: Manifold, a: Collider, b: Collider) -> None:
    manifold.friction = combine(state.tuning.friction_rule, a.friction, b.friction)
    manifold.restitution = combine(state.tuning.restitution_rule, a.restitution, b.restitution)
    manifold.size = min(a.size, b.size)
    manifold.acceleration_magnitude = max(a.acceleration_magnitude, b.acceleration_magnitude)
    manifold.stiffness = 1.0 if a.role == b.role else STATIC_STIFFNESS
    # A floor's resistance is for the balls on it, and must not keep boxes from tipping.
    resistance_a = a.rolling_resistance if b.shape_kind <= ROUND or a.role == DYNAMIC else 0.0
    manifold.rolling = max(resistance_a, b.rolling_resistance)
    if manifold.rolling > 0.0:
        manifold.rolling *= min(_rolling_radius(state, a), _rolling_radius(state, b))
    manifold.surface_velocity = ZERO
    if length_squared(a.surface_velocity) + length_squared(b.surface_velocity) > 0.0:
        on_a = rotate(state.bodies[a.body].rotation, a.surface_velocity)
        on_b = rotate(state.bodies[b.body].rotation, b.surface_velocity)
        manifold.surface_velocity = unrotate(manifold.frame, on_b - on_a)


@inline
def write_manifold(state: State, index: int, a: Collider, b: Collider, frame: Quat, patch: ManifoldCandidate) -> None:
    manifold, points = state.manifolds[index], part(state.points, MAX_POINTS * index, MAX_POINTS)
    manifold.frame, manifold.turn, manifold.drift, manifold.normal = frame, IDENTITY, ZERO, patch.normal
    _set_material(state, manifold, a, b)
    manifold.swell = 0.0
    if length_squared(patch.flow) > 0.0:
        velocity = patch.flow / (state.timestep * a.span)
        manifold.surface_velocity, manifold.swell = manifold.surface_velocity - velocity, -dot(patch.normal, velocity)
    if state.compound_count or state.dynamic_mesh_count:
        pivot = state.concave_anchors[index]
        pivot.turns_a, pivot.radius_a = a.is_concave, _rolling_radius(state, a) if a.shape_kind <= ROUND else 0.0
        pivot.turns_b, pivot.radius_b = b.is_concave, _rolling_radius(state, b) if b.shape_kind <= ROUND else 0.0
        for k in range(MAX_POINTS):
            pivot.muted[k] = 0.0
    arm_a, arm_b = unrotate(frame, a.arm), unrotate(frame, b.arm)
    for k in range(patch.count):
        found = patch.points[k]
        points[k].anchor_a, points[k].anchor_b = found.position + arm_a, found.arm + arm_b
        points[k].separation, points[k].feature = found.separation, found.feature


@routine
def store_patches(
    state: State, entry: ActivePair, a: Collider, b: Collider, frame: Quat, patches: Span[ManifoldCandidate]
) -> bool:
    """Make the patches the pair's manifolds. Those left over get no points, and `link_contacts` frees them."""
    pair = state.pairs[entry.pair]
    if not _extend(state, pair, len(patches)):
        return False
    _inherit(state, pair, patches, unrotate(frame, b.arm))
    index = pair.manifold
    for i in range(len(patches)):
        patch = patches[i]
        write_manifold(state, index, a, b, frame, patch)
        note_bearing(state, state.contact_loads[index], a, b, frame, patch)
        state.forces[index] = patch.force
        if state.contact_loads[index].hit_time < inf:
            pair.recycle_limit = 0.0  # a hit is for this step only
            if not state.any_fast:
                state.any_fast = True
        if state.manifold_nodes[index].points != patch.count:
            state.manifold_nodes[index].points, entry.change = patch.count, RESHAPED
        index = state.manifold_nodes[index].next
    while index != NONE:
        state.manifold_nodes[index].points, entry.change = 0, RESHAPED
        index = state.manifold_nodes[index].next
    return True
