"""A pass's error from turning, which its contacts do not follow."""

from __future__ import annotations

from math import inf

from ..bodies.motion import FAST_SPIN, surface_spin
from ..graph.adjacency import point_gap
from ..runtime.decorators import inline
from ..runtime.maths import clamp, length
from ..state import COLLIDING, DYNAMIC, NONE, ROUND, ActivePair, Collider, Pair, State

MAX_RIM_TURN, MAX_CONCAVE_TURN = 0.1, 0.05  # rad; with more, a spinning coin falls flat and gears bind
MIN_CONCAVE_TURN = 0.005  # rad, however slippery the contact
FALSE_FRICTION = 0.5  # of the true friction: how much a turn within a pass may add
MAX_ORBIT, MAX_BEND = 0.6, 0.25  # rad and sizes
TUMBLING_LEVEL = 5  # what still tumbles in passes this short is left to CCD
MIN_ERROR = 0.45  # a smaller one changes no pass


@inline
def is_moved(state: State, index: int) -> bool:
    return state.pass_ends[index].pass_number == state.pass_number


@inline
def manifold_gap(state: State, pair: Pair) -> float:
    """The least separation of its points as the pass begins, in m."""
    index, gap = pair.manifold, inf
    while index != NONE:
        for k in range(state.manifold_nodes[index].points):
            gap = min(gap, point_gap(state, index, k))
        index = state.manifold_nodes[index].next
    return gap


@inline
def _concave_turn(state: State, pair: Pair) -> float:
    """The most, in rad. In a close fit, normals that lag by an angle brake like friction of that coefficient."""
    if state.manifold_nodes[pair.manifold].next == NONE:
        return MAX_CONCAVE_TURN
    return clamp(FALSE_FRICTION * state.manifolds[pair.manifold].friction, MIN_CONCAVE_TURN, MAX_CONCAVE_TURN)


@inline
def _turn(state: State, collider: Collider, pair: Pair) -> float:
    """Over what is allowed."""
    allowed = (
        _concave_turn(state, pair) if collider.is_concave else MAX_RIM_TURN if collider.shape_kind == ROUND else inf
    )
    return length(collider.spin) / allowed if is_moved(state, collider.body) else 0.0


@inline
def _rolling_error(state: State, entry: ActivePair) -> float:
    """A rim or a concave body is touched somewhere else as it turns, and a pass keeps its points."""
    if entry.manifold == NONE or not (state.round_count or state.compound_count or state.dynamic_mesh_count):
        return 0.0
    pair = state.pairs[entry.pair]
    a, b = state.colliders[pair.colliders[0]], state.colliders[pair.colliders[1]]
    turn = max(_turn(state, a, pair), _turn(state, b, pair))
    if turn < MIN_ERROR or manifold_gap(state, pair) > state.tuning.margin * min(a.size, b.size):
        return 0.0
    return turn


@inline
def orbit_error(state: State, index: int) -> float:
    """A jointed body's turn and the bend of its path, each over what is allowed: the lesser.

    Contacts are foreseen along straight paths, which would run a rotor's blades into each other and its housing.
    """
    body = state.bodies[index]
    if not (state.body_nodes[index].joint_count and body.role == DYNAMIC and is_moved(state, index)):
        return 0.0
    turn = length(body.angular_velocity) * state.timestep
    bend = length(state.pass_ends[index].center - body.center - body.linear_velocity * state.timestep)
    return min(turn / MAX_ORBIT, bend / (MAX_BEND * body.size))


@inline
def _tumbling_error(state: State, index: int) -> float:
    """A tumbling body's hits would be left to CCD, whose result goes unmeasured."""
    node = state.body_nodes[index]
    if not (node.is_tumbling and node.role == DYNAMIC and is_moved(state, index)) or state.pass_level >= TUMBLING_LEVEL:
        return 0.0
    return surface_spin(state, state.bodies[index], state.bodies[index].angular_velocity) * state.timestep / FAST_SPIN


@inline
def turning_error(state: State, entry: ActivePair) -> float:
    error = _rolling_error(state, entry)
    if entry.manifold != NONE:
        error = max(error, _tumbling_error(state, entry.body_a), _tumbling_error(state, entry.body_b))
    if state.awake_joint_count and state.pairs[entry.pair].filter == COLLIDING:
        return max(error, orbit_error(state, entry.body_a), orbit_error(state, entry.body_b))
    return error
