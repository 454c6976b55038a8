"""A pass's error: by how much it would deepen an overlap, found by colliding the bodies where it would leave them."""

from __future__ import annotations

from math import inf

from ..bodies.motion import own_rotation, surface_spin, turn_collider
from ..bodies.paths import CHECKED_DEVIATION, center_clearance
from ..broadphase.search import share_layers
from ..bvh.tree import next_overlap, overlap, start_traversal
from ..geometry.hull import hull_of, turning_aabb
from ..graph.chunks import solved_body
from ..graph.cracks import fading_overlap, may_crush
from ..graph.islands import is_solved
from ..graph.joints import is_collision_disabled
from ..graph.pairs import goes_first
from ..narrowphase.convex.hulls import cached_axis
from ..narrowphase.dispatch import find_without_pair
from ..narrowphase.mesh.triangle_hull import MAX_DEPTH_RATIO
from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import part, prefetch
from ..runtime.maths import (
    HUGE,
    Pose,
    all_below,
    conjugate,
    highest,
    imaginary,
    length,
    length_squared,
    lowest,
    matrix,
    normalised,
    rotate,
    spun,
    unrotate,
)
from ..runtime.vectors import ZERO, Quat, Vec
from ..state import (
    COLLIDING,
    DYNAMIC,
    HULL,
    KINEMATIC,
    LOOKAHEAD,
    MESH,
    NO_AXIS,
    NONE,
    SPHERE,
    STACKS,
    TREE_STACK,
    ActivePair,
    Collider,
    Pair,
    State,
)
from .clusters import is_member
from .islands import note_gain
from .tolerance import allowed_growth, growth_error
from .turning import is_moved, manifold_gap, orbit_error, turning_error

MIN_MOVEMENT = 0.1  # of `max_overlap`; two bodies that move less together are not measured
CROSSING_DEPTH = 0.1  # sizes along the axis that last parted two bodies
MAX_BOUND = 0.45  # an error that one axis bounds by this is taken as that bound


@inline
def _limit(state: State, a: Collider, b: Collider) -> float:
    return (state.tuning.max_overlap + fading_overlap(state, a.body, b.body)) * min(a.size, b.size)


@inline
def _error(state: State, a: Collider, b: Collider, before: float, after: float) -> float:
    """What depenetration may have added does not count."""
    pushed = state.pass_ends[a.body].pushed * is_moved(state, a.body)
    pushed += state.pass_ends[b.body].pushed * is_moved(state, b.body)
    return growth_error(_limit(state, a, b), before, after - pushed)


@inline
def _end_pose(state: State, collider: Collider) -> tuple[Vec, Quat]:
    """The centre of mass of its body, and that body's rotation."""
    if is_moved(state, collider.body):
        return state.pass_ends[collider.body].center, state.pass_ends[collider.body].rotation
    return state.bodies[collider.body].center, state.bodies[collider.body].rotation


@inline
def _frame_at_end(state: State, collider: Collider) -> tuple[Vec, Quat]:
    """The collider's own centre and rotation."""
    center, rotation = _end_pose(state, collider)
    return center + rotate(rotation, collider.offset), own_rotation(collider, rotation)


@inline
def _aabb_at_end(state: State, collider: Collider) -> tuple[Vec, Vec]:
    position, rotation = _frame_at_end(state, collider)
    return turning_aabb(state.shapes[collider.shape], Pose(matrix(rotation), position), 0.0)


@routine
def _depth(state: State, one: int, other: int, is_end: bool, enough: float, worker: int) -> float:
    """Of two colliders' overlap at the start or the end of the pass, in m, by the narrow phase with no history.

    Any result under `enough` only says that the depth is too.
    """
    spares = state.collide_results[worker].spare_colliders
    in_order = goes_first(state.colliders[one], state.colliders[other])
    for side in range(2):
        spares[side] = state.colliders[one if in_order == (side == 0) else other]
        copy = spares[side]
        center, rotation = state.bodies[copy.body].center, state.bodies[copy.body].rotation
        if is_end:
            center, rotation = _end_pose(state, copy)
        copy.arm = rotate(rotation, copy.offset)
        copy.position, copy.coast, copy.travel = center + copy.arm, ZERO, ZERO
        copy.acceleration_magnitude, copy.phase, copy.span = 0.0, is_end, 0.0
        turn_collider(copy, rotation, ZERO)
    is_convex = spares[0].shape_kind != MESH and spares[1].shape_kind != MESH
    ignored_gap = inf if spares[1].shape_kind == MESH else -enough if is_convex else -enough / MAX_DEPTH_RATIO
    candidates, depth = find_without_pair(state, spares[0], spares[1], worker, ignored_gap), 0.0
    if is_convex:
        return max(-state.collide_results[worker].gap, 0.0)
    for i in range(len(candidates)):
        for k in range(candidates[i].count):
            depth = max(depth, -candidates[i].points[k].separation)
    return depth


@inline
def _measured_error(state: State, one: int, other: int, before: float, worker: int) -> float:
    """`before` is the depth that the solver started from. One that would reject the pass is measured like the other."""
    a, b = state.colliders[one], state.colliders[other]
    after = _depth(state, one, other, True, before + MAX_BOUND * allowed_growth(_limit(state, a, b), before), worker)
    if _error(state, a, b, before, after) > 1.0:
        before = max(before, _depth(state, one, other, False, 0.0, worker))
    return _error(state, a, b, before, after)


@inline
def _depth_bound(state: State, pair: Pair, a: Collider, b: Collider) -> float:
    """The most that they can overlap at the end: by their bounding spheres, and along two hulls' last best axis."""
    (on_a, turn_a), (on_b, turn_b) = _frame_at_end(state, a), _frame_at_end(state, b)
    bound = a.radius + b.radius - length(on_b - on_a)
    if bound > 0.0 and b.shape_kind == HULL and a.shape_kind != MESH and pair.axis != NO_AXIS:
        pose = Pose(matrix(conjugate(turn_a) * turn_b), unrotate(turn_a, on_b - on_a))
        axis = cached_axis(hull_of(state, a.shape), hull_of(state, b.shape), pose, pair)
        bound = bound if axis.kind == NO_AXIS else min(bound, -axis.separation)
    return bound


@inline
def _deflection(state: State, collider: Collider) -> float:
    """How far it ends from its predicted pose, over what could hide a passage through another body."""
    body, (position, _) = state.bodies[collider.body], _frame_at_end(state, collider)
    if not is_moved(state, collider.body):
        return 0.0
    if state.body_nodes[collider.body].first_hit < inf:  # its later hits were kept from the solver
        return HUGE
    turn = _end_pose(state, collider)[1] * conjugate(spun(body.rotation, body.angular_velocity * state.timestep))
    deviation = length(position - collider.position - collider.travel)
    deviation += surface_spin(state, body, imaginary(turn) * 2.0) * collider.radius
    return deviation / min(CHECKED_DEVIATION * collider.size, center_clearance(state, collider))


@inline
def _is_exempt(state: State, entry: ActivePair, size: float) -> bool:
    """Whether they are deep in each other from being placed, or are crumbling. No shorter pass would undo that."""
    if state.body_nodes[entry.body_a].is_chip or state.body_nodes[entry.body_b].is_chip:
        return False
    is_deep = entry.manifold != NONE and state.forces[entry.manifold].start_overlap > state.tuning.max_overlap * size
    is_deep = is_deep and -manifold_gap(state, state.pairs[entry.pair]) > state.tuning.max_overlap * size
    return is_deep or may_crush(state, entry.body_a, entry.body_b)


@inline
def _movement(state: State, index: int) -> float:
    return state.pass_ends[index].moved if is_moved(state, index) else 0.0


@inline
def _end_apart(state: State, a: int, b: int) -> bool:
    """A first test, by bounding spheres, that reads little."""
    one, other = state.pass_ends[a], state.pass_ends[b]
    is_far = length_squared(one.center - other.center) > (one.reach + other.reach) ** 2
    return is_far & is_moved(state, a) & is_moved(state, b)


@inline
def _overlap_error(state: State, place: int, worker: int) -> float:
    entry = state.active[place]
    if _end_apart(state, entry.body_a, entry.body_b):
        return 0.0
    node_a, node_b = state.body_nodes[entry.body_a], state.body_nodes[entry.body_b]
    size = min(node_a.size if is_solved(node_a) else inf, node_b.size if is_solved(node_b) else inf)
    if _movement(state, entry.body_a) + _movement(state, entry.body_b) < MIN_MOVEMENT * state.tuning.max_overlap * size:
        return 0.0
    pair = state.pairs[entry.pair]
    if pair.filter != COLLIDING:
        return 0.0
    a, b = state.colliders[pair.colliders[0]], state.colliders[pair.colliders[1]]
    bound = _depth_bound(state, pair, a, b)
    if bound <= 0.0 or _error(state, a, b, 0.0, bound) < MAX_BOUND or _is_exempt(state, entry, size):
        return 0.0
    before = max(-manifold_gap(state, pair), 0.0)
    error = _error(state, a, b, before, bound)
    if error < MAX_BOUND or a.shape_kind == SPHERE:  # then B is one too, and the bound is exact
        return error
    error = _measured_error(state, pair.colliders[0], pair.colliders[1], before, worker)
    if a.role == b.role:  # they may have passed through each other; CCD would tell, but its result goes unmeasured
        deflection = max(_deflection(state, a), _deflection(state, b))
        error = max(error, min(deflection, (bound - before) / (CROSSING_DEPTH * min(a.size, b.size))))
    return error


@inline
def _note_error(state: State, error: float) -> None:
    if error > 1.0 and not state.any_too_deep:
        state.any_too_deep = True


@inline
def _has_escaped(state: State, collider: Collider) -> bool:
    low, high = _aabb_at_end(state, collider)
    return not (all_below(collider.low, low) and all_below(high, collider.high))


@kernel
def find_pass_ends(state: State, begin: int, end: int, worker: int) -> None:
    """For a range of the awake bodies, from the solver's delta poses."""
    for i in range(begin, end):
        index = state.awake[i]
        body, row = state.bodies[index], state.pass_ends[index]
        row.has_escaped, row.pushed = False, 0.0
        if body.role == DYNAMIC:
            delta, pivot = state.delta_poses[state.body_nodes[index].slot], solved_body(state, index).center
            row.center = pivot + delta.offset + rotate(delta.turn, body.center - pivot)
            row.rotation = normalised(delta.turn * body.rotation)
            turn = surface_spin(state, body, imaginary(delta.turn) * 2.0)
            row.pushed = delta.pushed_offset + delta.pushed_angle * (length(body.center - pivot) + body.radius)
            note_gain(state, index, row)
        elif body.role == KINEMATIC:
            row.center = body.center + body.linear_velocity * state.timestep
            row.rotation = spun(body.rotation, body.angular_velocity * state.timestep)
            turn = length(body.angular_velocity) * state.timestep
        else:
            continue
        if not length_squared(row.center) + abs(row.rotation.w) < inf:  # it overflowed, and will be frozen
            continue
        row.moved = HUGE if body.deforms else length(row.center - body.center) + turn * body.radius
        first, row.pass_number = state.colliders[body.first_collider], state.pass_number
        row.reach = length(first.offset) + first.radius if body.collider_count == 1 else inf
        may_escape = body.role == DYNAMIC and row.moved > state.tuning.margin * body.size
        for collider in range(body.first_collider, body.first_collider + may_escape * body.collider_count):
            row.has_escaped = row.has_escaped or _has_escaped(state, state.colliders[collider])
        if row.has_escaped and not state.any_escaped:
            state.any_escaped = True


@kernel
def measure_pairs(state: State, begin: int, end: int, worker: int) -> None:
    """The errors of a range of the active pairs."""
    for i in range(begin, end):
        coming = state.active[min(i + LOOKAHEAD, end - 1)]
        prefetch(state.pairs, coming.pair)
        state.pair_errors[i] = max(_overlap_error(state, i, worker), turning_error(state, state.active[i]))
        _note_error(state, state.pair_errors[i])


@inline
def _measure_escape(state: State, own: int, worker: int) -> None:
    collider, stack = state.colliders[own], part(state.stacks, STACKS * worker * TREE_STACK, TREE_STACK)
    row, (low, high) = state.pass_ends[collider.body], _aabb_at_end(state, collider)
    swept_low, swept_high = lowest(low, collider.position), highest(high, collider.position)
    for which in range(2):
        tree = state.static_tree if which else state.moving_tree
        other, top = next_overlap(tree.nodes, swept_low, swept_high, stack, start_traversal(stack, tree.node_count))
        while other != NONE:
            found = state.colliders[other]
            is_new = found.body != collider.body and not overlap(collider.low, collider.high, found.low, found.high)
            if is_new and share_layers(collider, found) and not is_collision_disabled(state, collider.body, found.body):
                row.error = max(row.error, orbit_error(state, collider.body))
                if state.body_nodes[found.body].is_parked and is_member(state, found.body):
                    row.blocker = max(row.blocker, found.body)
                elif overlap(low, high, found.low, found.high) and not may_crush(state, collider.body, found.body):
                    row.error = max(row.error, _measured_error(state, own, other, 0.0, worker))
            other, top = next_overlap(tree.nodes, swept_low, swept_high, stack, top)


@kernel
def measure_escapes(state: State, begin: int, end: int, worker: int) -> None:
    """The errors of the awake bodies that were knocked out of their fat AABBs, against what they have no pair with."""
    for i in range(begin, end):
        body, row = state.bodies[state.awake[i]], state.pass_ends[state.awake[i]]
        if row.has_escaped:
            row.error, row.blocker = 0.0, NONE
            for collider in range(body.first_collider, body.first_collider + body.collider_count):
                _measure_escape(state, collider, worker)
            _note_error(state, row.error)
