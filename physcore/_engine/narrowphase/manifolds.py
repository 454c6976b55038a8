"""Persistent manifolds: recycling them while a pair barely moves, or warm starting new ones from their forces."""

from __future__ import annotations

from math import inf

from ..bodies.motion import growth_velocity
from ..constants import STATIC_STIFFNESS, bounce_speed
from ..runtime.decorators import inline, routine
from ..runtime.intrinsics import fetch_add, part
from ..runtime.maths import (
    HUGE,
    conjugate,
    cross,
    dot,
    imaginary,
    length,
    length_squared,
    rotate,
    sqrt,
    swing,
    unrotate,
)
from ..runtime.records import Span
from ..runtime.vectors import IDENTITY, ZERO, Quat, Vec
from ..state import (
    CROSSING_FEATURE,
    DISABLED_SEPARATION,
    DYNAMIC,
    GEOMETRIC_MEAN,
    MAX_POINTS,
    MAXIMUM,
    MEAN,
    MINIMUM,
    NO_RULE,
    NONE,
    RESHAPED,
    ROUND,
    SPHERE,
    ActivePair,
    Collider,
    ContactForce,
    ContactLoad,
    ContactPoint,
    Manifold,
    ManifoldCandidate,
    Pair,
    State,
)
from .contact_loads import record_load
from .toi import PairQuery, Sweep, max_motion

WARM_START_COSINE = 0.9  # within which a new manifold takes an old one's forces
SETTLING_SLIP = 0.1  # of the least speed that bounces; a new contact slips a little while it takes up its load
ROLLING_SLIP = 0.02  # of the speed that turning gives a point


@inline
def recycle(state: State, pair: Pair, query: PairQuery, sweep: Sweep) -> bool:
    """Contact recycling: if B stays within `recycle_limit` of its cached pose, keep the points and note the drift."""
    drift, turn = sweep.pose.origin - pair.origin, sweep.turn * conjugate(pair.turn)
    moved = length(drift) + 2.0 * length(imaginary(turn)) * sweep.radius
    if not moved + max_motion(sweep) + (query.margin - query.base_margin) < pair.recycle_limit:
        return False
    index = pair.manifold
    if index != NONE:
        turn = turn if turn.w > 0.0 else Quat(-turn.w, -turn.x, -turn.y, -turn.z)
        drift += swing(conjugate(turn), unrotate(sweep.frame, query.b.arm))  # of the centre of mass
    while index != NONE:
        manifold = state.manifolds[index]
        manifold.frame, manifold.turn, manifold.drift = sweep.frame, turn, drift
        index = state.manifold_nodes[index].next
    return True


@inline
def may_roll(query: PairQuery, candidate: ManifoldCandidate) -> bool:
    """If so, a point that was kept would be a corner on it. A cap that lies flat must keep its own, or they wander."""
    kind = min(query.a.shape_kind, query.b.shape_kind)
    return kind == SPHERE or (kind == ROUND and candidate.count < 3)


@inline
def cache_pose(state: State, pair: Pair, query: PairQuery, start: Sweep, may_recycle: bool, clearance: float) -> None:
    """Note B's pose for `recycle`. A pair that is apart may drift by its `clearance`, less the speculative distance."""
    pair.origin, pair.turn = start.pose.origin, start.turn
    distance = state.tuning.recycle_distance * query.size
    may_recycle &= max_motion(start) < max(query.margin, clearance)
    pair.recycle_limit = max(distance, clearance - query.margin) if may_recycle and distance > 0.0 else 0.0


@inline
def combine(rule: int, a: float, b: float) -> float:
    if rule == GEOMETRIC_MEAN:
        return sqrt(a * b)
    if rule == MEAN:
        return 0.5 * (a + b)
    return min(a, b) if rule == MINIMUM else max(a, b) if rule == MAXIMUM else a * b


@inline
def _matching_point(old: ContactPoint, candidates: Span[ManifoldCandidate], best: int, arm_b: Vec) -> tuple[int, int]:
    """The candidate and point with the same feature ID and the best candidate's normal, or else its nearest point."""
    candidate, match, nearest = candidates[best], 0, inf
    for i in range(best, len(candidates)):
        for k in range(candidates[i].count if length_squared(candidates[i].normal - candidate.normal) == 0.0 else 0):
            if candidates[i].points[k].feature == old.feature:
                return i, k
    for k in range(candidate.count):
        distance = length_squared(candidate.points[k].arm + arm_b - old.anchor_b)
        if distance < nearest:
            match, nearest = k, distance
    return best, match


@inline
def disable_manifold(state: State, index: int) -> None:
    """Keep it from acting in this step."""
    for k in range(state.manifold_nodes[index].points):
        state.points[MAX_POINTS * index + k].separation = DISABLED_SEPARATION


@inline
def normal_force(force: ContactForce) -> float:
    return force.normal[0] + force.normal[1] + force.normal[2] + force.normal[3]


@inline
def is_loaded(force: ContactForce) -> bool:
    return normal_force(force) > 0.0


@inline
def flag_tangle(state: State, entry: ActivePair) -> None:
    entry.may_be_tangled = True
    if not state.any_tangled:
        state.any_tangled = True


@inline
def _may_be_tangled(state: State, a: Collider, b: Collider, candidate: ManifoldCandidate) -> bool:
    """A concave body was placed deep in the other, or two meshes cross."""
    point = candidate.points[0]
    is_deep = candidate.force.start_overlap > 0.0 and point.separation < -state.tuning.margin * min(a.size, b.size)
    return (a.is_concave or b.is_concave) and (is_deep or point.feature == CROSSING_FEATURE)


@inline
def _may_be_ghost(state: State, a: Collider, b: Collider, load: ContactLoad, candidate: ManifoldCandidate) -> bool:
    """It bears no load, and if its tile is not dynamic, it is at a rim.

    Most contacts in a pile bear none. So a dynamic tile must lie still, and be hit by a body that is on a floor.
    """
    slop, closes = state.tuning.slop * min(a.size, b.size), (load.approach_a + load.approach_b) * state.timestep
    if a.role != b.role:
        return candidate.is_on_rim and not is_loaded(candidate.force)
    if closes < max(candidate.points[0].separation, 0.0) + slop or is_loaded(candidate.force):
        return False
    body, tile = (a, b) if load.approach_a > load.approach_b else (b, a)
    return tile.shape_kind != SPHERE and length(tile.coast) < slop and not state.bodies[body.body].is_flying


@inline
def clear_force(force: ContactForce) -> None:
    force.friction, force.twist, force.rolling, force.start_overlap = ZERO, 0.0, ZERO, 0.0
    for k in range(MAX_POINTS):
        force.normal[k] = 0.0


@inline
def was_just_placed(state: State, pair: Pair) -> bool:
    """Whether a new overlap would come from one of the two having been placed."""
    a, b = state.body_nodes[pair.bodies[0]], state.body_nodes[pair.bodies[1]]
    return max(a.placed_until, b.placed_until) >= state.step


@inline
def _carry_forces(state: State, pair: Pair, candidates: Span[ManifoldCandidate], arm_b: Vec) -> None:
    """Warm start: every old force goes to the best new point, so a load is still carried when features change."""
    is_placed = len(candidates) > 0 and not state.manifold_nodes[pair.manifold].points and was_just_placed(state, pair)
    start_overlap = HUGE if is_placed else 0.0
    for i in range(len(candidates)):
        clear_force(candidates[i].force)
    index = pair.manifold
    while index != NONE:
        node, old = state.manifold_nodes[index], state.forces[index]
        start_overlap = max(start_overlap, old.start_overlap if node.points else 0.0)
        best, nearest = NONE, WARM_START_COSINE
        for i in range(len(candidates)):
            if dot(candidates[i].normal, state.manifolds[index].normal) > nearest:
                best, nearest = i, dot(candidates[i].normal, state.manifolds[index].normal)
        if best != NONE and node.points:
            candidate = candidates[best]
            candidate.force.friction += old.friction
            candidate.force.rolling += old.rolling
            candidate.force.twist += old.twist if candidate.count > 1 else 0.0
            for k in range(node.points):
                if old.normal[k] > 0.0:
                    which, match = _matching_point(state.points[MAX_POINTS * index + k], candidates, best, arm_b)
                    candidates[which].force.normal[match] += old.normal[k]
        index = node.next
    for i in range(len(candidates)):
        candidates[i].force.start_overlap = start_overlap


@inline
def _allocate(state: State, pair: Pair, count: int) -> bool:
    """Give the pair at least `count` manifolds. If the pool is empty it fails, and asks for all that it lacks."""
    index, last = pair.manifold, NONE
    for i in range(count):
        if index == NONE:
            slot = fetch_add(state.free_manifold_count, -1) - 1
            if slot < 0:
                fetch_add(state.free_manifold_count, i + 1 - count)
                return False
            index = state.free_manifolds[slot]
            node = state.manifold_nodes[index]
            node.next, node.color, node.points = NONE, NONE, 0
            result = state.contact_results[index]
            result.strain = result.speed = result.impulse = 0.0
            state.contact_loads[index].stuck_time = state.contact_loads[index].stuck_depth = 0.0
            if last == NONE:
                pair.manifold = index
            else:
                state.manifold_nodes[last].next = index
        last, index = index, state.manifold_nodes[index].next
    return True


@inline
def _rolling_radius(state: State, collider: Collider) -> float:
    shape = state.shapes[collider.shape]
    return shape.half.x if shape.kind == ROUND else collider.radius


@inline
def _rule(on_a: int, on_b: int, default: int) -> int:
    return default if min(on_a, on_b) == NO_RULE else min(on_a, on_b)


@inline
def _has_static_friction(a: Collider, b: Collider) -> bool:
    return a.static_friction > a.friction or b.static_friction > b.friction


@inline
def _sticks(state: State, manifold: Manifold, point: ContactPoint, a: Collider, b: Collider) -> bool:
    """Whether a point is still on the other surface, or slips by as little as settling or rolling explains."""
    one, other, frame = state.bodies[a.body], state.bodies[b.body], manifold.frame
    turning = cross(other.angular_velocity, rotate(frame, point.anchor_b))
    turning -= cross(one.angular_velocity, rotate(frame, point.anchor_a))
    slip = unrotate(frame, other.linear_velocity - one.linear_velocity + turning) + manifold.surface_velocity
    still = SETTLING_SLIP * bounce_speed(state, manifold.size, manifold.acceleration_magnitude)
    return length(cross(slip, manifold.normal)) < still + ROLLING_SLIP * length(turning)


@inline
def _set_material(state: State, manifold: Manifold, a: Collider, b: Collider) -> None:
    tuning = state.tuning
    manifold.friction = combine(_rule(a.friction_rule, b.friction_rule, tuning.friction_rule), a.friction, b.friction)
    rule = _rule(a.restitution_rule, b.restitution_rule, tuning.restitution_rule)
    manifold.restitution = combine(rule, a.restitution, b.restitution)
    if manifold.restitution > 0.0:
        manifold.restitution *= state.bodies[a.body].bounce_gain * state.bodies[b.body].bounce_gain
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
def _vertex_velocity(state: State, collider: Collider, arm: Vec) -> Vec:
    """Of a deforming mesh's vertex that is nearest to `arm` from its centre of mass, in world axes."""
    shape, point = state.shapes[collider.shape], unrotate(collider.rotation, arm - collider.arm)
    move, nearest = ZERO, inf
    for i in range(0 if shape.first_move == NONE else shape.vertex_count):
        distance = length_squared(state.vertices[shape.first_vertex + i].position - point)
        if distance < nearest:
            move, nearest = state.moves[shape.first_move + i], distance
    return rotate(collider.rotation, move) / state.timestep


@inline
def _add_growth(state: State, manifold: Manifold, points: Span[ContactPoint], a: Collider, b: Collider) -> None:
    """The mean velocity with which resizing or B's deforming moves its surface past A's."""
    velocity = ZERO
    for k in range(len(points)):
        on_b = rotate(manifold.frame, points[k].anchor_b)
        velocity += growth_velocity(state, state.bodies[b.body], on_b) + _vertex_velocity(state, b, on_b)
        velocity -= growth_velocity(state, state.bodies[a.body], rotate(manifold.frame, points[k].anchor_a))
    velocity = unrotate(manifold.frame, velocity) / max(len(points), 1)
    manifold.surface_velocity += velocity
    manifold.normal_speed += dot(manifold.normal, velocity)


@inline
def write_manifold(
    state: State, index: int, a: Collider, b: Collider, frame: Quat, candidate: ManifoldCandidate
) -> None:
    """Fill a manifold and its points from a candidate, with anchors from the centres of mass. Forces are left alone."""
    manifold, points = state.manifolds[index], part(state.points, MAX_POINTS * index, MAX_POINTS)
    manifold.frame, manifold.turn, manifold.drift, manifold.normal = frame, IDENTITY, ZERO, candidate.normal
    _set_material(state, manifold, a, b)
    manifold.normal_speed = 0.0
    if length_squared(candidate.deformation) > 0.0:
        velocity = candidate.deformation / (state.timestep * a.span)
        manifold.surface_velocity -= velocity
        manifold.normal_speed = -dot(candidate.normal, velocity)
    if state.compound_count or state.dynamic_mesh_count:
        anchors = state.concave_anchors[index]
        anchors.turns_a, anchors.radius_a = a.is_concave, _rolling_radius(state, a) if a.shape_kind <= ROUND else 0.0
        anchors.turns_b, anchors.radius_b = b.is_concave, _rolling_radius(state, b) if b.shape_kind <= ROUND else 0.0
        for k in range(MAX_POINTS):
            anchors.muted[k] = 0.0
    arm_a, arm_b = unrotate(frame, a.arm), unrotate(frame, b.arm)
    for k in range(candidate.count):
        found = candidate.points[k]
        points[k].anchor_a, points[k].anchor_b = found.position + arm_a, found.arm + arm_b
        points[k].separation, points[k].feature = found.separation, found.feature
    if a.swell + b.swell > 0.0:
        _add_growth(state, manifold, part(points, 0, candidate.count), a, b)
    if _has_static_friction(a, b) and _sticks(state, manifold, points[0], a, b):
        rule = _rule(a.friction_rule, b.friction_rule, state.tuning.friction_rule)
        manifold.friction = combine(rule, max(a.static_friction, a.friction), max(b.static_friction, b.friction))


@routine
def store_manifolds(
    state: State, entry: ActivePair, a: Collider, b: Collider, frame: Quat, candidates: Span[ManifoldCandidate]
) -> bool:
    """Make the candidates the pair's manifolds; False if the pool is empty. Any left over get no points."""
    pair = state.pairs[entry.pair]
    if not _allocate(state, pair, len(candidates)):
        return False
    _carry_forces(state, pair, candidates, unrotate(frame, b.arm))
    index = pair.manifold
    for i in range(len(candidates)):
        candidate = candidates[i]
        write_manifold(state, index, a, b, frame, candidate)
        record_load(state, state.contact_loads[index], a, b, frame, candidate)
        state.forces[index] = candidate.force
        if _may_be_tangled(state, a, b, candidate):
            flag_tangle(state, entry)
        if _may_be_ghost(state, a, b, state.contact_loads[index], candidate):
            entry.may_be_ghost = True
            if not state.any_ghost:
                state.any_ghost = True
        if _has_static_friction(a, b):
            pair.recycle_limit = 0.0  # whether it sticks is found anew in each pass
        if state.contact_loads[index].hit_time < inf:
            pair.recycle_limit = 0.0  # a hit is for this step only
            if not state.any_fast:
                state.any_fast = True
        if state.manifold_nodes[index].points != candidate.count:
            state.manifold_nodes[index].points, entry.change = candidate.count, RESHAPED
        index = state.manifold_nodes[index].next
    while index != NONE:
        state.manifold_nodes[index].points, entry.change = 0, RESHAPED
        index = state.manifold_nodes[index].next
    return True
